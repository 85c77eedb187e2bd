// What each file format provides. A format's errors name neither file nor page: its callers add those.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "core/report.hpp"
#include "core/stored_image.hpp"
#include "core/workers.hpp"
#include "io/encoded_bytes.hpp"
#include "io/files/input_file.hpp"
#include "io/metadata/metadata.hpp"

namespace gpuimg {

// What was learned of a file at its opening. It holds no descriptor, and serves many threads at once.
class Decoder {
 public:
  virtual ~Decoder() = default;
  [[nodiscard]] virtual int64_t page_count() const { return 1; }
  // Upright. `grey` allows one channel where the format has a shorter way to it.
  [[nodiscard]] virtual Image decode(const InputFile &file, int64_t page, bool grey) const = 0;
  [[nodiscard]] virtual FileMetadata metadata(const InputFile & /*file*/) const {
    return FileMetadata::plain(page_count());
  }

  // The rest are shorter ways, as PageSource describes them.
  [[nodiscard]] virtual View shape(const InputFile &file, int64_t page) const {
    return decode(file, page, false).view().packed_at(nullptr);
  }
  // False if the page must be decoded whole, or has no such rows.
  [[nodiscard]] virtual bool decode_rows(const InputFile & /*file*/, int64_t /*page*/, int64_t /*first_row*/,
                                         const View & /*rows*/) const {
    return false;
  }
  [[nodiscard]] virtual std::optional<Bitmap> decode_bitmap(const InputFile & /*file*/,
                                                            int64_t /*page*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<StoredImage> stored(const InputFile & /*file*/,
                                                          int64_t /*page*/) const {
    return std::nullopt;
  }
};

inline bool has_rows(View page, int64_t first_row, const View &rows) {
  const bool within = first_row >= 0 && first_row + rows.height <= page.height;
  page.height = rows.height;
  return within && page.same_slice_format(rows);
}

// Memory for a whole page of the file, within its limit.
inline Image allocate_page(const InputFile &file, const View &shape) {
  file.check_memory(shape.slice_bytes());
  return Image(shape);
}

struct EncoderSettings {
  int jpeg_quality = 0;
};

// What an encoder is given. All of it outlives the encoder.
struct EncoderTarget {
  EncodedBytes &file;
  const std::string &path;
  const EncoderSettings &settings;
  const FileMetadata &inherited;
  Workers &workers;
};

// What a format could not keep, in words for the user.
using Losses = std::vector<std::string>;

class Encoder {
 public:
  virtual ~Encoder() = default;
  // `samples` are packed, and within the format's capacity. They are one page; for a format of many pages
  // they may also be several, or some rows of one.
  virtual Losses encode(const View &samples) = 0;
  // `metadata` is already fitted to the pages.
  virtual void finish(const PageRuns & /*pages*/, const FileMetadata & /*metadata*/) {}
};

// The most that a format can keep of an image.
struct Capacity {
  bool many_pages = false;
  bool mixed_pages = false;  // of differing size, type or channels
  bool any_samples = false;  // the encoder takes every type, and any number of channels
  bool sixteen_bits = false;
  bool alpha = false;
};

// How much of a file's start tells its format.
constexpr int64_t kHeadBytes = 1024;

struct Format {
  const char *name;
  std::vector<std::string_view> signatures;
  std::vector<std::string_view> extensions;
  Capacity capacity;
  std::unique_ptr<Decoder> (*make_decoder)(const InputFile &);
  std::unique_ptr<Encoder> (*make_encoder)(const EncoderTarget &) = nullptr;  // null if it is only read
  bool (*recognises)(std::string_view head) = nullptr;                        // where no signature will do
};

// These give null for an unknown format.
const Format *find_format_by_content(std::string_view head);
const Format *find_format_by_extension(const std::string &path);

const Format &format_by_content(const InputFile &file);
// One that can be written.
const Format &format_by_extension(const std::string &path);

std::unique_ptr<Decoder> make_bmp_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_jpeg_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_jpeg2000_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_mrc_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_npy_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_pdf_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_png_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_pnm_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_tiff_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_webp_decoder(const InputFile &file);
std::unique_ptr<Encoder> make_jpeg_encoder(const EncoderTarget &target);
std::unique_ptr<Encoder> make_mrc_encoder(const EncoderTarget &target);
std::unique_ptr<Encoder> make_npy_encoder(const EncoderTarget &target);
std::unique_ptr<Encoder> make_png_encoder(const EncoderTarget &target);
std::unique_ptr<Encoder> make_tiff_encoder(const EncoderTarget &target);
bool is_bmp(std::string_view head);
bool is_mrc(std::string_view head);
bool is_pdf(std::string_view head);
bool is_pnm(std::string_view head);
bool is_webp(std::string_view head);

// Codecs take a failed malloc for damage, each in words of its own; errno tells the two apart.
template <class Call>
decltype(auto) run_codec(const Call &call) {
  errno = 0;
  try {
    return call();
  } catch (const std::system_error &) {
    if (errno == ENOMEM) {
      throw std::bad_alloc();
    }
    throw;
  }
}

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
