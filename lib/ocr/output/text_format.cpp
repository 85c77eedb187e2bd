#include "ocr/output/text_format.hpp"

#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"

namespace gpuimg {
namespace {

class PlainFormat : public TextFormat {
  [[nodiscard]] std::string separator() const override { return "\f"; }

  void add_page(std::string &text, const PageOrigin & /*origin*/, const TextElement &page,
                int64_t /*number*/) override {
    text += printable(page.text);
  }
};

class TsvFormat : public TextFormat {
  // An element's number within its parent at each level, from 1; 0 below its own.
  using Numbers = std::array<int64_t, Document::kLevels>;

  [[nodiscard]] std::string opening(const PageOrigin & /*first*/) const override {
    return "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n";
  }

  void add_page(std::string &text, const PageOrigin & /*origin*/, const TextElement &page,
                int64_t number) override {
    add_rows(text, page, GPUIMG_LEVEL_PAGE, {number + 1});
  }

  static void add_rows(std::string &text, const TextElement &element, int level, Numbers numbers) {
    const bool is_word = level == GPUIMG_LEVEL_WORD;
    const Box &box = element.box;
    append(text, level + 1, '\t', numbers[0], '\t', numbers[1], '\t', numbers[2], '\t', numbers[3], '\t',
           numbers[4], '\t', box.left, '\t', box.top, '\t', box.width, '\t', box.height, '\t',
           Decimal{is_word ? element.confidence : -1, 6}, '\t', is_word ? escape_cell(element.text) : "",
           '\n');
    for (const TextElement &child : element.children) {
      ++numbers.at(level + 1);
      add_rows(text, child, level + 1, numbers);
    }
  }
};

}  // namespace

std::unique_ptr<TextFormat> make_text_format(int32_t format, const std::string &language,
                                             int64_t page_count) {
  switch (format) {
    case GPUIMG_OUTPUT_TEXT:
      return std::make_unique<PlainFormat>();
    case GPUIMG_OUTPUT_HOCR:
      return make_hocr_format(language);
    case GPUIMG_OUTPUT_TSV:
      return std::make_unique<TsvFormat>();
    case GPUIMG_OUTPUT_ALTO:
      return make_alto_format(language);
    case GPUIMG_OUTPUT_MARKDOWN:
      return make_markdown_format();
    case GPUIMG_OUTPUT_JSON:
      return make_json_format(language);
    case GPUIMG_OUTPUT_PAGE_XML:
      check_argument(page_count == 1, "PAGE XML holds one page, but there are ", page_count,
                     "; ask for each page by itself");
      return make_page_xml_format(language);
    default:
      fail(
          GPUIMG_ERROR_ARGUMENT, "format is ", format,
          ", which is no format of text; a PDF or a preview needs the pages' pixels, so ask for it among the "
          "call's outputs");
  }
}

bool shows_structure(int32_t format) {
  return format != GPUIMG_OUTPUT_TEXT && format != GPUIMG_OUTPUT_TSV && format != GPUIMG_OUTPUT_PDF &&
         format != GPUIMG_OUTPUT_TEXT_ONLY_PDF;
}

}  // namespace gpuimg
