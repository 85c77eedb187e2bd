#include "boxes.hpp"

#include <algorithm>
#include <cmath>

#include "../library.hpp"
#include "core/utf8.hpp"

namespace cli::tesseract {
namespace {

bool is_hebrew_or_arabic(char32_t character) {
  return character >= 0x0590 && character < 0x0660;
}

void keep_share(int64_t &start, int64_t &length, int64_t index, int64_t count) {
  const int64_t end = start + length * (index + 1) / count;
  start += length * index / count;
  length = end - start;
}

}  // namespace

std::string box_text(const gpuimg_document *document) {
  const gpuimg_element page = element_of(document, GPUIMG_LEVEL_PAGE, 0);
  std::string text;
  for (int64_t index = 0; index < gpuimg_document_count(document, GPUIMG_LEVEL_WORD); ++index) {
    const gpuimg_element word = element_of(document, GPUIMG_LEVEL_WORD, index);
    const gpuimg_element line = element_of(document, GPUIMG_LEVEL_LINE, word.parent);
    const std::u32string characters = gpuimg::decode_utf8(word.text);
    const double right = line.end_x - line.start_x;
    const double down = line.end_y - line.start_y;
    const bool is_level = std::abs(right) >= std::abs(down);
    const bool runs_back = ((is_level ? right : down) < 0) !=
                           std::any_of(characters.begin(), characters.end(), is_hebrew_or_arabic);
    const int64_t count = std::ssize(characters);
    for (int64_t i = 0; i < count; ++i) {
      gpuimg_element box = word;
      keep_share(is_level ? box.left : box.top, is_level ? box.width : box.height,
                 runs_back ? count - 1 - i : i, count);
      text += gpuimg::encode_utf8(characters.substr(i, 1));
      for (const int64_t number : {box.left, page.height - box.top - box.height, box.left + box.width,
                                   page.height - box.top, page.page}) {
        text.append(" ").append(std::to_string(number));
      }
      text += '\n';
    }
  }
  return text;
}

}  // namespace cli::tesseract
