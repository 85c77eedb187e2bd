#include "io/metadata/metadata.hpp"

#include <array>

#include "core/header_text.hpp"

namespace gpuimg {

void PageRuns::add(const View &pages) {
  count_ += pages.depth;
  if (!runs_.empty() && runs_.back().same_slice_format(pages) && runs_.back().x_dpi == pages.x_dpi &&
      runs_.back().y_dpi == pages.y_dpi) {
    runs_.back().depth += pages.depth;
  } else {
    runs_.push_back(pages.packed_at(nullptr));
  }
}

const View &PageRuns::shape_of(int64_t page) const {
  auto run = runs_.begin();
  for (; page >= run->depth && run + 1 != runs_.end(); ++run) {
    page -= run->depth;
  }
  return *run;
}

bool PageRuns::are_alike() const {
  return std::all_of(runs_.begin(), runs_.end(),
                     [&](const View &run) { return run.same_slice_format(runs_[0]); });
}

FileMetadata FileMetadata::of_array(const std::vector<int64_t> &axes) {
  FileMetadata metadata = plain(product_of(axes));
  if (axes.size() > 1) {
    set_axes(metadata.stack, 1, axes.back(), metadata.page_count() / axes.back(), "CZT");
  }
  metadata.array_axes = axes;
  return metadata;
}

std::string FileMetadata::array_shape_text(const View &page) const {
  std::vector<int64_t> axes = array_axes;
  if (axes.empty()) {
    for (const char axis : axis_order(stack)) {
      if (const int64_t size = axis == 'C'   ? stack.channels
                               : axis == 'Z' ? stack.slices
                                             : stack.frames;
          size > 1) {
        axes.insert(axes.begin(), size);
      }
    }
  }
  std::string text;
  for (const int64_t size : axes) {
    text += join(size, ", ");
  }
  return join(text, page.height, ", ", page.width,
              page.channels > 1 || has_channel_axis ? join(", ", page.channels) : "");
}

FileMetadata FileMetadata::as_slices(int64_t count) const {
  return {.stack = {.slices = count,
                    .x_spacing = stack.x_spacing,
                    .y_spacing = stack.y_spacing,
                    .z_spacing = stack.z_spacing,
                    .has_unit = stack.has_unit},
          .shape = shape,
          .colour_table = colour_table,
          .is_inverted = is_inverted,
          .no_data = no_data,
          .keeps_levels = keeps_levels};
}

FileMetadata FileMetadata::repeated(int64_t count) const {
  const int64_t pages = page_count();
  FileMetadata all = as_slices(pages * count);
  if (!has_axes || pages == 1 || (stack.frames > 1 && stack.frame_step * stack.frames != pages)) {
    return all;
  }
  all.has_axes = true;
  all.stack = stack;
  if (stack.channels == pages) {
    set_axes(all.stack, pages, count, 1, "CZT");
  } else {
    all.stack.frame_step = pages / stack.frames;
    all.stack.frames *= count;
  }
  return all;
}

FileMetadata FileMetadata::fitted_to(const PageRuns &pages) const {
  FileMetadata fitted = *this;
  if (pages.count() != page_count()) {
    fitted = as_slices(pages.count());
    fitted.stack.z_spacing = 0;
  }
  // A page of another size may have been cropped or scaled, so its spacing is unknown.
  if (const View &first = pages.shape_of(0); first.width != shape.width || first.height != shape.height) {
    fitted.stack.x_spacing = 0;
    fitted.stack.y_spacing = 0;
    fitted.mrc.clear();
  }
  fitted.keeps_levels = keeps_levels && pages.shape_of(0).type == shape.type;
  return fitted;
}

bool set_axes(StackInfo &stack, int64_t channels, int64_t slices, int64_t frames, std::string_view order) {
  const double product =
      static_cast<double>(channels) * static_cast<double>(slices) * static_cast<double>(frames);
  if (std::min({channels, slices, frames}) < 1 || product > 0x1p31 || order.size() != 3 ||
      !std::is_permutation(order.begin(), order.end(), "CZT")) {
    return false;
  }
  stack.channels = channels;
  stack.slices = slices;
  stack.frames = frames;
  int64_t step = 1;
  for (const char axis : order) {
    (axis == 'C' ? stack.channel_step : axis == 'Z' ? stack.slice_step : stack.frame_step) = step;
    step *= axis == 'C' ? channels : axis == 'Z' ? slices : frames;
  }
  return true;
}

std::string axis_order(const StackInfo &stack) {
  for (const char *order : {"CZT", "ZCT", "CTZ", "ZTC", "TCZ"}) {
    StackInfo ordered;
    set_axes(ordered, stack.channels, stack.slices, stack.frames, order);
    if ((stack.channels == 1 || ordered.channel_step == stack.channel_step) &&
        (stack.slices == 1 || ordered.slice_step == stack.slice_step) &&
        (stack.frames == 1 || ordered.frame_step == stack.frame_step)) {
      return order;
    }
  }
  return "TZC";
}

double micrometres_in(std::string_view unit) {
  // The micro sign comes as UTF-8, as the Greek letter, in Latin-1, and escaped for Java.
  constexpr std::array<std::pair<std::string_view, double>, 19> kUnits = {{
      {"um", 1},          {"micron", 1},     {"microns", 1},  {"micrometer", 1}, {"\xC2\xB5m", 1},
      {"\xCE\xBCm", 1},   {"\xB5m", 1},      {"\\u00B5m", 1}, {"nm", 1e-3},      {"pm", 1e-6},
      {"\xC3\x85", 1e-4}, {"\\u00C5", 1e-4}, {"A", 1e-4},     {"mm", 1e3},       {"cm", 1e4},
      {"m", 1e6},         {"meter", 1e6},    {"inch", 25400}, {"in", 25400},
  }};
  for (const auto &[name, micrometres] : kUnits) {
    if (name == unit) {
      return micrometres;
    }
  }
  return 0;
}

}  // namespace gpuimg
