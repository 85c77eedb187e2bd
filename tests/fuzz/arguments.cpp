// The arguments of the three calls, of documents and of writers. Pointers are valid and images lie within
// their memory, since no library can check that; all else may be anything.
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <list>
#include <vector>

#include "call.hpp"

namespace {

// Past the input's end every value is the usual one.
class Arguments {
 public:
  Arguments(const uint8_t *data, size_t size) : next_(data), end_(data + size) {}

  uint8_t byte() { return next_ < end_ ? *next_++ : 0; }

  // Mostly leaves it; else makes it small, extreme or arbitrary.
  template <class T>
  void vary(T &value) {
    using Limits = std::numeric_limits<T>;
    const std::array<T, 8> extremes = {Limits::max(),      Limits::lowest(),    Limits::min(),
                                       Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(),
                                       Limits::max() / 2,  Limits::epsilon()};
    const uint8_t choice = byte();
    if (choice >= 248) {
      std::array<uint8_t, sizeof(T)> bytes{};
      std::generate(bytes.begin(), bytes.end(), [&] { return byte(); });
      std::memcpy(&value, bytes.data(), sizeof(T));
    } else if (choice >= 240) {
      value = extremes.at(choice - 240);
    } else if (choice >= 192) {
      value = static_cast<T>(choice - 196) / (Limits::is_integer ? 1 : 4);
    }
  }

  template <class... T>
  void vary_each(T &...values) {
    (vary(values), ...);
  }

  gpuimg_image *image(int32_t type, const gpuimg_image *like = nullptr) {
    constexpr int64_t kBytes = 1 << 15;
    gpuimg_image &image = images_.emplace_back();
    int64_t width = like != nullptr ? like->width : 24;
    int64_t height = like != nullptr ? like->height : 16;
    int32_t channels = 1;
    vary_each(type, width, height, channels);
    gpuimg_image_init(&image, sizeof image, nullptr, type, width, height, channels);
    image.depth = like != nullptr ? like->depth : 1;
    vary_each(image.depth, image.offset, image.channel_stride, image.x_stride, image.y_stride, image.z_stride,
              image.has_alpha, image.x_dpi, image.y_dpi);
    const auto [first, end] = reach_of(image);
    // One that no address space could hold must be refused; one in between is not passed on.
    const bool is_impossible = end - first > 0x1p63;
    const bool fits = first > -kBytes && end < kBytes;
    std::vector<uint8_t> &memory = memories_.emplace_back(2 * kBytes);
    const unsigned pattern = byte();
    for (int64_t at = fits ? std::lround(first) : 0; fits && at < std::lround(end); ++at) {
      memory[kBytes + at] = static_cast<uint8_t>(at * at / 5 * (pattern + 1) >> pattern % 5);
    }
    image.data = fits || is_impossible ? memory.data() + kBytes : nullptr;
    return &image;
  }

  gpuimg_image *image_or_null(int32_t type, const gpuimg_image *like = nullptr) {
    return byte() >= 192 ? image(type, like) : nullptr;
  }

  // A copy of some options; or of their start, as an older program has, in no more memory than that.
  template <class T>
  const T *sized(T options) {
    if (byte() >= 224) {
      options.struct_size = byte() % sizeof(T) / sizeof(void *) * sizeof(void *);
    }
    std::vector<uint8_t> &memory =
        memories_.emplace_back(std::max<size_t>(options.struct_size, sizeof(void *)));
    std::memcpy(memory.data(), &options, memory.size());
    return reinterpret_cast<const T *>(memory.data());
  }

  std::string text() {
    std::string text(byte() % 12, ' ');
    std::generate(text.begin(), text.end(), [&] { return "0123456789-, x"[byte() % 14]; });
    return text;
  }

 private:
  static std::pair<double, double> reach_of(const gpuimg_image &image) {
    auto first = static_cast<double>(image.offset);
    double end = first + sizeof(double);
    for (const auto &[count, stride] :
         {std::pair(int64_t{image.channels}, image.channel_stride), std::pair(image.width, image.x_stride),
          std::pair(image.height, image.y_stride), std::pair(image.depth, image.z_stride)}) {
      (stride < 0 ? first : end) +=
          std::max(static_cast<double>(count) - 1, 0.0) * static_cast<double>(stride);
    }
    return {first, end};
  }

  const uint8_t *next_;
  const uint8_t *end_;
  std::list<gpuimg_image> images_;
  std::list<std::vector<uint8_t>> memories_;
};

gpuimg_status canny(Arguments &arguments, const fuzz::Call &call) {
  const gpuimg_image *in = arguments.image(GPUIMG_U8);
  const gpuimg_image *out = arguments.byte() >= 224 ? in : arguments.image(GPUIMG_U8, in);
  gpuimg_canny_options o;
  gpuimg_canny_options_init(&o, sizeof o);
  o.mask = arguments.image_or_null(GPUIMG_U8, in);
  if (arguments.byte() >= 192) {
    o.on_points = [](void *, int64_t, const gpuimg_edge_point *, size_t) { return 0; };
  }
  arguments.vary_each(o.use_stream, o.has_thresholds, o.low, o.high, o.aperture, o.l2, o.quantiles,
                      o.gradients, o.sigma);
  return gpuimg_canny(call.context, in, out, arguments.sized(o), call.report);
}

gpuimg_status denoise(Arguments &arguments, const fuzz::Call &call, bool only_estimate) {
  constexpr int32_t kMostIterations = 4;
  const gpuimg_image *in = arguments.image(GPUIMG_U8);
  const gpuimg_image *out = arguments.byte() >= 224 ? in : arguments.image(GPUIMG_F32, in);
  gpuimg_denoise_options o;
  gpuimg_denoise_options_init(&o, sizeof o);
  std::vector<gpuimg_filter> filters((arguments.byte() + 1) % 3);
  for (gpuimg_filter &f : filters) {
    gpuimg_filter_init_gabor(&f, sizeof f, 5, 1, 10, 0);
    arguments.vary_each(f.kind, f.level, f.sigma_x, f.sigma_y, f.sigma_z, f.degrees, f.x_degrees, f.y_degrees,
                        f.frequency, f.phase_degrees);
  }
  o.filters = filters.data();
  o.filter_count = filters.size();
  o.psi = arguments.image_or_null(GPUIMG_U8);
  o.noise_sample = arguments.image_or_null(GPUIMG_U8);
  if (filters.empty() && o.psi == nullptr && o.noise_sample == nullptr && arguments.byte() < 248) {
    o.psi = arguments.image(GPUIMG_F32);  // mostly, since automatic filters take much longer
  }
  gpuimg_block b;
  gpuimg_block_init(&b, sizeof b, 40, 40, 1);
  if (arguments.byte() >= 192) {
    arguments.vary_each(b.x, b.y, b.z, b.whole_width, b.whole_height, b.whole_depth);
    o.block = &b;
  }
  arguments.vary_each(o.use_stream, o.iterations, o.boundary, o.scaling, o.precision, o.noise_kind, o.volume,
                      o.beta, o.relaxation, o.range_min, o.range_max, o.rms, o.tolerance, o.spacing_x,
                      o.spacing_y, o.spacing_z);
  o.iterations = std::min(o.iterations, kMostIterations);
  return only_estimate ? gpuimg_denoise_estimate(call.context, in, nullptr, arguments.sized(o), call.report)
                       : gpuimg_denoise(call.context, in, out, arguments.sized(o), call.report);
}

void look_into(Arguments &arguments, const gpuimg_document *document) {
  int32_t format = GPUIMG_OUTPUT_HOCR;
  int32_t level = GPUIMG_LEVEL_PAGE;
  int64_t index = 0;
  arguments.vary_each(format, level, index);
  const char *text = nullptr;
  fuzz::require(gpuimg_document_format(document, format, &text, nullptr) != GPUIMG_OK || text != nullptr,
                "there is no text");
  gpuimg_element element;
  const bool is_found =
      gpuimg_document_element(document, level, index, &element, sizeof element) == GPUIMG_OK;
  fuzz::require(is_found == (index >= 0 && index < gpuimg_document_count(document, level)),
                "the elements are not those counted");
}

gpuimg_status ocr(Arguments &arguments, const fuzz::Call &call) {
  const gpuimg_image *page = arguments.image(GPUIMG_U8);
  const std::string pages = arguments.text();
  gpuimg_ocr_options o;
  gpuimg_ocr_options_init(&o, sizeof o);
  o.engine = GPUIMG_ENGINE_FAST;
  o.pages = pages.empty() ? nullptr : pages.c_str();
  arguments.vary_each(o.page_mode, o.dpi);
  gpuimg_ocr_output output;
  gpuimg_ocr_output_init(&output, sizeof output, GPUIMG_OUTPUT_TEXT, nullptr);
  output.write = [](void *, const void *, size_t) { return 0; };
  arguments.vary_each(output.format, output.first_page, output.page_count);
  o.outputs = &output;
  o.output_count = 1;
  gpuimg_document *document = nullptr;
  const gpuimg_status status = gpuimg_ocr(call.context, page, 1, arguments.sized(o), &document, call.report);
  if (document != nullptr) {
    look_into(arguments, document);
  }
  gpuimg_document_destroy(document);
  return status;
}

gpuimg_status write_file(Arguments &arguments, const fuzz::Call &call) {
  constexpr std::array kNames = {"a.tif", "a.png", "a.jpg", "a.npy", "a.mrc"};
  const std::string path = fuzz::scratch_path(kNames.at(arguments.byte() % kNames.size()));
  gpuimg_writer_options o;
  gpuimg_writer_options_init(&o, sizeof o);
  arguments.vary_each(o.jpeg_quality, o.page_count);
  gpuimg_writer *writer = nullptr;
  gpuimg_status status =
      gpuimg_writer_open(call.context, path.c_str(), arguments.sized(o), &writer, call.report);
  for (int images = 1 + arguments.byte() % 2; images > 0 && status == GPUIMG_OK; --images) {
    status = gpuimg_writer_write(writer, arguments.image(GPUIMG_U8), call.report);
  }
  status = status == GPUIMG_OK ? gpuimg_writer_finish(writer, call.report) : status;
  gpuimg_writer_close(writer);
  return status;
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const fuzz::Call call;
  Arguments arguments(data, size);
  const int kind = arguments.byte() % 5;
  call.expect(kind == 0   ? canny(arguments, call)
              : kind == 3 ? ocr(arguments, call)
              : kind == 4 ? write_file(arguments, call)
                          : denoise(arguments, call, kind == 2),
              {GPUIMG_OK, GPUIMG_ERROR_ARGUMENT, GPUIMG_ERROR_UNSUPPORTED, GPUIMG_ERROR_LIMIT,
               GPUIMG_ERROR_MEMORY, GPUIMG_ERROR_PARTIAL});
  return 0;
}
