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

// UTF-8 sorts as the characters do, so a script is a range of texts.
const char *script_at(std::string_view text) {
  struct Range {
    std::string_view first;
    std::string_view end;
    const char *script;
  };
  static constexpr std::array<Range, 12> kRanges = {{{"A", "[", "Latin"},
                                                     {"a", "{", "Latin"},
                                                     {"\u00C0", "\u0250", "Latin"},
                                                     {"\u0370", "\u0400", "Greek"},
                                                     {"\u0400", "\u0530", "Cyrillic"},
                                                     {"\u0590", "\u0600", "Hebrew"},
                                                     {"\u0600", "\u0780", "Arabic"},
                                                     {"\u0900", "\u0980", "Devanagari"},
                                                     {"\u0E00", "\u0E80", "Thai"},
                                                     {"\u3040", "\u3100", "Japanese"},
                                                     {"\u4E00", "\uA000", "Han"},
                                                     {"\uAC00", "\uD7B0", "Korean"}}};
  const auto found = std::find_if(kRanges.begin(), kRanges.end(), [&](const Range &range) {
    return text >= range.first && text < range.end;
  });
  return found != kRanges.end() ? found->script : nullptr;
}

// A language reads any script as its own, only badly.
void find_script(std::string_view text, Orientation &orientation) {
  constexpr double kLeastConfidence = 70;
  std::map<std::string, double> counts;
  double letters = 0;
  for (; !text.empty() && orientation.confidence >= kLeastConfidence; text.remove_prefix(1)) {
    if (const char *script = script_at(text)) {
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

// Half of the lines' length slants more, and half less.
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
