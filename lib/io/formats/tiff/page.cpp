#include "io/formats/tiff/page.hpp"

#include "io/colour.hpp"
#include "io/formats/tiff/colours.hpp"

namespace gpuimg {
namespace {

bool delivers_values(const TiffHandle &tiff, const TiffLayout &layout, const TiffDecoding &decoding) {
  if (layout.bits < 8 || (layout.is_premultiplied && !decoding.keeps_colours)) {
    return false;
  }
  const SampleType type = layout.shape.type;
  const bool has_whole_bytes = layout.bits == 8 * sample_size(type);
  switch (layout.photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
      return true;
    case PHOTOMETRIC_MINISWHITE:
      return decoding.keeps_grey || type == SampleType::f32 || type == SampleType::f64;
    case PHOTOMETRIC_PALETTE:
      return has_whole_bytes && layout.shape.channels == 1 &&
             (type == SampleType::u8 || type == SampleType::u16) && decoding.keeps_grey &&
             (decoding.keeps_any_table || is_smooth_table(read_tiff_colour_table(tiff, layout)));
    case PHOTOMETRIC_SEPARATED:
      return has_whole_bytes && decoding.keeps_colours;
    default:
      return false;
  }
}

}  // namespace

TiffPage::TiffPage(const InputFile &file, uint64_t directory, int64_t shift, const TiffDecoding &decoding)
    : tiff(file, "rmch") {
  tiff.check(TIFFSetSubDirectory(tiff, directory) != 0);
  tiff.shift_reads(shift);
  stored = read_tiff_layout(tiff, file);
  stored.no_data = decoding.no_data;
  keeps_values = delivers_values(tiff, stored, decoding);
  layout = stored;
  if (keeps_values) {
    layout.photometric = PHOTOMETRIC_MINISBLACK;
    layout.is_premultiplied = false;
  }
}

}  // namespace gpuimg
