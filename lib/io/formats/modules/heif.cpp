// HEIC and AVIF, by libheif. Each top-level image is a page; libheif turns and crops it.
#include <libheif/heif.h>

#include <cstring>

#include "core/owned.hpp"
#include "interface/image_codec.hpp"
#include "interface/module.hpp"

namespace gpuimg {
namespace {

using Handle = Owned<const heif_image_handle *, heif_image_handle_release>;

void check(const heif_error &error) {
  if (error.code == heif_error_Ok) {
    return;
  }
  if (error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "this system's libheif cannot read the file (", error.message,
         "); install its plugin for HEVC or AV1, or convert the file to TIFF or PNG");
  }
  if (error.code == heif_error_Memory_allocation_error &&
      error.subcode != heif_suberror_Security_limit_exceeded) {
    throw std::bad_alloc();
  }
  fail(GPUIMG_ERROR_FORMAT, "the HEIC or AVIF data is cut short or damaged: ", error.message);
}

// Samples of 10 or 12 bits are spread over 16, so that white and full opacity are what other formats have.
void copy_deep_row(const uint8_t *big_endian, int bits, uint16_t *row, int64_t count) {
  const uint32_t top = (1U << bits) - 1;
  for (int64_t i = 0; i < count; ++i) {
    const uint32_t value = std::min<uint32_t>(big_endian[2 * i] << 8 | big_endian[2 * i + 1], top);
    row[i] = (value * UINT16_MAX + top / 2) / top;
  }
}

class HeifFile : public ImageFile {
 public:
  HeifFile(std::vector<uint8_t> bytes, const Limits &limits)
      : bytes_(std::move(bytes)), limits_(limits), context_(heif_context_alloc()) {
    if (!context_) {
      throw std::bad_alloc();
    }
#if LIBHEIF_NUMERIC_VERSION >= 0x010d0000
    heif_context_set_max_decoding_threads(context_.get(),
                                          0);  // the context's threads decode pages side by side
#endif
    check(heif_context_read_from_memory_without_copy(context_.get(), bytes_.data(), bytes_.size(), nullptr));
    images_.resize(heif_context_get_number_of_top_level_images(context_.get()));
    heif_context_get_list_of_top_level_image_IDs(context_.get(), images_.data(),
                                                 static_cast<int>(images_.size()));
    if (images_.empty()) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "the HEIC or AVIF file holds no still image; save its frames as files");
    }
  }

  [[nodiscard]] int64_t page_count() const override {
    return std::ssize(images_);
  }

  [[nodiscard]] View shape(int64_t page) const override {
    const Handle image = handle(page);
    const bool has_alpha = heif_image_handle_has_alpha_channel(image.get()) != 0;
    const View shape{
        .width = heif_image_handle_get_width(image.get()),
        .height = heif_image_handle_get_height(image.get()),
        .channels = has_alpha ? 4 : 3,
        .type = heif_image_handle_get_luma_bits_per_pixel(image.get()) > 8 ? SampleType::u16 : SampleType::u8,
        .has_alpha = has_alpha};
    if (std::min(shape.width, shape.height) < 1 || std::max(shape.width, shape.height) > kMaxSide) {
      fail(GPUIMG_ERROR_FORMAT, "the header claims ", shape.width, " x ", shape.height,
           " pixels; the file is damaged");
    }
    limits_.check_pixels(shape.width, shape.height);
    return shape.packed_at(nullptr);
  }

  void decode(int64_t page, const View &pixels) override {
    const bool is_deep = pixels.type == SampleType::u16;
    const heif_chroma chroma =
        is_deep ? (pixels.has_alpha ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE)
                : (pixels.has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB);
    heif_image *made = nullptr;
    const heif_error error =
        heif_decode_image(handle(page).get(), &made, heif_colorspace_RGB, chroma, nullptr);
    const Owned<const heif_image *, heif_image_release> image(made);
    check(error);
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(made, heif_channel_interleaved, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(made, heif_channel_interleaved);
    if (rows == nullptr || heif_image_get_width(made, heif_channel_interleaved) != pixels.width ||
        heif_image_get_height(made, heif_channel_interleaved) != pixels.height ||
        stride < pixels.row_bytes() || bits < 1 || bits > 16) {
      fail(GPUIMG_ERROR_FORMAT, "the HEIC or AVIF data is damaged: the picture is not what its header says");
    }
    for (int64_t y = 0; y < pixels.height; ++y, rows += stride) {
      if (is_deep) {
        copy_deep_row(rows, bits, pixels.at<uint16_t>(0, y), pixels.width * pixels.channels);
      } else {
        std::memcpy(pixels.at(0, y), rows, pixels.row_bytes());
      }
    }
  }

  [[nodiscard]] Extras extras() const override {
    const Handle image = handle(0);
    return {.exif = heif_image_handle_get_number_of_metadata_blocks(image.get(), "Exif") > 0,
            .xmp = heif_image_handle_get_number_of_metadata_blocks(image.get(), "mime") > 0,
            .colour_profile = heif_image_handle_get_raw_color_profile_size(image.get()) > 0,
            .depth_map = heif_image_handle_has_depth_image(image.get()) != 0};
  }

 private:
  [[nodiscard]] Handle handle(int64_t page) const {
    heif_image_handle *made = nullptr;
    check(heif_context_get_image_handle(context_.get(), images_.at(page), &made));
    return Handle(made);
  }

  std::vector<uint8_t> bytes_;
  Limits limits_;
  Owned<heif_context *, heif_context_free> context_;
  std::vector<heif_item_id> images_;
};

class HeifCodec : public ImageCodec {
 public:
  std::unique_ptr<ImageFile> open(std::vector<uint8_t> bytes, const Limits &limits) override {
    return std::make_unique<HeifFile>(std::move(bytes), limits);
  }
};

}  // namespace
}  // namespace gpuimg

GPUIMG_DEFINE_MODULE(ImageCodec, gpuimg::HeifCodec)
