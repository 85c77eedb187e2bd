#include "io/formats/tiff/overwriter.hpp"

#include "io/formats/tiff/contents.hpp"
#include "io/formats/tiff/pyramid.hpp"
#include "io/metadata/ome.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

struct Description {
  int64_t place = 0;
  std::string text;  // empty if it stays as it is
};

// OME-XML may name its own file. Nothing if the text for an output of this name does not fit in its place.
std::optional<Description> description_for(const Original &original, const std::string &name) {
  const TiffDirectory first(original.file);
  const std::string old = first.text(TIFFTAG_IMAGEDESCRIPTION);
  if (name == original.name || !is_ome(old)) {
    return Description{};
  }
  std::string text = ome_under_another_name(old);
  if (text.empty() || text.size() > old.size()) {
    return std::nullopt;
  }
  const std::vector<TiffEntry> entries = first.entries();
  const auto entry = std::find_if(entries.begin(), entries.end(), [](const TiffEntry &found) {
    return found.tag == TIFFTAG_IMAGEDESCRIPTION;
  });
  text.resize(old.size(), ' ');
  return Description{entry->place, std::move(text)};
}

// Notes which bytes of a file have been written.
class Overwrites {
 public:
  explicit Overwrites(EncodedBytes &file) : file_(file) {}

  void write(int64_t offset, const void *bytes, int64_t count) {
    file_.write_at(offset, bytes, count);
    if (!written_.empty() && written_.back().end == offset) {
      written_.back().end += count;
    } else {
      written_.push_back({offset, offset + count});
    }
  }

  void copy_the_rest(const InputFile &original) {
    std::sort(written_.begin(), written_.end(),
              [](const Extent &a, const Extent &b) { return a.begin < b.begin; });
    written_.push_back({original.size(), original.size()});
    int64_t done = 0;
    for (const Extent &extent : written_) {
      file_.copy_at(done, original, {done, extent.begin});
      done = extent.end;
    }
  }

 private:
  EncodedBytes &file_;
  std::vector<Extent> written_;
};

class BlockOverwriter : public RowSink {
 public:
  // `shift` is as in TiffPage.
  BlockOverwriter(Overwrites &file, const InputFile &original, const TiffImage &image, int64_t shift)
      : file_(file), layout_(image.layout), shift_(shift) {
    const TiffDirectory directory(original, image.directory);
    offsets_ = block_offsets(directory);
    is_big_endian_ = directory.is_big_endian();
  }

  void write(const View &rows) override {
    const std::vector<int64_t> blocks = layout_.blocks_of_rows(y_, rows.height);
    const int64_t row_bytes = layout_.block_row_bytes();
    const bool is_plain = stores_plain_rows(layout_, is_big_endian_);
    for (auto block = blocks.begin(); block != blocks.end(); ++block) {
      const int64_t first = *block;
      // Strips that touch are written as one.
      while (is_plain && block + 1 != blocks.end() &&
             offsets_[block[1]] == offsets_[*block] + layout_.block_height * row_bytes) {
        ++block;
      }
      const int64_t top = std::max(layout_.top_of(first), y_);
      const int64_t bottom = std::min(layout_.top_of(*block) + layout_.rows_in(*block), y_ + rows.height);
      const View part = row_range(rows, top - y_, bottom - top);
      void *samples = is_plain ? part.at(0, 0) : packed_.reserve(part.height * row_bytes);
      if (!is_plain) {
        pack_block(part, layout_, first, is_big_endian_, samples);
      }
      file_.write(static_cast<int64_t>(offsets_[first]) + shift_ + (top - layout_.top_of(first)) * row_bytes,
                  samples, part.height * row_bytes);
    }
    y_ += rows.height;
  }

 private:
  Overwrites &file_;
  const TiffLayout &layout_;
  int64_t shift_;
  std::vector<uint64_t> offsets_;
  bool is_big_endian_ = false;
  int64_t y_ = 0;
  Buffer packed_;
};

class TiffOverwriter : public PageRowsEncoder {
 public:
  explicit TiffOverwriter(const EncoderTarget &target)
      : PageRowsEncoder(target),
        original_(*target.original),
        contents_(tiff_contents(original_)),
        file_(target.file) {}

  void finish(const PageRuns &pages, const FileMetadata & /*metadata*/) override {
    check_argument(pages.count() == contents_.page_count(), "it lacks some of the input's pages");
    const Description description = description_for(original_, target().name()).value_or(Description{});
    if (!description.text.empty()) {
      file_.write(description.place, description.text.data(), std::ssize(description.text));
    }
    file_.copy_the_rest(original_.file);
  }

 private:
  Page start_page(int64_t number, const View &shape) override {
    check_argument(number < contents_.page_count(), "there are more pages than the input has");
    const TiffImage &image = contents_.page(number);
    check_argument(upright_view(image.delivered, image.layout.orientation).same_slice_format(shape), "page ",
                   number + 1, " differs from the input's in size, type or channels");
    Page page{.orientation = image.layout.orientation};
    const auto add = [&](const TiffImage &level, int64_t shift) {
      page.levels.push_back(
          {std::make_unique<BlockOverwriter>(file_, original_.file, level, shift), level.delivered});
    };
    add(image, contents_.hidden_slices > 0 ? number * image.delivered.slice_bytes() : 0);
    for (const size_t level : image.levels) {
      add(contents_.images[level], 0);
    }
    return page;
  }

  const Original &original_;
  const TiffContents &contents_;
  Overwrites file_;
};

}  // namespace

bool can_overwrite_tiff(const Original &original, const std::string &name) {
  const TiffContents &contents = tiff_contents(original);
  return original.shows_same_picture && original.decoding == Decoding::stored &&
         contents.can_be_overwritten && (contents.flavour.is_big || !names_bigtiff(name)) &&
         description_for(original, name).has_value();
}

std::unique_ptr<Encoder> make_tiff_overwriter(const EncoderTarget &target) {
  return std::make_unique<TiffOverwriter>(target);
}

}  // namespace gpuimg
