#include "ocr/fast_page.hpp"

#include <numbers>

#include "io/bilevel.hpp"
#include "ocr/layout/layout.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/page_image.hpp"
#include "ocr/proofreading.hpp"
#include "ocr/recognition/strip.hpp"

namespace gpuimg {
namespace {

// Below this sureness a line is tried inverted, as in Tesseract.
constexpr double kSureLine = 0.7;
// From the way up that the analysis chose, in the order in which they are tried.
constexpr std::array kOtherTurns{2, 1, 3};
// In bytes. With less, an illegible page is likelier a picture than text that Tesseract would find.
constexpr int64_t kLeastDoubtfulText = 200;
// Tesseract's layout takes time that grows faster than the page, and cannot be cancelled.
constexpr int64_t kMostDoubtfulMarks = 40'000;
// Noise forms a letter by chance among some hundred thousand blobs, whichever way up it is.
constexpr int64_t kMostBlobsALetter = 20'000;
// What analysis needs besides the page, in bytes a pixel.
constexpr int64_t kAnalysisBytes = 2;

int64_t bytes_of(const Scan &scan) {
  const Raster raster = pixels_of(scan).raster;
  return int64_t{raster.row_bytes} * raster.height;
}

int64_t longest_side(const Scan &scan) {
  const View shape = layout::shape_of(scan);
  return std::max(shape.width, shape.height);
}

Image grey_copy(const Scan &scan) {
  if (const auto *bitmap = std::get_if<Bitmap>(&scan)) {
    return to_image(*bitmap);
  }
  const View &grey = std::get<Image>(scan).view();
  Image copy(grey);
  copy_samples(grey, copy.view());
  return copy;
}

// One analysis of the page, and what has been read of its lines.
struct Attempt {
  PageLayout layout;
  std::vector<ReadLine> lines;
  Legibility legibility;  // with the noise

  [[nodiscard]] int quarter_turns() const {
    const double angle = std::atan2(layout.to_input.yx, layout.to_input.xx);
    return static_cast<int>(std::lround(2 * angle / std::numbers::pi) + 4) % 4;
  }
};

class FastPage : public PageWork {
 public:
  FastPage(const PageTools &tools, const Language &language, int32_t page_mode)
      : tools_(tools), language_(language), page_mode_(page_mode) {}

  void load(int64_t page) override {
    scan_ = read_scan(tools_.source, page);
    set_shape(layout::shape_of(scan_), tools_.dpi);
  }

  void advance() override {
    do {
      take_readings();
      (this->*next_)();
    } while (next_ != nullptr && wanted.empty());
  }

 private:
  void analyse() {
    if (longest_side(scan_) > kMaxScanSide) {
      fail(GPUIMG_ERROR_LIMIT, "it is ", shape.width, " x ", shape.height, " pixels, but OCR reads at most ",
           kMaxScanSide, " a side; cut it or scale it down");
    }
    attempt_turned(kFindTurns);
    first_turns_ = attempt_.quarter_turns();
    next_ = page_mode_ < kFirstLineMode ? &FastPage::judge_turn : &FastPage::try_inverted;
  }

  void attempt_turned(int quarter_turns) {
    const MemoryBudget::Share share(
        tools_.budget, bytes_of(scan_) + own_bytes(best_) + kAnalysisBytes * shape.width * shape.height);
    PageAnalysis analysis = analyse_page(scan_, page_mode_, quarter_turns);
    blobs_ = analysis.blobs;
    attempt(std::move(analysis.layout));
  }

  void attempt(PageLayout layout) {
    attempt_ = {std::move(layout)};
    pixels = pixels_of(prepared(attempt_));
    held_bytes = bytes_of(scan_) + own_bytes(attempt_) + own_bytes(best_);
    attempt_.lines.resize(attempt_.layout.lines.size());
    for (size_t line = 0; line < attempt_.lines.size(); ++line) {
      want(line, false);
    }
  }

  // A page that is hardly legible is tried the other ways up. Those must do far better, since a few marks can
  // be read any way up.
  void judge_turn() {
    attempt_.legibility = legibility_of(attempt_.lines);
    drop_noise(attempt_.lines, attempt_.layout, prepared(attempt_));
    if (turns_tried_ == 0 || attempt_.legibility.score > 1.5 * best_.legibility.score + 2) {
      best_ = std::move(attempt_);
    }
    if (should_try_another_turn()) {
      attempt_turned((first_turns_ + kOtherTurns.at(turns_tried_++)) % 4);
    } else {
      next_ = is_doubtful() ? &FastPage::ask_tesseract : &FastPage::compose;
    }
  }

  [[nodiscard]] bool should_try_another_turn() const {
    const Legibility &best = best_.legibility;
    const bool has_level_lines = first_turns_ % 2 == 0 && 2 * best.text_in_long_lines > best.text;
    return 2 * best.sure_text < best.text && blobs_ <= kMostBlobsALetter * best.text &&
           turns_tried_ < (has_level_lines ? 1 : kOtherTurns.size());
  }

  [[nodiscard]] bool is_illegible() const {
    const Legibility kept = legibility_of(best_.lines);
    return kept.text >= kLeastDoubtfulText && 3 * kept.sure_text < kept.text;
  }

  // Chinese or Japanese that is set in columns looks like a page on its side, but does not read well as one.
  [[nodiscard]] bool may_be_vertical() const {
    const bool reads_well_sideways =
        best_.quarter_turns() % 2 == 1 && 5 * best_.legibility.sure_text >= 4 * best_.legibility.text;
    return first_turns_ % 2 == 1 && language_.alphabet().has_unspaced() && !reads_well_sideways;
  }

  [[nodiscard]] bool is_doubtful() const {
    int64_t marks = 0;
    for (const TextLine &line : best_.layout.lines) {
      marks += std::ssize(line.marks);
    }
    return marks <= kMostDoubtfulMarks && longest_side(scan_) <= kMaxEngineSide &&
           longest_side(prepared(best_)) <= kMaxEngineSide &&
           (may_be_vertical() || is_illegible() || !best_.layout.doubt.empty());
  }

  // Tries Tesseract's lines. Where they do not run from left to right, it reads the page itself.
  void ask_tesseract() {
    const MemoryBudget::Share share(
        tools_.budget, held_bytes + shape.slice_bytes() + tools_.tesseract.model().working_bytes(shape));
    used_tesseract_layout = true;
    const bool is_turn_a_guess = may_be_vertical() || (best_.quarter_turns() != 0 && is_illegible());
    Image page = grey_copy(is_turn_a_guess ? scan_ : prepared(best_));
    PageLayout found = tools_.tesseract.find_lines(with_resolution(page.view()));
    if (!found.doubt.empty()) {
      text = tools_.tesseract.read(with_resolution(grey_copy(scan_).view()), tools_.poll);
      used_tesseract = true;
      next_ = nullptr;
      return;
    }
    found.prepared = std::move(page);
    found.to_input = is_turn_a_guess ? Affine{} : best_.layout.to_input;
    attempt(std::move(found));
    next_ = &FastPage::try_inverted;
  }

  void try_inverted() {
    for (size_t line = 0; line < attempt_.lines.size(); ++line) {
      if (attempt_.lines[line].reading.sureness < kSureLine) {
        want(line, true);
      }
    }
    next_ = used_tesseract_layout ? &FastPage::judge_tesseract : &FastPage::take_attempt;
  }

  // Where both find the same text, our order stays: it reads a table row by row.
  void judge_tesseract() {
    drop_noise(attempt_.lines, attempt_.layout, prepared(attempt_));
    const bool is_better = legibility_of(attempt_.lines).score > 1.03 * legibility_of(best_.lines).score;
    next_ = is_better ? &FastPage::take_attempt : &FastPage::compose;
  }

  void take_attempt() {
    best_ = std::move(attempt_);
    next_ = &FastPage::compose;
  }

  void compose() {
    for (size_t line = 0; line < best_.lines.size(); ++line) {
      mend_punctuation(best_.layout.lines[line], prepared(best_), best_.lines[line]);
    }
    text = compose_page(best_.layout, best_.lines, {0, 0, shape.width, shape.height});
    next_ = nullptr;
  }

  [[nodiscard]] const Scan &prepared(const Attempt &of) const {
    return of.layout.prepared ? *of.layout.prepared : scan_;
  }

  static int64_t own_bytes(const Attempt &of) {
    return of.layout.prepared ? bytes_of(*of.layout.prepared) : 0;
  }

  void want(size_t index, bool inverted) {
    const TextLine &line = attempt_.layout.lines[index];
    wanted.push_back({strip_of(line, language_.network()->height, line.light_on_dark != inverted), {}});
    places_.push_back(index);
  }

  // A line keeps its surest reading.
  void take_readings() {
    for (size_t i = 0; i < wanted.size(); ++i) {
      const WantedLine &line = wanted[i];
      LineReading reading = search_line(language_, {line.steps.get(), static_cast<size_t>(line.strip.steps)});
      ReadLine &known = attempt_.lines[places_[i]];
      if (known.strip.steps == 0 || reading.sureness > known.reading.sureness) {
        known = {line.strip, std::move(reading)};
      }
    }
    wanted.clear();
    places_.clear();
  }

  const PageTools &tools_;
  const Language &language_;
  int32_t page_mode_;
  Scan scan_;
  Attempt attempt_;
  Attempt best_;
  int64_t blobs_ = 0;
  int first_turns_ = 0;
  size_t turns_tried_ = 0;                         // of kOtherTurns
  std::vector<size_t> places_;                     // of the wanted lines, in the layout
  void (FastPage::*next_)() = &FastPage::analyse;  // what to do once they are read
};

}  // namespace

std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const Language &language,
                                         int32_t page_mode) {
  return std::make_unique<FastPage>(tools, language, page_mode);
}

}  // namespace gpuimg
