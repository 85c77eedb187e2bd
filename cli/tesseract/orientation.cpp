#include "orientation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <map>
#include <numbers>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

#include "../library.hpp"
#include "core/utf8.hpp"

namespace cli::tesseract {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

// Null for what is not a letter of a script that Tesseract names.
const char *script_of(char32_t character) {
  struct Range {
    char32_t first;
    char32_t end;
    const char *script;
  };
  static const std::vector<Range> ranges = {
      {'A', 'Z' + 1, "Latin"},       {'a', 'z' + 1, "Latin"},        {0x00C0, 0x0250, "Latin"},
      {0x0370, 0x0400, "Greek"},     {0x0400, 0x0530, "Cyrillic"},   {0x0530, 0x0590, "Armenian"},
      {0x0590, 0x0600, "Hebrew"},    {0x0600, 0x0700, "Arabic"},     {0x0700, 0x0750, "Syriac"},
      {0x0780, 0x07C0, "Thaana"},    {0x0900, 0x0980, "Devanagari"}, {0x0980, 0x0A00, "Bengali"},
      {0x0A00, 0x0A80, "Gurmukhi"},  {0x0A80, 0x0B00, "Gujarati"},   {0x0B00, 0x0B80, "Oriya"},
      {0x0B80, 0x0C00, "Tamil"},     {0x0C00, 0x0C80, "Telugu"},     {0x0C80, 0x0D00, "Kannada"},
      {0x0D00, 0x0D80, "Malayalam"}, {0x0D80, 0x0E00, "Sinhala"},    {0x0E00, 0x0E80, "Thai"},
      {0x0E80, 0x0F00, "Lao"},       {0x0F00, 0x1000, "Tibetan"},    {0x1000, 0x10A0, "Myanmar"},
      {0x10A0, 0x1100, "Georgian"},  {0x1200, 0x1380, "Ethiopic"},   {0x1780, 0x1800, "Khmer"},
      {0x3040, 0x3100, "Japanese"},  {0x4E00, 0xA000, "Han"},        {0xAC00, 0xD7B0, "Korean"}};
  const auto found = std::find_if(ranges.begin(), ranges.end(), [&](const Range &range) {
    return character >= range.first && character < range.end;
  });
  return found != ranges.end() ? found->script : nullptr;
}

void find_script(std::string_view text, Orientation &orientation) {
  std::map<std::string, double> counts;
  double letters = 0;
  for (const char32_t character : gpuimg::decode_utf8(text)) {
    if (const char *script = script_of(character)) {
      ++counts[script];
      ++letters;
    }
  }
  constexpr double kKanaInJapanese = 0.15;
  if (counts["Japanese"] > kKanaInJapanese * letters) {
    counts["Japanese"] += std::exchange(counts["Han"], 0);
  }
  for (const auto &[script, count] : counts) {
    if (count > orientation.script_confidence * letters) {
      orientation.script = script;
      orientation.script_confidence = count / letters;
    }
  }
}

// In a wrong language or the wrong way up, some short words are sure by chance, but few of the letters.
double sure_share_of(const gpuimg_document *document) {
  constexpr double kSureWord = 80;
  constexpr double kLeastCharacters = 4;
  double all = 0;
  double sure = 0;
  for (int64_t i = 0; i < gpuimg_document_count(document, GPUIMG_LEVEL_WORD); ++i) {
    const gpuimg_element word = element_of(document, GPUIMG_LEVEL_WORD, i);
    const auto length = static_cast<double>(gpuimg::decode_utf8(word.text).size());
    all += length;
    sure += word.confidence >= kSureWord ? length : 0;
  }
  return sure >= kLeastCharacters ? sure / all : 0;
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

// OCRmyPDF turns a page from a confidence of 14, which Tesseract reaches with a few lines of text.
Orientation orientation_of(const gpuimg_document *document) {
  constexpr double kWordsPerPoint = 2;
  std::array<double, 4> words{};
  std::array<std::vector<Slant>, 4> slants;
  for (int64_t i = 0; i < gpuimg_document_count(document, GPUIMG_LEVEL_LINE); ++i) {
    const gpuimg_element line = element_of(document, GPUIMG_LEVEL_LINE, i);
    const double right = line.end_x - line.start_x;
    const double up = line.start_y - line.end_y;
    const double turns = std::round(std::atan2(up, right) / kQuarterTurn);
    const int turn =
        (static_cast<int>(turns) + (line.direction == GPUIMG_DIRECTION_TOP_TO_BOTTOM ? 5 : 4)) % 4;
    words.at(turn) += static_cast<double>(line.child_count) * line.confidence / 100;
    slants.at(turn).push_back({std::atan2(up, right) - turns * kQuarterTurn, std::hypot(up, right)});
  }
  Orientation orientation{
      .quarter_turns = static_cast<int>(std::max_element(words.begin(), words.end()) - words.begin()),
      .sure_share = sure_share_of(document)};
  orientation.skew = middle_slant(slants.at(orientation.quarter_turns));
  std::sort(words.begin(), words.end());
  orientation.confidence = (words[3] - words[2]) / kWordsPerPoint;
  const std::string_view text = element_of(document, GPUIMG_LEVEL_PAGE, 0).text;
  orientation.characters = static_cast<double>(gpuimg::decode_utf8(text).size());
  find_script(text, orientation);
  return orientation;
}

std::string orientation_text(const Orientation &orientation, int64_t page) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << "Page number: " << page
       << "\nOrientation in degrees: " << (4 - orientation.quarter_turns) % 4 * 90
       << "\nRotate: " << orientation.quarter_turns * 90
       << "\nOrientation confidence: " << orientation.confidence << "\nScript: " << orientation.script
       << "\nScript confidence: " << orientation.script_confidence << '\n';
  return text.str();
}

std::string skew_text(const Orientation &orientation) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(4) << "Orientation: " << (4 - orientation.quarter_turns) % 4
       << "\nDeskew angle: " << 0 - orientation.skew << '\n';
  return text.str();
}

}  // namespace cli::tesseract
