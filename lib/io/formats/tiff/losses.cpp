#include "io/formats/tiff/losses.hpp"

#include "core/byte_order.hpp"
#include "io/formats/tiff/blocks.hpp"
#include "io/formats/tiff/overwriter.hpp"
#include "io/formats/tiff/page_tags.hpp"
#include "io/metadata/imagej.hpp"
#include "io/metadata/ome.hpp"

namespace gpuimg {
namespace {

// Empty for tags that say how samples are stored, or nothing that a user would miss.
std::string tag_name(uint16_t tag) {
  constexpr uint16_t kFirstPrivateTag = 32768;
  switch (tag) {
    case TIFFTAG_EXIFIFD:
    case TIFFTAG_GPSIFD:
    case TIFFTAG_MAKE:
    case TIFFTAG_MODEL:
    case TIFFTAG_ARTIST:
    case TIFFTAG_COPYRIGHT:
      return kExifName;
    case TIFFTAG_XMLPACKET:
      return kXmpName;
    case TIFFTAG_ICCPROFILE:
      return kIccName;
    case 33550:
    case 33922:
    case 34264:
    case 34735:
    case 34736:
    case 34737:
      return "the GeoTIFF georeference";
    case kGdalNoDataTag:
      return "the no-data value";
    case kImageJSizesTag:
    case kImageJBytesTag:
      return "the ImageJ metadata";
    default:
      return tag >= kFirstPrivateTag ? join("TIFF tag ", tag) : "";
  }
}

// Micro-Manager and ScanImage keep settings behind the header, where no tag points.
std::string header_block_name(const InputFile &file) {
  constexpr uint64_t kMicroManager = 54773648;
  constexpr uint64_t kScanImage = 117637889;
  const std::string head = file.read_some(0, 20);
  const bool is_big_endian = head.starts_with('M');
  return number_at(head, 8, 4, is_big_endian) == kMicroManager ? "the Micro-Manager settings and index"
         : number_at(head, 16, 4, is_big_endian) == kScanImage ? "the ScanImage settings"
                                                               : "";
}

void add_sample_losses(const TiffImage &page, const OutputKind &output, Losses &losses) {
  const TiffLayout &layout = page.layout;
  const bool has_table =
      layout.photometric == PHOTOMETRIC_PALETTE || layout.photometric == PHOTOMETRIC_MINISWHITE;
  if (layout.photometric == PHOTOMETRIC_SEPARATED && !page.keeps_values) {
    add_loss(losses, kInksName);
  }
  if (has_table && page.keeps_values && !output.capacity.colour_table) {
    add_loss(losses,
             layout.photometric == PHOTOMETRIC_PALETTE ? "the colour table" : "the inverted grey scale");
  }
  if (has_table && !page.keeps_values && output.capacity.any_samples && layout.bits >= 8) {
    add_loss(losses, layout.photometric == PHOTOMETRIC_PALETTE ? kPaletteName
                                                               : "the stored values (they are inverted)");
  }
  if (!output.is_rewrite || layout.shape.width == 0) {
    return;
  }
  if (layout.bits != 8 * sample_size(layout.shape.type)) {
    add_loss(losses, layout.photometric == PHOTOMETRIC_PALETTE ? kPaletteName
                     : layout.shape.type == SampleType::f32    ? kHalfFloatsName
                                                               : few_bits_name(layout.bits));
  }
  if (layout.photometric == PHOTOMETRIC_YCBCR && layout.compression != COMPRESSION_JPEG) {
    add_loss(losses, "the YCbCr samples (they become RGB)");
  }
  if (const TIFFCodec *codec = TIFFFindCODEC(layout.compression);
      !can_write_compression(layout.compression)) {
    add_loss(losses, join("the ", codec->name, " compression (Deflate takes its place)"));
  }
}

void add_rewrite_losses(const Original &original, const std::string &description, const std::string &name,
                        Losses &losses) {
  for (const auto &[tag, vendor] : kTiffOffsetTags) {
    if (tiff_contents(original).tags.contains(tag)) {
      add_loss(losses, join("the ", vendor, " metadata"));
    }
  }
  if (name != original.name && is_ome(description) && ome_under_another_name(description).empty()) {
    add_loss(losses, "the OME metadata, which spans several files and needs their names");
  }
}

void add_conversion_losses(const TiffContents &contents, const std::string &description, Losses &losses) {
  if (!description.empty() && !is_imagej(description) && !description.starts_with(kShapeDescription)) {
    add_loss(losses, is_ome(description) ? "the OME metadata" : "the description");
  }
  // ImageJ gives 16-bit grey a table too.
  if (contents.tags.contains(TIFFTAG_COLORMAP) &&
      contents.page(0).layout.photometric != PHOTOMETRIC_PALETTE) {
    add_loss(losses, "the colour table");
  }
  for (const uint16_t tag : contents.tags) {
    add_loss(losses, tag_name(tag));
  }
  for (const TiffImage &image : contents.images) {
    if (image.role != TiffImage::Role::page) {
      add_loss(losses, image.role == TiffImage::Role::level ? "the pyramid" : "thumbnails and masks");
    }
  }
}

}  // namespace

Losses tiff_losses(const Original &original, const OutputKind &output) {
  const TiffContents &contents = tiff_contents(original);
  if (contents.pages.empty()) {
    return {"the tags, which are too large to copy or are laid out in an unusual way"};
  }
  Losses losses;
  if (output.is_rewrite && can_overwrite_tiff(original, output.name)) {
    return losses;
  }
  for (const size_t page : contents.pages) {
    if (original.shows_same_picture) {
      add_sample_losses(contents.images[page], output, losses);
    }
  }
  const std::string description = TiffDirectory(original.file).text(TIFFTAG_IMAGEDESCRIPTION);
  if (!output.is_rewrite) {
    add_conversion_losses(contents, description, losses);
  } else {
    add_rewrite_losses(original, description, output.name, losses);
  }
  add_loss(losses, header_block_name(original.file));
  return losses;
}

}  // namespace gpuimg
