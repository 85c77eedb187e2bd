#pragma once

#include "core/pages.hpp"
#include "core/workers.hpp"
#include "io/format.hpp"

namespace gpuimg {

// The pages of a list of files. Each read opens its file anew, so any number of files can be listed.
class FileSource : public PageSource {
 public:
  FileSource(const std::vector<std::string> &paths, bool grey, Workers &workers);

  [[nodiscard]] int64_t count() const override { return first_pages_.back(); }
  [[nodiscard]] Image read(int64_t page) const override;
  [[nodiscard]] std::string path(int64_t page) const override;
  [[nodiscard]] std::string describe(int64_t page) const override;
  [[nodiscard]] int64_t file_index(int64_t page) const;

 private:
  struct Entry {
    std::string path;
    std::string absolute_path;  // in case the program changes folder
    InputFile::Version version;
    std::unique_ptr<Decoder> decoder;
    Failure failure;  // why there is no decoder
  };

  static Entry open(const std::string &path);

  std::vector<Entry> files_;
  std::vector<int64_t> first_pages_{0};  // of each file, and then the count
  bool grey_;
};

}  // namespace gpuimg
