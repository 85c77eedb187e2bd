#pragma once

#include "core/pages.hpp"
#include "io/format.hpp"

namespace gpuimg {

// Pages on their way to a place where they appear at finish(), or never.
class OutputSink : public PageSink {
 public:
  void write(const View &pages, Report &report) final;
  void write_rows(const View &rows, int64_t page_height, Report &report) final;
  void finish();
  // The content of a finished file in memory; else empty.
  [[nodiscard]] virtual std::string_view bytes() const { return {}; }

 protected:
  explicit OutputSink(std::string path) : path_(std::move(path)) {}

  void check_usable() const;
  void check_nothing_written() const;
  [[nodiscard]] const std::string &path() const { return path_; }
  [[nodiscard]] bool is_finished() const { return is_finished_; }
  // Whole pages.
  [[nodiscard]] int64_t written() const { return written_; }

 private:
  virtual void put(const View &pages, Report &report) = 0;
  // `first_row` counts in `page`, which has no samples.
  virtual void put_rows(const View &rows, int64_t first_row, const View &page, Report &report) = 0;
  virtual void commit() = 0;
  virtual void discard() = 0;
  // Any failure is final: an output that lacks a page must never appear.
  void attempt(const std::function<void()> &step);

  std::string path_;
  int64_t written_ = 0;
  View begun_;  // the page that is coming in rows
  int64_t next_row_ = 0;
  bool is_finished_ = false;
  Failure failure_;
};

class FileSink : public OutputSink {
 public:
  // For a file that someone else will move from `place` to `destination`.
  struct Staging {
    std::string place;
    std::string destination;
  };

  // Messages name `path`. The file goes there too, unless it is staged.
  FileSink(const std::string &path, const EncoderSettings &settings, Workers &workers,
           const Staging &staging = {});
  // A file in memory, in the format of `extension`: "png" or ".png".
  static std::unique_ptr<FileSink> in_memory(const std::string &extension, const EncoderSettings &settings,
                                             Workers &workers);

  [[nodiscard]] std::string_view bytes() const override { return is_finished() ? file_->memory() : ""; }
  void expect(int64_t page_count) override;
  void inherit(const PageSource &source) override;
  void inherit(FileMetadata metadata);

 private:
  FileSink(const std::string &name, const Format &format, const EncoderSettings &settings, Workers &workers);

  void put(const View &pages, Report &report) override;
  void put_rows(const View &rows, int64_t first_row, const View &page, Report &report) override;
  void commit() override;
  void discard() override;
  void note(const View &pages);
  void encode(const View &samples, Report &report);

  const Format &format_;
  EncoderSettings settings_;
  Workers &workers_;
  FileMetadata inherited_;
  std::unique_ptr<EncodedBytes> file_;
  std::unique_ptr<Encoder> encoder_;  // made for the first page
  PageRuns pages_;
  Image packed_;
};

}  // namespace gpuimg
