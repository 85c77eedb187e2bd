#include "io/formats/tiff/page_tags.hpp"

#include "io/formats/tiff/blocks.hpp"
#include "io/metadata/imagej.hpp"
#include "io/metadata/ome.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kStripBytes = 1 << 20;
constexpr int kLercParametersTag = 50674;
constexpr int kPhotoshopLayersTag = 37724;

// These say how the original's blocks were stored.
constexpr std::array kStorageTags = {
    TIFFTAG_FILLORDER,      TIFFTAG_STRIPOFFSETS,   TIFFTAG_ROWSPERSTRIP,     TIFFTAG_STRIPBYTECOUNTS,
    TIFFTAG_FREEOFFSETS,    TIFFTAG_FREEBYTECOUNTS, TIFFTAG_GROUP3OPTIONS,    TIFFTAG_GROUP4OPTIONS,
    TIFFTAG_PREDICTOR,      TIFFTAG_TILEWIDTH,      TIFFTAG_TILELENGTH,       TIFFTAG_TILEOFFSETS,
    TIFFTAG_TILEBYTECOUNTS, TIFFTAG_BADFAXLINES,    TIFFTAG_CLEANFAXDATA,     TIFFTAG_JPEGTABLES,
    TIFFTAG_JPEGPROC,       TIFFTAG_JPEGIFOFFSET,   TIFFTAG_JPEGIFBYTECOUNT,  TIFFTAG_JPEGQTABLES,
    TIFFTAG_JPEGDCTABLES,   TIFFTAG_JPEGACTABLES,   TIFFTAG_YCBCRSUBSAMPLING, TIFFTAG_YCBCRCOEFFICIENTS,
    TIFFTAG_DATATYPE,       kLercParametersTag};

// These are true only of the original's own values, type and channels.
constexpr std::array kValueTags = {TIFFTAG_MINSAMPLEVALUE,
                                   TIFFTAG_MAXSAMPLEVALUE,
                                   TIFFTAG_SMINSAMPLEVALUE,
                                   TIFFTAG_SMAXSAMPLEVALUE,
                                   TIFFTAG_GRAYRESPONSECURVE,
                                   TIFFTAG_TRANSFERFUNCTION,
                                   TIFFTAG_COLORMAP,
                                   TIFFTAG_EXTRASAMPLES,
                                   TIFFTAG_INKSET,
                                   TIFFTAG_INKNAMES,
                                   TIFFTAG_NUMBEROFINKS,
                                   TIFFTAG_DOTRANGE,
                                   TIFFTAG_REFERENCEBLACKWHITE,
                                   TIFFTAG_MATTEING};

// These are true of the picture in any type, but not of its edges or its noise.
constexpr std::array kPictureTags = {TIFFTAG_ICCPROFILE, TIFFTAG_WHITEPOINT, TIFFTAG_PRIMARYCHROMATICITIES,
                                     +kGdalMetadataTag,  +kGdalNoDataTag,    kPhotoshopLayersTag};

int predictor_for(const TiffLayout &layout, int wanted) {
  const bool is_float = tiff_sample_format(layout.shape.type) == SAMPLEFORMAT_IEEEFP;
  const bool suits = wanted == PREDICTOR_HORIZONTAL || (wanted == PREDICTOR_FLOATINGPOINT && is_float);
  return suits && has_predictors(layout.compression) ? wanted : PREDICTOR_NONE;
}

void describe_storage(const TiffLayout &layout, TiffTags &tags) {
  const View &shape = layout.shape;
  tags.set_long(TIFFTAG_IMAGEWIDTH, shape.width);
  tags.set_long(TIFFTAG_IMAGELENGTH, shape.height);
  tags.set_shorts(TIFFTAG_SAMPLESPERPIXEL, shape.channels);
  tags.set_shorts(TIFFTAG_BITSPERSAMPLE, layout.bits, shape.channels);
  tags.set_shorts(TIFFTAG_SAMPLEFORMAT, tiff_sample_format(shape.type), shape.channels);
  tags.set_shorts(TIFFTAG_PLANARCONFIG, layout.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  tags.set_shorts(TIFFTAG_COMPRESSION, layout.compression);
  if (layout.predictor != PREDICTOR_NONE) {
    tags.set_shorts(TIFFTAG_PREDICTOR, layout.predictor);
  }
  if (layout.is_tiled) {
    tags.set_long(TIFFTAG_TILEWIDTH, layout.block_width);
  }
  tags.set_long(layout.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, layout.block_height);
}

void describe_grey_or_rgb(const View &shape, TiffTags &tags) {
  const bool is_rgb = shape.colour_channels() == 3;
  tags.set_shorts(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  if (std::vector<uint16_t> extras(shape.channels - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
      !extras.empty()) {
    extras.back() = shape.has_alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
    tags.set(TIFFTAG_EXTRASAMPLES, kTiffShort, extras);
  }
}

void forget_what_is_untrue(const WrittenImage &image, bool shows_same_picture, TiffTags &tags) {
  const TiffImage &original = *image.original;
  tags.erase(kStorageTags);
  for (const auto &[tag, vendor] : kTiffOffsetTags) {
    tags.erase(std::array{tag});
  }
  if (!image.keeps_values) {
    tags.erase(kValueTags);
  }
  const bool has_lost_inks = original.layout.photometric == PHOTOMETRIC_SEPARATED && !image.keeps_values;
  if (!shows_same_picture || has_lost_inks || original.delivered.channels != image.layout.shape.channels) {
    tags.erase(kPictureTags);
  }
}

}  // namespace

WrittenImage plan_image(const View &shape, const TiffImage *original, bool shows_same_picture) {
  WrittenImage image{.original = original};
  TiffLayout &layout = image.layout;
  layout.shape = shape.packed_at(nullptr);
  layout.bits = static_cast<int>(8 * sample_size(shape.type));
  layout.block_width = shape.width;
  layout.block_height = std::clamp<int64_t>(kStripBytes / shape.row_bytes(), 1, shape.height);
  if (original == nullptr) {
    return image;
  }
  const TiffLayout &old = original->layout;
  image.keeps_values = shows_same_picture && original->keeps_values && shape.same_slice_format(old.shape);
  layout.compression = can_write_compression(old.compression) ? old.compression : COMPRESSION_ADOBE_DEFLATE;
  layout.predictor = predictor_for(layout, old.predictor);
  layout.is_planar = old.is_planar && shape.channels == old.shape.channels;
  layout.is_tiled = old.is_tiled;
  layout.block_width = old.block_width;
  // Shorter strips are compressed in parallel, and can be read in bands.
  layout.block_height = old.is_tiled ? old.block_height : std::min(old.block_height, layout.block_height);
  return image;
}

void describe_image(const WrittenImage &image, bool shows_same_picture, TiffTags &tags) {
  const View &shape = image.layout.shape;
  const TiffImage *original = image.original;
  if (original != nullptr) {
    forget_what_is_untrue(image, shows_same_picture, tags);
  }
  describe_storage(image.layout, tags);
  if (original != nullptr && image.keeps_values) {
    tags.set_shorts(TIFFTAG_PHOTOMETRIC, original->layout.photometric);
  } else {
    describe_grey_or_rgb(shape, tags);
  }
  const bool keeps_resolution = original != nullptr && original->delivered.x_dpi == shape.x_dpi &&
                                original->delivered.y_dpi == shape.y_dpi;
  if (shape.x_dpi > 0 && shape.y_dpi > 0 && !keeps_resolution) {
    tags.set_resolution(shape.x_dpi, shape.y_dpi, RESUNIT_INCH);
  }
  tags.update(image.places);
}

void describe_colour_table(const FileMetadata &metadata, const View &page, TiffTags &tags) {
  if (!metadata.keeps_levels || page.channels != 1 || page.type != metadata.shape.type) {
    return;
  }
  if (!metadata.colour_table.empty()) {
    tags.set_shorts(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    tags.set(TIFFTAG_COLORMAP, kTiffShort, metadata.colour_table);
  } else if (metadata.is_inverted) {
    tags.set_shorts(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
  }
}

StackTags describe_stack(const PageRuns &pages, const FileMetadata &metadata, bool is_big_endian) {
  const StackInfo &stack = metadata.stack;
  StackTags tags;
  if (!pages.are_alike()) {
    return tags;
  }
  if (!metadata.imagej.empty() || metadata.has_spacing() ||
      (metadata.has_axes && stack.slices < pages.count())) {
    const ImageJTags imagej = imagej_tags(metadata, pages.shape_of(0), is_big_endian);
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
  } else if (metadata.array_axes.size() > 1) {
    tags.first_page.set_text(
        TIFFTAG_IMAGEDESCRIPTION,
        join(kShapeDescription, " [", metadata.array_shape_text(pages.shape_of(0)), "]}"));
  }
  return tags;
}

void forget_stack(TiffTags &tags) {
  const std::string description = tags.text(TIFFTAG_IMAGEDESCRIPTION);
  if (is_imagej(description) || is_ome(description) || description.starts_with(kShapeDescription)) {
    tags.erase(std::array{TIFFTAG_IMAGEDESCRIPTION, +kImageJSizesTag, +kImageJBytesTag});
  }
}

}  // namespace gpuimg
