// The interface of the PDF module. Its errors name neither file nor page.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/limits.hpp"
#include "interface/pdf_rectangle.hpp"

namespace gpuimg {

constexpr double kPointsPerInch = 72;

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

struct PdfArtwork;

// What a page shows. "Pictures" are whatever can only be read from pixels: images, letters that are drawn as
// shapes, and text in a font that does not say which characters it has.
struct PdfPage {
  PdfRectangle box;       // the part that is shown
  int quarter_turns = 0;  // clockwise, when it is shown
  double units_per_inch = kPointsPerInch;

  std::vector<PdfRectangle> pictures;
  uint64_t pictures_key = 0;  // the same for pages with the same pictures, such as a letterhead; 0 if unknown
  std::vector<PdfRectangle> dark_areas;  // that may be solid, and so look like a large letter
  std::optional<PdfImage> image;         // if it is the only picture, and nothing but text lies on it
  bool is_scan = false;                  // the page shows `image` and nothing else
  double scan_dpi = 0;                   // the finest among the images that cover much of the page; 0 without

  bool has_text = false;             // of its own, that may be visible
  std::vector<PdfRectangle> doubts;  // where some of that may be covered, clipped or of the paper's colour
  PdfRectangle doubted_words;        // around the doubts, with room for whole words
  bool has_text_on_top = false;      // written over text that was covered first
  bool has_simple_text = false;      // level, in long strings, and of glyphs that are known
  bool has_invisible_text = false;   // on its pictures
  bool has_ocr_layer = false;        // that text stands for all that the pictures show

  std::shared_ptr<const PdfArtwork> artwork;  // null if the page has none

  std::string damage;  // what viewers pass over; empty for a sound page
};

// One character of a page's text, other than a space. Lengths are in the page's units.
struct PdfGlyph {
  static constexpr char32_t kUnknown = 1;

  char32_t character = kUnknown;
  float left = 0;
  float bottom = 0;  // of the font's descent
  float right = 0;
  float top = 0;  // of the font's ascent
  float baseline = 0;
  float size = 0;

  [[nodiscard]] PdfRectangle box() const { return {left, bottom, right, top}; }
  [[nodiscard]] bool may_be(char32_t other) const { return character == other || character == kUnknown; }
};

// Part of a page, for Poppler to draw or to take the text from.
struct PdfView {
  enum class Parts {
    all,
    text,         // the page's own, without the text on top, and without images
    text_on_top,  // without images
    all_but_text,
    all_but_text_on_top,
  };

  int64_t page = 0;
  Parts parts = Parts::all;
  PdfRectangle box;

  bool operator==(const PdfView &) const = default;
};

struct PdfObjectId {
  int64_t number = 0;
  int generation = 0;
};

// A PDF that is being written.
class PdfTarget {
 public:
  virtual ~PdfTarget() = default;
  // A number for an object that will be put later.
  virtual int64_t reserve() = 0;
  virtual void put(PdfObjectId id, std::string_view object) = 0;
  // `entries` are those of its dictionary, but for /Length.
  virtual void put_stream(PdfObjectId id, std::string_view entries, std::span<const uint8_t> data) = 0;
  // The same, but compresses the data and adds the /Filter.
  virtual void put_deflated(PdfObjectId id, std::string_view entries, std::string_view data) = 0;
};

// Encrypts objects with the key and the methods of the file that it came from.
class PdfCipher {
 public:
  virtual ~PdfCipher() = default;
  // The file's /Encrypt dictionary.
  [[nodiscard]] virtual std::string dictionary() const = 0;
  // `text` with the strings in it encrypted.
  [[nodiscard]] virtual std::string encrypt_strings(PdfObjectId id, std::string_view text) const = 0;
  [[nodiscard]] virtual std::vector<uint8_t> encrypt_stream(PdfObjectId id, std::string_view entries,
                                                            std::span<const uint8_t> data) const = 0;
};

// Where a file's index is, for an incremental update to continue it.
struct PdfIndex {
  int64_t offset = 0;
  bool is_stream = false;    // or else a table
  int64_t first_unused = 1;  // object number
};

// What decides how a file can be written again.
struct PdfTraits {
  bool is_signed = false;
  bool is_certified = false;  // its signature forbids changes to the pages
  bool is_encrypted = false;
  bool has_xfa = false;
  bool is_portfolio = false;
  std::optional<PdfIndex> index;  // unless it is damaged
};

// The name that a layer on a copied page uses for its font.
constexpr const char *kLayerFontName = "/GpuimgText";

// What changes on a page that is copied.
struct PdfPageChange {
  int64_t layer = 0;  // the target's stream to draw before the page's own; 0 for none
  int64_t font = 0;   // the target's object for kLayerFontName
  bool drops_ocr_layer = false;
};

// The text of all that is not a page: bookmarks, forms, metadata.
struct PdfDocumentEntries {
  std::string catalog;  // without /Type and /Pages
  std::string trailer;  // only an update's has /Root and /Encrypt
  std::vector<std::string> warnings;
};

// Writes pages of one PDF to a target, each object once and each stream as it is stored.
class PdfCopy {
 public:
  virtual ~PdfCopy() = default;
  // Gives the page's number in the target.
  virtual int64_t add_page(int64_t page, const PdfPageChange &change) = 0;
  virtual PdfDocumentEntries finish() = 0;
};

// Gathers the layers, forms, attachments and bookmarks of several files for one catalog.
class PdfMerge {
 public:
  virtual ~PdfMerge() = default;
  // The catalog's entries, besides those that the copies gave. `page_count` is the target's.
  virtual std::string finish(int64_t page_count) = 0;
};

// Writes views of one PDF's pages to a target.
class PdfExcerpt {
 public:
  virtual ~PdfExcerpt() = default;
  // Gives the new page's number in the target.
  virtual int64_t add_view(const PdfView &view) = 0;
  // Gives the catalog's entries, without /Type and /Pages.
  virtual std::string finish() = 0;
};

// Safe to use from many threads. Below, `tree` is the target's object for the pages' parent.
class PdfFile {
 public:
  virtual ~PdfFile() = default;
  [[nodiscard]] virtual int64_t page_count() const = 0;
  virtual PdfPage page(int64_t page) = 0;
  // Of the page's own text, or of its invisible text, in the order of drawing.
  virtual std::vector<PdfGlyph> glyphs(int64_t page, bool invisible) = 0;
  // The data of the page's `image`, in its coding. Samples are complete.
  virtual std::vector<uint8_t> image_data(int64_t page) = 0;

  virtual PdfTraits traits() = 0;
  // Null if the file is not encrypted.
  virtual std::unique_ptr<PdfCipher> cipher() = 0;

  virtual std::unique_ptr<PdfExcerpt> start_excerpt(PdfTarget &target, int64_t tree) = 0;
  virtual std::unique_ptr<PdfCopy> start_copy(PdfTarget &target, int64_t tree) = 0;
  // For a target that begins with this file's bytes. Only what changes is written.
  virtual std::unique_ptr<PdfCopy> start_update(PdfTarget &target) = 0;
  // `merge` is the backend's. The target has `first_page` pages so far. `title` heads the file's bookmarks.
  virtual std::unique_ptr<PdfCopy> start_merging(PdfMerge &merge, int64_t first_page,
                                                 const std::string &title) = 0;
};

struct PdfBytes {
  int64_t size = 0;
  std::function<int64_t(int64_t offset, void *target, int64_t count)> read_at;  // gives the count read
};

class PdfBackend {
 public:
  virtual ~PdfBackend() = default;
  virtual std::shared_ptr<PdfFile> open(PdfBytes bytes, const Limits &limits) = 0;
  virtual std::unique_ptr<PdfMerge> make_merge(PdfTarget &target, int64_t tree) = 0;
};

}  // namespace gpuimg
