// Writes a new TIFF file. Pages that replace those of a TIFF input keep its tags, tiles, compression and
// pyramid. Others are uncompressed, since any codec would take longer than the work that made them. The
// samples come first, without gaps, as ImageJ needs them. The tags follow when the size is known, and with it
// whether the file must be BigTIFF.
#include <deque>

#include "core/byte_order.hpp"
#include "io/formats/tiff/overwriter.hpp"
#include "io/formats/tiff/page_tags.hpp"
#include "io/formats/tiff/pyramid.hpp"
#include "io/metadata/imagej.hpp"
#include "io/metadata/ome.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kHeaderBytes = 16;
using Role = TiffImage::Role;

const TiffContents &contents_of(const Original *original) {
  static const TiffContents none{.flavour = {.is_big_endian = kHostIsBigEndian}};
  return original != nullptr ? tiff_contents(*original) : none;
}

class TiffEncoder : public PageRowsEncoder {
 public:
  explicit TiffEncoder(const EncoderTarget &target)
      : PageRowsEncoder(target),
        file_(target.file),
        original_(target.original),
        contents_(contents_of(original_)),
        flavour_(contents_.flavour),
        shows_same_picture_(original_ != nullptr && original_->shows_same_picture) {
    flavour_.is_big = flavour_.is_big || names_bigtiff(target.name());
    file_.append(std::string(kHeaderBytes, '\0'));
  }

  void finish(const PageRuns &pages, const FileMetadata &metadata) override {
    const std::vector<const WrittenImage *> chain = make_chain();
    plan_description(pages, metadata, chain);
    const int64_t start = round_up(file_.size(), 2);
    if (!write_directories(chain, metadata, start)) {
      flavour_.is_big = true;
      write_directories(chain, metadata, start);
    }
    const std::string header = tiff_header(flavour_, start);
    file_.write_at(0, header.data(), std::ssize(header));
  }

 private:
  // The input's page of that number, if it has the same size.
  [[nodiscard]] const TiffImage *original_of(int64_t number, const View &shape) const {
    if (number >= contents_.page_count()) {
      return nullptr;
    }
    const TiffImage &image = contents_.page(number);
    const View old = upright_view(image.delivered, image.layout.orientation);
    return old.width == shape.width && old.height == shape.height ? &image : nullptr;
  }

  Level start_image(WrittenImage &image) const {
    return {std::make_unique<BlockWriter>(target(), image.layout, flavour_.is_big_endian, image.places),
            image.layout.shape};
  }

  Page start_page(int64_t number, const View &upright) override {
    if (upright.channels > UINT16_MAX) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "TIFF holds at most ", UINT16_MAX, " channels; write a .npy file");
    }
    const TiffImage *original = original_of(number, upright);
    Page page{.orientation = original != nullptr ? original->layout.orientation : 1};
    View shape = stored_shape(upright, page.orientation);
    page.levels.push_back(start_image(pages_.emplace_back(plan_image(shape, original, shows_same_picture_))));
    if (original == nullptr) {
      if (shows_same_picture_ && number < contents_.page_count()) {
        page.losses.push_back(
            join("pages that differ in size from those of ", original_->name, " do not keep its tags"));
      }
      return page;
    }
    for (const size_t index : original->levels) {
      const TiffImage &level = contents_.images[index];
      shape.width = level.delivered.width;
      shape.height = level.delivered.height;
      shape.x_dpi = shape.y_dpi = 0;
      page.levels.push_back(start_image(others_[&level] = plan_image(shape, &level, shows_same_picture_)));
    }
    return page;
  }

  // Every page of the input has been replaced, and has had a directory of its own.
  [[nodiscard]] bool is_whole() const {
    return std::ssize(pages_) == contents_.page_count() && contents_.hidden_slices == 0 &&
           std::all_of(pages_.begin(), pages_.end(),
                       [](const auto &page) { return page.original != nullptr; });
  }

  // Masks, labels and thumbnails keep their bytes.
  void copy_blocks(const TiffImage &image) {
    const TiffDirectory directory(original_->file, image.directory);
    WrittenImage &copy = others_[&image] = {.original = &image};
    for (const auto &[offsets_tag, sizes_tag] : kTiffBlockTags) {
      std::vector<uint64_t> offsets = directory.numbers(offsets_tag);
      std::vector<uint64_t> sizes = directory.numbers(sizes_tag);
      sizes.resize(offsets.size());
      for (size_t i = 0; i < offsets.size(); ++i) {
        const auto end = static_cast<uint64_t>(original_->file.size());
        const auto begin = static_cast<int64_t>(std::min(offsets[i], end));
        sizes[i] = std::min(sizes[i], end - begin);
        offsets[i] = sizes[i] > 0 ? file_.size() : 0;
        file_.copy_at(file_.size(), original_->file, {begin, begin + static_cast<int64_t>(sizes[i])});
      }
      if (!offsets.empty()) {
        copy.places.set(offsets_tag, kTiffLong8, offsets);
        copy.places.set(sizes_tag, kTiffLong8, sizes);
      }
    }
  }

  // The images that are not SubIFDs, in the file's order.
  std::vector<const WrittenImage *> make_chain() {
    std::vector<const WrittenImage *> chain;
    if (!is_whole()) {
      std::transform(pages_.begin(), pages_.end(), std::back_inserter(chain),
                     [](auto &page) { return &page; });
      return chain;
    }
    auto page = pages_.begin();
    for (const TiffImage &image : contents_.images) {
      if (image.role == Role::other) {
        copy_blocks(image);
      }
      if (!image.is_subimage) {
        chain.push_back(image.role == Role::page ? &*page++ : &others_.at(&image));
      }
    }
    return chain;
  }

  void plan_description(const PageRuns &pages, const FileMetadata &metadata,
                        const std::vector<const WrittenImage *> &chain) {
    keeps_description_ =
        is_whole() && std::all_of(pages_.begin(), pages_.end(), [&](const WrittenImage &page) {
          return page.layout.shape.channels == page.original->layout.shape.channels &&
                 (page.keeps_values || !is_imagej(metadata.imagej));
        });
    if (keeps_description_ && !metadata.ome.empty()) {
      std::vector<std::optional<SampleType>> types;
      types.reserve(chain.size());
      for (const WrittenImage *image : chain) {
        types.push_back(image->original->role == Role::page ? std::optional(image->layout.shape.type)
                                                            : std::nullopt);
      }
      std::string ome =
          target().name() == original_->name ? metadata.ome : ome_under_another_name(metadata.ome);
      keeps_description_ = !ome.empty();
      stack_tags_.first_page.set_text(TIFFTAG_IMAGEDESCRIPTION, ome_with_types(std::move(ome), types));
    }
    if (!keeps_description_) {
      stack_tags_ = describe_stack(pages, metadata, flavour_.is_big_endian);
    }
  }

  [[nodiscard]] TiffTags tags_of(const WrittenImage &image) const {
    const TiffImage *original = image.original;
    TiffTags tags;
    if (original != nullptr) {
      tags = TiffTags::read(original_->file, TiffDirectory(original_->file, original->directory));
      tags.set_directories(TIFFTAG_SUBIFD, subimages_of(*original));
    }
    if (original != nullptr && original->role == Role::other) {
      tags.update(image.places);
    } else {
      describe_image(image, shows_same_picture_, tags);
    }
    return tags;
  }

  [[nodiscard]] std::vector<TiffTags> subimages_of(const TiffImage &owner) const {
    std::vector<TiffTags> subimages;
    const TiffImage *end = contents_.images.data() + contents_.images.size();
    for (const TiffImage *image = &owner + 1; !owner.is_subimage && image != end && image->is_subimage;
         ++image) {
      if (const auto written = others_.find(image); written != others_.end()) {
        subimages.push_back(tags_of(written->second));
      }
    }
    return subimages;
  }

  // False if they end beyond what a classic file can point to. BigTIFF's are longer, and cover those written.
  bool write_directories(const std::vector<const WrittenImage *> &chain, const FileMetadata &metadata,
                         int64_t offset) {
    constexpr int64_t kPendingBytes = 1 << 16;
    std::string pending;
    for (const WrittenImage *image : chain) {
      TiffTags tags = tags_of(*image);
      if (!keeps_description_) {
        forget_stack(tags);
      }
      if (image->original == nullptr) {
        describe_colour_table(metadata, image->layout.shape, tags);
      }
      tags.update(stack_tags_.all_pages);
      if (image == chain.front()) {
        tags.update(stack_tags_.first_page);
      }
      const bool is_last = image == chain.back();
      pending += tags.stored(offset + std::ssize(pending), flavour_, is_last);
      if (!flavour_.is_big && offset + std::ssize(pending) > UINT32_MAX) {
        return false;
      }
      if (is_last || std::ssize(pending) > kPendingBytes) {
        file_.write_at(offset, pending.data(), std::ssize(pending));
        offset += std::ssize(std::exchange(pending, {}));
      }
    }
    return true;
  }

  EncodedBytes &file_;
  const Original *original_;
  const TiffContents &contents_;
  TiffFlavour flavour_;
  bool shows_same_picture_;
  std::deque<WrittenImage> pages_;
  std::map<const TiffImage *, WrittenImage> others_;  // levels and copied images, by their originals
  bool keeps_description_ = false;  // the input's description of the whole stack is still true
  StackTags stack_tags_;
};

}  // namespace

std::unique_ptr<Encoder> make_tiff_encoder(const EncoderTarget &target) {
  if (target.original != nullptr && can_overwrite_tiff(*target.original, target.name())) {
    return make_tiff_overwriter(target);
  }
  return std::make_unique<TiffEncoder>(target);
}

}  // namespace gpuimg
