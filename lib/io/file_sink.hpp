#pragma once

#include "core/pages.hpp"
#include "io/format.hpp"

namespace gpuimg {

// Pages on their way into one file, which appears at finish().
class FileSink : public PageSink {
 public:
  FileSink(const std::string &path, const EncoderSettings &settings);

  void expect(int64_t page_count) override;
  void write(const View &page, Report &report) override;
  void write_rows(const View &rows, int64_t page_height, Report &report) override;
  void finish();

 private:
  void check_usable() const;
  void encode(const View &page, Report &report);

  std::string path_;
  const Format &format_;
  EncoderSettings settings_;
  std::unique_ptr<OutputFile> file_;  // null once finished or failed
  std::unique_ptr<Encoder> encoder_;  // made for the first page
  Image packed_;
  Image gathered_;
  int64_t gathered_rows_ = 0;
  int64_t written_ = 0;
  Failure failure_;
};

}  // namespace gpuimg
