#pragma once

#include "ocr/page_work.hpp"
#include "ocr/recognition/page_text.hpp"

namespace gpuimg {

// The reading of some lines of a page in one or more languages, which may take two rounds on the device.
// It depends on nothing but those lines.
class LineReadings {
 public:
  using Languages = std::vector<const Language *>;

  enum class Plan : uint8_t {
    likeliest_first,  // the first language reads all lines, and the others those that it leaves in doubt
    find_likeliest,   // every language reads them all, and the one that does best moves to the front
  };

  // Adds the first round to `wanted`. The lines and the languages must stay where they are.
  LineReadings(std::vector<ReadLine *> lines, Languages &languages, Plan plan, bool inverted,
               std::vector<WantedLine> &wanted);

  // Takes the steps of a round, and leaves the next one in `wanted`; nothing once the lines have their words.
  void take(std::vector<WantedLine> &wanted);

 private:
  void ask(size_t first_language, size_t end_language, std::vector<WantedLine> &wanted);
  void move_best_language_first(std::vector<ReadLine> &read);

  std::vector<ReadLine *> lines_;  // of this round
  Languages &languages_;
  Plan plan_;
  bool inverted_;
  size_t first_language_ = 0;  // of this round
  size_t language_count_ = 0;
};

// A few of a page's lines that are enough to tell its language: the longest of each part of the page.
std::vector<ReadLine *> language_sample(std::vector<ReadLine> &lines);

}  // namespace gpuimg
