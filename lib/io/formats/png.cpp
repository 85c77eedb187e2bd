#include <png.h>
#include <zlib.h>

#include "core/byte_order.hpp"
#include "io/bilevel.hpp"
#include "io/colour.hpp"
#include "io/format.hpp"
#include "io/formats/error_trap.hpp"
#include "io/formats/png_chunks.hpp"
#include "io/metadata/orientation.hpp"
#include "io/metadata/resolution.hpp"

namespace gpuimg {
namespace {

constexpr double kBestDeflateRatio = 1032;
constexpr size_t kChunkBytes = 1 << 16;

[[noreturn]] void on_error(png_structp png, const char *message) {
  static_cast<ErrorTrap *>(png_get_error_ptr(png))->spring(message);
}

// libpng warns only of chunks that do not bear on the pixels.
void on_warning(png_structp /*png*/, const char * /*message*/) {}

void use_native_byte_order(png_structp png) {
  if constexpr (!kHostIsBigEndian) {
    png_set_swap(png);
  }
}

class PngReading {
 public:
  PngReading(const InputFile &file, bool gives_indices)
      : file_(file), gives_indices_(gives_indices), bytes_(file.read_all()) {}
  PngReading(const PngReading &) = delete;
  PngReading &operator=(const PngReading &) = delete;
  ~PngReading() { png_destroy_read_struct(&png_, &info_, nullptr); }

  View upright_shape() {
    start();
    trap_.run([&] { choose_transforms(); });
    return upright_view(shape(), orientation());
  }

  // A palette is applied to the indices.
  Image decode(const GreyPalette *palette) {
    start();
    const bool is_plain =
        png_get_bit_depth(png_, info_) == 8 && png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE;
    const int64_t stored_channels = png_get_channels(png_, info_);
    trap_.run([&] { choose_transforms(); });
    const View page = shape();
    file_.check_memory(page.slice_bytes());
    std::optional<Image> image = is_plain && page.channels == stored_channels
                                     ? inflate_png_bytes(as_text(bytes_), page, palette)
                                     : std::nullopt;
    if (!image) {
      const View &pixels = image.emplace(page).view();
      trap_.run([&] { read_rows(pixels); });
      if (palette != nullptr) {
        apply_palette(*palette, pixels.at<uint8_t>(0, 0), pixels.slice_bytes());
      }
    }
    return make_upright(std::move(*image), orientation());
  }

  // Of a 1-bit grey file that is not interlaced.
  std::optional<Bitmap> decode_bitmap() {
    start();
    if (png_get_valid(png_, info_, PNG_INFO_tRNS) != 0 || !is_upright(orientation())) {
      return std::nullopt;
    }
    const View page = shape();
    file_.check_memory(bitmap_bytes(page));
    std::optional<Bitmap> bitmap = bitmap_by_rows(page, [&](int64_t /*y*/, uint64_t *row) {
      trap_.run([&] { png_read_row(png_, reinterpret_cast<png_bytep>(row), nullptr); });
      adopt_stored_row(row, page.width, false);
      return true;
    });
    trap_.run([&] { png_read_end(png_, info_); });
    return bitmap;
  }

 private:
  static void on_read(png_structp png, png_bytep target, size_t count) {
    auto &self = *static_cast<PngReading *>(png_get_io_ptr(png));
    if (count > self.bytes_.size() - self.position_) {
      png_error(png, "the file ends early");
    }
    std::memcpy(target, self.bytes_.data() + self.position_, count);
    self.position_ += count;
  }

  void start() {
    trap_.run([&] { read_header(); });
    const int64_t height = png_get_image_height(png_, info_);
    file_.check_claim(static_cast<double>(png_get_rowbytes(png_, info_)) * static_cast<double>(height),
                      kBestDeflateRatio, png_get_image_width(png_, info_), height);
  }

  void read_header() {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, &trap_, on_error, on_warning);
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      throw std::bad_alloc();
    }
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, kMaxSide, kMaxSide);
    png_set_chunk_malloc_max(png_, 0);  // or some versions refuse a long chunk that they would only skip
    // Texts and profiles are compressed, and could take long to no end.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("pHYs"),
                                1);
    png_read_info(png_, info_);
  }

  void choose_transforms() {
    if (gives_indices_) {
      png_set_packing(png_);
    } else {
      png_set_expand(png_);
    }
    use_native_byte_order(png_);
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
  }

  [[nodiscard]] View shape() const {
    View view = View::packed(nullptr, png_get_bit_depth(png_, info_) == 16 ? SampleType::u16 : SampleType::u8,
                             png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                             png_get_channels(png_, info_));
    view.has_alpha = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0;
    view.x_dpi = dpi_from_pixels_per_metre(png_get_x_pixels_per_meter(png_, info_));
    view.y_dpi = dpi_from_pixels_per_metre(png_get_y_pixels_per_meter(png_, info_));
    return view;
  }

  void read_rows(const View &page) {
    for (int pass = 0; pass < passes_; ++pass) {
      for (int64_t y = 0; y < page.height; ++y) {
        png_read_row(png_, page.at<png_byte>(0, y), nullptr);
      }
    }
    png_read_end(png_, info_);
  }

  // The chunk may come after the pixels, where libpng finds it too late to tell the shape.
  [[nodiscard]] int orientation() const {
    const std::string_view bytes = as_text(bytes_);
    for (uint64_t chunk = 8; chunk + 8 <= bytes.size();) {
      const uint64_t size = number_at(bytes, chunk, 4, true);
      if (bytes.substr(chunk + 4, 4) == "eXIf") {
        return exif_orientation(bytes.substr(chunk + 8, size));
      }
      chunk += 12 + size;
    }
    return 1;
  }

  const InputFile &file_;
  bool gives_indices_;
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  ErrorTrap trap_{GPUIMG_ERROR_FORMAT, "the PNG data is damaged: "};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  int passes_ = 1;
};

class PngDecoder : public Decoder {
 public:
  explicit PngDecoder(const InputFile &file) {
    const PngChunks chunks(file, PngChunks::Reach::up_to_pixels);
    frames_ = chunks.frame_count();
    has_smooth_table_ = is_smooth_table(chunks.colour_table());
    has_only_greys_ = chunks.grey_palette().has_value();
  }

  [[nodiscard]] bool has_only_greys() const override { return has_only_greys_; }

  [[nodiscard]] std::shared_ptr<const Decoder> with(Decoding decoding) const override {
    if (!has_smooth_table_ || decoding < Decoding::grey_samples) {
      return nullptr;
    }
    auto other = std::make_shared<PngDecoder>(*this);
    other->gives_indices_ = true;
    return other;
  }

  [[nodiscard]] std::string warning() const override {
    return frames_ > 1 ? join("is an animation of ", frames_, " frames, of which only the first is read")
                       : "";
  }

  [[nodiscard]] FileMetadata metadata(const InputFile &file) const override {
    FileMetadata metadata = FileMetadata::plain(1);
    if (gives_indices_) {
      metadata.colour_table = PngChunks(file, PngChunks::Reach::up_to_pixels).colour_table();
    }
    return metadata;
  }

  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const override {
    return PngChunks(original.file, PngChunks::Reach::whole_file).losses(original, output, gives_indices_);
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t /*page*/, bool grey) const override {
    const std::optional<GreyPalette> palette =
        grey && has_only_greys_ && !gives_indices_
            ? PngChunks(file, PngChunks::Reach::up_to_pixels).grey_palette()
            : std::nullopt;
    return PngReading(file, gives_indices_ || palette).decode(palette ? &*palette : nullptr);
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t /*page*/) const override {
    return PngReading(file, gives_indices_).upright_shape();
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t /*page*/) const override {
    constexpr std::string_view kPlainBilevel("\1\0\0\0\0",
                                             5);  // the header from the depth to the interlacing
    return file.read_some(24, 5) == kPlainBilevel ? PngReading(file, gives_indices_).decode_bitmap()
                                                  : std::nullopt;
  }

 private:
  int64_t frames_ = 1;
  bool has_smooth_table_ = false;
  bool has_only_greys_ = false;
  bool gives_indices_ = false;
};

class PngEncoder : public Encoder {
 public:
  explicit PngEncoder(const EncoderTarget &target)
      : file_(target.file), original_(target.original), inherited_(target.inherited) {}
  PngEncoder(const PngEncoder &) = delete;
  PngEncoder &operator=(const PngEncoder &) = delete;
  ~PngEncoder() override { png_destroy_write_struct(&png_, &info_); }

  Losses encode(const View &page) override {
    if (original_ != nullptr) {
      rewrite(page);
    } else {
      trap_.run([&] {
        start();
        describe(page);
        png_write_info(png_, info_);
        write_rows(page);
      });
    }
    return {};
  }

 private:
  // The page is turned back as it was stored, so that its Exif data stays true.
  void rewrite(const View &upright) {
    const PngChunks old(original_->file, PngChunks::Reach::whole_file);
    const Image turned = is_upright(old.orientation()) ? Image() : as_stored(upright, old.orientation());
    const View &page = is_upright(old.orientation()) ? upright : turned.view();
    if (const std::vector<uint16_t> &table = inherited_.colour_table; original_->shows_same_picture) {
      for (size_t i = 0, count = table.size() / 3; i < count; ++i) {
        const auto level = [&](size_t colour) {
          return static_cast<png_byte>(table[colour * count + i] >> 8);
        };
        palette_.push_back({level(0), level(1), level(2)});
      }
    }
    trap_.run([&] {
      start();
      describe(page);
      png_write_info_before_PLTE(png_, info_);
    });
    const std::string header{static_cast<char>(png_get_bit_depth(png_, info_)),
                             static_cast<char>(png_get_color_type(png_, info_))};
    const PngChunks::Copy copy{file_, header, original_->shows_same_picture,
                               page.x_dpi > 0 && page.y_dpi > 0};
    old.append_to(copy, true);
    trap_.run([&] { png_write_info(png_, info_); });
    old.append_to(copy, false);
    trap_.run([&] { write_rows(page); });
    if (original_->shows_same_picture) {
      old.append_trailer(file_);
    }
  }

  void write_rows(const View &page) {
    // Differences would double the runs of a black-and-white image, such as an edge map.
    const auto *middle = page.at<png_byte>(0, page.height / 2);
    const bool is_bilevel =
        page.channels == 1 &&
        std::all_of(middle, middle + page.width, [](png_byte grey) { return grey == 0 || grey == 255; }) &&
        std::count(middle, middle + page.width, *middle) < page.width;
    png_set_filter(png_, PNG_FILTER_TYPE_BASE, is_bilevel ? PNG_FILTER_NONE : PNG_FILTER_SUB);
    use_native_byte_order(png_);
    for (int64_t y = 0; y < page.height; ++y) {
      png_write_row(png_, page.at<png_byte>(0, y));
    }
    png_write_end(png_, nullptr);
  }

  static void on_write(png_structp png, png_bytep bytes, size_t count) {
    auto &self = *static_cast<PngEncoder *>(png_get_io_ptr(png));
    self.trap_.relay([&] { self.file_.append(bytes, static_cast<int64_t>(count)); });
  }

  void start() {
    png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, &trap_, on_error, on_warning);
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      throw std::bad_alloc();
    }
    png_set_write_fn(png_, this, on_write, [](png_structp) {});
    png_set_user_limits(png_, kMaxSide, kMaxSide);
    // Run lengths and one filter: searching for matches and filters is most of a PNG writer's time.
    png_set_compression_level(png_, Z_BEST_SPEED);
    png_set_compression_strategy(png_, Z_RLE);
    png_set_compression_buffer_size(png_, kChunkBytes);
  }

  void describe(const View &page) {
    const int colour_type = (page.colour_channels() == 3 ? PNG_COLOR_MASK_COLOR : 0) |
                            (page.has_alpha ? PNG_COLOR_MASK_ALPHA : 0) |
                            (palette_.empty() ? 0 : PNG_COLOR_TYPE_PALETTE);
    png_set_IHDR(png_, info_, page.width, page.height, page.type == SampleType::u16 ? 16 : 8, colour_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (page.x_dpi > 0 && page.y_dpi > 0) {
      png_set_pHYs(png_, info_, pixels_per_metre(page.x_dpi), pixels_per_metre(page.y_dpi),
                   PNG_RESOLUTION_METER);
    }
    if (!palette_.empty()) {
      png_set_PLTE(png_, info_, palette_.data(), static_cast<int>(palette_.size()));
    }
  }

  EncodedBytes &file_;
  const Original *original_;
  const FileMetadata &inherited_;
  std::vector<png_color> palette_;
  ErrorTrap trap_{GPUIMG_ERROR_FILE, "cannot be written as PNG: "};
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

std::unique_ptr<Decoder> make_png_decoder(const InputFile &file) {
  return std::make_unique<PngDecoder>(file);
}

std::unique_ptr<Encoder> make_png_encoder(const EncoderTarget &target) {
  return std::make_unique<PngEncoder>(target);
}

}  // namespace gpuimg
