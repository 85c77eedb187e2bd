#include "io/formats/tiff/contents.hpp"

#include <unordered_set>

#include "io/formats/tiff/colours.hpp"
#include "io/metadata/ome.hpp"

namespace gpuimg {
namespace {

using Role = TiffImage::Role;

void add_extent(std::vector<Extent> &extents, int64_t begin, int64_t bytes) {
  if (!extents.empty() && extents.back().end == begin) {
    extents.back().end += bytes;
  } else {
    extents.push_back({begin, begin + bytes});
  }
}

// Whether no block overlaps another, or any of `others`.
bool are_apart(std::vector<Extent> blocks, const std::vector<Extent> &others) {
  std::sort(blocks.begin(), blocks.end(), [](const Extent &a, const Extent &b) { return a.begin < b.begin; });
  const auto overlaps_next = [](const Extent &a, const Extent &b) { return a.end > b.begin; };
  const auto meets_block = [&](const Extent &other) {
    const auto block = std::partition_point(blocks.begin(), blocks.end(),
                                            [&](const Extent &extent) { return extent.end <= other.begin; });
    return block != blocks.end() && block->begin < other.end;
  };
  return std::adjacent_find(blocks.begin(), blocks.end(), overlaps_next) == blocks.end() &&
         std::none_of(others.begin(), others.end(), meets_block);
}

// Labels and overviews of a slide are marked as reduced too, but have other proportions or colours.
bool is_level_of(const TiffImage &image, const TiffImage &page) {
  const View &small = image.delivered;
  const View &large = page.delivered;
  const auto colours = [](const TiffImage &of) {
    return of.layout.photometric == PHOTOMETRIC_YCBCR ? PHOTOMETRIC_RGB : of.layout.photometric;
  };
  return !image.is_mask && small.width > 0 && small.width <= large.width && small.height <= large.height &&
         small.width * small.height < large.width * large.height && small.type == large.type &&
         small.channels == large.channels && colours(image) == colours(page) &&
         std::abs(small.width * large.height - small.height * large.width) <= large.width + large.height;
}

class ContentsReader {
 public:
  ContentsReader(const InputFile &file, const TiffPages &pages) : file_(file), pages_(pages) {}

  TiffContents read() {
    const TiffDirectory first(file_);
    contents_.flavour = {first.is_big(), first.is_big_endian()};
    others_.push_back({0, first.is_big() ? 16 : 8});
    if (!list_chain(first.offset())) {
      return {.flavour = contents_.flavour, .can_be_overwritten = false};
    }
    contents_.hidden_slices = pages_.hidden_slices;
    find_levels(!is_ome(first.text(TIFFTAG_IMAGEDESCRIPTION)));
    for (const TiffImage &image : contents_.images) {
      contents_.can_be_overwritten =
          contents_.can_be_overwritten && (image.role == Role::other || add_blocks(image));
    }
    contents_.can_be_overwritten = contents_.can_be_overwritten && are_apart(std::move(blocks_), others_);
    return std::move(contents_);
  }

 private:
  // False if a copy would be out of all proportion to the file. Pages may share values, such as a table.
  [[nodiscard]] bool has_room() const {
    constexpr int64_t kMostGrowth = 64;
    return copied_bytes_ <= kMostTiffTagBytes + kMostGrowth * file_.size() &&
           std::ssize(contents_.images) / kMostTiffImagesPerPage <= file_.limits().pages;
  }

  // Calls `visit` with the directory at `offset` and those that follow it, up to one that is damaged or
  // known.
  template <class Visit>
  void follow(uint64_t offset, const Visit &visit) {
    while (has_room() && seen_.insert(offset).second) {
      const std::optional<TiffDirectory> directory = TiffDirectory::at(file_, offset);
      if (!directory) {
        return;
      }
      visit(*directory);
      offset = directory->next();
    }
  }

  bool list_chain(uint64_t first) {
    follow(first, [&](const TiffDirectory &directory) {
      const size_t number = contents_.pages.size();
      const bool is_page =
          number < pages_.directories.size() && pages_.directories[number] == directory.offset();
      add(directory, is_page ? Role::page : Role::other, false);
      for (const uint64_t offset : directory.numbers(TIFFTAG_SUBIFD)) {
        follow(offset, [&](const TiffDirectory &child) { add(child, Role::other, true); });
      }
    });
    return has_room() && contents_.pages.size() == pages_.directories.size();
  }

  void add(const TiffDirectory &directory, Role role, bool is_subimage) {
    if (role == Role::page) {
      contents_.pages.push_back(contents_.images.size());
    }
    TiffImage &image = contents_.images.emplace_back(TiffImage{directory.offset(), role, is_subimage});
    image.is_mask = (to_sample<uint32_t>(directory.number(TIFFTAG_SUBFILETYPE, 0)) & FILETYPE_MASK) != 0;
    copied_bytes_ += TiffTags::bytes_in(file_, directory);
    others_.push_back(directory.extent());
    for (const TiffEntry &entry : directory.entries()) {
      if (entry.place >= directory.extent().end || entry.place < directory.extent().begin) {
        add_extent(others_, entry.place, entry.bytes);
      }
      if (role == Role::page) {
        contents_.tags.insert(entry.tag);
      }
    }
    for (const auto &[offsets, sizes] : kTiffBlockTags) {
      for (const uint64_t size : role == Role::page ? std::vector<uint64_t>() : directory.numbers(sizes)) {
        copied_bytes_ += static_cast<int64_t>(std::min<uint64_t>(size, file_.size()));
      }
    }
    read_layout(image);
  }

  void read_layout(TiffImage &image) const {
    unless_damaged([&] {
      const TiffPage page(file_, image.directory, 0, pages_.decoding);
      image.delivered = tiff_colour_shape(page.tiff, page.layout);
      image.layout = page.stored;
      image.keeps_values = page.keeps_values;
    });
  }

  // A SubIFD belongs to the page that points to it. Reduced images in the chain belong to the pages just
  // before them: to each in turn if there are that many of one size, else to the last.
  void find_levels(bool chain_has_levels) {
    std::vector<TiffImage> &images = contents_.images;
    std::vector<size_t> run;  // pages in a row
    size_t owner = 0;
    size_t reduced = 0;  // since the run
    bool takes_turns = false;
    for (size_t i = 0; i < images.size(); ++i) {
      if (images[i].is_subimage) {
        adopt(owner, i);
        continue;
      }
      owner = i;
      if (images[i].role == Role::page) {
        run.resize(std::exchange(reduced, 0) > 0 ? 0 : run.size());
        run.push_back(i);
      } else if (chain_has_levels && !run.empty() && !images[i].is_mask) {
        takes_turns = reduced > 0 ? takes_turns : starts_run_of(i, run.size());
        adopt(takes_turns ? run[reduced % run.size()] : run.back(), i);
        ++reduced;
      }
    }
    for (const size_t page : contents_.pages) {
      std::stable_sort(images[page].levels.begin(), images[page].levels.end(), [&](size_t a, size_t b) {
        return images[a].delivered.width > images[b].delivered.width;
      });
    }
  }

  [[nodiscard]] bool starts_run_of(size_t first, size_t count) const {
    const std::vector<TiffImage> &images = contents_.images;
    return first + count <= images.size() && images[first + count - 1].role != Role::page &&
           images[first + count - 1].delivered.same_slice_format(images[first].delivered);
  }

  void adopt(size_t page, size_t level) {
    constexpr size_t kMostLevels = 32;
    TiffImage &large = contents_.images[page];
    if (large.role == Role::page && large.levels.size() < kMostLevels && pages_.hidden_slices == 0 &&
        is_level_of(contents_.images[level], large)) {
      contents_.images[level].role = Role::level;
      large.levels.push_back(level);
    }
  }

  // False if the image's samples cannot be overwritten where they lie.
  bool add_blocks(const TiffImage &image) {
    const TiffLayout &layout = image.layout;
    if (!image.keeps_values || layout.compression != COMPRESSION_NONE ||
        layout.bits != 8 * sample_size(layout.shape.type)) {
      return false;
    }
    const TiffDirectory directory(file_, image.directory);
    const std::vector<uint64_t> offsets = block_offsets(directory);
    if (std::ssize(offsets) != layout.block_count() ||
        directory.number(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB) {
      return false;
    }
    const size_t first = blocks_.size();
    for (int64_t block = 0; block < layout.block_count(); ++block) {
      const int64_t bytes = layout.rows_in(block) * layout.block_row_bytes();
      if (bytes > file_.size() || offsets[block] > static_cast<uint64_t>(file_.size() - bytes)) {
        return false;
      }
      add_extent(blocks_, static_cast<int64_t>(offsets[block]), bytes);
    }
    if (pages_.hidden_slices == 0) {
      return true;
    }
    blocks_.back().end += pages_.hidden_slices * layout.shape.slice_bytes();
    return blocks_.size() == first + 1 && !layout.is_tiled && blocks_.back().end <= file_.size();
  }

  const InputFile &file_;
  const TiffPages &pages_;
  TiffContents contents_;
  std::unordered_set<uint64_t> seen_;
  int64_t copied_bytes_ = 0;
  std::vector<Extent> blocks_;
  std::vector<Extent> others_;  // the header, directories and values
};

}  // namespace

TiffContents read_tiff_contents(const InputFile &file, const TiffPages &pages) {
  return ContentsReader(file, pages).read();
}

}  // namespace gpuimg
