#include <webp/decode.h>

#include "core/byte_order.hpp"
#include "io/format.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

[[noreturn]] void fail_damaged() {
  fail(GPUIMG_ERROR_FORMAT, "the WebP data is cut short or damaged");
}

// As stored. Sides end at 16,383, and a page of one colour takes 30 bytes at any size.
View read_shape(const InputFile &file, const std::vector<uint8_t> &bytes) {
  WebPBitstreamFeatures features{};
  if (WebPGetFeatures(bytes.data(), bytes.size(), &features) != VP8_STATUS_OK) {
    fail_damaged();
  }
  if (features.has_animation != 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "an animated WebP cannot be read; save its frames as files");
  }
  file.limits().check_pixels(features.width, features.height);
  const bool has_alpha = features.has_alpha != 0;
  return View{.width = features.width,
              .height = features.height,
              .channels = has_alpha ? 4 : 3,
              .has_alpha = has_alpha}
      .packed_at(nullptr);
}

// The content of the first chunk of that type; nothing without one.
std::string_view find_chunk(std::string_view bytes, std::string_view type) {
  for (uint64_t chunk = 12; chunk + 8 <= bytes.size();) {
    const uint64_t size = number_at(bytes, chunk + 4, 4, false);
    if (bytes.substr(chunk, 4) == type) {
      return bytes.substr(chunk + 8, size);
    }
    chunk += 8 + size + size % 2;
  }
  return {};
}

int read_orientation(std::string_view bytes) {
  return exif_orientation(find_chunk(bytes, "EXIF"));
}

class WebpDecoder : public Decoder {
 public:
  [[nodiscard]] Losses losses(const Original &original, const OutputKind & /*output*/) const override {
    const std::vector<uint8_t> bytes = original.file.read_all();
    Losses losses;
    for (const auto &[type, name] : {std::pair{"EXIF", kExifName}, {"XMP ", kXmpName}, {"ICCP", kIccName}}) {
      add_loss(losses, find_chunk(as_text(bytes), type).empty() ? "" : name);
    }
    return losses;
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t /*page*/) const override {
    const std::vector<uint8_t> bytes = file.read_all();
    return upright_view(read_shape(file, bytes), read_orientation(as_text(bytes)));
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t /*page*/, bool /*grey*/) const override {
    const std::vector<uint8_t> bytes = file.read_all();
    Image image = allocate_page(file, read_shape(file, bytes));
    const View &page = image.view();
    const auto decode_into = page.has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    if (decode_into(bytes.data(), bytes.size(), page.at<uint8_t>(0, 0), page.slice_bytes(),
                    static_cast<int>(page.row_bytes())) == nullptr) {
      fail_damaged();
    }
    return make_upright(std::move(image), read_orientation(as_text(bytes)));
  }
};

}  // namespace

bool is_webp(std::string_view head) {
  return head.starts_with("RIFF") && head.size() >= 12 && head.substr(8, 4) == "WEBP";
}

std::unique_ptr<Decoder> make_webp_decoder(const InputFile & /*file*/) {
  return std::make_unique<WebpDecoder>();
}

}  // namespace gpuimg
