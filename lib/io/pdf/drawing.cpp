#include "io/pdf/drawing.hpp"

#include <cstring>
#include <utility>

#include "core/header_text.hpp"
#include "io/format.hpp"
#include "io/pdf/image.hpp"

namespace gpuimg {
namespace {

// Poppler rounds a side up where we may not, so its drawing is cut to `shape`.
Image adopt_drawing(const std::vector<uint8_t> &pnm, const View &shape) {
  const std::string_view bytes(reinterpret_cast<const char *>(pnm.data()), pnm.size());
  const std::vector<int64_t> sides = leading_counts(bytes.substr(3));
  if (sides.size() != 2 || sides[0] < shape.width || sides[1] < shape.height ||
      bytes[1] != (shape.channels == 1 ? '5' : '6')) {
    fail(GPUIMG_ERROR_FORMAT, "pdftoppm did not draw the ", shape.width, " x ", shape.height,
         " pixels that were expected; the file may be damaged");
  }
  const int64_t row_bytes = sides[0] * shape.channels;
  const uint8_t *samples = pnm.data() + pnm.size() - row_bytes * sides[1];
  Image image(shape);
  for (int64_t y = 0; y < shape.height; ++y) {
    std::memcpy(image.view().at(0, y), samples + y * row_bytes, shape.row_bytes());
  }
  return image;
}

// Its edges may be blended with the paper.
bool is_blank(const View &page) {
  constexpr int64_t kEdge = 2;
  const int64_t count = (page.width - 2 * kEdge) * page.channels;
  for (int64_t y = kEdge; count > 0 && y < page.height - kEdge; ++y) {
    const uint8_t *row = page.at<uint8_t>(kEdge, y);
    if (std::count(row, row + count, *page.at<uint8_t>(kEdge, kEdge)) != count) {
      return false;
    }
  }
  return true;
}

struct Redrawing {
  PdfRaster raster;
  PopplerTask task;
};

Redrawing redrawing_of(const PdfPage &found, int64_t page, bool grey) {
  const PdfRaster own = raster_of_image(found);
  const PdfRectangle place = mapped(found.image.value().placement, {0, 0, 1, 1});
  const PdfRaster raster = raster_of_drawing(found, place, own.x_dpi, own.y_dpi);
  return {raster, drawing_task(found, {{page, PdfView::Parts::all_but_text, place}}, raster, grey)};
}

// After two damaged images, the file's other scans probably have the same flaw.
PdfPicture draw_damaged_image(Poppler &poppler, PdfFile &pdf, const InputFile &file, int64_t page,
                              bool grey) {
  const bool expects_more = poppler.damaged_images++ > 0;
  const Redrawing redrawing = redrawing_of(pdf.page(page), page, grey);
  const Poppler::Forecast forecast = [&](int64_t other) -> std::optional<PopplerTask> {
    const PdfPage found = expects_more ? pdf.page(other) : PdfPage();
    return found.image ? std::optional(redrawing_of(found, other, grey).task) : std::nullopt;
  };
  return {std::move(draw(poppler, pdf, file, redrawing.task, forecast).front()), redrawing.raster.to_paper};
}

}  // namespace

PopplerTask drawing_task(const PdfPage &page, std::vector<PdfView> views, const PdfRaster &raster,
                         bool grey) {
  const auto resolution = [&](double dpi) { return length_text(dpi * kPointsPerInch / page.units_per_inch); };
  PopplerTask task{
      .arguments = {"pdftoppm", "-q", "-rx", resolution(raster.x_dpi), "-ry", resolution(raster.y_dpi)},
      .views = std::move(views),
      .shape = View::packed(nullptr, SampleType::u8, raster.width, raster.height, grey ? 1 : 3)};
  task.shape.x_dpi = raster.x_dpi;
  task.shape.y_dpi = raster.y_dpi;
  if (grey) {
    task.arguments.emplace_back("-gray");
  }
  return task;
}

std::vector<Image> draw(Poppler &poppler, PdfFile &pdf, const InputFile &file, const PopplerTask &task,
                        const Poppler::Forecast &forecast) {
  const auto check_size = [&](const PopplerTask &each) {
    file.limits().check_pixels(each.shape.width, each.shape.height);
    file.check_memory(each.shape.slice_bytes());
  };
  check_size(task);
  const Poppler::Forecast within_limits = [&](int64_t page) {
    std::optional<PopplerTask> next = forecast(page);
    if (next) {
      check_size(*next);
    }
    return next;
  };
  std::vector<Image> images;
  for (std::vector<uint8_t> &piece : poppler.run(pdf, file.limits(), task, within_limits)) {
    images.push_back(adopt_drawing(std::exchange(piece, {}), task.shape));
  }
  return images;
}

PdfPicture take_or_draw_image(Poppler &poppler, PdfFile &pdf, const InputFile &file, int64_t page,
                              bool grey) {
  Failure damage;
  try {
    return {decode_pdf_image(pdf, page, file, grey), raster_of_image(pdf.page(page)).to_paper};
  } catch (...) {
    damage = current_failure();
    if (!is_damage(damage)) {
      throw;
    }
  }
  try {
    if (PdfPicture drawn = draw_damaged_image(poppler, pdf, file, page, grey);
        !is_blank(drawn.image.view())) {
      drawn.damage = damage.message;
      return drawn;
    }
  } catch (...) {
    if (!is_damage(current_failure())) {
      throw;
    }
    damage.message += "; drawing it failed too: " + current_failure().message;
  }
  fail(damage.status, damage.message);
}

}  // namespace gpuimg
