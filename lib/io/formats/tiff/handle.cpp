#include "io/formats/tiff/handle.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>

#include "core/error.hpp"

namespace gpuimg {
namespace {

// Codecs warn when they fill in for missing or corrupt data. These few warnings are about style instead.
bool is_harmless(std::string_view module, std::string_view format) {
  constexpr std::array kPhrases = {"Old-style LZW", "exceeds expected dimensions", "progressive",
                                   "DEFLATE codec identifier"};
  return module.starts_with("OJPEG") ||
         std::any_of(kPhrases.begin(), kPhrases.end(),
                     [&](const char *phrase) { return format.find(phrase) != std::string_view::npos; });
}

}  // namespace

struct TiffHandle::Callbacks {
  static TiffHandle &of(thandle_t handle) { return *static_cast<TiffHandle *>(handle); }

  template <class Move>
  static tmsize_t transfer(TiffHandle &self, const Move &move) noexcept {
    try {
      const int64_t count = move();
      self.position_ += count;
      return static_cast<tmsize_t>(count);
    } catch (...) {
      self.exception_ = std::current_exception();
      return 0;
    }
  }

  static tmsize_t read(thandle_t handle, void *target, tmsize_t count) {
    TiffHandle &self = of(handle);
    const tmsize_t got = transfer(self, [&] {
      return self.input_ != nullptr ? self.input_->read_at(self.position_ + self.shift_, target, count) : 0;
    });
    self.read_past_end_ |= got < count;
    return got;
  }

  static tmsize_t write(thandle_t handle, void *bytes, tmsize_t count) {
    TiffHandle &self = of(handle);
    return transfer(self, [&] {
      self.output_->resize(std::max<size_t>(self.output_->size(), self.position_ + count));
      std::copy_n(static_cast<const uint8_t *>(bytes), count, self.output_->data() + self.position_);
      return count;
    });
  }

  static toff_t size(thandle_t handle) {
    return of(handle).input_ != nullptr ? of(handle).input_->size() : of(handle).output_->size();
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    constexpr toff_t kFurthest = toff_t{1} << 60;
    const toff_t target = offset + (whence == SEEK_END   ? size(handle)
                                    : whence == SEEK_CUR ? of(handle).position_
                                                         : 0);
    if (target > kFurthest) {
      return static_cast<toff_t>(-1);
    }
    of(handle).position_ = static_cast<int64_t>(target);
    return target;
  }

  static int close(thandle_t /*handle*/) { return 0; }

  static int error(TIFF * /*tiff*/, void *handle, const char * /*module*/, const char *format,
                   va_list values) {
    auto &message = of(handle).message_;
    if (message[0] == '\0') {
      std::vsnprintf(message.data(), message.size(), format, values);
    }
    return 1;
  }

  static int warning(TIFF *tiff, void *handle, const char *module, const char *format, va_list values) {
    const bool matters = of(handle).decoding_ && !is_harmless(module != nullptr ? module : "", format);
    return matters ? error(tiff, handle, module, format, values) : 1;
  }

#if TIFFLIB_VERSION >= 20221213
  static TIFF *open(TiffHandle &self, const char *mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions *)> options(TIFFOpenOptionsAlloc(),
                                                                                TIFFOpenOptionsFree);
    if (!options) {
      throw std::bad_alloc();
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), error, &self);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), warning, &self);
    return TIFFClientOpenExt("TIFF", mode, &self, read, write, seek, close, size, nullptr, nullptr,
                             options.get());
  }

  static void forget(TiffHandle & /*self*/) {}
#else
  // Before 4.5 the handlers are process-wide. Ours pass on every message that is not about one of our
  // handles.
  struct Routing {
    std::mutex mutex;
    std::set<thandle_t> ours;
    std::array<TIFFErrorHandler, 2> plain{TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr)};
    std::array<TIFFErrorHandlerExt, 2> extended{TIFFSetErrorHandlerExt(route<0>),
                                                TIFFSetWarningHandlerExt(route<1>)};
  };

  static Routing &routing() {
    static auto *const instance = new Routing;
    return *instance;
  }

  template <int kIsWarning>
  static void route(thandle_t handle, const char *module, const char *format, va_list values) {
    Routing &routes = routing();
    std::unique_lock lock(routes.mutex);
    const bool is_ours = routes.ours.contains(handle);
    lock.unlock();
    if (is_ours) {
      (kIsWarning != 0 ? warning : error)(nullptr, handle, module, format, values);
      return;
    }
    if (routes.plain[kIsWarning] != nullptr) {
      va_list copy;
      va_copy(copy, values);
      routes.plain[kIsWarning](module, format, copy);
      va_end(copy);
    }
    if (routes.extended[kIsWarning] != nullptr) {
      routes.extended[kIsWarning](handle, module, format, values);
    }
  }

  static TIFF *open(TiffHandle &self, const char *mode) {
    std::unique_lock lock(routing().mutex);
    routing().ours.insert(&self);
    lock.unlock();
    return TIFFClientOpen("TIFF", mode, &self, read, write, seek, close, size, nullptr, nullptr);
  }

  static void forget(TiffHandle &self) {
    const std::lock_guard lock(routing().mutex);
    routing().ours.erase(&self);
  }
#endif
};

TiffHandle::TiffHandle(const InputFile &file, const char *mode) : input_(&file) {
  open(mode);
}

TiffHandle::TiffHandle(std::vector<uint8_t> &bytes, const char *mode) : output_(&bytes) {
  open(mode);
}

TiffHandle::~TiffHandle() {
  TIFFSetMode(tiff_, O_RDONLY);  // or closing would go on with a write that has failed, and crash
  TIFFClose(tiff_);
  Callbacks::forget(*this);
}

void TiffHandle::open(const char *mode) {
  tiff_ = Callbacks::open(*this, mode);
  if (tiff_ == nullptr) {
    Callbacks::forget(*this);
    check(false);
  }
}

void TiffHandle::begin_decoding() {
  decoding_ = true;
  read_past_end_ = false;
  message_[0] = '\0';
}

void TiffHandle::read_block(uint32_t block, int64_t offset, void *target, int64_t count) const {
  const auto start =
      static_cast<int64_t>(std::min<uint64_t>(TIFFGetStrileOffset(tiff_, block), input_->size()));
  input_->read_samples(start + shift_ + offset, target, count);
}

void TiffHandle::check(bool succeeded) const {
  if (exception_) {
    std::rethrow_exception(exception_);
  }
  const bool has_message = message_[0] != '\0';
  if (succeeded && !(has_message && (decoding_ || output_ != nullptr))) {
    return;
  }
  if (output_ != nullptr) {
    fail(GPUIMG_ERROR_FILE, "cannot be written as TIFF: ", message_.data());
  }
  if (read_past_end_) {
    fail(GPUIMG_ERROR_FORMAT, "the file ends ",
         decoding_ ? "inside the page's data" : "before the page's tags do", "; it is cut short or damaged");
  }
  fail(GPUIMG_ERROR_FORMAT, "the TIFF data is damaged", has_message ? ": " : "", message_.data());
}

}  // namespace gpuimg
