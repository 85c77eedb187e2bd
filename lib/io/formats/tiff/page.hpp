#pragma once

#include "io/formats/tiff/samples.hpp"

namespace gpuimg {

// Which pages are delivered as their samples are stored, rather than as the grey or RGB that they show.
struct TiffDecoding {
  bool keeps_grey = false;        // inverted grey, and grey with a smooth colour table
  bool keeps_any_table = false;   // grey with any colour table
  bool keeps_colours = false;     // inks, and premultiplied alpha
  std::optional<double> no_data;  // as the first page states it
};

// libtiff, turned to one image of a file.
struct TiffPage {
  // `shift` moves the samples, for slices that lie behind the one that the directory describes.
  TiffPage(const InputFile &file, uint64_t directory, int64_t shift, const TiffDecoding &decoding);

  [[nodiscard]] bool is_bilevel() const {
    return layout.bits == 1 && layout.shape.channels == 1 && !layout.is_tiled &&
           (layout.photometric == PHOTOMETRIC_MINISWHITE || layout.photometric == PHOTOMETRIC_MINISBLACK);
  }

  TiffHandle tiff;
  TiffLayout stored;
  bool keeps_values = false;  // each sample is delivered with its stored value
  TiffLayout layout;          // to read by: as `stored`, but plain grey if the values are kept
};

}  // namespace gpuimg
