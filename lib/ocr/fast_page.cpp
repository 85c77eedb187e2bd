#include "ocr/fast_page.hpp"

#include <numbers>
#include <numeric>

#include "ocr/card_order.hpp"
#include "ocr/cross_text.hpp"
#include "ocr/layout/boxes.hpp"
#include "ocr/layout/scan.hpp"
#include "ocr/leading_numbers.hpp"
#include "ocr/line_order.hpp"
#include "ocr/line_reading.hpp"
#include "ocr/page_image.hpp"
#include "ocr/page_turns.hpp"
#include "ocr/proofreading/legibility.hpp"
#include "ocr/proofreading/mending.hpp"
#include "ocr/proofreading/noise.hpp"
#include "ocr/recognition/strip.hpp"
#include "ocr/second_attempt.hpp"
#include "ocr/second_opinion.hpp"
#include "ocr/structure/artwork/scan_artwork.hpp"

namespace gpuimg {
namespace {

// So many lines tell whether another way up is worth reading.
constexpr size_t kSampledLines = 12;
constexpr size_t kGlancedLines = 6;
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
  LineReadings::Languages languages;  // the likeliest first
  Writing writing;                    // for which it was made
  int asked_turns = kFindTurns;

  [[nodiscard]] const Scan &scan() const { return analysis.sheet.scan(); }
  [[nodiscard]] int64_t blobs() const { return std::ssize(analysis.sheet.blobs()); }
  [[nodiscard]] int quarter_turns() const {
    const Affine &to_input = analysis.sheet.to_input();
    return static_cast<int>(std::lround(2 * std::atan2(to_input.yx, to_input.xx) / std::numbers::pi) + 4) % 4;
  }
};

int64_t bytes_of(const std::unique_ptr<Attempt> &attempt) {
  return attempt ? attempt->analysis.sheet.own_bytes() : 0;
}

// The rules for mending know the shapes of Latin digits and punctuation, on a level line.
bool can_be_mended(const ReadLine &line) {
  return std::all_of(line.reading.words.begin(), line.reading.words.end(), [](const Word &word) {
    const Writing &writing = word.language->writing();
    return !writing.is_vertical &&
           (writing.letters == Writing::Letters::alphabetic || writing.letters == Writing::Letters::square);
  });
}

void make_each_a_block(std::vector<ReadLine> &lines) {
  for (ReadLine &line : lines) {
    line.place.starts_block = true;
  }
}

// Each step asks for some lines to be read, and names the step that goes on with them.
class FastPage : public PageWork {
 public:
  FastPage(const PageTools &tools, const FastSettings &settings) : tools_(tools), settings_(settings) {}

  void load(int64_t page) override {
    Image kept;
    scan_ = read_scan(
        tools_.source, page,
        [&](const View &colours) {
          means_ = tools_.needs_artwork ? structure::strip_means(colours) : structure::StripMeans();
        },
        &kept);
    if (kept.view().width > 0 && !is_line_mode(settings_.page_mode)) {
      colours_ = std::move(kept);
    }
    set_shape(layout::shape_of(scan_), tools_.dpi);
  }

  void advance() override {
    if (!wanted.empty()) {
      readings_->take(wanted);
    }
    while (next_ != nullptr && wanted.empty()) {
      (this->*next_)();
    }
  }

 private:
  using Plan = LineReadings::Plan;

  void analyse() {
    if (longest_side(scan_) > kMaxScanSide) {
      fail(GPUIMG_ERROR_LIMIT, "it is ", shape.width, " x ", shape.height, " pixels, but OCR reads at most ",
           kMaxScanSide, " a side; cut it or scale it down");
    }
    const Writing &writing = settings_.languages.front()->writing();
    const bool is_column =
        is_line_mode(settings_.page_mode)
            ? shape.height > shape.width &&
                  (writing.is_vertical || (settings_.crosswise && shape.height > 2 * shape.width))
            : settings_.page_mode == kVerticalBlockMode;
    start_attempt(is_column ? 1 : kFindTurns, writing);
  }

  [[nodiscard]] int64_t page_bytes() const {
    return layout::bytes_of(scan_) + (colours_ ? layout::bytes_of(*colours_) : 0);
  }

  [[nodiscard]] int64_t working_bytes() const {
    return page_bytes() + bytes_of(best_) + kAnalysisBytes * shape.width * shape.height;
  }

  void find_lines(int quarter_turns, const Writing &writing) {
    attempt_.reset();
    const MemoryBudget::Share share(tools_.budget, working_bytes());
    attempt_ =
        std::make_unique<Attempt>(Attempt{analyse_page(scan_, settings_.page_mode, writing, quarter_turns)});
    attempt_->writing = writing;
    attempt_->asked_turns = quarter_turns;
    for (const TextLine &line : attempt_->analysis.lines) {
      attempt_->lines.push_back({line});
    }
    pixels = pixels_of(attempt_->scan());
    held_bytes = page_bytes() + bytes_of(attempt_) + bytes_of(best_);
  }

  void start_attempt(int quarter_turns, const Writing &writing) {
    find_lines(quarter_turns, writing);
    LineReadings::Languages &languages = attempt_->languages;
    languages = settings_.candidates(best_ || attempt_->quarter_turns() % 2 == 1);
    if (languages.size() > 1) {
      readings_.emplace(language_sample(attempt_->lines), languages, Plan::find_likeliest, false, wanted);
    }
    next_ = &FastPage::read_in_likeliest_language;
  }

  // The lines are found again if the page is in another kind of script than the analysis took it for.
  void read_in_likeliest_language() {
    const Writing &writing = attempt_->languages.front()->writing();
    if (writing != attempt_->writing) {
      LineReadings::Languages languages = std::move(attempt_->languages);
      find_lines(attempt_->asked_turns, writing);
      attempt_->languages = std::move(languages);
    }
    if (!writing.is_vertical) {
      std::erase_if(attempt_->languages,
                    [](const Language *language) { return language->writing().is_vertical; });
    }
    if (!best_) {
      turns_.emplace(attempt_->quarter_turns(), settings_.has_both_directions());
    }
    // A page that lay on its side is as likely as not to be upside down now.
    const bool is_line = is_line_mode(settings_.page_mode);
    want_unread_lines(!is_line && (best_ || attempt_->quarter_turns() % 2 == 1) ? sample_stride() : 1);
    next_ = is_line ? &FastPage::try_inverted : &FastPage::judge_turn;
  }

  [[nodiscard]] size_t sample_stride() const { return 1 + attempt_->lines.size() / kSampledLines; }

  void judge_turn() {
    if (turns_->judge(measure_turn(attempt_->lines, attempt_->blobs(), attempt_->writing))) {
      best_ = std::move(attempt_);
    }
    if (!turns_->wants_another()) {
      read_best_turn();
    } else if (turns_->may_glance()) {
      glance_upside_down();
    } else {
      try_next_turn();
    }
  }

  void try_next_turn() { start_attempt(turns_->take_next(), best_->writing); }

  // Most such pages are just poor print. A few lines show that, without a new analysis.
  void glance_upside_down() {
    std::vector<ReadLine *> read;
    for (ReadLine &line : best_->lines) {
      if (line.strip.steps > 0) {
        read.push_back(&line);
      }
    }
    std::vector<layout::Leftover> sample;
    for (const ReadLine *line : sample_of(read, 1 + read.size() / kGlancedLines)) {
      sample.push_back(layout::upside_down(line->place, best_->scan()));
      score_upright_ += legibility_of({line, 1}).score;
    }
    glance_ = layout::draw_patches(best_->scan(), sample);
    want_patches(*glance_, best_->languages);
    next_ = &FastPage::judge_glance;
  }

  void judge_glance() {
    glance_.reset();
    if (legibility_of(retried_).score >= score_upright_) {
      try_next_turn();
    } else {
      read_best_turn();
    }
  }

  void read_best_turn() {
    attempt_ = std::move(best_);
    pixels = pixels_of(attempt_->scan());
    want_unread_lines(1);
    next_ = &FastPage::take_page;
  }

  void take_page() {
    best_ = std::move(attempt_);
    opinion_.emplace(best_->lines, *best_->languages.front());
    retried_ = opinion_->parts();
    first_language_ = {best_->languages.front()};
    want_retried_lines(false, first_language_);
    next_ = &FastPage::take_second_opinion;
  }

  void take_second_opinion() {
    opinion_->merge(std::move(retried_), best_->lines);
    opinion_.reset();
    next_ = best_->writing.is_right_to_left ? &FastPage::try_leading_numbers : &FastPage::try_leftovers;
  }

  void try_leading_numbers() {
    numbers_.emplace(best_->scan(), best_->lines);
    want_patches(numbers_->patches(), best_->languages);
    next_ = &FastPage::take_leading_numbers;
  }

  void take_leading_numbers() {
    numbers_->merge(std::move(retried_), best_->lines);
    numbers_.reset();
    next_ = is_line_mode(settings_.page_mode) ? &FastPage::finish_line : &FastPage::try_leftovers;
  }

  void try_leftovers() {
    const MemoryBudget::Share share(tools_.budget, working_bytes());
    drop_noise(best_->lines, best_->analysis.sheet);
    mend_lone_cells(best_->lines);
    second_.emplace(colours_ ? *colours_ : scan_, best_->analysis, best_->lines, best_->writing);
    colours_.reset();
    want_patches(second_->patches(), best_->languages);
    next_ = &FastPage::take_leftovers;
  }

  void take_leftovers() {
    ink_ = second_->merge(std::move(retried_), best_->lines);
    second_.reset();
    next_ = settings_.has_both_directions() && best_->writing.letters == Writing::Letters::square
                ? &FastPage::try_cross_text
                : &FastPage::finish_page;
  }

  void try_cross_text() {
    cross_.emplace(best_->analysis, best_->lines, best_->writing.is_vertical);
    cross_languages_ = cross_->patches().lines.empty() ? LineReadings::Languages()
                                                       : settings_.for_direction(!best_->writing.is_vertical);
    if (!cross_languages_.empty()) {
      want_patches(cross_->patches(), cross_languages_);
    }
    next_ = wanted.empty() ? &FastPage::finish_page : &FastPage::choose_cross_text;
  }

  void choose_cross_text() {
    cross_->choose(std::move(retried_));
    want_patches(cross_->patches(), best_->languages);
    next_ = &FastPage::take_cross_text;
  }

  void take_cross_text() {
    cross_->merge(std::move(retried_), ink_);
    finish_page();
  }

  void finish_page() {
    mend(best_->lines);
    for (const layout::Rect &box : ink_.boxes) {
      unread.boxes.push_back(layout::box_of(layout::mapped(box, best_->analysis.sheet.to_input())));
    }
    unread.marks = ink_.marks;
    unread.all_marks = std::max(ink_.all_marks, best_->blobs() / kBlobsAMarkInNoise);
    drop_chance_letters(best_->lines, best_->blobs());
    if (is_sparse_mode(settings_.page_mode)) {
      make_each_a_block(best_->lines);
    } else {
      rejoin_table_rows(best_->lines, best_->analysis.column_rules, best_->writing.is_right_to_left);
      if (settings_.page_mode < kOneColumnMode && !best_->writing.is_right_to_left) {
        pair_labels_with_figures(best_->lines);
      }
    }
    compose();
    if (tools_.needs_artwork) {
      artwork = structure::find_artwork(scan_, means_, best_->analysis.sheet, text);
    }
  }

  [[nodiscard]] bool may_be_inverted(const ReadLine &line) const {
    return line.reading.sureness < settings_.invert_below;
  }

  void try_inverted() {
    best_ = std::move(attempt_);
    for (const ReadLine &line : best_->lines) {
      if (may_be_inverted(line)) {
        retried_.push_back({line.place});
      }
    }
    want_retried_lines(true, best_->languages);
    next_ = &FastPage::take_line;
  }

  void take_line() {
    auto inverted = retried_.begin();
    for (ReadLine &line : best_->lines) {
      if (may_be_inverted(line) && inverted++->reading.sureness > line.reading.sureness) {
        line = std::move(inverted[-1]);
      }
    }
    next_ = best_->writing.is_right_to_left && settings_.page_mode != kRawLineMode
                ? &FastPage::try_leading_numbers
                : &FastPage::finish_line;
  }

  void finish_line() {
    mend(best_->lines);
    compose();
  }

  void mend(std::vector<ReadLine> &lines) const {
    for (ReadLine &line : lines) {
      if (!can_be_mended(line)) {
        continue;
      }
      mend_spaces(line);
      if (line.to_sheet.xx > 0) {
        mend_punctuation(line, best_->scan(), std::holds_alternative<Bitmap>(scan_));
        join_boxed_letters(line, best_->analysis.combs);
      }
    }
  }

  void compose() {
    for (ReadLine &line : best_->lines) {
      if (can_be_mended(line)) {
        mend_signs(line, best_->scan());
      }
      mend_spelling(line);
      keep_to_lists(line);
    }
    sureness = legibility_of(best_->lines).sureness;
    text = compose_page(best_->lines, best_->analysis.sheet.to_input(), {0, 0, shape.width, shape.height},
                        {best_->writing.is_right_to_left, settings_.keeps_wide_spaces});
    next_ = nullptr;
  }

  void want_unread_lines(size_t stride) {
    std::vector<ReadLine *> lines(attempt_->lines.size());
    std::iota(lines.begin(), lines.end(), attempt_->lines.data());
    lines = sample_of(lines, stride);
    std::erase_if(lines, [](const ReadLine *line) { return line->strip.steps > 0; });
    readings_.emplace(std::move(lines), attempt_->languages, Plan::likeliest_first, false, wanted);
  }

  void want_patches(const layout::Patches &patches, LineReadings::Languages &languages) {
    retried_.clear();
    for (const TextLine &line : patches.lines) {
      retried_.push_back({line});
    }
    want_retried_lines(false, languages);
    pixels = pixels_of(patches.page);
    held_bytes = page_bytes() + bytes_of(best_) + layout::bytes_of(patches.page);
  }

  void want_retried_lines(bool inverted, LineReadings::Languages &languages) {
    std::vector<ReadLine *> lines(retried_.size());
    std::iota(lines.begin(), lines.end(), retried_.data());
    readings_.emplace(std::move(lines), languages, Plan::likeliest_first, inverted, wanted);
  }

  const PageTools &tools_;
  const FastSettings &settings_;
  Scan scan_;
  std::optional<Scan> colours_;  // the page in RGB, until the second attempt
  structure::StripMeans means_;  // of a page that is not bilevel, if its artwork is needed
  std::unique_ptr<Attempt> attempt_;
  std::unique_ptr<Attempt> best_;
  std::optional<PageTurns> turns_;
  std::optional<layout::Patches> glance_;
  double score_upright_ = 0;  // of the lines in it
  std::optional<SecondOpinion> opinion_;
  LineReadings::Languages first_language_;
  std::optional<LeadingNumbers> numbers_;
  std::optional<SecondAttempt> second_;
  UnreadInk ink_;  // after it
  std::optional<CrossText> cross_;
  LineReadings::Languages cross_languages_;
  std::vector<ReadLine> retried_;         // one for each patch, or for each line that is tried inverted
  std::optional<LineReadings> readings_;  // of the wanted lines
  void (FastPage::*next_)() = &FastPage::analyse;  // what to do once they are read
};

}  // namespace

std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const FastSettings &settings) {
  return std::make_unique<FastPage>(tools, settings);
}

}  // namespace gpuimg
