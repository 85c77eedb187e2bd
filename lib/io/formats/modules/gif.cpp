// GIF, by giflib. Each frame of an animation is a page, as it is shown over those before it.
#include <gif_lib.h>

#include <array>
#include <map>
#include <utility>

#include "core/owned.hpp"
#include "interface/image_codec.hpp"
#include "interface/module.hpp"

namespace gpuimg {
namespace {

using Pixel = std::array<uint8_t, 4>;
using Canvas = std::vector<Pixel>;

constexpr int64_t kBestRatio = 4096;                       // pixels a byte
constexpr int64_t kLargestEmptyScreen = int64_t{1} << 24;  // pixels that no frame needs to cover

struct Frame {
  size_t offset = 0;  // of its descriptor
  int64_t left = 0;
  int64_t top = 0;
  int64_t width = 0;
  int64_t height = 0;
  GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
};

void close_gif(GifFileType *gif) {
  DGifCloseFile(gif, nullptr);
}

[[noreturn]] void fail_with(int code) {
  if (code == D_GIF_ERR_NOT_ENOUGH_MEM) {
    throw std::bad_alloc();
  }
  const char *why = GifErrorString(code);
  fail(GPUIMG_ERROR_FORMAT, "the GIF data is cut short or damaged", why != nullptr ? join(": ", why) : "");
}

void check_claim(int64_t width, int64_t height, int64_t bytes, int64_t free_pixels) {
  if (width * height == 0 || width * height > kBestRatio * bytes + free_pixels) {
    fail(GPUIMG_ERROR_FORMAT, "the header claims ", width, " x ", height, " pixels, which ", bytes,
         " bytes cannot hold; the file is cut short or damaged");
  }
}

class GifFile : public ImageFile {
 public:
  GifFile(std::vector<uint8_t> bytes, const Limits &limits) : bytes_(std::move(bytes)) {
    int code = 0;
    gif_.reset(DGifOpen(this, on_read, &code));
    if (!gif_) {
      fail_with(code);
    }
    list_frames(limits);
    shape_ = {.width = gif_->SWidth, .height = gif_->SHeight};
    for (const Frame &frame : frames_) {
      shape_.width = std::max(shape_.width, frame.left + frame.width);
      shape_.height = std::max(shape_.height, frame.top + frame.height);
    }
    check_claim(shape_.width, shape_.height, std::ssize(bytes_), kLargestEmptyScreen);
    limits.check_pixels(shape_.width, shape_.height);
    for (size_t i = 0; i < frames_.size(); ++i) {
      const bool follows_gap = i == 0 || frames_[i - 1].control.DisposalMode == DISPOSE_BACKGROUND ||
                               (i == 1 && frames_[0].control.DisposalMode == DISPOSE_PREVIOUS);
      shape_.has_alpha = shape_.has_alpha || (follows_gap && !hides_all(frames_[i]));
    }
    shape_.channels = shape_.has_alpha ? 4 : 3;
  }

  [[nodiscard]] int64_t page_count() const override { return std::ssize(frames_); }
  [[nodiscard]] View shape(int64_t /*page*/) const override { return shape_.packed_at(nullptr); }

  void decode(int64_t page, const View &pixels) override {
    const auto saved = saved_.upper_bound(page);
    int64_t number = saved != saved_.begin() ? std::prev(saved)->first : 0;
    Canvas canvas = number > 0 ? saved_.at(number) : Canvas(shape_.width * shape_.height);
    for (; number < page; ++number) {
      pass(frames_[number], canvas);
      save(number + 1, canvas);
    }
    draw(frames_[page], canvas);
    auto *out = pixels.at<uint8_t>(0, 0);
    for (const Pixel &pixel : canvas) {
      out = std::copy_n(pixel.begin(), shape_.channels, out);
    }
  }

 private:
  static int on_read(GifFileType *gif, GifByteType *target, int wanted) {
    auto &self = *static_cast<GifFile *>(gif->UserData);
    const size_t count = std::min<size_t>(wanted, self.bytes_.size() - self.position_);
    std::copy_n(self.bytes_.data() + self.position_, count, target);
    self.position_ += count;
    return static_cast<int>(count);
  }

  void check(int result) const {
    if (result != GIF_OK) {
      fail_with(gif_->Error);
    }
  }

  // giflib keeps a list of all descriptors that it has read.
  const GifImageDesc &read_descriptor() {
    check(DGifGetImageDesc(gif_.get()));
    GifFreeSavedImages(gif_.get());
    gif_->ImageCount = 0;
    return gif_->Image;
  }

  // Viewers do without the byte that ends the file.
  void list_frames(const Limits &limits) {
    Frame next;
    for (GifRecordType type = UNDEFINED_RECORD_TYPE;
         type != TERMINATE_RECORD_TYPE && position_ < bytes_.size();) {
      check(DGifGetRecordType(gif_.get(), &type));
      if (type == EXTENSION_RECORD_TYPE) {
        read_extension(next.control);
      } else if (type == IMAGE_DESC_RECORD_TYPE) {
        frames_.push_back(skip_frame(std::exchange(next, {})));
        limits.check_pages(std::ssize(frames_));
      }
    }
    if (frames_.empty()) {
      fail_with(D_GIF_ERR_NO_IMAG_DSCR);
    }
  }

  void read_extension(GraphicsControlBlock &control) {
    int code = 0;
    GifByteType *block = nullptr;
    check(DGifGetExtension(gif_.get(), &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control);
    }
    while (block != nullptr) {
      check(DGifGetExtensionNext(gif_.get(), &block));
    }
  }

  Frame skip_frame(Frame frame) {
    const size_t offset = position_;
    const GifImageDesc &place = read_descriptor();
    frame = {offset, place.Left, place.Top, place.Width, place.Height, frame.control};
    GifByteType *block = nullptr;
    do {
      check(DGifGetCodeNext(gif_.get(), &block));
    } while (block != nullptr);
    check_claim(frame.width, frame.height, static_cast<int64_t>(position_ - offset), 0);
    return frame;
  }

  [[nodiscard]] bool hides_all(const Frame &frame) const {
    return frame.width == shape_.width && frame.height == shape_.height &&
           frame.control.TransparentColor == NO_TRANSPARENT_COLOR;
  }

  void draw(const Frame &frame, Canvas &canvas) {
    using Passes = std::vector<std::pair<int, int>>;  // the first row, and the step
    position_ = frame.offset;
    const GifImageDesc &descriptor = read_descriptor();
    const ColorMapObject *colours = descriptor.ColorMap != nullptr ? descriptor.ColorMap : gif_->SColorMap;
    if (colours == nullptr) {
      fail_with(D_GIF_ERR_NO_COLOR_MAP);
    }
    std::vector<GifPixelType> row(frame.width);
    for (const auto &[first, step] :
         descriptor.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
      for (int64_t y = first; y < frame.height; y += step) {
        check(DGifGetLine(gif_.get(), row.data(), static_cast<int>(frame.width)));
        Pixel *out = &canvas[(frame.top + y) * shape_.width + frame.left];
        for (int64_t x = 0; x < frame.width; ++x) {
          const GifColorType colour = row[x] < colours->ColorCount ? colours->Colors[row[x]] : GifColorType{};
          out[x] = row[x] == frame.control.TransparentColor
                       ? out[x]
                       : Pixel{colour.Red, colour.Green, colour.Blue, UINT8_MAX};
        }
      }
    }
  }

  // Leaves the canvas as the next frame finds it.
  void pass(const Frame &frame, Canvas &canvas) {
    if (frame.control.DisposalMode == DISPOSE_BACKGROUND) {
      for (int64_t y = frame.top; y < frame.top + frame.height; ++y) {
        std::fill_n(&canvas[y * shape_.width + frame.left], frame.width, Pixel{});
      }
    } else if (frame.control.DisposalMode != DISPOSE_PREVIOUS) {
      draw(frame, canvas);
    }
  }

  // Threads ask for pages in nearly their order, so a few recent canvases save starting over.
  void save(int64_t number, const Canvas &canvas) {
    constexpr int64_t kEvery = 8;
    constexpr size_t kMost = 4;
    if (number % kEvery == 0) {
      saved_.emplace(number, canvas);
      if (saved_.size() > kMost) {
        saved_.erase(saved_.begin()->first == number ? std::prev(saved_.end()) : saved_.begin());
      }
    }
  }

  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  Owned<GifFileType *, close_gif> gif_;
  std::vector<Frame> frames_;
  View shape_;
  std::map<int64_t, Canvas> saved_;  // as the frame of that number finds it
};

class GifCodec : public ImageCodec {
 public:
  std::unique_ptr<ImageFile> open(std::vector<uint8_t> bytes, const Limits &limits) override {
    return std::make_unique<GifFile>(std::move(bytes), limits);
  }
};

}  // namespace
}  // namespace gpuimg

GPUIMG_DEFINE_MODULE(ImageCodec, gpuimg::GifCodec)
