#include "orientation_search.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string_view>

#include "../interrupt.hpp"

namespace cli::tesseract {
namespace {

using Document = Owned<gpuimg_document, gpuimg_document_destroy>;

// Shares of sure characters: the language and the way up must be right, or may be.
constexpr double kLegible = 0.6;
constexpr double kFairlyLegible = 0.42;
constexpr double kHalfLegible = 0.25;
constexpr double kHardlyLegible = 0.1;
// A network is about 0.9 sure of its own script the right way up, at most 0.85 of a similar one, and mostly
// under 0.75 of others.
constexpr double kSurenessOfPrint = 0.88;
constexpr double kSureOfScript = 0.85;
constexpr double kSurenessByChance = 0.75;
constexpr double kMostUnread = 0.3;  // a share of the lines
constexpr double kManyWords = 14;    // as a confidence
// Confidences of Tesseract's detector. On scripts that it does not know, it is wrong with up to 13 for the
// turn and 8 for the script.
constexpr double kSureTurn = 20;
constexpr double kFairTurn = 3;
constexpr double kSureScript = 10;
constexpr double kOnlyScript = 2;  // what it gives if no letter looked like another script

// Of the network. A page that took as many has lines of something, even if it gave no text.
constexpr double kStepsOfSomeLines = 1000;

// A language for each script, by preference. The common ones come first, but Lao before Thai, whose network
// takes it for its own.
constexpr std::string_view kScripts =
    "eng deu fra spa ita por nld pol,rus ukr bul srp,ara fas,chi_sim chi_tra,jpn,hin mar nep san,kor,heb yid,"
    "ell grc,lao,tha,ben asm,tam,urd,tel,guj,kan,mal,pan,ori,sin,khm,mya,amh tir,kat,hye,bod dzo,syr,div";

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

double number_in(const Report &report, const char *key) {
  double value = 0;
  gpuimg_report_number(report, key, &value);
  return value;
}

// A network reads a few words into any script by chance, and leaves the rest unread.
bool is_legible(const Orientation &read) {
  return read.sure_share >= kLegible && (read.confidence >= kManyWords || read.unread_share <= kMostUnread);
}

bool is_beyond_doubt(const Orientation &read) {
  return is_legible(read) && read.sureness >= kSureOfScript && read.confidence >= kManyWords;
}

// Some dictionaries know few of their language's words, and Nastaliq and old Devanagari never read well. The
// Thai network does nearly as well on scripts that it lacks.
bool is_credible(const Orientation &read) {
  return is_legible(read) ||
         (read.sureness >= (read.sure_share >= kHardlyLegible ? kSureOfScript : kSurenessOfPrint) &&
          read.unread_share <= kMostUnread) ||
         (read.sure_share >= kFairlyLegible && read.confidence >= kSureTurn && read.script != "Thai");
}

double merit_of(const std::optional<Orientation> &read) {
  return read ? read->characters * (read->sureness - kSurenessByChance) : -HUGE_VAL;
}

bool supports(const std::optional<Orientation> &read, const Orientation &detected) {
  return read && read->sure_share >= kHalfLegible && read->quarter_turns == detected.quarter_turns;
}

}  // namespace

OrientationSearch::OrientationSearch(gpuimg_context *context, gpuimg_reader *reader,
                                     const gpuimg_ocr_options &options)
    : context_(context),
      reader_(reader),
      options_(options),
      first_(options.language != nullptr ? options.language : "osd") {
  const Report report;
  report.check(gpuimg_ocr_languages(context, options.tessdata_dir, report));
  installed_ = split(gpuimg_report_text(report, "languages"), '+');
  if (first_ != "osd") {
    return;
  }
  const auto for_text = std::find_if(installed_.begin(), installed_.end(),
                                     [](const std::string &name) { return name != "osd" && name != "equ"; });
  const std::vector<std::string> known = other_scripts();
  // With no language at all, the error names the usual one.
  first_ = !known.empty()                 ? known.front()
           : for_text != installed_.end() ? *for_text
           : is_installed("osd")          ? ""
                                          : "eng";
}

bool OrientationSearch::is_installed(const std::string &language) const {
  return std::find(installed_.begin(), installed_.end(), language) != installed_.end();
}

std::vector<std::string> OrientationSearch::other_scripts() const {
  std::vector<std::string> others;
  for (const std::string &script : split(kScripts, ',')) {
    const std::vector<std::string> languages = split(script, ' ');
    const auto found = std::find_if(languages.begin(), languages.end(),
                                    [&](const std::string &language) { return is_installed(language); });
    if (found != languages.end() && *found != first_) {
      others.push_back(*found);
    }
  }
  return others;
}

gpuimg_status OrientationSearch::run(int64_t page, gpuimg_ocr_options options, gpuimg_document **document,
                                     const Report &report) const {
  const std::string pages = std::to_string(page + 1);
  options.pages = pages.c_str();
  const gpuimg_status status = gpuimg_ocr_file(context_, reader_, &options, document, report);
  stop_if_interrupted();
  return status;
}

// A language that the caller did not ask for may be damaged or slow; then it just gives nothing.
OrientationSearch::Reading OrientationSearch::read(int64_t page, const std::string &language) const {
  if (language.empty()) {
    return {};
  }
  gpuimg_ocr_options options = options_;
  options.language = language.c_str();
  options.stock_model = 1;  // a tuned network reads little of a script that it does not know
  if (language != first_) {
    options.engine = GPUIMG_ENGINE_FAST;
    options.variable_count = 0;
  }
  const Report report;
  gpuimg_document *result = nullptr;
  const gpuimg_status status = run(page, options, &result, report);
  const Document document(result);
  if (language == first_) {
    report.check(status);
  }
  if (gpuimg_document_count(result, GPUIMG_LEVEL_WORD) > 0) {
    Orientation found = orientation_of(result);
    const auto lines = static_cast<double>(gpuimg_document_count(result, GPUIMG_LEVEL_LINE));
    found.sureness = number_in(report, "sureness");
    found.unread_share = std::min(number_in(report, "unread_lines") / lines, 1.0);
    return {found};
  }
  const double steps = number_in(report, "steps");
  return {steps >= kStepsOfSomeLines ? std::optional(Orientation()) : std::nullopt,
          status == GPUIMG_OK && steps == 0};
}

std::optional<Orientation> OrientationSearch::detect(int64_t page) const {
  if (!is_installed("osd")) {
    return std::nullopt;
  }
  gpuimg_ocr_options options = options_;
  options.language = "osd";
  options.page_mode = 0;
  options.device = "cpu";
  const Report report;
  gpuimg_document *result = nullptr;
  const gpuimg_status status = run(page, options, &result, report);
  const Document document(result);
  if (first_.empty()) {
    report.check(status);
  }
  if (status != GPUIMG_OK || number_in(report, "orientation_confidence") <= 0) {
    return std::nullopt;
  }
  return Orientation{.quarter_turns = static_cast<int>(number_in(report, "orientation")) / 90,
                     .confidence = number_in(report, "orientation_confidence"),
                     .script = gpuimg_report_text(report, "script"),
                     .script_confidence = number_in(report, "script_confidence")};
}

std::optional<Orientation> OrientationSearch::find_turn(int64_t page) const {
  const Reading reading = read(page, first_);
  const std::optional<Orientation> &first = reading.found;
  if (first && is_legible(*first) && (first->confidence >= kManyWords || first->unread_share == 0)) {
    return first;
  }
  std::optional<Orientation> best = first;
  for (const std::string &language : reading.is_blank ? std::vector<std::string>() : other_scripts()) {
    std::optional<Orientation> other = read(page, language).found;
    if (other && is_beyond_doubt(*other)) {
      return other;
    }
    best = merit_of(other) > merit_of(best) ? other : best;
  }
  if (best && is_credible(*best)) {
    return best;
  }
  const std::optional<Orientation> detected = detect(page);
  if (detected && detected->confidence >= kFairTurn) {
    // It takes many scripts for Latin, which would have been read.
    const bool knows_script =
        (detected->script_confidence >= kSureScript || detected->script_confidence == kOnlyScript) &&
        !(detected->script == "Latin" && first && is_installed("eng"));
    const bool is_backed = knows_script || supports(first, *detected) || supports(best, *detected);
    return is_backed || detected->confidence >= kSureTurn
               ? *detected
               : Orientation{.quarter_turns = detected->quarter_turns};
  }
  return first || detected ? std::optional(Orientation()) : std::nullopt;
}

}  // namespace cli::tesseract
