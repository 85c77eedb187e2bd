#include "ocr/fast_page.hpp"

#include <numbers>

#include "io/colour.hpp"
#include "layout/layout.hpp"
#include "layout/scan.hpp"
#include "ocr/page_image.hpp"
#include "recognition/page_text.hpp"
#include "recognition/strip.hpp"

namespace gpuimg {
namespace {

// Below this sureness a line is tried inverted, as in Tesseract.
constexpr double kSureLine = 0.7;
// Below this a page is tried the other way up.
constexpr double kSurePage = 0.8;
constexpr int32_t kFirstLineMode = 7;
// What analysis needs besides the page, in bytes a pixel.
constexpr int64_t kAnalysisBytes = 2;

int64_t bytes_of(const Scan &scan) {
  const Raster raster = pixels_of(scan).raster;
  return int64_t{raster.row_bytes} * raster.height;
}

Image grey_copy(const Scan &scan) {
  Image copy(layout::shape_of(scan));
  const View &view = copy.view();
  std::visit(
      [&](const auto &page) {
        for (int64_t y = 0; y < view.height; ++y) {
          auto *row = view.at<uint8_t>(0, y);
          for (int64_t x = 0; x < view.width; ++x) {
            row[x] = layout::grey_at(page, x, y);
          }
        }
      },
      scan);
  return copy;
}

// One analysis of the page, and what has been read of its lines.
struct Attempt {
  PageLayout layout;
  std::vector<ReadLine> lines;

  // Longer lines count for more.
  [[nodiscard]] double sureness() const {
    double sum = 0;
    double steps = 0;
    for (const ReadLine &line : lines) {
      sum += line.reading.sureness * line.strip.steps;
      steps += line.strip.steps;
    }
    return steps > 0 ? sum / steps : 0;
  }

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
    if (std::optional<Bitmap> bitmap = tools_.source.read_bitmap(page)) {
      scan_ = std::move(*bitmap);
    } else {
      Image decoded = tools_.source.read_luma(page);
      check_page_channels(decoded.view(), tools_.source.describe(page));
      decoded = to_8_bit_on_white(std::move(decoded));
      scan_ = decoded.view().channels == 1 ? std::move(decoded) : to_grey(decoded.view());
    }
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
    if (std::max(shape.width, shape.height) > kMaxScanSide) {
      fail(GPUIMG_ERROR_LIMIT, "it is ", shape.width, " x ", shape.height, " pixels, but OCR reads at most ",
           kMaxScanSide, " a side; cut it or scale it down");
    }
    start_attempt(kFindTurns);
  }

  void start_attempt(int quarter_turns) {
    {
      const MemoryBudget::Share share(tools_.budget,
                                      bytes_of(scan_) + kAnalysisBytes * shape.width * shape.height);
      attempt_ = {analyse_page(scan_, page_mode_, quarter_turns), {}};
    }
    if (!attempt_.layout.doubt.empty() && !ask_tesseract()) {
      next_ = nullptr;
      return;
    }
    pixels = pixels_of(prepared());
    held_bytes = bytes_of(scan_) + (attempt_.layout.prepared ? bytes_of(prepared()) : 0);
    attempt_.lines.resize(attempt_.layout.lines.size());
    for (size_t line = 0; line < attempt_.lines.size(); ++line) {
      want(line, false);
    }
    next_ = &FastPage::try_inverted;
  }

  // Takes Tesseract's lines. Where they do not run from left to right, takes its text and returns false.
  bool ask_tesseract() {
    const MemoryBudget::Share share(
        tools_.budget, bytes_of(scan_) + shape.slice_bytes() + tools_.tesseract.model().working_bytes(shape));
    PageLayout found = tools_.tesseract.find_lines(with_resolution(grey_copy(prepared()).view()));
    if (found.doubt.empty()) {
      attempt_.layout.lines = std::move(found.lines);
      used_tesseract_layout = true;
    } else {
      text = tools_.tesseract.read(with_resolution(grey_copy(scan_).view()), tools_.poll);
      used_tesseract = true;
    }
    return !used_tesseract;
  }

  void try_inverted() {
    for (size_t line = 0; line < attempt_.lines.size(); ++line) {
      if (attempt_.lines[line].reading.sureness < kSureLine) {
        want(line, true);
      }
    }
    next_ = &FastPage::try_other_way_up;
  }

  void try_other_way_up() {
    next_ = &FastPage::compose;
    if (!first_ && page_mode_ < kFirstLineMode && !attempt_.lines.empty() &&
        attempt_.sureness() < kSurePage) {
      first_ = std::move(attempt_);
      start_attempt((first_->quarter_turns() + 2) % 4);
    }
  }

  void compose() {
    const Attempt &best = first_ && first_->sureness() >= attempt_.sureness() ? *first_ : attempt_;
    text = compose_page(best.layout, best.lines, {0, 0, shape.width, shape.height});
    next_ = nullptr;
  }

  [[nodiscard]] const Scan &prepared() const {
    return attempt_.layout.prepared ? *attempt_.layout.prepared : scan_;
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
  std::optional<Attempt> first_;                   // once there is a second
  std::vector<size_t> places_;                     // of the wanted lines, in the layout
  void (FastPage::*next_)() = &FastPage::analyse;  // what to do once they are read
};

}  // namespace

std::unique_ptr<PageWork> make_fast_page(const PageTools &tools, const Language &language,
                                         int32_t page_mode) {
  return std::make_unique<FastPage>(tools, language, page_mode);
}

}  // namespace gpuimg
