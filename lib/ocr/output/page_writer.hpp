#pragma once

#include "core/pages.hpp"
#include "core/workers.hpp"
#include "io/byte_sink.hpp"
#include "ocr/document.hpp"

namespace gpuimg {

class FileSource;

// A gpuimg_ocr_output that has been checked.
struct OutputRequest {
  int32_t format = GPUIMG_OUTPUT_TEXT;
  ByteTarget target;
  int64_t first_page = 0;
  int64_t end_page = 0;
};

// The call that outputs are written for.
struct Reading {
  const PageSource &source;
  const FileSource *files;  // the same; null for pages in memory
  Workers &workers;
  std::string language;
  bool redo = false;  // replace the OCR layers that PDFs have
};

// One output. Its errors name it.
class PageWriter {
 public:
  virtual ~PageWriter() = default;

  // Whether prepare() is worth running for several pages at once.
  [[nodiscard]] virtual bool is_slow() const { return true; }
  // Whether prepare() takes only the words that were read from pixels, without a PDF's own text.
  [[nodiscard]] virtual bool takes_only_recognised() const { return false; }
  // Safe to call from many threads. What it returns writes the page, and is run in the pages' order while the
  // arguments still last.
  virtual Workers::Delivery prepare(const PageOrigin &origin, const TextElement &page) = 0;
  // Writes what follows the last page.
  virtual void finish() = 0;
  // Then makes the file appear. It waits for the disk, and may run beside other writers' commits.
  virtual void commit() = 0;
};

// `page_count` pages will come. Warnings go to `report`, from deliveries and finish() only.
std::unique_ptr<PageWriter> make_page_writer(const OutputRequest &request, const Reading &reading,
                                             int64_t page_count, Report &report);

}  // namespace gpuimg
