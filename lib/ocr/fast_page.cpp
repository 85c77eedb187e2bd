#include "ocr/fast_page.hpp"

#include <numbers>

#include "io/bilevel.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/line_shapes.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/line_order.hpp"
#include "ocr/page_image.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/proofreading/noise.hpp"
#include "ocr/recognition/strip.hpp"
#include "ocr/second_attempt.hpp"
#include "ocr/structure/artwork/scan_artwork.hpp"

namespace gpuimg {
namespace {

// Below this sureness a line is tried inverted, as in Tesseract.
constexpr double kSureLine = 0.7;
// From the way up that the analysis chose, in the order in which they are tried.
constexpr std::array kOtherTurns{2, 1, 3};
// Another way up must score this much better, since a few marks can be read any way up.
constexpr double kBetterTurn = 1.5;
constexpr double kBetterTurnByLetters = 2;
constexpr double kScoreBeyondChance = 30;
// So many lines tell whether another way up is worth reading.
constexpr size_t kSampledLines = 12;
// Tesseract's layout takes time that grows faster than the page, and cannot be cancelled.
constexpr int64_t kMostBlobsForTesseract = 40'000;
// Read across, the characters of vertical lines are as sure as in their right order. So Tesseract's text
// needs only this share of our score.
constexpr double kScoreOfColumns = 0.7;
// Noise forms a letter by chance among some hundred thousand blobs, whichever way up it is.
constexpr int64_t kMostBlobsALetter = 20'000;
// In noise or a photo, some blobs stand in rows by chance. They are set against this share of all, so that no
// warning is given.
constexpr int64_t kBlobsAMarkInNoise = 8;
// What analysis needs besides the page, in bytes a pixel.
constexpr int64_t kAnalysisBytes = 2;

int64_t longest_side(const Scan &scan) {
  const View shape = layout::shape_of(scan);
  return std::max(shape.width, shape.height);
}

// One analysis of the page, and what has been read of its lines.
struct Attempt {
  PageAnalysis analysis;
  std::vector<ReadLine> lines;
  Legibility legibility;  // with the noise

  [[nodiscard]] const Scan &scan() const { return analysis.sheet.scan(); }
  [[nodiscard]] int64_t blobs() const { return std::ssize(analysis.sheet.blobs()); }
  [[nodiscard]] int quarter_turns() const {
    const Affine &to_input = analysis.sheet.to_input();
    return static_cast<int>(std::lround(2 * std::atan2(to_input.yx, to_input.xx) / std::numbers::pi) + 4) % 4;
  }
};

// Of all the lines, from those that have been read.
Legibility estimate_legibility(const std::vector<ReadLine> &lines) {
  const int64_t read =
      std::count_if(lines.begin(), lines.end(), [](const ReadLine &line) { return line.strip.steps > 0; });
  const Legibility sample = legibility_of(lines);
  const auto scaled = [&](auto value) {
    return value * static_cast<decltype(value)>(lines.size()) /
           static_cast<decltype(value)>(std::max<int64_t>(read, 1));
  };
  return {scaled(sample.text), scaled(sample.text_in_long_lines), scaled(sample.sure_text),
          scaled(sample.score)};
}

int64_t bytes_of(const std::unique_ptr<Attempt> &attempt) {
  return attempt ? attempt->analysis.sheet.own_bytes() : 0;
}

// Each step asks for some lines to be read, and names the step that goes on with them.
class FastPage : public PageWork {
 public:
  FastPage(const PageTools &tools, const Language &language, int32_t page_mode, bool reads_vertical)
      : tools_(tools), language_(language), page_mode_(page_mode), reads_vertical_(reads_vertical) {}

  void load(int64_t page) override {
    scan_ = read_scan(tools_.source, page, [&](const View &colours) {
      means_ = tools_.needs_artwork ? structure::strip_means(colours) : structure::StripMeans();
    });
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
    first_turns_ = attempt_->quarter_turns();
    // A page that lay on its side is as likely as not to be upside down now.
    want_unread_lines(first_turns_ % 2 == 1 ? sample_stride() : 1);
    next_ = page_mode_ < kFirstLineMode ? &FastPage::judge_turn : &FastPage::try_inverted;
  }

  [[nodiscard]] int64_t working_bytes() const {
    return layout::bytes_of(scan_) + bytes_of(best_) + kAnalysisBytes * shape.width * shape.height;
  }

  void attempt_turned(int quarter_turns) {
    attempt_.reset();
    const MemoryBudget::Share share(tools_.budget, working_bytes());
    attempt_ = std::make_unique<Attempt>(Attempt{analyse_page(scan_, page_mode_, quarter_turns)});
    for (TextLine &line : attempt_->analysis.lines) {
      if (language_.alphabet().has_unspaced() && page_mode_ != kRawLineMode) {
        layout::fit_strip_to_ink(line);
      }
      attempt_->lines.push_back({line});
    }
    pixels = pixels_of(attempt_->scan());
    held_bytes = layout::bytes_of(scan_) + bytes_of(attempt_) + bytes_of(best_);
  }

  [[nodiscard]] size_t sample_stride() const { return 1 + attempt_->lines.size() / kSampledLines; }

  [[nodiscard]] bool beats_best(double score) const {
    return score > kBetterTurn * best_->legibility.score + kBetterTurnByLetters;
  }

  // A page that is hardly legible is tried the other ways up.
  void judge_turn() {
    attempt_->legibility = estimate_legibility(attempt_->lines);
    const Legibility &found = attempt_->legibility;
    const bool is_text = 3 * found.sure_text >= found.text || found.score >= kScoreBeyondChance;
    if (!best_ || (is_text && beats_best(found.score))) {
      best_ = std::move(attempt_);
    }
    if (should_try_another_turn()) {
      attempt_turned((first_turns_ + kOtherTurns.at(turns_tried_++)) % 4);
      want_unread_lines(sample_stride());
    } else {
      attempt_ = std::move(best_);
      pixels = pixels_of(attempt_->scan());
      want_unread_lines(1);
      next_ = &FastPage::take_page;
    }
  }

  void take_page() {
    best_ = std::move(attempt_);
    best_->legibility = legibility_of(best_->lines);
    next_ = may_be_vertical() ? &FastPage::ask_tesseract : &FastPage::try_leftovers;
  }

  [[nodiscard]] bool should_try_another_turn() const {
    const Legibility &best = best_->legibility;
    const bool has_level_lines = first_turns_ % 2 == 0 && 2 * best.text_in_long_lines > best.text;
    return 2 * best.sure_text < best.text && best_->blobs() <= kMostBlobsALetter * best.text &&
           turns_tried_ < (has_level_lines ? 1 : kOtherTurns.size());
  }

  // Chinese or Japanese that is set in columns looks like a page on its side, but does not read well as one.
  [[nodiscard]] bool may_be_vertical() const {
    const bool reads_well_sideways =
        best_->quarter_turns() % 2 == 1 && 5 * best_->legibility.sure_text >= 4 * best_->legibility.text;
    return first_turns_ % 2 == 1 && reads_vertical_ && !reads_well_sideways &&
           best_->blobs() <= kMostBlobsForTesseract && longest_side(scan_) <= kMaxEngineSide;
  }

  // Only Tesseract reads vertical lines.
  void ask_tesseract() {
    const MemoryBudget::Share share(
        tools_.budget, held_bytes + shape.slice_bytes() + tools_.tesseract.model().working_bytes(shape));
    const auto *bitmap = std::get_if<Bitmap>(&scan_);
    const Image grey = bitmap != nullptr ? to_image(*bitmap) : Image();
    text = tools_.tesseract.read(with_resolution((bitmap != nullptr ? grey : std::get<Image>(scan_)).view()),
                                 tools_.poll);
    used_tesseract_layout = true;
    used_tesseract = score_of({.text = text.text, .confidence = text.confidence}) >
                     kScoreOfColumns * best_->legibility.score;
    next_ = used_tesseract ? nullptr : &FastPage::try_leftovers;
  }

  void try_leftovers() {
    const MemoryBudget::Share share(tools_.budget, working_bytes());
    drop_noise(best_->lines, best_->analysis.sheet);
    second_.emplace(best_->analysis, best_->lines);
    const layout::Patches &patches = second_->patches();
    for (const TextLine &line : patches.lines) {
      leftovers_.push_back({line});
    }
    for (ReadLine &line : leftovers_) {
      want(line, false);
    }
    pixels = pixels_of(patches.page);
    held_bytes = layout::bytes_of(scan_) + bytes_of(best_) + layout::bytes_of(patches.page);
    next_ = &FastPage::take_leftovers;
  }

  void take_leftovers() {
    const UnreadInk ink = second_->merge(std::move(leftovers_), best_->lines);
    mend(best_->lines);
    for (const layout::Rect &box : ink.boxes) {
      unread.boxes.push_back(layout::box_of(layout::mapped(box, best_->analysis.sheet.to_input())));
    }
    unread.marks = ink.marks;
    unread.all_marks = std::max(ink.all_marks, best_->blobs() / kBlobsAMarkInNoise);
    drop_chance_letters(best_->lines, best_->blobs());
    rejoin_table_rows(best_->lines);
    compose();
    if (tools_.needs_artwork) {
      artwork = structure::find_artwork(scan_, means_, best_->analysis.sheet, text);
    }
  }

  void try_inverted() {
    for (ReadLine &line : attempt_->lines) {
      if (line.reading.sureness < kSureLine) {
        want(line, true);
      }
    }
    next_ = &FastPage::take_line;
  }

  void take_line() {
    best_ = std::move(attempt_);
    mend(best_->lines);
    compose();
  }

  void mend(std::vector<ReadLine> &lines) const {
    for (ReadLine &line : lines) {
      mend_spaces(line);
      if (line.to_sheet.xx > 0) {
        mend_punctuation(line, best_->scan());
        join_boxed_letters(line, best_->analysis.combs);
      }
    }
  }

  void compose() {
    for (ReadLine &line : best_->lines) {
      mend_signs(line, best_->scan());
    }
    text = compose_page(best_->lines, best_->analysis.sheet.to_input(), {0, 0, shape.width, shape.height});
    next_ = nullptr;
  }

  void want_unread_lines(size_t stride) {
    for (size_t i = stride / 2; i < attempt_->lines.size(); i += stride) {
      if (attempt_->lines[i].strip.steps == 0) {
        want(attempt_->lines[i], false);
      }
    }
  }

  void want(ReadLine &line, bool inverted) {
    wanted.push_back({strip_of(line.place, language_.network()->height, inverted), {}});
    waiting_.push_back(&line);
  }

  // A line keeps its surest reading.
  void take_readings() {
    for (size_t i = 0; i < wanted.size(); ++i) {
      const WantedLine &line = wanted[i];
      LineReading reading = search_line(language_, {line.steps.get(), static_cast<size_t>(line.strip.steps)});
      ReadLine &known = *waiting_[i];
      if (known.strip.steps == 0 || reading.sureness > known.reading.sureness) {
        known.strip = line.strip;
        known.reading = std::move(reading);
      }
    }
    wanted.clear();
    waiting_.clear();
  }

  const PageTools &tools_;
  const Language &language_;
  int32_t page_mode_;
  bool reads_vertical_;
  Scan scan_;
  structure::StripMeans means_;  // of a page that is not bilevel, if its artwork is needed
  std::unique_ptr<Attempt> attempt_;
  std::unique_ptr<Attempt> best_;
  int first_turns_ = 0;
  size_t turns_tried_ = 0;  // of kOtherTurns
  std::optional<SecondAttempt> second_;
  std::vector<ReadLine> leftovers_;                // one for each of its patches
  std::vector<ReadLine *> waiting_;                // for the wanted lines
  void (FastPage::*next_)() = &FastPage::analyse;  // what to do once they are read
};

}  // namespace

std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const Language &language, int32_t page_mode,
                                         bool reads_vertical) {
  return std::make_unique<FastPage>(tools, language, page_mode, reads_vertical);
}

}  // namespace gpuimg
