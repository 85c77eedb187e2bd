// What each file format provides. A format's errors name neither file nor page: its callers add those.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.hpp"
#include "core/report.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace gpuimg {

// What was learned of a file at its opening. It holds no descriptor, and serves many threads at once.
class Decoder {
 public:
  virtual ~Decoder() = default;
  [[nodiscard]] virtual int64_t page_count() const { return 1; }
  // Upright. `grey` allows one channel where the format has a shorter way to it.
  [[nodiscard]] virtual Image decode(const InputFile &file, int64_t page, bool grey) const = 0;
};

struct EncoderSettings {
  int64_t page_count = 1;
  int jpeg_quality = 0;
};

class Encoder {
 public:
  virtual ~Encoder() = default;
  // `page` is packed, and within its format's capacity. The file is complete after each page.
  virtual void encode(const View &page) = 0;
};

// The most that a format can keep of an image.
struct Capacity {
  bool many_pages = false;
  bool any_samples = false;  // every type, and any number of channels
  bool sixteen_bits = false;
  bool alpha = false;
};

struct Format {
  const char *name;
  std::vector<std::string_view> signatures;
  std::vector<std::string_view> extensions;
  Capacity capacity;
  std::unique_ptr<Decoder> (*make_decoder)(const InputFile &);
  std::unique_ptr<Encoder> (*make_encoder)(OutputFile &, const EncoderSettings &);
};

const Format &format_by_content(const InputFile &file);
const Format &format_by_extension(const std::string &path);

std::unique_ptr<Decoder> make_jpeg_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_png_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_tiff_decoder(const InputFile &file);
std::unique_ptr<Encoder> make_jpeg_encoder(OutputFile &file, const EncoderSettings &settings);
std::unique_ptr<Encoder> make_png_encoder(OutputFile &file, const EncoderSettings &settings);
std::unique_ptr<Encoder> make_tiff_encoder(OutputFile &file, const EncoderSettings &settings);

// Runs `call`, and puts `subject` before the message of any error.
template <class Call>
decltype(auto) naming(const std::string &subject, const Call &call) {
  try {
    return call();
  } catch (...) {
    const Failure failure = current_failure();
    fail(failure.status, subject, ": ", failure.message);
  }
}

}  // namespace gpuimg
