#include <cstdio>
// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include <span>

#include "core/large_image.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/formats/error_trap.hpp"
#include "io/formats/jpeg_segments.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

// Huffman coding spends at least a bit on each block of 64 pixels; arithmetic coding can spend far less.
constexpr double kBestHuffmanRatio = 1024;
constexpr double kBestArithmeticRatio = 1 << 20;
constexpr int kDotsPerInch = 1;
constexpr int kDotsPerCentimetre = 2;

[[noreturn]] void on_error(j_common_ptr codec) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  static_cast<ErrorTrap *>(codec->client_data)->spring(message.data());
}

// Stray bytes mean that decoding lost its step, unless they are among the headers or are a camera's zero
// padding.
bool are_stray_bytes_harmless(const jpeg_decompress_struct &codec) {
  const JOCTET *end = codec.src->next_input_byte;
  return codec.input_scan_number == 0 || (end[-1] == 0 && end[-2] == 0);
}

// libjpeg only warns of missing and corrupt data, and then makes pixels up.
void on_decoder_message(j_common_ptr codec, int level) {
  const int code = codec->err->msg_code;
  const bool harmless =
      level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
      (code == JWRN_EXTRANEOUS_DATA && are_stray_bytes_harmless(*reinterpret_cast<j_decompress_ptr>(codec)));
  if (!harmless) {
    on_error(codec);
  }
}

// A scan of a few bytes costs a pass over the whole image. Encoders write about ten.
void on_progress(j_common_ptr codec) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > kMostScans) {
    static_cast<ErrorTrap *>(codec->client_data)->spring("it has hundreds of scans");
  }
}

class JpegReading {
 public:
  explicit JpegReading(const InputFile &file) : file_(file), bytes_(file.read_all()) {
    codec_.err = jpeg_std_error(&errors_);
    codec_.client_data = &trap_;
    errors_.error_exit = on_error;
    errors_.emit_message = on_decoder_message;
  }
  JpegReading(const JpegReading &) = delete;
  JpegReading &operator=(const JpegReading &) = delete;
  ~JpegReading() { jpeg_destroy_decompress(&codec_); }

  View upright_shape() {
    start(false);
    View page = shape();
    page.channels = codec_.out_color_space == JCS_CMYK ? 3 : page.channels;
    return upright_view(page, orientation_);
  }

  Image decode(bool grey) {
    start(grey);
    file_.check_memory(shape().slice_bytes() + coefficient_bytes());
    Image image = large_image(shape());
    trap_.run([&] { read_rows(image.view()); });
    if (codec_.out_color_space == JCS_CMYK) {
      image = cmyk_to_rgb(image.view(), true);
    }
    return make_upright(std::move(image), orientation_);
  }

  // PDF readers lack arithmetic coding.
  std::optional<StoredImage> stored() {
    start(false);
    const View page = shape();
    if (codec_.arith_code != 0 || page.channels == 2 || page.channels > 4) {
      return std::nullopt;
    }
    return StoredImage{.bytes = std::move(bytes_),
                       .width = page.width,
                       .height = page.height,
                       .channels = page.channels,
                       .inverted = page.channels == 4,
                       .orientation = is_upright(orientation_) ? 1 : orientation_,
                       .x_dpi = page.x_dpi,
                       .y_dpi = page.y_dpi};
  }

 private:
  void start(bool grey) {
    trap_.run([&] { read_header(); });
    file_.check_claim(static_cast<double>(codec_.image_width) * codec_.image_height,
                      codec_.arith_code != 0 ? kBestArithmeticRatio : kBestHuffmanRatio, codec_.image_width,
                      codec_.image_height);
    orientation_ = orientation();
    if (grey && codec_.jpeg_color_space == JCS_YCbCr) {
      codec_.out_color_space = JCS_GRAYSCALE;
    }
    trap_.run([&] { jpeg_calc_output_dimensions(&codec_); });
  }

  void read_header() {
    jpeg_create_decompress(&codec_);
    codec_.progress = &progress_;
    jpeg_mem_src(&codec_, bytes_.data(), bytes_.size());
    jpeg_save_markers(&codec_, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(&codec_, TRUE);
  }

  // A file of several scans, such as a progressive one, is first gathered whole.
  int64_t coefficient_bytes() {
    int64_t blocks = 0;
    for (int c = 0; c < codec_.num_components; ++c) {
      blocks += int64_t{codec_.comp_info[c].width_in_blocks} * codec_.comp_info[c].height_in_blocks;
    }
    return jpeg_has_multiple_scans(&codec_) != 0 ? blocks * static_cast<int64_t>(sizeof(JBLOCK)) : 0;
  }

  [[nodiscard]] int orientation() const {
    for (jpeg_saved_marker_ptr marker = codec_.marker_list; marker != nullptr; marker = marker->next) {
      const std::string_view data(reinterpret_cast<const char *>(marker->data), marker->data_length);
      if (data.starts_with("Exif")) {
        return exif_orientation(data);
      }
    }
    return 1;
  }

  [[nodiscard]] View shape() const {
    View view = View::packed(nullptr, SampleType::u8, codec_.output_width, codec_.output_height,
                             codec_.output_components);
    if (codec_.density_unit == kDotsPerInch || codec_.density_unit == kDotsPerCentimetre) {
      const double per_inch = codec_.density_unit == kDotsPerInch ? 1 : 2.54;
      view.x_dpi = codec_.X_density * per_inch;
      view.y_dpi = codec_.Y_density * per_inch;
    }
    return view;
  }

  void read_rows(const View &page) {
    jpeg_start_decompress(&codec_);
    while (codec_.output_scanline < codec_.output_height) {
      auto *row = page.at<JSAMPLE>(0, codec_.output_scanline);
      jpeg_read_scanlines(&codec_, &row, 1);
    }
    jpeg_finish_decompress(&codec_);
  }

  const InputFile &file_;
  std::vector<uint8_t> bytes_;
  ErrorTrap trap_{GPUIMG_ERROR_FORMAT, "the JPEG data is damaged or of an unknown kind: "};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{on_progress};
  jpeg_decompress_struct codec_{};
  int orientation_ = 1;
};

class JpegDecoder : public Decoder {
 public:
  [[nodiscard]] Image decode(const InputFile &file, int64_t /*page*/, bool grey) const override {
    return JpegReading(file).decode(grey);
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t /*page*/) const override {
    return JpegReading(file).upright_shape();
  }

  [[nodiscard]] std::optional<StoredImage> stored(const InputFile &file, int64_t /*page*/) const override {
    return JpegReading(file).stored();
  }

  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const override {
    return JpegSegments(original.file).losses(original, output);
  }
};

class JpegEncoder : public Encoder, jpeg_destination_mgr {
 public:
  explicit JpegEncoder(const EncoderTarget &target)
      : jpeg_destination_mgr{},
        file_(target.file),
        quality_(target.settings.jpeg_quality),
        original_(target.original) {
    codec_.err = jpeg_std_error(&errors_);
    codec_.client_data = &trap_;
    errors_.error_exit = on_error;
    errors_.emit_message = [](j_common_ptr, int) {};
    init_destination = [](j_compress_ptr codec) { of(codec).flush(0); };
    empty_output_buffer = [](j_compress_ptr codec) {
      of(codec).flush(kBufferBytes);
      return static_cast<boolean>(TRUE);
    };
    term_destination = [](j_compress_ptr codec) {
      of(codec).flush(kBufferBytes - codec->dest->free_in_buffer);
    };
  }
  JpegEncoder(const JpegEncoder &) = delete;
  JpegEncoder &operator=(const JpegEncoder &) = delete;
  ~JpegEncoder() override { jpeg_destroy_compress(&codec_); }

  Losses encode(const View &page) override {
    if (std::max(page.width, page.height) > JPEG_MAX_DIMENSION) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "JPEG holds at most ", JPEG_MAX_DIMENSION, " pixels a side, not ",
           page.width, " x ", page.height, "; write a .png or .tif file");
    }
    if (original_ != nullptr) {
      rewrite(page);
    } else {
      trap_.run([&] {
        configure(page);
        compress(page, {});
      });
    }
    return {};
  }

 private:
  static constexpr size_t kBufferBytes = 1 << 16;

  // The page is turned back as it was stored, so that its Exif data stays true.
  void rewrite(const View &upright) {
    constexpr int64_t kStartBytes = 2;
    constexpr int64_t kJfifBytes = 18;
    JpegSegments old(original_->file);
    if (!original_->shows_same_picture) {
      old.erase_thumbnail();
    }
    const Image turned = is_upright(old.orientation()) ? Image() : as_stored(upright, old.orientation());
    const View &page = is_upright(old.orientation()) ? upright : turned.view();
    std::vector<JpegSegments::Segment> kept = old.kept(original_->shows_same_picture, page.channels);
    const View before = original_->decoder->shape(original_->file, 0);
    const bool has_new_dpi =
        upright.x_dpi > 0 && (upright.x_dpi != before.x_dpi || upright.y_dpi != before.y_dpi);
    std::erase_if(kept, [&](const auto &segment) { return has_new_dpi && segment.marker == JPEG_APP0; });
    trap_.run([&] {
      configure(page);
      codec_.write_JFIF_header = has_new_dpi ? TRUE : FALSE;
      if (page.channels == 3) {
        std::tie(codec_.comp_info[0].h_samp_factor, codec_.comp_info[0].v_samp_factor) = old.luma_sampling();
      }
      if (old.is_progressive()) {
        jpeg_simple_progression(&codec_);
      }
      compress(page, kept);
    });
    if (original_->shows_same_picture) {
      old.append_trailer(file_, kept, kStartBytes + (has_new_dpi ? kJfifBytes : 0));
    }
  }

  void compress(const View &page, std::span<const JpegSegments::Segment> segments) {
    jpeg_start_compress(&codec_, TRUE);
    for (const auto &[marker, data] : segments) {
      jpeg_write_marker(&codec_, marker, reinterpret_cast<const JOCTET *>(data.data()), data.size());
    }
    for (int64_t y = 0; y < page.height; ++y) {
      auto *row = page.at<JSAMPLE>(0, y);
      jpeg_write_scanlines(&codec_, &row, 1);
    }
    jpeg_finish_compress(&codec_);
  }

  static JpegEncoder &of(j_compress_ptr codec) { return *static_cast<JpegEncoder *>(codec->dest); }

  void flush(size_t count) {
    trap_.relay([&] { file_.append(buffer_.data(), static_cast<int64_t>(count)); });
    next_output_byte = buffer_.data();
    free_in_buffer = buffer_.size();
  }

  void configure(const View &page) {
    jpeg_create_compress(&codec_);
    codec_.dest = this;
    codec_.image_width = page.width;
    codec_.image_height = page.height;
    codec_.input_components = static_cast<int>(page.channels);
    codec_.in_color_space = page.channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(&codec_);
    jpeg_set_quality(&codec_, quality_, TRUE);
    if (page.x_dpi >= 1 && page.y_dpi >= 1) {
      codec_.density_unit = kDotsPerInch;
      codec_.X_density = to_sample<uint16_t>(page.x_dpi);
      codec_.Y_density = to_sample<uint16_t>(page.y_dpi);
    }
  }

  EncodedBytes &file_;
  int quality_;
  const Original *original_;
  std::array<JOCTET, kBufferBytes> buffer_{};
  ErrorTrap trap_{GPUIMG_ERROR_FILE, "cannot be written as JPEG: "};
  jpeg_error_mgr errors_{};
  jpeg_compress_struct codec_{};
};

}  // namespace

std::unique_ptr<Decoder> make_jpeg_decoder(const InputFile & /*file*/) {
  return std::make_unique<JpegDecoder>();
}

std::unique_ptr<Encoder> make_jpeg_encoder(const EncoderTarget &target) {
  return std::make_unique<JpegEncoder>(target);
}

}  // namespace gpuimg
