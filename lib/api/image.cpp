#include "api/image.hpp"

#include <array>
#include <cmath>
#include <cstdlib>

#include "api/boundary.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kMaxChannels = 4096;
// The most bytes that a view may span, so that sums of offsets and strides cannot overflow.
constexpr int64_t kMaxReach = sizeof(void *) == 8 ? int64_t{1} << 48 : INT32_MAX;

struct Axis {
  const char *stride_name;
  int64_t length;
  int64_t stride;
};

std::array<Axis, 4> axes_of(const View &view) {
  return {{{"channel_stride", view.channels, view.channel_stride},
           {"x_stride", view.width, view.x_stride},
           {"y_stride", view.height, view.y_stride},
           {"z_stride", view.depth, view.z_stride}}};
}

void check_shape(const gpuimg_image &image, const char *name) {
  check_argument(is_sample_type(image.type), name, ".type is ", image.type, ", which is no sample type");
  check_argument(image.memory >= GPUIMG_MEMORY_HOST && image.memory <= GPUIMG_MEMORY_OPENCL, name,
                 ".memory is ", image.memory, ", which is no kind of memory");
  for (const int64_t side : {image.width, image.height, image.depth}) {
    check_argument(side >= 1 && side <= kMaxSide, name, " is ", image.width, " x ", image.height, " x ",
                   image.depth, "; width, height and depth must each be from 1 to ", kMaxSide);
  }
  check_argument(image.channels >= 1 && image.channels <= kMaxChannels, name, " has ", image.channels,
                 " channels; it must have from 1 to ", kMaxChannels);
  check_argument(image.has_alpha == 0 || image.channels > 1, name, " has alpha, but no other channel");
  for (const double dpi : {image.x_dpi, image.y_dpi}) {
    check_argument(std::isfinite(dpi) && dpi >= 0, name, " has a resolution of ", dpi, "; use 0 if unknown");
  }
}

// No two samples may overlap: each stride must be at least the span of all axes with smaller strides.
void check_strides(const View &view, const char *name) {
  const int64_t size = sample_size(view.type);
  std::array<Axis, 4> axes = axes_of(view);
  for (Axis &axis : axes) {
    if (axis.length == 1) {
      axis.stride = 0;
    }
    const int64_t limit = kMaxReach / std::max<int64_t>(axis.length - 1, 1);
    check_argument(axis.stride >= -limit && axis.stride <= limit, name, ".", axis.stride_name, " is ",
                   axis.stride, " over ", axis.length, " steps, which overflows the address space");
    check_argument(axis.stride % size == 0, name, ".", axis.stride_name, " is ", axis.stride,
                   " bytes, which is no multiple of the sample size, ", size);
  }
  std::sort(axes.begin(), axes.end(),
            [](const Axis &a, const Axis &b) { return std::abs(a.stride) < std::abs(b.stride); });
  int64_t covered = size;
  for (const Axis &axis : axes) {
    check_argument(axis.length == 1 || std::abs(axis.stride) >= covered, name, ".", axis.stride_name, " is ",
                   axis.stride, " bytes, so its samples overlap; it must be at least ", covered);
    covered += (axis.length - 1) * std::abs(axis.stride);
  }
}

void give_unit_axes_packed_strides(View &view) {
  if (view.channels == 1) {
    view.channel_stride = sample_size(view.type);
  }
  if (view.width == 1) {
    view.x_stride = view.channels * sample_size(view.type);
  }
  if (view.height == 1) {
    view.y_stride = view.row_bytes();
  }
  if (view.depth == 1) {
    view.z_stride = view.slice_bytes();
  }
}

// Where offsets count from: a cl_mem is a handle, not an address.
int64_t base_address(const View &view) {
  return view.memory == Memory::opencl ? 0 : static_cast<int64_t>(reinterpret_cast<uintptr_t>(view.data));
}

// Whether views whose extents intersect still share no byte, as two regions or channels of one image do.
// All steps of `period` or a multiple of it are dropped; what is left of each view must fit side by side.
bool interleaved_apart(const View &a, const View &b, int64_t period) {
  const auto within_period = [period](const View &view) {
    Extent extent{base_address(view) + view.offset,
                  base_address(view) + view.offset + sample_size(view.type)};
    for (const Axis &axis : axes_of(view)) {
      if (axis.stride % period != 0) {
        (axis.stride < 0 ? extent.begin : extent.end) += (axis.length - 1) * axis.stride;
      }
    }
    return extent;
  };
  const Extent first = within_period(a);
  const Extent second = within_period(b);
  const int64_t gap = ((second.begin - first.begin) % period + period) % period;
  return gap >= first.end - first.begin && gap + (second.end - second.begin) <= period;
}

bool same_samples(const View &a, const View &b) {
  return base_address(a) + a.offset == base_address(b) + b.offset && a.type == b.type &&
         a.channels == b.channels && a.channel_stride == b.channel_stride && a.x_stride == b.x_stride &&
         a.y_stride == b.y_stride && a.z_stride == b.z_stride;
}

}  // namespace

View read_shape(const gpuimg_image *image, const char *name) {
  const gpuimg_image given = read_struct(image, name);
  check_shape(given, name);
  const auto type = static_cast<SampleType>(given.type);
  View shape = View::packed(nullptr, type, given.width, 1, given.channels);
  check_argument(given.height <= (int64_t{1} << 60) / shape.row_bytes() / given.depth, name, " is ",
                 given.width, " x ", given.height, " x ", given.depth, ", which is more than can be counted");
  shape = View::packed(nullptr, type, given.width, given.height, given.channels, given.depth);
  shape.has_alpha = given.has_alpha != 0;
  return shape;
}

View read_image(const gpuimg_image *image, const char *name) {
  const gpuimg_image given = read_struct(image, name);
  check_argument(given.data != nullptr, name, ".data is null");
  check_shape(given, name);
  View view{.data = given.data,
            .offset = given.offset,
            .width = given.width,
            .height = given.height,
            .depth = given.depth,
            .channels = given.channels,
            .channel_stride = given.channel_stride,
            .x_stride = given.x_stride,
            .y_stride = given.y_stride,
            .z_stride = given.z_stride,
            .type = static_cast<SampleType>(given.type),
            .memory = static_cast<Memory>(given.memory),
            .has_alpha = given.has_alpha != 0,
            .x_dpi = given.x_dpi,
            .y_dpi = given.y_dpi};
  check_strides(view, name);
  give_unit_axes_packed_strides(view);
  check_argument(view.offset >= -kMaxReach && view.offset <= kMaxReach, name, ".offset is ", view.offset,
                 ", which overflows the address space");
  check_argument((base_address(view) + view.offset) % sample_size(view.type) == 0, name,
                 " does not start on a multiple of its sample size, ", sample_size(view.type));
  check_argument(base_address(view) < 0 || base_address(view) + view.extent().begin >= 0, name,
                 " reaches before the start of memory; with a negative stride, point at the first sample");
  return view;
}

View read_host_image(const gpuimg_image *image, const char *name) {
  const View view = read_image(image, name);
  if (view.memory != Memory::host) {
    fail(GPUIMG_ERROR_UNSUPPORTED, name, " is in device memory; copy it to the host first");
  }
  return view;
}

void write_image(const View &view, gpuimg_image *image, size_t struct_size) {
  const gpuimg_image value{.struct_size = 0,
                           .data = view.data,
                           .offset = view.offset,
                           .width = view.width,
                           .height = view.height,
                           .depth = view.depth,
                           .channel_stride = view.channel_stride,
                           .x_stride = view.x_stride,
                           .y_stride = view.y_stride,
                           .z_stride = view.z_stride,
                           .channels = static_cast<int32_t>(view.channels),
                           .type = static_cast<int32_t>(view.type),
                           .memory = static_cast<int32_t>(view.memory),
                           .has_alpha = view.has_alpha ? 1 : 0,
                           .x_dpi = view.x_dpi,
                           .y_dpi = view.y_dpi};
  write_struct(value, image, struct_size);
}

bool overlap(const View &a, const View &b) {
  const int64_t shift = base_address(b) - base_address(a);
  if ((a.memory == Memory::opencl && a.data != b.data) || a.extent().end <= b.extent().begin + shift ||
      b.extent().end + shift <= a.extent().begin) {
    return false;
  }
  const std::array<Axis, 4> axes = axes_of(a);
  return std::none_of(axes.begin(), axes.end(),
                      [&](const Axis &axis) { return interleaved_apart(a, b, std::abs(axis.stride)); });
}

void check_output(const View &in, const View &out) {
  check_argument(in.width == out.width && in.height == out.height && in.depth == out.depth, "out is ",
                 out.width, " x ", out.height, " x ", out.depth, ", but in is ", in.width, " x ", in.height,
                 " x ", in.depth);
  check_argument(in.memory == out.memory, "in and out are in different kinds of memory");
  check_argument(
      same_samples(in, out) || !overlap(in, out),
      "out overlaps in; it must be apart from it, or the same view with the same type and strides");
}

}  // namespace gpuimg

void gpuimg_image_init(gpuimg_image *image, size_t struct_size, void *data, int32_t type, int64_t width,
                       int64_t height, int32_t channels) {
  using gpuimg::SampleType;
  gpuimg::View view{.data = data, .width = width, .height = height, .channels = channels};
  view.type = static_cast<SampleType>(type);
  // Invalid sizes are stored as given. The call that gets this image reports them.
  view.channel_stride = gpuimg::is_sample_type(type) ? gpuimg::sample_size(view.type) : 0;
  const auto product = [](int64_t a, int64_t b) {
    int64_t result = 0;
    return __builtin_mul_overflow(a, b, &result) ? INT64_MAX : result;
  };
  view.x_stride = product(view.channel_stride, channels);
  view.y_stride = product(view.x_stride, width);
  view.z_stride = product(view.y_stride, height);
  gpuimg::write_image(view, image, struct_size);
}
