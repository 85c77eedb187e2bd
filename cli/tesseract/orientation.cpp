#include "orientation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <map>
#include <numbers>
#include <sstream>
#include <vector>

#include "../library.hpp"
#include "core/utf8.hpp"

namespace cli::tesseract {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

std::vector<gpuimg_element> lines_of(const gpuimg_document *document, int64_t page) {
  std::vector<gpuimg_element> elements = {element_of(document, GPUIMG_LEVEL_PAGE, page)};
  for (int32_t level = GPUIMG_LEVEL_BLOCK; level <= GPUIMG_LEVEL_LINE; ++level) {
    std::vector<gpuimg_element> children;
    for (const gpuimg_element &parent : elements) {
      for (int64_t i = 0; i < parent.child_count; ++i) {
        children.push_back(element_of(document, level, parent.first_child + i));
      }
    }
    elements = std::move(children);
  }
  return elements;
}

// Null for what is not a letter of a script that Tesseract names.
const char *script_of(char32_t character) {
  struct Range {
    char32_t first;
    char32_t end;
    const char *script;
  };
  static constexpr std::array<Range, 12> kRanges = {{{'A', 'Z' + 1, "Latin"},
                                                     {'a', 'z' + 1, "Latin"},
                                                     {0x00C0, 0x0250, "Latin"},
                                                     {0x0370, 0x0400, "Greek"},
                                                     {0x0400, 0x0530, "Cyrillic"},
                                                     {0x0590, 0x0600, "Hebrew"},
                                                     {0x0600, 0x0780, "Arabic"},
                                                     {0x0900, 0x0980, "Devanagari"},
                                                     {0x0E00, 0x0E80, "Thai"},
                                                     {0x3040, 0x3100, "Japanese"},
                                                     {0x4E00, 0xA000, "Han"},
                                                     {0xAC00, 0xD7B0, "Korean"}}};
  const auto found = std::find_if(kRanges.begin(), kRanges.end(), [&](const Range &range) {
    return character >= range.first && character < range.end;
  });
  return found != kRanges.end() ? found->script : nullptr;
}

// A language model turns a foreign script into its own letters, so a page of low confidence is "Unknown".
void find_script(std::string_view text, Orientation &orientation) {
  constexpr double kLeastConfidence = 70;
  std::map<std::string, double> counts;
  double letters = 0;
  for (const char32_t character :
       gpuimg::decode_utf8(orientation.confidence >= kLeastConfidence ? text : "")) {
    if (const char *script = script_of(character)) {
      ++counts[script];
      ++letters;
    }
  }
  orientation.script = "Unknown";
  for (const auto &[script, count] : counts) {
    if (count / letters > orientation.script_share) {
      orientation.script = script;
      orientation.script_share = count / letters;
    }
  }
}

struct Slant {
  double radians = 0;
  double length = 0;
};

// The median, with each line weighted by its length.
double middle_slant(std::vector<Slant> slants) {
  std::sort(slants.begin(), slants.end(),
            [](const Slant &a, const Slant &b) { return a.radians < b.radians; });
  double rest = 0;
  for (const Slant &slant : slants) {
    rest += slant.length / 2;
  }
  for (const Slant &slant : slants) {
    rest -= slant.length;
    if (rest <= 0) {
      return slant.radians;
    }
  }
  return 0;
}

}  // namespace

Orientation orientation_of(const gpuimg_document *document, int64_t page) {
  std::array<double, 4> words{};
  std::array<std::vector<Slant>, 4> slants;
  for (const gpuimg_element &line : lines_of(document, page)) {
    const double right = line.end_x - line.start_x;
    const double up = line.start_y - line.end_y;
    const double turns = std::round(std::atan2(up, right) / kQuarterTurn);
    const int turn = (static_cast<int>(turns) + 4) % 4;
    words.at(turn) += static_cast<double>(line.child_count) * line.confidence / 100;
    slants.at(turn).push_back({std::atan2(up, right) - turns * kQuarterTurn, std::hypot(up, right)});
  }
  const gpuimg_element whole = element_of(document, GPUIMG_LEVEL_PAGE, page);
  Orientation orientation{
      .quarter_turns = static_cast<int>(std::max_element(words.begin(), words.end()) - words.begin()),
      .confidence = whole.confidence};
  orientation.skew = middle_slant(slants.at(orientation.quarter_turns));
  std::sort(words.begin(), words.end());
  orientation.lead = words[3] - words[2];
  find_script(whole.text, orientation);
  return orientation;
}

// OCRmyPDF turns a page from a confidence of 14, which Tesseract reaches with a few lines of text.
std::string orientation_text(const Orientation &orientation, int64_t page) {
  constexpr double kWordsPerPoint = 2;
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << "Page number: " << page
       << "\nOrientation in degrees: " << (4 - orientation.quarter_turns) % 4 * 90
       << "\nRotate: " << orientation.quarter_turns * 90
       << "\nOrientation confidence: " << orientation.lead / kWordsPerPoint
       << "\nScript: " << orientation.script << "\nScript confidence: " << orientation.script_share << '\n';
  return text.str();
}

std::string skew_text(const Orientation &orientation) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(4) << "Orientation: " << (4 - orientation.quarter_turns) % 4
       << "\nDeskew angle: " << 0 - orientation.skew << '\n';
  return text.str();
}

}  // namespace cli::tesseract
