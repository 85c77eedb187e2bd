// The formats that modules read: HEIC and AVIF, and GIF.
#include <mutex>

#include "core/byte_order.hpp"
#include "interface/image_codec.hpp"
#include "io/format.hpp"
#include "runtime/module_loader.hpp"

namespace gpuimg {
namespace {

ImageCodec &codec_of(const char *module_name, const char *format_name) {
  const LoadedModule &module = load_module(module_name);
  if (module.instance == nullptr) {
    fail(GPUIMG_ERROR_UNSUPPORTED, format_name, " cannot be read: ", module.why, "; ", module.cure);
  }
  return *static_cast<ImageCodec *>(module.instance);
}

// Whether the first box of an ISO media file, which lists the standards that it follows, has one of these.
bool has_brand(std::string_view head, std::initializer_list<std::string_view> brands) {
  if (head.size() < 12 || head.substr(4, 4) != "ftyp") {
    return false;
  }
  head = head.substr(0, number_at(head, 0, 4, true));
  for (size_t at = 8; at < head.size(); at += 4) {
    if (std::find(brands.begin(), brands.end(), head.substr(at, 4)) != brands.end()) {
      return true;
    }
  }
  return false;
}

class ModuleDecoder : public Decoder {
 public:
  ModuleDecoder(ImageCodec &codec, const InputFile &file)
      : codec_(codec), is_sequence_(has_brand(file.read_some(0, kHeadBytes), {"avis", "msf1"})) {
    const std::unique_ptr<ImageFile> opened = codec.open(file.read_all(), file.limits());
    extras_ = opened->extras();
    for (int64_t page = 0; page < opened->page_count(); ++page) {
      shapes_.add(opened->shape(page));
    }
  }

  [[nodiscard]] int64_t page_count() const override { return shapes_.count(); }

  [[nodiscard]] View shape(const InputFile & /*file*/, int64_t page) const override {
    return shapes_.shape_of(page).slice(0);
  }

  // A frame of an animation needs those before it, so the file stays open until its last page has been read.
  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool /*grey*/) const override {
    constexpr int64_t kCopies = 3;  // the codec has its own
    file.check_memory(kCopies * shape(file, page).slice_bytes());
    Image image(shape(file, page));
    const std::lock_guard lock(mutex_);
    std::unique_ptr<ImageFile> opened =
        opened_ ? std::move(opened_) : codec_.open(file.read_all(), file.limits());
    opened->decode(page, image.view());
    if (++decoded_ % page_count() != 0) {
      opened_ = std::move(opened);
    }
    return image;
  }

  [[nodiscard]] std::string warning() const override {
    return is_sequence_ ? "is an animation, of which only the still image is read" : "";
  }

  [[nodiscard]] Losses losses(const Original & /*original*/, const OutputKind & /*output*/) const override {
    Losses losses;
    add_loss(losses, extras_.exif ? kExifName : "");
    add_loss(losses, extras_.xmp ? kXmpName : "");
    add_loss(losses, extras_.colour_profile ? kIccName : "");
    add_loss(losses, extras_.depth_map ? "the depth map" : "");
    add_loss(losses, is_sequence_ ? "the animation" : "");
    return losses;
  }

 private:
  ImageCodec &codec_;
  bool is_sequence_;
  ImageFile::Extras extras_;
  PageRuns shapes_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<ImageFile> opened_;
  mutable int64_t decoded_ = 0;
};

}  // namespace

bool is_heif(std::string_view head) {
  return has_brand(head, {"heic", "heix", "heim", "heis", "hevc", "mif1", "mif2", "msf1", "avif", "avis"});
}

std::unique_ptr<Decoder> make_heif_decoder(const InputFile &file) {
  return std::make_unique<ModuleDecoder>(codec_of("heif", "HEIC and AVIF"), file);
}

std::unique_ptr<Decoder> make_gif_decoder(const InputFile &file) {
  return std::make_unique<ModuleDecoder>(codec_of("gif", "GIF"), file);
}

}  // namespace gpuimg
