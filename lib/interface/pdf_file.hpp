// The interface of the PDF module. Its errors name neither file nor page.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/affine.hpp"
#include "core/limits.hpp"

namespace gpuimg {

constexpr double kPointsPerInch = 72;

// In a page's own units, which count upwards.
struct PdfRectangle {
  double left = 0;
  double bottom = 0;
  double right = 0;
  double top = 0;
};

// An image that can be decoded without drawing its page.
struct PdfImage {
  enum class Coding { samples, jpeg, jpeg2000, group4 };
  using Colour = std::array<uint8_t, 3>;

  Coding coding = Coding::samples;
  int64_t width = 0;
  int64_t height = 0;
  int64_t channels = 1;  // grey, RGB or CMYK
  int64_t bits = 8;      // 8 or 16, or fewer with a palette
  // What each value of a single channel shows; empty if that is the value itself. For Group 4 the code's
  // white runs are 0.
  std::vector<Colour> palette;
  Affine placement;  // from the unit square to the page

  [[nodiscard]] int64_t row_bytes() const { return divide_up(width * channels * bits, 8); }
};

struct PdfPage {
  PdfRectangle box;               // the part that is shown
  int quarter_turns = 0;          // clockwise, when it is shown
  bool has_text = false;          // visible or not
  std::optional<PdfImage> image;  // if the page shows nothing else
  double scan_dpi = 0;            // the finest among the images that cover much of it; 0 without
};

// A PDF that is being written.
class PdfTarget {
 public:
  virtual ~PdfTarget() = default;
  // A number for an object that will be put later.
  virtual int64_t reserve() = 0;
  virtual void put(int64_t number, std::string_view object) = 0;
  // `entries` are those of its dictionary, but for /Length.
  virtual void put_stream(int64_t number, std::string_view entries, std::span<const uint8_t> data) = 0;
};

// What a text layer calls its font: as Tesseract's does, since OCRmyPDF looks for that name.
constexpr const char *kTextFontName = "/f-0-0";

// Bookmarks, forms, metadata: all that is not a page.
struct PdfDocumentEntries {
  std::string catalog_entries;
  std::string trailer_entries;
};

// Copies from one PDF to another, each object once and each stream as it is stored.
class PdfCopy {
 public:
  virtual ~PdfCopy() = default;
  // `layer` is a stream to draw before the page's own, or 0. Gives the new page's number.
  virtual int64_t add_page(int64_t page, int64_t layer) = 0;
  virtual PdfDocumentEntries add_document_entries() = 0;
  // What the copy lacks, such as "encryption".
  virtual std::vector<std::string> losses() = 0;
};

// Safe to use from many threads.
class PdfFile {
 public:
  virtual ~PdfFile() = default;
  [[nodiscard]] virtual int64_t page_count() const = 0;
  virtual PdfPage page(int64_t page) = 0;
  // The data of the page's `image`, in its coding. Samples are complete.
  virtual std::vector<uint8_t> image_data(int64_t page) = 0;
  // `tree` and `font` are the target's objects for the pages' parent and for kTextFontName.
  virtual std::unique_ptr<PdfCopy> start_copy(PdfTarget &target, int64_t tree, int64_t font) = 0;
};

struct PdfBytes {
  int64_t size = 0;
  std::function<int64_t(int64_t offset, void *target, int64_t count)> read_at;  // gives the count read
};

class PdfBackend {
 public:
  virtual ~PdfBackend() = default;
  virtual std::shared_ptr<PdfFile> open(PdfBytes bytes, const Limits &limits) = 0;
};

}  // namespace gpuimg
