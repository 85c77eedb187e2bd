#pragma once

#include "denoise/settings.hpp"
#include "runtime/context.hpp"

namespace gpuimg::vsnr {

// Appends whole pages, or the next rows of one.
void write_pages(PageSink &sink, const View &rows, int64_t page_height, Report &report);

// What a call writes beside its result, if asked to: the noise and the preview.
class ExtraOutputs {
 public:
  // `source` may be null.
  ExtraOutputs(Context &context, const DenoiseSettings &settings, int64_t pages, const PageSource *source);

  [[nodiscard]] bool is_wanted() const { return noise_ != nullptr || preview_ != nullptr; }
  // In order: whole pages from `page` on, or rows of that page.
  void add(const View &before, const View &after, int64_t page, int64_t first_row, int64_t page_height,
           Report &report);
  void finish(Report &report);

 private:
  void write_noise(const View &before, const View &after, int64_t page_height, Report &report);
  void keep_for_preview(const View &before, const View &after, int64_t first_row, int64_t page_height);

  Context &context_;
  PageSink *noise_;
  PageSink *preview_;
  int64_t shown_page_;
  Image difference_;
  Image shown_before_;
  Image shown_after_;
};

}  // namespace gpuimg::vsnr
