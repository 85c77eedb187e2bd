#include <optional>

#include "io/format.hpp"
#include "io/tiff_handle.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kStripBytes = 1 << 20;
constexpr double kClassicLimit = 0x1p32;

// With room for the page's tags and strip tables.
double stored_bytes(const View &page) {
  return static_cast<double>(page.slice_bytes()) * 1.001 + 512 + 8 * static_cast<double>(page.channels);
}

int sample_format(SampleType type) {
  return visit_sample_type(type, [](auto zero) {
    using T = decltype(zero);
    return std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP
           : std::is_signed_v<T>       ? SAMPLEFORMAT_INT
                                       : SAMPLEFORMAT_UINT;
  });
}

// Uncompressed: any codec would take longer than the work that made the pixels.
class TiffEncoder : public Encoder {
 public:
  TiffEncoder(OutputFile &file, int64_t page_count) : file_(file), page_count_(page_count) {}

  void encode(const View &page) override {
    if (!tiff_) {
      is_big_ = stored_bytes(page) * static_cast<double>(page_count_) >= kClassicLimit;
      tiff_.emplace(file_, is_big_ ? "w8" : "w");
    }
    if (!is_big_ && static_cast<double>(file_.size()) + stored_bytes(page) >= kClassicLimit) {
      fail(GPUIMG_ERROR_LIMIT,
           "the file outgrows 4 GB, which the first page and the page count did not foretell; ",
           "give the writer its page_count, or write several files");
    }
    const TiffHandle &tiff = *tiff_;
    const int64_t strip_rows = std::clamp<int64_t>(kStripBytes / page.row_bytes(), 1, page.height);
    describe(tiff, page, strip_rows);
    for (int64_t y = 0; y < page.height; y += strip_rows) {
      const auto bytes = static_cast<tmsize_t>(std::min(strip_rows, page.height - y) * page.row_bytes());
      tiff.check(TIFFWriteRawStrip(tiff, y / strip_rows, page.at(0, y), bytes) == bytes);
    }
    tiff.check(TIFFWriteDirectory(tiff) != 0);
  }

 private:
  static void describe(const TiffHandle &tiff, const View &page, int64_t strip_rows) {
    const auto set = [&](uint32_t tag, auto... values) {
      tiff.check(TIFFSetField(tiff, tag, values...) != 0);
    };
    const bool is_rgb = page.colour_channels() == 3;
    set(TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(page.width));
    set(TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(page.height));
    set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(strip_rows));
    set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(page.channels));
    set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sample_size(page.type)));
    set(TIFFTAG_SAMPLEFORMAT, sample_format(page.type));
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    set(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    std::vector<uint16_t> extras(page.channels - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
    if (!extras.empty()) {
      extras.back() = page.has_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
      set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    }
    if (page.x_dpi > 0 && page.y_dpi > 0) {
      set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
      set(TIFFTAG_XRESOLUTION, page.x_dpi);
      set(TIFFTAG_YRESOLUTION, page.y_dpi);
    }
  }

  OutputFile &file_;
  int64_t page_count_;
  bool is_big_ = false;
  std::optional<TiffHandle> tiff_;
};

}  // namespace

std::unique_ptr<Encoder> make_tiff_encoder(OutputFile &file, const EncoderSettings &settings) {
  return std::make_unique<TiffEncoder>(file, settings.page_count);
}

}  // namespace gpuimg
