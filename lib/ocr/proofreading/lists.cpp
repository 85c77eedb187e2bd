#include <utility>

#include "core/utf8.hpp"
#include "ocr/proofreading/mending.hpp"

namespace gpuimg {
namespace {

constexpr double kWideGap = 1.5;  // in x-heights

void drop_unlisted(Word &word) {
  const Alphabet &alphabet = word.language->alphabet();
  for (size_t at = 0; at < word.text.size();) {
    const std::string_view rest = std::string_view(word.text).substr(at);
    if (const size_t bytes = FirstCharacter(rest).bytes; alphabet.allows(rest.substr(0, bytes))) {
      at += bytes;
    } else {
      word.replace(at, bytes, "");
    }
  }
  word.confidence = std::min(word.confidence, word.listed_confidence);
}

}  // namespace

void keep_to_lists(ReadLine &line) {
  std::vector<Word> &words = line.reading.words;
  if (std::none_of(words.begin(), words.end(),
                   [](const Word &word) { return word.language->alphabet().has_lists(); })) {
    return;
  }
  const std::vector<Box> boxes = word_boxes(line);
  std::vector<Word> kept;
  std::vector<Box> dropped;
  int64_t reached = 0;
  bool has_space = false;
  for (size_t i = 0; i < words.size(); ++i) {
    Word &word = words[i];
    drop_unlisted(word);
    has_space = has_space || word.follows_space;
    if (word.text.empty()) {
      dropped.push_back(boxes[i]);
      continue;
    }
    const bool is_apart = static_cast<double>(boxes[i].left - reached) > kWideGap * line.place.x_height;
    word.follows_space =
        std::exchange(has_space, false) && (is_apart || word.language->alphabet().allows(" "));
    reached = boxes[i].left + boxes[i].width;
    kept.push_back(std::move(word));
  }
  words = std::move(kept);
  // The ink of a word that is gone must not widen its neighbours' boxes.
  std::vector<Box> marks = line.place.marks;
  std::erase_if(marks, [&](const Box &mark) {
    return std::any_of(dropped.begin(), dropped.end(), [&](const Box &box) {
      return mark.left >= box.left && mark.left + mark.width <= box.left + box.width;
    });
  });
  if (!marks.empty()) {
    line.place.marks = std::move(marks);
  }
}

}  // namespace gpuimg
