#include "ocr/output/page_writer.hpp"

#include "io/byte_sink.hpp"
#include "io/folder_sink.hpp"
#include "ocr/output/preview.hpp"
#include "ocr/output/searchable_pdf.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/page_image.hpp"

namespace gpuimg {
namespace {

class TextWriter : public PageWriter {
 public:
  TextWriter(const OutputRequest &request, const std::string &language, int64_t page_count)
      : first_page_(request.first_page),
        format_(make_text_format(request.format, language, page_count)),
        sink_(request.target) {}

  [[nodiscard]] bool is_slow() const override { return false; }

  Workers::Delivery prepare(const PageOrigin &origin, const TextElement &page) override {
    return [&] { sink_.write(format_->add(origin, page, origin.number - first_page_)); };
  }

  void finish() override { sink_.write(format_->ending()); }
  void commit() override { sink_.commit(); }

 private:
  int64_t first_page_;
  std::unique_ptr<TextFormat> format_;
  ByteSink sink_;
};

class PreviewWriter : public PageWriter {
 public:
  PreviewWriter(const std::string &path, const Reading &reading, int64_t page_count, Report &report)
      : source_(reading.source),
        report_(report),
        sink_(make_sink(path, {.jpeg_quality = 90}, reading.workers)) {
    sink_->expect(page_count);
  }

  Workers::Delivery prepare(const PageOrigin &origin, const TextElement &page) override {
    if (!origin.error.empty()) {
      return [] {};
    }
    return [this,
            drawn = std::make_shared<Image>(draw_preview(read_scan(source_, origin.number), page, origin))] {
      sink_->write(drawn->view(), report_);
    };
  }

  void finish() override {}
  void commit() override { sink_->finish(); }

 private:
  const PageSource &source_;
  Report &report_;
  std::unique_ptr<OutputSink> sink_;
};

}  // namespace

std::unique_ptr<PageWriter> make_page_writer(const OutputRequest &request, const Reading &reading,
                                             int64_t page_count, Report &report) {
  switch (request.format) {
    case GPUIMG_OUTPUT_PDF:
    case GPUIMG_OUTPUT_TEXT_ONLY_PDF:
      return make_searchable_pdf(request, reading, report);
    case GPUIMG_OUTPUT_PREVIEW:
      return std::make_unique<PreviewWriter>(request.target.path, reading, page_count, report);
    default:
      return std::make_unique<TextWriter>(request, reading.language, page_count);
  }
}

}  // namespace gpuimg
