#include "io/file_source.hpp"

#include "io/colour.hpp"

namespace gpuimg {

FileSource::FileSource(const std::vector<std::string> &paths, bool grey, Workers &workers)
    : files_(paths.size()), grey_(grey) {
  if (paths.size() == 1) {
    files_[0] = open(paths[0]);
    if (!files_[0].decoder) {
      fail(files_[0].failure.status, paths[0], ": ", files_[0].failure.message);
    }
  } else {
    workers.for_each(std::ssize(paths), [&](int64_t index) { files_[index] = open(paths[index]); });
  }
  for (const Entry &file : files_) {
    first_pages_.push_back(first_pages_.back() + (file.decoder ? file.decoder->page_count() : 1));
  }
}

FileSource::Entry FileSource::open(const std::string &path) {
  Entry entry{.path = path};
  try {
    const InputFile file(path);
    entry.absolute_path = std::filesystem::absolute(path).string();
    entry.version = file.version();
    entry.decoder = format_by_content(file).make_decoder(file);
  } catch (...) {
    entry.failure = current_failure();
  }
  return entry;
}

int64_t FileSource::file_index(int64_t page) const {
  check_argument(page >= 0 && page < count(), "there is no page ", page, "; the pages are 0 to ",
                 count() - 1);
  return std::upper_bound(first_pages_.begin(), first_pages_.end(), page) - first_pages_.begin() - 1;
}

Image FileSource::read(int64_t page) const {
  const int64_t index = file_index(page);
  const Entry &entry = files_[index];
  return naming(describe(page), [&] {
    if (!entry.decoder) {
      fail(entry.failure.status, entry.failure.message);
    }
    const InputFile file(entry.absolute_path);
    if (file.version() != entry.version) {
      fail(GPUIMG_ERROR_FILE, "the file has changed since it was opened; open it again");
    }
    Image image = entry.decoder->decode(file, page - first_pages_[index], grey_);
    return grey_ && image.view().channels > 1 ? to_grey(image.view()) : std::move(image);
  });
}

std::string FileSource::path(int64_t page) const {
  return files_[file_index(page)].path;
}

std::string FileSource::describe(int64_t page) const {
  const int64_t index = file_index(page);
  const bool alone = first_pages_[index + 1] - first_pages_[index] == 1;
  return alone ? files_[index].path : join(files_[index].path, ", page ", page - first_pages_[index] + 1);
}

}  // namespace gpuimg
