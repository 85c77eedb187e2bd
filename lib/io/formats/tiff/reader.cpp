// Finds a TIFF file's pages and metadata, and the shortest way to read each page.
#include <unordered_set>

#include "core/header_text.hpp"
#include "io/bilevel.hpp"
#include "io/format.hpp"
#include "io/formats/tiff/colours.hpp"
#include "io/metadata/imagej.hpp"
#include "io/metadata/ome.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

int64_t whole_number(const TiffDirectory &directory, uint16_t tag, int absent) {
  return to_sample<uint32_t>(directory.number(tag, absent));
}

// Those before the page's own, in the array's shape as tifffile notes it.
std::vector<int64_t> described_axes(const TiffDirectory &first, std::string_view description) {
  std::vector<int64_t> axes = leading_counts(text_after(description, R"("shape": [)"));
  int64_t samples =
      product_of({whole_number(first, TIFFTAG_IMAGEWIDTH, 0), whole_number(first, TIFFTAG_IMAGELENGTH, 0),
                  whole_number(first, TIFFTAG_SAMPLESPERPIXEL, 1)});
  for (; samples > 1 && !axes.empty() && axes.back() > 0 && samples % axes.back() == 0; axes.pop_back()) {
    samples /= axes.back();
  }
  return samples == 1 ? axes : std::vector<int64_t>();
}

// ImageJ, for stacks over 4 GB, and tifffile, on request, give tags to the first slice alone. The others lie
// right behind it, and only the description tells of them.
int64_t described_slice_count(const TiffDirectory &first) {
  if (!first.is_last() || whole_number(first, TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE) {
    return 1;
  }
  const std::string description = first.text(TIFFTAG_IMAGEDESCRIPTION);
  if (is_imagej(description)) {
    return leading_count(imagej_value(description, "images"));
  }
  const bool is_truncated = description.find(R"("truncated": true)") != std::string::npos;
  return is_truncated ? product_of(described_axes(first, description)) : 1;
}

// libtiff, turned to one page.
struct OpenPage {
  OpenPage(const InputFile &file, uint64_t directory, int64_t shift) : tiff(file, "rmch") {
    tiff.check(TIFFSetSubDirectory(tiff, directory) != 0);
    tiff.shift_reads(shift);
    layout = read_tiff_layout(tiff, file);
  }

  [[nodiscard]] bool is_bilevel() const {
    return layout.bits == 1 && layout.shape.channels == 1 && !layout.is_tiled &&
           (layout.photometric == PHOTOMETRIC_MINISWHITE || layout.photometric == PHOTOMETRIC_MINISBLACK);
  }

  TiffHandle tiff;
  TiffLayout layout;
};

class TiffDecoder : public Decoder {
 public:
  explicit TiffDecoder(const InputFile &file) {
    const TiffDirectory first(file);
    list_pages(file, first);
    if (directories_.empty() && lost_tail_.status == GPUIMG_OK) {
      directories_.push_back(first.offset());
    }
    if (const int64_t slices = described_slice_count(first); slices > 1) {
      count_hidden_slices(file, slices);
    }
  }

  // Whatever follows a break in the chain of pages counts as one page, which cannot be read.
  [[nodiscard]] int64_t page_count() const override {
    return std::ssize(directories_) + hidden_slices_ + (lost_tail_.status != GPUIMG_OK ? 1 : 0);
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t number, bool /*grey*/) const override {
    OpenPage page = open(file, number);
    file.check_memory(tiff_colour_shape(page.tiff, page.layout).slice_bytes());
    return make_upright(page.is_bilevel() ? to_image(read_tiff_bitmap(page.tiff, page.layout))
                                          : read_tiff_colours(page.tiff, page.layout),
                        page.layout.orientation);
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t number) const override {
    const OpenPage page = open(file, number);
    return upright_view(tiff_colour_shape(page.tiff, page.layout), page.layout.orientation);
  }

  [[nodiscard]] bool decode_rows(const InputFile &file, int64_t number, int64_t first_row,
                                 const View &rows) const override {
    OpenPage page = open(file, number);
    return is_upright(page.layout.orientation) && has_rows(page.layout.shape, first_row, rows) &&
           read_tiff_colour_rows(page.tiff, page.layout, first_row, rows);
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t number) const override {
    OpenPage page = open(file, number);
    if (!page.is_bilevel() || !is_upright(page.layout.orientation)) {
      return std::nullopt;
    }
    file.check_memory(bitmap_bytes(page.layout.shape));
    return read_tiff_bitmap(page.tiff, page.layout);
  }

  [[nodiscard]] std::optional<StoredImage> stored(const InputFile &file, int64_t number) const override {
    const OpenPage page = open(file, number);
    const TiffLayout &layout = page.layout;
    if (!page.is_bilevel() || layout.compression != COMPRESSION_CCITTFAX4 ||
        layout.block_height < layout.shape.height) {
      return std::nullopt;
    }
    return StoredImage{.codec = StoredImage::Codec::group4,
                       .bytes = read_stored_strip(page.tiff, 0),
                       .width = layout.shape.width,
                       .height = layout.shape.height,
                       .inverted = layout.photometric == PHOTOMETRIC_MINISBLACK,
                       .orientation = is_upright(layout.orientation) ? 1 : layout.orientation,
                       .x_dpi = layout.shape.x_dpi,
                       .y_dpi = layout.shape.y_dpi};
  }

  [[nodiscard]] FileMetadata metadata(const InputFile &file) const override {
    const TiffDirectory first(file);
    std::string description = first.text(TIFFTAG_IMAGEDESCRIPTION);
    FileMetadata metadata = FileMetadata::plain(page_count());
    if (is_imagej(description)) {
      metadata.shape = shape(file, 0);
      read_imagej(first, std::move(description), metadata);
    } else if (is_ome(description)) {
      metadata.shape = shape(file, 0);
      read_ome(std::move(description), metadata);
    } else if (const auto axes = described_axes(first, description); product_of(axes) == page_count()) {
      metadata = FileMetadata::of_array(axes);
    }
    return metadata;
  }

 private:
  [[nodiscard]] OpenPage open(const InputFile &file, int64_t page) const {
    if (page >= std::ssize(directories_) + hidden_slices_) {
      fail(lost_tail_.status, lost_tail_.message, "; any later pages are lost");
    }
    return {file, directories_[hidden_slices_ > 0 ? 0 : page], page * slice_bytes_};
  }

  void list_pages(const InputFile &file, TiffDirectory directory) {
    std::unordered_set<uint64_t> seen;
    int64_t room = file.size();  // directories that overlap could take quadratic time
    try {
      for (;; directory.advance()) {
        room -= directory.stored_bytes();
        if (!seen.insert(directory.offset()).second || room < 0) {
          fail(GPUIMG_ERROR_FORMAT, "the TIFF data is damaged: the chain of pages runs in a loop");
        }
        if ((whole_number(directory, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
                0 &&
            whole_number(directory, TIFFTAG_OSUBFILETYPE, 0) != OFILETYPE_REDUCEDIMAGE) {
          directories_.push_back(directory.offset());
        }
        if (directory.is_last() || std::ssize(seen) / kDirectoriesPerPage > file.limits().pages ||
            std::ssize(directories_) > file.limits().pages) {
          break;
        }
      }
    } catch (const std::system_error &) {
      lost_tail_ = current_failure();
    }
    file.limits().check_pages(std::max(std::ssize(directories_), std::ssize(seen) / kDirectoriesPerPage));
  }

  // A page that was cut out of a stack may keep the stack's description, but has no room for a second slice.
  void count_hidden_slices(const InputFile &file, int64_t claimed) {
    const TiffLayout layout = open(file, 0).layout;
    const int64_t bytes =
        divide_up(layout.shape.width * layout.shape.channels * layout.bits, 8) * layout.shape.height;
    const int64_t room = file.size() / bytes;
    hidden_slices_ = room > 1 ? std::min(claimed - 1, room) : 0;
    slice_bytes_ = bytes;
  }

  static constexpr int kDirectoriesPerPage = 16;  // at most, with thumbnails and masks

  std::vector<uint64_t> directories_;
  int64_t hidden_slices_ = 0;
  int64_t slice_bytes_ = 0;
  Failure lost_tail_;
};

}  // namespace

std::unique_ptr<Decoder> make_tiff_decoder(const InputFile &file) {
  return std::make_unique<TiffDecoder>(file);
}

}  // namespace gpuimg
