// Lets an operation that passes over NaN pass over a file's no-data samples too.
#pragma once

#include "io/file_source.hpp"

namespace gpuimg {

// The pages of files as floats, with NaN for no-data.
class NoDataSource : public PageSource {
 public:
  explicit NoDataSource(const FileSource &files) : files_(files) {}

  [[nodiscard]] const FileSource &files() const { return files_; }

  [[nodiscard]] int64_t count() const override { return files_.count(); }
  [[nodiscard]] Image read(int64_t page) const override;
  [[nodiscard]] View shape(int64_t page) const override;
  void read_into(int64_t page, int64_t first_row, const View &rows) const override;
  [[nodiscard]] StackInfo stack() const override { return files_.stack(); }
  [[nodiscard]] std::string path(int64_t page) const override { return files_.path(page); }
  [[nodiscard]] std::string describe(int64_t page) const override { return files_.describe(page); }

 private:
  const FileSource &files_;
};

// Takes results that were made from a NoDataSource back to the files' own type, with no-data where they have
// it and nowhere else.
class NoDataSink : public PageSink {
 public:
  NoDataSink(const FileSource &files, PageSink &sink) : files_(files), sink_(sink) {}

  void expect(int64_t page_count) override { sink_.expect(page_count); }
  void inherit(const PageSource &source) override { sink_.inherit(source); }
  void write(const View &pages, Report &report) override;
  void write_rows(const View &rows, int64_t page_height, Report &report) override;

 private:
  const View &restore(const View &rows);

  const FileSource &files_;
  PageSink &sink_;
  int64_t page_ = 0;
  int64_t row_ = 0;
  Image restored_;
};

// The files behind a source; null if it has none.
const FileSource *files_of(const PageSource &source);

}  // namespace gpuimg
