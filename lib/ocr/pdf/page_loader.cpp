#include "ocr/pdf/page_loader.hpp"

#include "io/pdf/image.hpp"
#include "ocr/pdf/glyph_text.hpp"
#include "ocr/pdf/own_text.hpp"
#include "ocr/pdf/page_words.hpp"
#include "ocr/pdf/placed_text.hpp"
#include "ocr/pdf/shown_words.hpp"

namespace gpuimg {
namespace {

using Parts = PdfView::Parts;

bool takes_image(const PdfPage &page) {
  return page.image && page.doubts.empty();
}

// One process draws at one resolution. Scans that were fitted to their pages each have another, so an odd one
// is rounded up to a quarter of an octave.
double shared_dpi(double dpi) {
  constexpr double kTolerance = 0.15;
  constexpr double kUsual = 300;
  return std::abs(dpi - std::round(dpi)) < kTolerance && dpi >= 1
             ? std::round(dpi)
             : kUsual * std::exp2(std::ceil(4 * std::log2(dpi / kUsual)) / 4);
}

struct Drawing {
  PdfRaster raster;
  PopplerTask task;
};

// Around the page's pictures and doubts. A part starts on the whole page's grid, so a scan's pixels stay
// sharp.
PdfRectangle part_to_draw(const PdfPage &page, double dpi) {
  constexpr double kMarginInches = 0.1;
  const PdfRectangle wanted =
      around(around(page.pictures), page.doubted_words).grown(kMarginInches * page.units_per_inch);
  const Affine to_paper = raster_of_drawing(page, page.box, dpi, dpi).to_paper;
  const PdfRectangle pixels = mapped(inverse(to_paper), wanted);
  const PdfRectangle whole{std::floor(pixels.left), std::floor(pixels.bottom), std::ceil(pixels.right),
                           std::ceil(pixels.top)};
  return overlap(mapped(to_paper, whole), page.box);
}

// Without the page's own text, and where some of that is in doubt, with it as well. Nothing if the page need
// not be drawn.
std::optional<Drawing> drawing_of(const PdfPage &found, int64_t page) {
  if (takes_image(found) || (found.pictures.empty() && found.doubts.empty())) {
    return std::nullopt;
  }
  const double dpi = shared_dpi(raster_of(found).x_dpi);
  const PdfRectangle part = part_to_draw(found, dpi);
  std::vector<PdfView> views = {{page, Parts::all_but_text, part}};
  if (!found.doubts.empty()) {
    views.push_back({page, Parts::all_but_text_on_top, part});
  }
  const PdfRaster raster = raster_of_drawing(found, part, dpi, dpi);
  return Drawing{raster, drawing_task(found, std::move(views), raster, true)};
}

std::vector<Box> boxes_in(const PdfRaster &raster, const std::vector<PdfRectangle> &areas) {
  std::vector<Box> boxes(areas.size());
  std::transform(areas.begin(), areas.end(), boxes.begin(),
                 [&](const PdfRectangle &area) { return pixel_box(mapped(inverse(raster.to_paper), area)); });
  return boxes;
}

}  // namespace

PageLoader::PageLoader(PdfFile &pdf, const InputFile &file, Programs &programs, int64_t page,
                       std::function<bool(int64_t)> is_wanted)
    : pdf_(pdf),
      file_(file),
      programs_(programs),
      page_(page),
      is_wanted_(std::move(is_wanted)),
      found_(pdf.page(page)),
      loaded_{.raster = raster_of(found_),
              .artwork = found_.artwork,
              .pictures = found_.pictures,
              .repeats_pictures = repeats_pictures(found_, page),
              .pictures_key = found_.pictures_key,
              .damage = found_.damage} {
  if (found_.has_invisible_text && !found_.has_ocr_layer) {
    loaded_.invisible_glyphs = pdf.glyphs(page, true);
  }
}

std::optional<Bitmap> PageLoader::load_bitmap() {
  if (!takes_image(found_) || loaded_.repeats_pictures || !is_wanted_(page_)) {
    return std::nullopt;
  }
  std::optional<Bitmap> bitmap = decode_pdf_bitmap(pdf_, page_, file_);
  if (!bitmap || !read_own_text()) {
    return std::nullopt;
  }
  set_picture(raster_of_image(found_).to_paper, found_.pictures);
  return bitmap;
}

std::optional<Image> PageLoader::load(bool grey) {
  if (!is_wanted_(page_)) {
    return std::nullopt;
  }
  if (!read_own_text()) {
    return draw_whole_page();
  }
  if (loaded_.repeats_pictures) {
    return std::nullopt;
  }
  if (!takes_image(found_)) {
    return draw_pictures();
  }
  PdfPicture picture = take_or_draw_image(programs_.drawing, pdf_, file_, page_, grey);
  loaded_.damage = picture.damage.empty() ? loaded_.damage : picture.damage;
  set_picture(picture.to_paper, found_.pictures);
  return std::move(picture.image);
}

bool PageLoader::repeats_pictures(const PdfPage &found, int64_t page) const {
  for (int64_t earlier = std::max<int64_t>(page - kRememberedPages, 0);
       found.pictures_key != 0 && earlier < page; ++earlier) {
    if (is_wanted_(earlier) && pdf_.page(earlier).pictures_key == found.pictures_key) {
      return true;
    }
  }
  return false;
}

Poppler::Forecast PageLoader::forecast(TaskOf task_of) const {
  return [this, task_of = std::move(task_of)](int64_t page) {
    return is_wanted_(page) ? task_of(pdf_.page(page), page) : std::nullopt;
  };
}

// Whether that is all that the page needs.
bool PageLoader::takes_plain_text(const PdfPage &found) const {
  return found.has_text && programs_.use == OwnTextUse::text && found.pictures.empty() &&
         found.doubts.empty();
}

bool PageLoader::starts_with_plain_text(const PdfPage &found) const {
  return takes_plain_text(found) || (found.has_simple_text && programs_.use != OwnTextUse::structure);
}

// Whether the page's words may come from its glyphs alone, if those are regular.
bool PageLoader::tries_glyphs(const PdfPage &found) const {
  return programs_.use == OwnTextUse::structure && found.pictures.empty() && found.doubts.empty() &&
         found.quarter_turns == 0 && found.damage.empty();
}

bool PageLoader::foresees_regular_glyphs(int64_t page) const {
  constexpr size_t kMostGlyphs = 8192;
  constexpr size_t kMostKept = 64;  // pages
  std::vector<PdfGlyph> glyphs = pdf_.glyphs(page, false);
  const bool is_regular = are_regular(glyphs);
  if (const std::lock_guard lock(programs_.mutex);
      page > page_ && programs_.glyphs.size() < kMostKept && glyphs.size() <= kMostGlyphs) {
    programs_.glyphs[page] = is_regular ? std::move(glyphs) : std::vector<PdfGlyph>();
  }
  return is_regular;
}

std::vector<PdfGlyph> PageLoader::take_glyphs() {
  std::unique_lock lock(programs_.mutex);
  auto kept = programs_.glyphs.extract(page_);
  lock.unlock();
  return kept ? std::move(kept.mapped()) : pdf_.glyphs(page_, false);
}

// Nothing if the page needs Poppler's boxes. Where only its text shows that, the following pages probably
// need them too.
std::optional<std::string> PageLoader::read_plain_text() {
  if (!starts_with_plain_text(found_)) {
    return std::nullopt;
  }
  const TaskOf task_of = [this](const PdfPage &found, int64_t page) {
    return starts_with_plain_text(found) ? std::optional(plain_text_task(found, page)) : std::nullopt;
  };
  std::optional<std::string> text = parse_plain_text(
      programs_.plain_text.run(pdf_, file_.limits(), plain_text_task(found_, page_), forecast(task_of))[0]);
  if (!text) {
    programs_.use = OwnTextUse::tree;
  }
  return text;
}

// Nothing if the text is garbled.
std::optional<TextElement> PageLoader::read_boxes(const std::optional<std::string> &plain) {
  // A process costs as much as the boxes of so many pages. If pages are often unplaced, one serves them all.
  constexpr int64_t kPagesAProcess = 6;
  if (plain && found_.has_simple_text) {
    if (std::optional<TextElement> placed =
            place_text(*plain, pdf_.glyphs(page_, false), inverse(loaded_.raster.to_paper))) {
      return placed;
    }
    ++programs_.unplaced_pages;
  }
  const TaskOf task_of = [this](const PdfPage &found, int64_t page) {
    const bool is_placed =
        starts_with_plain_text(found) && programs_.unplaced_pages <= 3 + page_ / kPagesAProcess;
    return found.has_text && !takes_plain_text(found) && !is_placed &&
                   !(tries_glyphs(found) && foresees_regular_glyphs(page))
               ? std::optional(text_task(found, page))
               : std::nullopt;
  };
  Poppler::Pieces pieces =
      programs_.text.run(pdf_, file_.limits(), text_task(found_, page_), forecast(task_of));
  const double scale = loaded_.raster.x_dpi / found_.units_per_inch;
  TextElement own = parse_own_text(std::move(pieces[0]), scale);
  if (is_garbled(own)) {
    return std::nullopt;
  }
  on_top_ = pieces.size() > 1 ? parse_own_text(std::move(pieces[1]), scale) : TextElement();
  return own;
}

// False if it is garbled, and so of no use.
bool PageLoader::read_own_text() {
  if (!found_.has_text) {
    return true;
  }
  if (tries_glyphs(found_)) {
    if (std::optional<TextElement> own = glyph_text(take_glyphs(), inverse(loaded_.raster.to_paper))) {
      loaded_.own_text = std::move(*own);
      return true;
    }
  }
  std::optional<std::string> plain = read_plain_text();
  if (plain && is_garbled(*plain)) {
    return false;
  }
  if (plain && takes_plain_text(found_)) {
    loaded_.plain_text = std::move(*plain);
    return true;
  }
  std::optional<TextElement> own = read_boxes(plain);
  if (own) {
    loaded_.own_text = std::move(*own);
  }
  return own.has_value();
}

// The following pages probably have the same fonts.
Image PageLoader::draw_whole_page() {
  const auto task_for = [](const PdfPage &found, int64_t page) {
    return drawing_task(found, {{page, Parts::all, found.box}}, raster_of(found), true);
  };
  const TaskOf task_of = [&](const PdfPage &found, int64_t page) {
    return found.has_text ? std::optional(task_for(found, page)) : std::nullopt;
  };
  loaded_.repeats_pictures = false;
  loaded_.pictures_key = 0;
  set_picture(loaded_.raster.to_paper, {found_.box});
  return std::move(draw(programs_.drawing, pdf_, file_, task_for(found_, page_), forecast(task_of)).front());
}

std::optional<Image> PageLoader::draw_pictures() {
  const std::optional<Drawing> drawing = drawing_of(found_, page_);
  if (!drawing) {
    return std::nullopt;
  }
  const TaskOf task_of = [this](const PdfPage &found, int64_t page) {
    const std::optional<Drawing> next =
        repeats_pictures(found, page) ? std::nullopt : drawing_of(found, page);
    return next ? std::optional(next->task) : std::nullopt;
  };
  std::vector<Image> images = draw(programs_.drawing, pdf_, file_, drawing->task, forecast(task_of));
  std::vector<PdfRectangle> legible = found_.pictures;
  if (images.size() > 1 && settle_doubts(images[1].view(), images[0].view(), drawing->raster)) {
    legible.push_back(found_.doubted_words);
  }
  if (legible.empty()) {
    return std::nullopt;
  }
  for (const Box &area : boxes_in(drawing->raster, found_.dark_areas)) {
    erase_if_solid(images[0].view(), area);
  }
  set_picture(drawing->raster.to_paper, legible);
  return std::move(images[0]);
}

// Says whether parts of words are left to be read.
bool PageLoader::settle_doubts(const View &with_text, const View &without_text, const PdfRaster &drawn) {
  TextElement &own = loaded_.own_text;
  const TwoDrawings drawings{with_text, without_text, inverse(drawn.to_paper) * loaded_.raster.to_paper};
  const bool has_parts_of_words = keep_shown_words(own, boxes_in(loaded_.raster, found_.doubts), drawings);
  fill_in_lines(own, on_top_);
  insert_blocks(own, std::move(on_top_));
  return has_parts_of_words;
}

void PageLoader::set_picture(const Affine &to_paper, const std::vector<PdfRectangle> &legible) {
  loaded_.from_picture = inverse(loaded_.raster.to_paper) * to_paper;
  loaded_.legible = boxes_in(loaded_.raster, legible);
}

}  // namespace gpuimg
