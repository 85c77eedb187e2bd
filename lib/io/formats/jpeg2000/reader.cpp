#include <openjpeg.h>

#include <array>

#include "core/byte_order.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/formats/jpeg2000/packets.hpp"
#include "io/metadata/resolution.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kCodestreamStart = "\xff\x4f\xff\x51";

[[noreturn]] void fail_damaged(std::string_view why = {}) {
  why = why.substr(0, why.find('\n'));
  fail(GPUIMG_ERROR_FORMAT, "the JPEG 2000 data is cut short or damaged", why.empty() ? "" : ": ", why);
}

// The content of the first box of that type; nothing without one.
std::string_view find_box(std::string_view boxes, std::string_view type) {
  while (boxes.size() >= 8) {
    uint64_t size = number_at(boxes, 0, 4, true);
    const size_t header = size == 1 ? 16 : 8;
    size = std::min<uint64_t>(size == 1   ? number_at(boxes, 8, 8, true)
                              : size == 0 ? UINT64_MAX
                                          : size,
                              boxes.size());
    if (size < header) {
      break;
    }
    if (boxes.substr(4, 4) == type) {
      return boxes.substr(header, size - header);
    }
    boxes.remove_prefix(size);
  }
  return {};
}

// From the SIZ marker, before OpenJPEG takes memory for each tile that it claims.
View checked_size(const InputFile &file, std::string_view bytes) {
  constexpr double kBestRatio = 1 << 17;
  constexpr double kLeastTileBytes = 14;
  const std::string_view stream = bytes.starts_with(kCodestreamStart) ? bytes : find_box(bytes, "jp2c");
  const auto word = [&](int offset) { return static_cast<int64_t>(number_at(stream, offset, 4, true)); };
  const View size{.width = word(8) - word(16),
                  .height = word(12) - word(20),
                  .channels = static_cast<int64_t>(number_at(stream, 40, 2, true))};
  if (!stream.starts_with(kCodestreamStart) || size.channels == 0 || word(24) == 0 || word(28) == 0) {
    fail_damaged();
  }
  const auto tiles = [&](int axis) {
    return static_cast<double>(divide_up(word(8 + axis) - word(32 + axis), word(24 + axis)));
  };
  const auto channels = static_cast<double>(size.channels);
  file.check_claim(tiles(0) * tiles(4) * (kLeastTileBytes + channels), 1, size.width, size.height);
  file.check_claim(static_cast<double>(size.width) * static_cast<double>(size.height) * channels, kBestRatio,
                   size.width, size.height);
  if (!jpeg2000_data_fits_size(stream)) {
    fail_damaged(
        join("it does not make up the ", size.width, " x ", size.height, " pixels that the header claims"));
  }
  return size;
}

// Of display or else of capture; they come as fractions with a power of ten, the vertical one first.
void read_resolution(std::string_view bytes, View &shape) {
  const std::string_view boxes = find_box(find_box(bytes, "jp2h"), "res ");
  const std::string_view box = find_box(boxes, find_box(boxes, "resd").empty() ? "resc" : "resd");
  const auto dpi = [&](int axis) {
    const auto part = [&](int offset) { return static_cast<double>(number_at(box, offset, 2, true)); };
    const auto exponent = static_cast<int8_t>(number_at(box, 8 + axis, 1, true));
    return dpi_from_pixels_per_metre(
        to_sample<int32_t>(part(4 * axis) / part(4 * axis + 2) * std::pow(10, exponent)));
  };
  shape.y_dpi = dpi(0);
  shape.x_dpi = dpi(1);
}

// A component with fewer samples than the first has them repeated.
template <class T>
void copy_component(const opj_image_comp_t &component, const View &plane) {
  const int64_t top = (int64_t{1} << component.prec) - 1;
  const bool is_spread = std::is_same_v<T, uint8_t> && component.prec < 8;
  const int64_t step = divide_up(plane.width, component.w);
  const int64_t rise = divide_up(plane.height, component.h);
  for (int64_t y = 0; y < plane.height; ++y) {
    const OPJ_INT32 *row = component.data + y / rise * component.w;
    for (int64_t x = 0; x < plane.width; ++x) {
      const OPJ_INT32 value = row[step == 1 ? x : x / step];
      *plane.at<T>(x, y) = static_cast<T>(is_spread ? spread(value, top) : value);
    }
  }
}

template <class T>
void ycc_to_rgb(const View &page, int bits) {
  const double middle = std::ldexp(1, bits - 1);
  const auto sample = [&](double value) { return to_sample<T>(std::min(value, 2 * middle - 1)); };
  T *pixel = page.at<T>(0, 0);
  for (int64_t i = 0; i < page.width * page.height; ++i, pixel += page.channels) {
    const double luma = pixel[0];
    const double blue = pixel[1] - middle;
    const double red = pixel[2] - middle;
    pixel[0] = sample(luma + 1.402 * red);
    pixel[1] = sample(luma - 0.344136 * blue - 0.714136 * red);
    pixel[2] = sample(luma + 1.772 * blue);
  }
}

Image to_page(const opj_image_t &image, View shape) {
  const opj_image_comp_t &first = image.comps[0];
  uint32_t bits = 8;
  for (uint32_t c = 0; c < image.numcomps; ++c) {
    const opj_image_comp_t &component = image.comps[c];
    if (component.data == nullptr || component.w == 0 || component.h == 0) {
      fail_damaged();
    }
    if (component.prec > 16 || component.sgnd != first.sgnd) {
      fail(GPUIMG_ERROR_UNSUPPORTED,
           "JPEG 2000 with over 16 bits, or mixed signs, cannot be read; convert it to TIFF");
    }
    bits = std::max(bits, component.prec);
  }
  const bool is_cmyk = image.color_space == OPJ_CLRSPC_CMYK && image.numcomps >= 4;
  shape.channels = image.numcomps;
  shape.has_alpha = shape.channels > 1 && (image.comps[shape.channels - 1].alpha != 0 ||
                                           shape.channels == 2 || (shape.channels == 4 && !is_cmyk));
  shape.type = first.sgnd != 0 ? (bits > 8 ? SampleType::i16 : SampleType::i8)
                               : (bits > 8 ? SampleType::u16 : SampleType::u8);
  Image page(shape);
  visit_sample_type(shape.type, [&](auto zero) {
    using T = decltype(zero);
    if constexpr (sizeof zero <= 2) {
      for (int64_t c = 0; c < shape.channels; ++c) {
        copy_component<T>(image.comps[c], page.view().channel(c));
      }
      if (shape.channels >= 3 && (image.color_space == OPJ_CLRSPC_SYCC || image.comps[1].dx > first.dx)) {
        ycc_to_rgb<T>(page.view(), static_cast<int>(bits));
      }
    }
  });
  return is_cmyk ? cmyk_to_rgb(page.view(), false) : std::move(page);
}

class Jpeg2000Reading {
 public:
  explicit Jpeg2000Reading(const InputFile &file)
      : bytes_(file.read_all()), shape_(checked_size(file, text())) {
    file.check_memory(shape_.slice_bytes() * 5);  // OpenJPEG has 32 bits a sample
    read_resolution(text(), shape_);
  }

  Image decode() {
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
        opj_create_decompress(text().starts_with(kCodestreamStart) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
        opj_destroy_codec);
    const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(
        opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
    if (!codec || !stream) {
      throw std::bad_alloc();
    }
    connect(codec.get(), stream.get());
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t *made = nullptr;
    const bool has_header = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                            opj_read_header(stream.get(), codec.get(), &made) != 0;
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(made, opj_image_destroy);
    if (!has_header || opj_decode(codec.get(), stream.get(), made) == 0 ||
        opj_end_decompress(codec.get(), stream.get()) == 0 || made->numcomps == 0) {
      fail_damaged(message_.data());
    }
    return to_page(*image, shape_);
  }

 private:
  static Jpeg2000Reading &of(void *self) { return *static_cast<Jpeg2000Reading *>(self); }
  [[nodiscard]] std::string_view text() const { return as_text(bytes_); }

  static OPJ_SIZE_T on_read(void *target, OPJ_SIZE_T count, void *self) {
    count = of(self).text().copy(static_cast<char *>(target), count, of(self).position_);
    of(self).position_ += count;
    return count > 0 ? count : static_cast<OPJ_SIZE_T>(-1);
  }

  static OPJ_BOOL on_seek(OPJ_OFF_T position, void *self) {
    const bool is_within = position >= 0 && position <= std::ssize(of(self).bytes_);
    of(self).position_ = is_within ? position : of(self).position_;
    return is_within ? OPJ_TRUE : OPJ_FALSE;
  }

  static OPJ_OFF_T on_skip(OPJ_OFF_T count, void *self) {
    return on_seek(static_cast<OPJ_OFF_T>(of(self).position_) + count, self) != 0 ? count : -1;
  }

  static void on_error(const char *message, void *self) {
    if (auto &first = of(self).message_; first[0] == '\0') {
      std::snprintf(first.data(), first.size(), "%s", message);
    }
  }

  void connect(opj_codec_t *codec, opj_stream_t *stream) {
    opj_set_error_handler(codec, on_error, this);
    opj_stream_set_user_data(stream, this, nullptr);
    opj_stream_set_user_data_length(stream, bytes_.size());
    opj_stream_set_read_function(stream, on_read);
    opj_stream_set_seek_function(stream, on_seek);
    opj_stream_set_skip_function(stream, on_skip);
  }

  std::vector<uint8_t> bytes_;
  View shape_;
  size_t position_ = 0;
  std::array<char, 256> message_{};
};

class Jpeg2000Decoder : public Decoder {
 public:
  [[nodiscard]] Image decode(const InputFile &file, int64_t /*page*/, bool /*grey*/) const override {
    return Jpeg2000Reading(file).decode();
  }

  [[nodiscard]] Losses losses(const Original &original, const OutputKind & /*output*/) const override {
    constexpr uint64_t kNamedColourSpace = 1;
    constexpr uint64_t kCmyk = 12;
    const std::vector<uint8_t> bytes = original.file.read_all();
    const std::string_view colour = find_box(find_box(as_text(bytes), "jp2h"), "colr");
    Losses losses;
    add_loss(losses, number_at(colour, 0, 1, true) > kNamedColourSpace ? kIccName
                     : number_at(colour, 3, 4, true) == kCmyk          ? kInksName
                                                                       : "");
    for (const char *type : {"uuid", "xml ", "asoc"}) {
      add_loss(losses, find_box(as_text(bytes), type).empty()
                           ? ""
                           : "the metadata boxes (Exif, XMP or a georeference)");
    }
    return losses;
  }

  // A PDF takes only the boxed kind, and does not show its alpha.
  [[nodiscard]] std::optional<StoredImage> stored(const InputFile &file, int64_t /*page*/) const override {
    std::vector<uint8_t> bytes = file.read_all();
    View size = checked_size(file, as_text(bytes));
    if (as_text(bytes).starts_with(kCodestreamStart) || (size.channels != 1 && size.channels != 3)) {
      return std::nullopt;
    }
    read_resolution(as_text(bytes), size);
    return StoredImage{.codec = StoredImage::Codec::jpeg2000,
                       .bytes = std::move(bytes),
                       .width = size.width,
                       .height = size.height,
                       .channels = size.channels,
                       .x_dpi = size.x_dpi,
                       .y_dpi = size.y_dpi};
  }
};

}  // namespace

std::unique_ptr<Decoder> make_jpeg2000_decoder(const InputFile & /*file*/) {
  return std::make_unique<Jpeg2000Decoder>();
}

}  // namespace gpuimg
