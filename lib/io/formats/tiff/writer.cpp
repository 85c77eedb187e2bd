// Uncompressed, since any codec would take longer than the work that made the pixels. All samples come first,
// without gaps, as ImageJ needs them, and so that threads can write them. The tags follow when the size is
// known, and with it whether the file must be BigTIFF.
#include <tiff.h>

#include <filesystem>
#include <map>

#include "core/byte_order.hpp"
#include "core/header_text.hpp"
#include "io/format.hpp"
#include "io/metadata/imagej.hpp"
#include "io/metadata/ome.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kHeaderBytes = 16;
constexpr int64_t kStripBytes = 1 << 20;

// The nearest fraction of 32-bit terms, by continued fractions.
std::vector<uint32_t> to_rational(double value) {
  value = std::clamp(value, 1.0 / UINT32_MAX, 1.0 * UINT32_MAX);
  std::pair<double, double> before{1, 0};
  std::pair<double, double> best{std::floor(value), 1};
  for (double rest = value - best.first; std::abs(best.first / best.second - value) > 1e-14 * value;) {
    const double term = std::floor(1 / rest + 1e-6);
    const std::pair next{term * best.first + before.first, term * best.second + before.second};
    if (!(rest > 0 && std::max(next.first, next.second) <= UINT32_MAX)) {
      break;
    }
    rest = 1 / rest - term;
    before = std::exchange(best, next);
  }
  return {static_cast<uint32_t>(best.first), static_cast<uint32_t>(best.second)};
}

class Tags {
 public:
  template <class Values>
  void set(uint16_t tag, TiffType type, const Values &values) {
    entries_[tag] = {type, {reinterpret_cast<const char *>(values.data()), values.size() * sizeof values[0]}};
  }
  void set_shorts(uint16_t tag, int64_t value, int64_t count = 1) {
    set(tag, kTiffShort, std::vector(count, static_cast<uint16_t>(value)));
  }
  void set_long(uint16_t tag, int64_t value) {
    set(tag, kTiffLong, std::vector{static_cast<uint32_t>(value)});
  }
  void set_text(uint16_t tag, const std::string &text) { set(tag, kTiffText, text + '\0'); }
  void set_offsets(uint16_t tag, const std::vector<uint64_t> &values, bool is_big) {
    is_big ? set(tag, kTiffLong8, values)
           : set(tag, kTiffLong, std::vector<uint32_t>(values.begin(), values.end()));
  }
  void set_resolution(double x, double y, int unit) {
    set(TIFFTAG_XRESOLUTION, kTiffRational, to_rational(x));
    set(TIFFTAG_YRESOLUTION, kTiffRational, to_rational(y));
    set_shorts(TIFFTAG_RESOLUTIONUNIT, unit);
  }
  // Takes the tags that this lacks.
  void complete(const Tags &other) { entries_.insert(other.entries_.begin(), other.entries_.end()); }

  // The directory and then its longer values, for the place `offset`. Any next one lies right behind.
  [[nodiscard]] std::string stored(int64_t offset, bool is_big, bool is_last) const {
    const size_t word_bytes = is_big ? 8 : 4;
    const auto word = [&](uint64_t value) { return is_big ? bytes_of(value) : bytes_of<uint32_t>(value); };
    std::string directory = is_big ? word(entries_.size()) : bytes_of<uint16_t>(entries_.size());
    const uint64_t values_offset =
        offset + directory.size() + entries_.size() * (4 + 2 * word_bytes) + word_bytes;
    std::string values;
    for (const auto &[tag, entry] : entries_) {
      const auto &[type, bytes] = entry;
      directory += bytes_of(tag) + bytes_of(type) + word(bytes.size() / tiff_type_size(type));
      if (bytes.size() <= word_bytes) {
        directory.append(bytes).append(word_bytes - bytes.size(), '\0');
      } else {
        directory += word(values_offset + values.size());
        values.append(bytes).append(bytes.size() % 2, '\0');
      }
    }
    return directory + word(is_last ? 0 : values_offset + values.size()) + values;
  }

 private:
  std::map<uint16_t, std::pair<TiffType, std::string>> entries_;
};

int sample_format(SampleType type) {
  return visit_sample_type(type, [](auto zero) {
    using T = decltype(zero);
    return std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP
           : std::is_signed_v<T>       ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
  });
}

Tags page_tags(const View &page, int64_t offset, bool is_big) {
  const bool is_rgb = page.colour_channels() == 3;
  const int64_t strip_rows = std::clamp<int64_t>(kStripBytes / page.row_bytes(), 1, page.height);
  Tags tags;
  tags.set_long(TIFFTAG_IMAGEWIDTH, page.width);
  tags.set_long(TIFFTAG_IMAGELENGTH, page.height);
  tags.set_long(TIFFTAG_ROWSPERSTRIP, strip_rows);
  tags.set_shorts(TIFFTAG_SAMPLESPERPIXEL, page.channels);
  tags.set_shorts(TIFFTAG_BITSPERSAMPLE, 8 * sample_size(page.type), page.channels);
  tags.set_shorts(TIFFTAG_SAMPLEFORMAT, sample_format(page.type), page.channels);
  tags.set_shorts(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tags.set_shorts(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  tags.set_shorts(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  if (std::vector<uint16_t> extras(page.channels - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
      !extras.empty()) {
    extras.back() = page.has_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    tags.set(TIFFTAG_EXTRASAMPLES, kTiffShort, extras);
  }
  if (page.x_dpi > 0 && page.y_dpi > 0) {
    tags.set_resolution(page.x_dpi, page.y_dpi, RESUNIT_INCH);
  }
  std::vector<uint64_t> offsets;
  std::vector<uint64_t> sizes;
  for (int64_t y = 0; y < page.height; y += strip_rows) {
    offsets.push_back(offset + y * page.row_bytes());
    sizes.push_back(std::min(strip_rows, page.height - y) * page.row_bytes());
  }
  tags.set_offsets(TIFFTAG_STRIPOFFSETS, offsets, is_big);
  tags.set_offsets(TIFFTAG_STRIPBYTECOUNTS, sizes, is_big);
  return tags;
}

struct MetadataTags {
  Tags first_page;
  Tags all_pages;
};

MetadataTags metadata_tags(const PageRuns &pages, const FileMetadata &metadata, const std::string &name) {
  const StackInfo &stack = metadata.stack;
  const bool has_spacing = stack.x_spacing + stack.y_spacing + stack.z_spacing > 0;
  MetadataTags tags;
  if (const std::string ome = mended_ome(metadata, pages, name); !ome.empty()) {
    tags.first_page.set_text(TIFFTAG_IMAGEDESCRIPTION, ome);
  } else if (!pages.are_alike()) {
    return tags;
  } else if (!metadata.imagej.empty() || has_spacing || (metadata.has_axes && stack.slices < pages.count())) {
    const ImageJTags imagej = imagej_tags(metadata, pages.shape_of(0));
    tags.first_page.set_text(TIFFTAG_IMAGEDESCRIPTION, imagej.description);
    if (!imagej.sizes.empty()) {
      tags.first_page.set(kImageJSizesTag, kTiffLong, imagej.sizes);
      tags.first_page.set(kImageJBytesTag, kTiffByte, imagej.bytes);
    }
    if (imagej.x_resolution > 0) {
      const std::string_view unit = imagej_value(imagej.description, "unit");
      tags.all_pages.set_resolution(imagej.x_resolution, imagej.y_resolution,
                                    unit == "inch" ? RESUNIT_INCH
                                    : unit == "cm" ? RESUNIT_CENTIMETER
                                                   : RESUNIT_NONE);
    }
  } else if (metadata.array_axes.size() > 1) {  // as tifffile notes them
    tags.first_page.set_text(TIFFTAG_IMAGEDESCRIPTION,
                             join(R"({"shape": [)", metadata.array_shape_text(pages.shape_of(0)), "]}"));
  }
  return tags;
}

class TiffEncoder : public Encoder {
 public:
  explicit TiffEncoder(const EncoderTarget &target)
      : file_(target.file), name_(std::filesystem::path(target.path).filename()) {
    file_.append(std::string(kHeaderBytes, '\0').data(), kHeaderBytes);
  }

  Losses encode(const View &samples) override {
    if (samples.channels > UINT16_MAX) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "TIFF holds at most ", UINT16_MAX, " channels; write a .npy file");
    }
    file_.append(samples.at(0, 0), samples.slice_bytes() * samples.depth);
    return {};
  }

  void finish(const PageRuns &pages, const FileMetadata &metadata) override {
    const MetadataTags tags = metadata_tags(pages, metadata, name_);
    const int64_t start = round_up(file_.size(), 2);
    bool is_big = lower_case(name_).ends_with(".btf") || lower_case(name_).ends_with(".tf8");
    if (is_big || !write_directories(pages, tags, start, false)) {
      is_big = write_directories(pages, tags, start, true);
    }
    std::string header = kHostIsBigEndian ? "MM" : "II";
    header += is_big
                  ? bytes_of<uint16_t>(43) + bytes_of<uint16_t>(8) + bytes_of<uint16_t>(0) + bytes_of(start)
                  : bytes_of<uint16_t>(42) + bytes_of<uint32_t>(start);
    file_.write_at(0, header.data(), std::ssize(header));
  }

 private:
  // False if they end beyond what a classic file can point to. BigTIFF's are longer, and cover those written.
  bool write_directories(const PageRuns &pages, const MetadataTags &shared, int64_t offset, bool is_big) {
    std::string pending;
    int64_t samples_offset = kHeaderBytes;
    int64_t index = 0;
    for (const View &run : pages.runs()) {
      for (int64_t z = 0; z < run.depth; ++z, samples_offset += run.slice_bytes()) {
        Tags tags = index == 0 ? shared.first_page : Tags();
        tags.complete(shared.all_pages);
        tags.complete(page_tags(run, samples_offset, is_big));
        const bool is_last = ++index == pages.count();
        pending += tags.stored(offset + std::ssize(pending), is_big, is_last);
        if (!is_big && offset + std::ssize(pending) > UINT32_MAX) {
          return false;
        }
        if (is_last || std::ssize(pending) > kPendingBytes) {
          file_.write_at(offset, pending.data(), std::ssize(pending));
          offset += std::ssize(pending);
          pending.clear();
        }
      }
    }
    return true;
  }

  static constexpr int64_t kPendingBytes = 1 << 16;

  EncodedBytes &file_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Encoder> make_tiff_encoder(const EncoderTarget &target) {
  return std::make_unique<TiffEncoder>(target);
}

}  // namespace gpuimg
