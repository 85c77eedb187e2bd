#include "denoise/extra_outputs.hpp"

#include "denoise/parts.hpp"
#include "denoise/preview.hpp"

namespace gpuimg::vsnr {
namespace {

// Of a larger slice the preview shows the middle: shrinking it would hide thin stripes.
constexpr int64_t kLargestShownSide = 2048;

View without_alpha(View view) {
  view.channels = view.colour_channels();
  view.has_alpha = false;
  return view;
}

}  // namespace

void write_pages(PageSink &sink, const View &rows, int64_t page_height, Report &report) {
  if (rows.height == page_height) {
    sink.write(rows, report);
  } else {
    sink.write_rows(rows, page_height, report);
  }
}

ExtraOutputs::ExtraOutputs(Context &context, const DenoiseSettings &settings, int64_t pages,
                           const PageSource *source)
    : context_(context),
      noise_(settings.noise_sink),
      preview_(settings.preview_sink),
      shown_page_(pages / 2) {
  if (noise_ != nullptr && source != nullptr) {
    noise_->inherit(*source);
  } else if (noise_ != nullptr) {
    noise_->expect(pages);
  }
  if (preview_ != nullptr) {
    preview_->expect(1);
  }
}

void ExtraOutputs::add(const View &before, const View &after, int64_t page, int64_t first_row,
                       int64_t page_height, Report &report) {
  for (int64_t z = 0; z < before.depth; ++z) {
    const View from = without_alpha(before.slice(z));
    const View to = without_alpha(after.slice(z));
    if (noise_ != nullptr) {
      write_noise(from, to, page_height, report);
    }
    if (preview_ != nullptr && page + z == shown_page_) {
      keep_for_preview(from, to, first_row, page_height);
    }
  }
}

void ExtraOutputs::write_noise(const View &before, const View &after, int64_t page_height, Report &report) {
  const View &noise = difference_.reshape(retyped(before, SampleType::f32));
  std::vector<double> old_row(before.width);
  std::vector<double> new_row(before.width);
  for (int64_t y = 0; y < before.height; ++y) {
    for (int64_t c = 0; c < before.channels; ++c) {
      read_row(before.channel(c), y, old_row.data());
      read_row(after.channel(c), y, new_row.data());
      std::transform(old_row.begin(), old_row.end(), new_row.begin(), new_row.begin(),
                     [](double from, double to) { return std::isfinite(from) ? from - to : 0; });
      write_row(new_row.data(), noise.channel(c), y);
    }
  }
  write_pages(*noise_, noise, page_height, report);
}

void ExtraOutputs::keep_for_preview(const View &before, const View &after, int64_t first_row,
                                    int64_t page_height) {
  const Point shown = {std::min(before.width, kLargestShownSide), std::min(page_height, kLargestShownSide),
                       1};
  if (first_row == 0) {
    shown_before_.reshape(resized(before, shown));
    shown_after_.reshape(resized(after, shown));
  }
  const int64_t top = (page_height - shown[1]) / 2;
  const int64_t begin = std::max(top, first_row);
  const Point size = {shown[0], std::min(top + shown[1], first_row + before.height) - begin, 1};
  if (size[1] > 0) {
    const Point first = {(before.width - shown[0]) / 2, begin - first_row, 0};
    copy_samples(part_of(before, first, size), part_of(shown_before_.view(), {0, begin - top, 0}, size));
    copy_samples(part_of(after, first, size), part_of(shown_after_.view(), {0, begin - top, 0}, size));
  }
}

void ExtraOutputs::finish(Report &report) {
  if (preview_ != nullptr) {
    preview_->write(draw_preview(context_.cpu(), shown_before_.view(), shown_after_.view()).view(), report);
  }
}

}  // namespace gpuimg::vsnr
