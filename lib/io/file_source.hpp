#pragma once

#include <mutex>

#include "core/pages.hpp"
#include "io/file_list.hpp"
#include "io/format.hpp"

namespace gpuimg {

// The pages of a list of files. Each read opens its file anew, so any number of files can be listed.
class FileSource : public PageSource {
 public:
  struct Place {
    int64_t file = 0;                  // numbers all files, those in folders and lists too
    int64_t page = 0;                  // within the file
    const Decoder *decoder = nullptr;  // null if the file could not be opened
  };

  FileSource(std::vector<ListedFile> files, bool grey, const Limits &limits, Workers &workers);
  // The same files, each decoded as `choose` says for its first page. `shown` is a source that was opened as
  // above.
  FileSource(const FileSource &shown, const std::function<Decoding(int64_t page)> &choose);
  FileSource(const FileSource &other)
      : files_(other.files_), first_pages_(other.first_pages_), grey_(other.grey_), limits_(other.limits_) {}
  FileSource &operator=(const FileSource &) = delete;

  [[nodiscard]] int64_t count() const override { return first_pages_.back(); }
  [[nodiscard]] Image read(int64_t page) const override;
  [[nodiscard]] View shape(int64_t page) const override;
  void read_into(int64_t page, int64_t first_row, const View &rows) const override;
  [[nodiscard]] std::optional<Bitmap> read_bitmap(int64_t page) const override;
  [[nodiscard]] std::optional<StoredImage> read_stored(int64_t page) const override;
  [[nodiscard]] StackInfo stack() const override;
  [[nodiscard]] std::string path(int64_t page) const override { return listed(page).path; }
  [[nodiscard]] std::string describe(int64_t page) const override;

  // read(), but with one channel if the file's palette has only greys.
  [[nodiscard]] Image read_fewest_channels(int64_t page) const;

  [[nodiscard]] Place locate(int64_t page) const;
  // These are of the file that holds the page.
  [[nodiscard]] const ListedFile &listed(int64_t page) const { return files_[locate(page).file].listed; }
  [[nodiscard]] InputFile open(int64_t page) const;
  [[nodiscard]] FileMetadata metadata(int64_t page) const;
  // Null if it could not be opened.
  [[nodiscard]] const Format *format(int64_t page) const { return files_[locate(page).file].format; }
  // Empty for a pipe, or for content in memory.
  [[nodiscard]] const std::string &absolute_path(int64_t page) const {
    return files_[locate(page).file].absolute_path;
  }
  [[nodiscard]] Original original(int64_t page) const;
  [[nodiscard]] std::optional<double> no_data(int64_t page) const;

  [[nodiscard]] bool has_no_data() const;
  [[nodiscard]] bool is_grey() const { return grey_; }
  // Of parts of files that are not read.
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] int64_t file_count() const { return std::ssize(files_); }
  // The first page of each file, and then the count.
  [[nodiscard]] const std::vector<int64_t> &first_pages() const { return first_pages_; }

 private:
  struct Entry {
    ListedFile listed;          // its failure says why there is no decoder
    std::string absolute_path;  // in case the program changes folder
    InputFile::Version version;
    const Format *format = nullptr;
    std::shared_ptr<const Decoder> decoder;
    Decoding decoding = Decoding::shown;
  };

  void examine(Entry &entry) const;
  // Gives `call` the page's decoder, file and number in the file. Errors name the page.
  template <class Call>
  auto with_page(int64_t page, const Call &call) const;
  [[nodiscard]] Image decode(int64_t page, bool grey) const;
  [[nodiscard]] std::shared_ptr<const Image> decode_once(int64_t page) const;

  std::vector<Entry> files_;
  std::vector<int64_t> first_pages_{0};
  bool grey_;
  Limits limits_;
  // A page that is asked for in bands, but can only be decoded whole.
  mutable std::mutex banded_mutex_;
  mutable int64_t banded_page_ = -1;
  mutable std::shared_ptr<const Image> banded_;
};

}  // namespace gpuimg
