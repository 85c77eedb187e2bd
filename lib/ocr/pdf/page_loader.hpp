#pragma once

#include <map>
#include <mutex>

#include "io/pdf/drawing.hpp"

namespace gpuimg {

// What is known of a PDF's page while the engine reads its picture.
struct LoadedPage {
  PdfRaster raster;  // in whose pixels all boxes are
  std::shared_ptr<const PdfArtwork> artwork;
  std::vector<PdfRectangle> pictures;
  TextElement own_text;
  std::string plain_text;              // in its place, where no boxes are needed
  std::optional<Affine> from_picture;  // nothing if the engine got none
  std::vector<Box> legible;            // where words from the picture count
  bool repeats_pictures = false;       // of one of the kRememberedPages before it, so the engine got none
  uint64_t pictures_key = 0;
  std::vector<PdfGlyph> invisible_glyphs;  // too few to be an OCR layer
  std::string damage;
};

// What the outputs take from a page's own text.
enum class OwnTextUse {
  text,       // as pdftotext sets it
  structure,  // only its regions, so its words need not come in pdftotext's blocks
  tree,       // that text, with blocks, lines and boxes
};

// Two, since odd and even pages may have different headers.
constexpr int64_t kRememberedPages = 2;

// Splits one page of a PDF into its own text and a picture for the engine. Its errors do not name the page.
class PageLoader {
 public:
  // For the pages of one file.
  struct Programs {
    Programs(int64_t threads, OwnTextUse wanted)
        : plain_text(threads), text(threads), drawing(threads), use(wanted) {}

    Poppler plain_text;
    Poppler text;
    Poppler drawing;
    std::atomic<OwnTextUse> use;              // on every page
    std::atomic<int64_t> unplaced_pages = 0;  // whose simple text needed Poppler's boxes after all
    std::mutex mutex;
    std::map<int64_t, std::vector<PdfGlyph>> glyphs;  // of some pages ahead, which a forecast has looked at
  };

  // `is_wanted` says which of the file's pages are read.
  PageLoader(PdfFile &pdf, const InputFile &file, Programs &programs, int64_t page,
             std::function<bool(int64_t)> is_wanted);

  // Nothing unless the picture is a black-and-white image of the file; then load() is needed.
  std::optional<Bitmap> load_bitmap();
  // Nothing if the page has no picture. `grey` is as for Decoder::decode.
  std::optional<Image> load(bool grey);

  // After one of the two.
  LoadedPage take() { return std::move(loaded_); }

 private:
  using TaskOf = std::function<std::optional<PopplerTask>(const PdfPage &, int64_t page)>;

  [[nodiscard]] bool repeats_pictures(const PdfPage &found, int64_t page) const;
  [[nodiscard]] Poppler::Forecast forecast(TaskOf task_of) const;
  [[nodiscard]] bool takes_plain_text(const PdfPage &found) const;
  [[nodiscard]] bool starts_with_plain_text(const PdfPage &found) const;
  [[nodiscard]] bool tries_glyphs(const PdfPage &found) const;
  [[nodiscard]] bool foresees_regular_glyphs(int64_t page) const;
  std::vector<PdfGlyph> take_glyphs();
  std::optional<std::string> read_plain_text();
  std::optional<TextElement> read_boxes(const std::optional<std::string> &plain);
  bool read_own_text();
  Image draw_whole_page();
  std::optional<Image> draw_pictures();
  bool settle_doubts(const View &with_text, const View &without_text, const PdfRaster &drawn);
  void set_picture(const Affine &to_paper, const std::vector<PdfRectangle> &legible);

  PdfFile &pdf_;
  const InputFile &file_;
  Programs &programs_;
  int64_t page_;
  std::function<bool(int64_t)> is_wanted_;
  PdfPage found_;
  LoadedPage loaded_;
  TextElement on_top_;
};

}  // namespace gpuimg
