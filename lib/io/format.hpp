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
#include "io/losses.hpp"
#include "io/metadata/metadata.hpp"

namespace gpuimg {

// How much of what a file says about showing its samples is applied to them, from most to least.
enum class Decoding {
  shown,         // all: colour tables, inverted grey, inks and premultiplied alpha give grey or RGB
  microscopy,    // the same, but ImageJ and OME files give the samples behind a colour table or an inversion
  grey_samples,  // so does any file whose grey is inverted or has a smooth colour table
  stored,        // inks and premultiplied alpha stay too: for an output that keeps the file's own description
};

// The most that a format can keep of an image.
struct Capacity {
  bool many_pages = false;
  bool mixed_pages = false;  // of differing size, type or channels
  bool any_samples = false;  // the encoder takes every type, and any number of channels
  bool sixteen_bits = false;
  bool alpha = false;
  bool spacing = false;
  bool colour_table = false;  // from a file of any format
};

class Decoder;

// The input file that an output is made from.
struct Original {
  InputFile file;
  std::shared_ptr<const Decoder> decoder;
  std::string name;  // without its folder
  Decoding decoding = Decoding::shown;
  bool shows_same_picture = false;  // the output does, rather than the input's edges or its noise
};

struct OutputKind {
  Capacity capacity;
  std::string name;         // without its folder
  bool is_rewrite = false;  // it has the input's format, and its pages
};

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

  // A decoder of the same file for another Decoding than `shown`; null if that would make no difference.
  [[nodiscard]] virtual std::shared_ptr<const Decoder> with(Decoding /*decoding*/) const { return nullptr; }
  // Whether the file says that its colours are all grey, though decode() gives RGB unless asked for grey.
  [[nodiscard]] virtual bool has_only_greys() const { return false; }
  // The value that marks samples as missing.
  [[nodiscard]] virtual std::optional<double> no_data() const { return std::nullopt; }
  // What the user should hear of a part of the file that is not read.
  [[nodiscard]] virtual std::string warning() const { return {}; }
  // What the file holds and such an output would not.
  [[nodiscard]] virtual Losses losses(const Original & /*original*/, const OutputKind & /*output*/) const {
    return {};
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

// `count` rows of a slice, from `first_row` on.
inline View row_range(View slice, int64_t first_row, int64_t count) {
  slice.offset += first_row * slice.y_stride;
  slice.height = count;
  slice.z_stride = slice.slice_bytes();
  return slice;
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
  const Original *original;  // for a rewrite; else null
  const PageRuns &pages;     // so far, with those that are being encoded
  Workers &workers;

  [[nodiscard]] std::string name() const { return path.substr(path.rfind('/') + 1); }
};

class Encoder {
 public:
  virtual ~Encoder() = default;
  // `samples` are packed, and within the format's capacity. They are one page; for a format of many pages
  // they may also be several, or some rows of one.
  virtual Losses encode(const View &samples) = 0;
  // `metadata` is already fitted to the pages.
  virtual void finish(const PageRuns & /*pages*/, const FileMetadata & /*metadata*/) {}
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
// Whether the extension is that of an image, also of one that cannot be read.
bool names_image(const std::string &path);
// The same by a file's first bytes.
bool starts_image(std::string_view head);
bool names_bigtiff(const std::string &path);

// One that can be written.
const Format &format_by_extension(const std::string &path);

std::unique_ptr<Decoder> make_bmp_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_gif_decoder(const InputFile &file);
std::unique_ptr<Decoder> make_heif_decoder(const InputFile &file);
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
bool is_heif(std::string_view head);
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

// Runs `call`, and stops it quietly at damage or at something that cannot be read.
template <class Call>
void unless_damaged(const Call &call) {
  try {
    run_codec(call);
  } catch (const std::system_error &error) {
    if (error.code().value() == GPUIMG_ERROR_FILE || error.code().value() == GPUIMG_ERROR_MEMORY) {
      throw;
    }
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
