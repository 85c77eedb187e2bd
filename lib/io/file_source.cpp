#include "io/file_source.hpp"

#include <atomic>
#include <filesystem>

#include "io/colour.hpp"

namespace gpuimg {

FileSource::FileSource(std::vector<ListedFile> files, bool grey, const Limits &limits, Workers &workers)
    : files_(files.size()), grey_(grey), limits_(limits) {
  const auto pages_of = [](const Entry &entry) { return entry.decoder ? entry.decoder->page_count() : 1; };
  std::atomic<int64_t> total{0};
  workers.for_each(std::ssize(files), [&](int64_t index) {
    Entry &entry = files_[index];
    entry.listed = std::move(files[index]);
    examine(entry);
    naming(entry.listed.path, [&] { limits.check_pages(total += pages_of(entry)); });
  });
  if (const ListedFile &first = files_[0].listed; files_.size() == 1 && !files_[0].decoder) {
    fail(first.failure.status, first.path, ": ", first.failure.message);
  }
  for (const Entry &entry : files_) {
    first_pages_.push_back(first_pages_.back() + pages_of(entry));
  }
}

FileSource::FileSource(const FileSource &shown, const std::function<Decoding(int64_t)> &choose)
    : FileSource(shown) {
  for (size_t i = 0; i < files_.size(); ++i) {
    Entry &entry = files_[i];
    entry.decoding = choose(first_pages_[i]);
    if (auto other = entry.decoder ? entry.decoder->with(entry.decoding) : nullptr) {
      entry.decoder = std::move(other);
    }
  }
}

void FileSource::examine(Entry &entry) const {
  ListedFile &listed = entry.listed;
  if (listed.failure.status != GPUIMG_OK) {
    return;
  }
  try {
    const InputFile file = listed.content ? *listed.content : InputFile(listed.path, limits_);
    std::error_code error;
    entry.absolute_path = listed.content ? "" : std::filesystem::absolute(listed.path, error).string();
    if (error) {
      fail(GPUIMG_ERROR_FILE, "cannot be opened: ", error.message());
    }
    entry.version = file.version();
    const Format &format = format_by_content(file);
    entry.decoder = run_codec([&] { return format.make_decoder(file); });
    entry.format = &format;
  } catch (...) {
    listed.failure = current_failure();
  }
}

FileSource::Place FileSource::locate(int64_t page) const {
  if (page < 0 || page >= count()) {
    fail(GPUIMG_ERROR_ARGUMENT, "there is no page ", page, "; the pages are 0 to ", count() - 1);
  }
  const int64_t file =
      std::upper_bound(first_pages_.begin(), first_pages_.end(), page) - first_pages_.begin() - 1;
  return {file, page - first_pages_[file], files_[file].decoder.get()};
}

InputFile FileSource::open(int64_t page) const {
  const Entry &entry = files_[locate(page).file];
  if (!entry.decoder) {
    fail(entry.listed.failure.status, entry.listed.failure.message);
  }
  InputFile file = entry.listed.content ? *entry.listed.content : InputFile(entry.absolute_path, limits_);
  if (file.version() != entry.version) {
    fail(GPUIMG_ERROR_FILE, "the file has changed since it was opened; open it again");
  }
  return file;
}

template <class Call>
auto FileSource::with_page(int64_t page, const Call &call) const {
  const Place place = locate(page);
  return naming(describe(page), [&] {
    const InputFile file = open(page);
    return run_codec([&] { return call(*place.decoder, file, place.page); });
  });
}

Image FileSource::decode(int64_t page, bool grey) const {
  return with_page(page, [&](const Decoder &decoder, const InputFile &file, int64_t number) {
    Image image = decoder.decode(file, number, grey);
    return grey && image.view().channels > 1 ? to_grey(image.view()) : std::move(image);
  });
}

Image FileSource::read(int64_t page) const {
  return decode(page, grey_);
}

Image FileSource::read_fewest_channels(int64_t page) const {
  const Decoder *decoder = locate(page).decoder;
  return decode(page, grey_ || (decoder != nullptr && decoder->has_only_greys()));
}

View FileSource::shape(int64_t page) const {
  return with_page(page, [&](const Decoder &decoder, const InputFile &file, int64_t number) {
    const View stored = decoder.shape(file, number);
    return (grey_ ? stored.channel(0) : stored).packed_at(nullptr);
  });
}

std::shared_ptr<const Image> FileSource::decode_once(int64_t page) const {
  const std::lock_guard lock(banded_mutex_);
  if (!banded_ || banded_page_ != page) {
    banded_.reset();  // first, so that two pages are not held
    banded_ = std::make_shared<const Image>(read(page));
    banded_page_ = page;
  }
  return banded_;
}

void FileSource::read_into(int64_t page, int64_t first_row, const View &rows) const {
  bool is_band = false;
  const bool is_done = with_page(page, [&](const Decoder &decoder, const InputFile &file, int64_t number) {
    if (decoder.decode_rows(file, number, first_row, rows)) {
      return true;
    }
    is_band = first_row > 0 || rows.height < decoder.shape(file, number).height;
    return false;
  });
  if (!is_done) {
    const auto whole = is_band ? decode_once(page) : std::make_shared<const Image>(read(page));
    naming(describe(page), [&] { copy_samples(rows_of(whole->view(), first_row, rows), rows); });
  }
}

std::optional<Bitmap> FileSource::read_bitmap(int64_t page) const {
  return with_page(page, std::mem_fn(&Decoder::decode_bitmap));
}

std::optional<StoredImage> FileSource::read_stored(int64_t page) const {
  return with_page(page, std::mem_fn(&Decoder::stored));
}

// Reading the page will tell of any damage.
FileMetadata FileSource::metadata(int64_t page) const {
  const Place place = locate(page);
  FileMetadata found = FileMetadata::plain(first_pages_[place.file + 1] - first_pages_[place.file]);
  if (place.decoder != nullptr) {
    naming(describe(page), [&] { unless_damaged([&] { found = place.decoder->metadata(open(page)); }); });
  }
  return found;
}

Original FileSource::original(int64_t page) const {
  const Entry &entry = files_[locate(page).file];
  return with_page(page, [&](const Decoder & /*decoder*/, const InputFile &file, int64_t /*number*/) {
    return Original{file, entry.decoder, std::filesystem::path(entry.listed.path).filename(), entry.decoding};
  });
}

std::optional<double> FileSource::no_data(int64_t page) const {
  const Decoder *decoder = locate(page).decoder;
  return decoder != nullptr ? decoder->no_data() : std::nullopt;
}

bool FileSource::has_no_data() const {
  return std::any_of(first_pages_.begin(), first_pages_.end() - 1,
                     [&](int64_t page) { return no_data(page).has_value(); });
}

std::vector<std::string> FileSource::warnings() const {
  std::vector<std::string> all;
  for (const Entry &entry : files_) {
    if (const std::string warning = entry.decoder ? entry.decoder->warning() : ""; !warning.empty()) {
      all.push_back(join(entry.listed.path, ": ", warning));
    }
  }
  return all;
}

// The metadata of the first file is taken for all.
StackInfo FileSource::stack() const {
  FileMetadata all = metadata(0);
  if (files_.size() > 1) {
    const auto is_uneven = [&](int64_t first, int64_t next) { return next - first != first_pages_[1]; };
    const bool are_even =
        std::adjacent_find(first_pages_.begin(), first_pages_.end(), is_uneven) == first_pages_.end();
    all = are_even ? all.repeated(std::ssize(files_)) : all.as_slices(count());
  }
  StackInfo info = all.stack;
  info.carried = std::make_shared<const FileMetadata>(std::move(all));
  return info;
}

std::string FileSource::describe(int64_t page) const {
  const Place place = locate(page);
  const bool alone = first_pages_[place.file + 1] - first_pages_[place.file] == 1;
  return alone ? path(page) : join(path(page), ", page ", place.page + 1);
}

}  // namespace gpuimg
