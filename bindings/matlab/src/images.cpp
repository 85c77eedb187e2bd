#include "images.hpp"

#include <algorithm>
#include <cstring>

namespace matlab {
namespace {

struct SampleType {
  const char *name;
  mxClassID id;
  int32_t type;
  int64_t bytes;
};

constexpr SampleType kSampleTypes[] = {
    {"uint8", mxUINT8_CLASS, GPUIMG_U8, 1},    {"int8", mxINT8_CLASS, GPUIMG_I8, 1},
    {"uint16", mxUINT16_CLASS, GPUIMG_U16, 2}, {"int16", mxINT16_CLASS, GPUIMG_I16, 2},
    {"uint32", mxUINT32_CLASS, GPUIMG_U32, 4}, {"int32", mxINT32_CLASS, GPUIMG_I32, 4},
    {"single", mxSINGLE_CLASS, GPUIMG_F32, 4}, {"double", mxDOUBLE_CLASS, GPUIMG_F64, 8}};
constexpr const char *kSampleClasses = "single, double, or an integer class of 8 to 32 bits";

template <class Test>
const SampleType &sample_type(const std::string &subject, const Test &test) {
  const auto *found = std::find_if(std::begin(kSampleTypes), std::end(kSampleTypes), test);
  if (found == std::end(kSampleTypes)) {
    refuse(subject + " must be " + kSampleClasses);
  }
  return *found;
}

const SampleType &sample_type(const std::string &subject, mxClassID id) {
  return sample_type(subject, [&](const SampleType &type) { return type.id == id; });
}

const SampleType &sample_type(const gpuimg_image &image) {
  return sample_type("the image", [&](const SampleType &type) { return type.type == image.type; });
}

char *sample_at(const gpuimg_image &image, int64_t x, int64_t y, int64_t z, int64_t channel) {
  return static_cast<char *>(image.data) + image.offset + x * image.x_stride + y * image.y_stride +
         z * image.z_stride + channel * image.channel_stride;
}

// One image is row-major and the other column-major, so the copy goes in bands of rows that fit the cache.
template <size_t kBytes>
void copy_plane(const gpuimg_image &from, const gpuimg_image &to, int64_t z, int64_t channel) {
  constexpr int64_t kBand = 32;
  for (int64_t top = 0; top < to.height; top += kBand) {
    for (int64_t x = 0; x < to.width; ++x) {
      const char *in = sample_at(from, x, top, z, channel);
      char *out = sample_at(to, x, top, z, channel);
      for (int64_t y = 0; y < std::min(kBand, to.height - top); ++y) {
        std::memcpy(out + y * to.y_stride, in + y * from.y_stride, kBytes);
      }
    }
  }
}

}  // namespace

int64_t Shape::along(char axis) const {
  const size_t place = axes.find(axis);
  return place == std::string::npos ? 1 : static_cast<int64_t>(sizes[place]);
}

Shape Shape::without(char axis) const {
  Shape rest;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (axes[i] != axis) {
      rest.axes += axes[i];
      rest.sizes.push_back(sizes[i]);
    }
  }
  return rest;
}

Shape shape_from(std::vector<mwSize> sizes, const char *axes) {
  constexpr mwSize kMostChannels = 4;
  const bool is_stack = sizes.size() == 3 && sizes[2] > kMostChannels;
  const std::string usual =
      is_stack ? "yxz" : std::string("yxcz").substr(0, std::max<size_t>(sizes.size(), 2));
  Shape shape{axes != nullptr ? axes : usual, std::move(sizes)};
  const auto count = [&](char axis) { return std::count(shape.axes.begin(), shape.axes.end(), axis); };
  if (count('y') != 1 || count('x') != 1 || count('c') > 1 || count('z') > 1 ||
      shape.axes.find_first_not_of("yxcz") != std::string::npos) {
    refuse("Axes must have y and x, and may have c for channels and z for slices, each once: 'yxz'");
  }
  if (shape.sizes.size() > shape.axes.size()) {
    refuse("an array of " + std::to_string(shape.sizes.size()) + " dimensions does not fit the axes '" +
           shape.axes + "'");
  }
  shape.sizes.resize(shape.axes.size(), 1);  // MATLAB drops trailing dimensions of 1
  return shape;
}

Shape shape_of(const Value &array, const char *axes) {
  if (!array || !mxIsNumeric(array.array()) || mxIsComplex(array.array()) || mxIsSparse(array.array())) {
    array.must_be("an array of real numbers that is not empty");
  }
  const mwSize *sizes = mxGetDimensions(array.array());
  return shape_from({sizes, sizes + mxGetNumberOfDimensions(array.array())}, axes);
}

mxClassID class_named(const Value &name, mxClassID fallback) {
  if (!name) {
    return fallback;
  }
  const std::string text = name.text();
  return sample_type(name.name(), [&](const SampleType &type) { return text == type.name; }).id;
}

gpuimg_image describe(void *samples, mxClassID type, const Shape &shape) {
  const SampleType &sample = sample_type("the image", type);
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, samples, sample.type, shape.along('x'), shape.along('y'),
                    static_cast<int32_t>(std::min<int64_t>(shape.along('c'), INT32_MAX)));
  image.depth = shape.along('z');
  int64_t stride = sample.bytes;
  for (const char axis : shape.axes) {
    (axis == 'x'   ? image.x_stride
     : axis == 'y' ? image.y_stride
     : axis == 'z' ? image.z_stride
                   : image.channel_stride) = stride;
    if (__builtin_mul_overflow(stride, shape.along(axis), &stride)) {
      refuse("the image's size in bytes does not fit in 64 bits");
    }
  }
  return image;
}

gpuimg_image view_of(const Value &array, const Shape &shape) {
  const mxClassID type = sample_type(array.name(), mxGetClassID(array.array())).id;
  return describe(mxGetData(array.array()), type, shape);
}

gpuimg_image page_of(const Value &array, const char *axes, const Value &alpha) {
  gpuimg_image page = view_of(array, shape_of(array, axes));
  page.has_alpha = alpha.flag(page.channels == 2 || page.channels == 4);
  return page;
}

mxArray *make_array(const Shape &shape, mxClassID type) {
  std::vector<mwSize> sizes = shape.sizes;
  return mxCreateUninitNumericArray(static_cast<mwSize>(sizes.size()), sizes.data(), type, mxREAL);
}

mxArray *make_page(const gpuimg_image &page) {
  const Shape shape{"yxc",
                    {static_cast<mwSize>(page.height), static_cast<mwSize>(page.width),
                     static_cast<mwSize>(page.channels)}};
  mxArray *array = make_array(shape, sample_type(page).id);
  copy_samples(page, view_of({"the page", array}, shape));
  return array;
}

void copy_samples(const gpuimg_image &from, const gpuimg_image &to) {
  const int64_t bytes = sample_type(to).bytes;
  const auto copy = bytes == 1   ? copy_plane<1>
                    : bytes == 2 ? copy_plane<2>
                    : bytes == 4 ? copy_plane<4>
                                 : copy_plane<8>;
  for (int64_t z = 0; z < to.depth; ++z) {
    for (int64_t channel = 0; channel < to.channels; ++channel) {
      copy(from, to, z, channel);
    }
  }
}

}  // namespace matlab
