#pragma once

#include "io/inheritance.hpp"

namespace gpuimg {

// Takes pages for a file or a folder, which appears only at finish().
class OutputSink : public PageSink {
 public:
  void write(const View &pages, Report &report) final;
  void write_rows(const View &rows, int64_t page_height, Report &report) final;
  void finish();
  // Before inherit(): the pages to come show the source's own picture, not its edges or its noise.
  void expect_same_picture() { shows_same_picture_ = true; }
  // The same files, decoded so that this sink loses least when it gets pages of that size, type and channels.
  [[nodiscard]] virtual FileSource samples_of(const FileSource &shown) const = 0;
  // After the last page: all were the source's own, so each file that is a rewrite gets its input's bytes.
  // Warnings of losses that this avoids leave the report.
  void keep_originals(Report &report);
  // The content of a finished file in memory; else empty.
  [[nodiscard]] virtual std::string_view bytes() const { return {}; }

 protected:
  explicit OutputSink(std::string path) : path_(std::move(path)) {}

  void check_usable() const;
  void check_nothing_written() const;
  [[nodiscard]] const std::string &path() const { return path_; }
  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] bool shows_same_picture() const { return shows_same_picture_; }
  // Whole pages.
  [[nodiscard]] int64_t written() const { return written_; }

 private:
  virtual void put(const View &pages, Report &report) = 0;
  // `first_row` counts in `page`, which has no samples.
  virtual void put_rows(const View &rows, int64_t first_row, const View &page, Report &report) = 0;
  virtual void copy_originals(Report &report) = 0;
  virtual void commit() = 0;
  virtual void discard() = 0;
  // Any failure is final: an output that lacks a page must never appear.
  void attempt(const std::function<void()> &step);

  std::string path_;
  int64_t written_ = 0;
  View begun_;  // the page that is coming in rows
  int64_t next_row_ = 0;
  bool is_finished_ = false;
  bool shows_same_picture_ = false;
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
  void inherit(FileMetadata metadata, Inheritance inheritance = {});
  [[nodiscard]] FileSource samples_of(const FileSource &shown) const override;
  // Makes the file a copy of its original, whatever was written. False if it is no rewrite.
  bool copy_original(Report &report);
  // Makes it appear, without the checks of finish().
  void commit() override;

 private:
  FileSink(const std::string &name, const Format &format, const EncoderSettings &settings, Workers &workers);

  void put(const View &pages, Report &report) override;
  void put_rows(const View &rows, int64_t first_row, const View &page, Report &report) override;
  void copy_originals(Report &report) override { copy_original(report); }
  void discard() override;
  [[nodiscard]] Heir heir(const FileSource &source) const;
  void start_file();
  void note(const View &pages);
  void encode(const View &samples, Report &report);

  const Format &format_;
  EncoderSettings settings_;
  Workers &workers_;
  Staging staging_;  // both paths are absolute; none for memory
  FileMetadata inherited_;
  Inheritance inheritance_;
  std::unique_ptr<EncodedBytes> file_;
  std::unique_ptr<Encoder> encoder_;  // made for the first page
  PageRuns pages_;
  Image packed_;
};

}  // namespace gpuimg
