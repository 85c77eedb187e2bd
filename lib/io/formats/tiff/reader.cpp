// Finds a TIFF file's pages and metadata, and the shortest way to read each page.
#include <mutex>
#include <unordered_set>

#include "core/header_text.hpp"
#include "io/bilevel.hpp"
#include "io/formats/tiff/colours.hpp"
#include "io/formats/tiff/contents.hpp"
#include "io/formats/tiff/losses.hpp"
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
// right behind it, and only the description tells of them. MetaMorph does the same, and has a tag with a
// value for each.
int64_t described_slice_count(const TiffDirectory &first) {
  if (!first.is_last() || whole_number(first, TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE) {
    return 1;
  }
  constexpr uint16_t kMetaMorphPlanesTag = 33629;
  if (const size_t planes = first.numbers(kMetaMorphPlanesTag).size(); planes > 1) {
    return static_cast<int64_t>(planes);
  }
  const std::string description = first.text(TIFFTAG_IMAGEDESCRIPTION);
  if (is_imagej(description)) {
    return leading_count(imagej_value(description, "images"));
  }
  const bool is_truncated = description.find(R"("truncated": true)") != std::string::npos;
  return is_truncated ? product_of(described_axes(first, description)) : 1;
}

// GDAL's tag has the value as text. NaN needs no such mark.
std::optional<double> stated_no_data(const TiffDirectory &first) {
  if (first.text(kGdalNoDataTag).empty()) {
    return std::nullopt;
  }
  std::istringstream text(first.text(kGdalNoDataTag).substr(0, 512));
  text.imbue(std::locale::classic());
  text.exceptions(std::ios::badbit);  // or a failed allocation would pass for no number
  double value = 0;
  text >> value;  // which is the largest double for a number that was rounded beyond it
  return !text.fail() || value != 0 ? std::optional(value) : std::nullopt;
}

// A camera's raw file starts with a thumbnail, and has the picture in a SubIFD. Without one, the thumbnail
// itself.
uint64_t full_image_of(const InputFile &file, const TiffDirectory &thumbnail) {
  std::vector<uint64_t> offsets = thumbnail.numbers(TIFFTAG_SUBIFD);
  offsets.resize(std::min<size_t>(offsets.size(), kMostTiffImagesPerPage));
  for (const uint64_t offset : offsets) {
    const std::optional<TiffDirectory> child = TiffDirectory::at(file, offset);
    if (child && whole_number(*child, TIFFTAG_SUBFILETYPE, 0) == 0) {
      return offset;
    }
  }
  return thumbnail.offset();
}

bool has_colour_handling(const TiffDirectory &directory) {
  const int64_t photometric = whole_number(directory, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  return (photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_RGB) ||
         whole_number(directory, TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNSPECIFIED) != EXTRASAMPLE_UNSPECIFIED ||
         whole_number(directory, TIFFTAG_SAMPLESPERPIXEL, 1) > 4;
}

class TiffDecoder : public Decoder {
 public:
  explicit TiffDecoder(const InputFile &file) {
    const TiffDirectory first(file);
    list_pages(file, first);
    if (pages_.directories.empty() && lost_tail_.status == GPUIMG_OK) {
      pages_.directories.push_back(full_image_of(file, first));
      pages_.skipped.erase(pages_.skipped.begin());
    }
    if (const int64_t slices = described_slice_count(first); slices > 1) {
      count_hidden_slices(file, slices);
    }
    pages_.decoding.no_data = stated_no_data(first);
    if (has_colour_handling_) {
      const std::string description = first.text(TIFFTAG_IMAGEDESCRIPTION);
      is_microscopy_ = is_imagej(description) || is_ome(description);
      is_array_ = description.starts_with(kShapeDescription);
    }
  }

  // Whatever follows a break in the chain of pages counts as one page, which cannot be read.
  [[nodiscard]] int64_t page_count() const override {
    return sound_pages() + (lost_tail_.status != GPUIMG_OK ? 1 : 0);
  }

  [[nodiscard]] std::shared_ptr<const Decoder> with(Decoding decoding) const override {
    if (!has_colour_handling_) {
      return nullptr;
    }
    auto other = std::make_shared<TiffDecoder>(*this);
    TiffDecoding &rules = other->pages_.decoding;
    rules.keeps_any_table = (is_microscopy_ && decoding != Decoding::shown) ||
                            (is_array_ && has_one_photometric_ && decoding >= Decoding::grey_samples);
    rules.keeps_colours = decoding == Decoding::stored;
    rules.keeps_grey = rules.keeps_any_table || rules.keeps_colours ||
                       (decoding == Decoding::grey_samples && has_one_photometric_);
    other->contents_ = std::make_shared<CachedContents>();
    return other;
  }

  [[nodiscard]] std::optional<double> no_data() const override { return pages_.decoding.no_data; }

  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const override {
    return tiff_losses(original, output);
  }

  [[nodiscard]] const TiffContents &contents(const InputFile &file) const {
    const std::lock_guard lock(contents_->mutex);
    if (!contents_->value) {
      contents_->value = std::make_unique<TiffContents>(read_tiff_contents(file, pages_));
    }
    return *contents_->value;
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t number, bool /*grey*/) const override {
    TiffPage page = open(file, number);
    file.check_memory(tiff_colour_shape(page.tiff, page.layout).slice_bytes());
    return make_upright(page.is_bilevel() ? to_image(read_tiff_bitmap(page.tiff, page.layout))
                                          : read_tiff_colours(page.tiff, page.layout),
                        page.layout.orientation);
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t number) const override {
    const TiffPage page = open(file, number);
    return upright_view(tiff_colour_shape(page.tiff, page.layout), page.layout.orientation);
  }

  [[nodiscard]] bool decode_rows(const InputFile &file, int64_t number, int64_t first_row,
                                 const View &rows) const override {
    TiffPage page = open(file, number);
    return is_upright(page.layout.orientation) && has_rows(page.layout.shape, first_row, rows) &&
           read_tiff_colour_rows(page.tiff, page.layout, first_row, rows);
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t number) const override {
    TiffPage page = open(file, number);
    if (!page.is_bilevel() || !is_upright(page.layout.orientation)) {
      return std::nullopt;
    }
    file.check_memory(bitmap_bytes(page.layout.shape));
    return read_tiff_bitmap(page.tiff, page.layout);
  }

  [[nodiscard]] std::optional<StoredImage> stored(const InputFile &file, int64_t number) const override {
    const TiffPage page = open(file, number);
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
      read_ome(std::move(description), pages_.skipped, metadata);
    } else if (const auto axes = described_axes(first, description); product_of(axes) == page_count()) {
      metadata = FileMetadata::of_array(axes);
    }
    metadata.no_data = no_data();
    if (pages_.decoding.keeps_grey) {
      read_colour_table(file, metadata);
    }
    return metadata;
  }

 private:
  struct CachedContents {
    std::mutex mutex;
    std::unique_ptr<TiffContents> value;
  };

  [[nodiscard]] int64_t sound_pages() const { return std::ssize(pages_.directories) + pages_.hidden_slices; }

  [[nodiscard]] TiffPage open(const InputFile &file, int64_t page) const {
    if (page >= sound_pages()) {
      fail(lost_tail_.status, lost_tail_.message, "; any later pages are lost");
    }
    return {file, pages_.directories[pages_.hidden_slices > 0 ? 0 : page], page * slice_bytes_,
            pages_.decoding};
  }

  void read_colour_table(const InputFile &file, FileMetadata &metadata) const {
    const TiffPage page = open(file, 0);
    if (page.keeps_values) {
      metadata.shape = upright_view(page.layout.shape, page.layout.orientation);
      metadata.is_inverted = page.stored.photometric == PHOTOMETRIC_MINISWHITE;
      if (page.stored.photometric == PHOTOMETRIC_PALETTE) {
        metadata.colour_table = read_tiff_colour_table(page.tiff, page.stored);
      }
    }
  }

  void add_directory(const TiffDirectory &directory, const std::vector<int64_t> &thumbnails) {
    const int64_t place = std::ssize(pages_.directories) + std::ssize(pages_.skipped);
    has_colour_handling_ = has_colour_handling_ || has_colour_handling(directory);
    if ((whole_number(directory, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0 ||
        whole_number(directory, TIFFTAG_OSUBFILETYPE, 0) == OFILETYPE_REDUCEDIMAGE ||
        std::binary_search(thumbnails.begin(), thumbnails.end(), place)) {
      pages_.skipped.push_back(place);
      return;
    }
    const int64_t photometric = whole_number(directory, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    has_one_photometric_ =
        pages_.directories.empty() || (has_one_photometric_ && photometric == photometric_);
    photometric_ = photometric;
    pages_.directories.push_back(directory.offset());
  }

  void list_pages(const InputFile &file, TiffDirectory directory) {
    const std::vector<int64_t> thumbnails = directory.is_last()
                                                ? std::vector<int64_t>()
                                                : ome_thumbnails(directory.text(TIFFTAG_IMAGEDESCRIPTION));
    std::unordered_set<uint64_t> seen;
    int64_t room = file.size();  // directories that overlap could take quadratic time
    try {
      for (;; directory.advance()) {
        room -= directory.stored_bytes();
        if (!seen.insert(directory.offset()).second || room < 0) {
          fail(GPUIMG_ERROR_FORMAT, "the TIFF data is damaged: the chain of pages runs in a loop");
        }
        add_directory(directory, thumbnails);
        if (directory.is_last() || std::ssize(seen) / kMostTiffImagesPerPage > file.limits().pages ||
            std::ssize(pages_.directories) > file.limits().pages) {
          break;
        }
      }
    } catch (const std::system_error &) {
      lost_tail_ = current_failure();
    }
    file.limits().check_pages(
        std::max(std::ssize(pages_.directories), std::ssize(seen) / kMostTiffImagesPerPage));
  }

  // A page that was cut out of a stack may keep the stack's description, but has no room for a second slice.
  void count_hidden_slices(const InputFile &file, int64_t claimed) {
    const TiffLayout layout = open(file, 0).layout;
    const int64_t bytes =
        divide_up(layout.shape.width * layout.shape.channels * layout.bits, 8) * layout.shape.height;
    const int64_t room = file.size() / bytes;
    pages_.hidden_slices = room > 1 ? std::min(claimed - 1, room) : 0;
    slice_bytes_ = bytes;
  }

  TiffPages pages_;
  int64_t slice_bytes_ = 0;
  Failure lost_tail_;
  bool has_colour_handling_ = false;  // some page is more than plain grey or RGB
  bool is_microscopy_ = false;        // ImageJ or OME; only known if there is such a page
  bool is_array_ = false;             // written by tifffile; known likewise
  int64_t photometric_ = 0;           // of the last page
  bool has_one_photometric_ = true;
  std::shared_ptr<CachedContents> contents_ = std::make_shared<CachedContents>();
};

}  // namespace

const TiffContents &tiff_contents(const Original &original) {
  return static_cast<const TiffDecoder &>(*original.decoder).contents(original.file);
}

std::unique_ptr<Decoder> make_tiff_decoder(const InputFile &file) {
  return std::make_unique<TiffDecoder>(file);
}

}  // namespace gpuimg
