#include "io/pdf/reader.hpp"

#include <atomic>
#include <deque>

#include "io/file_source.hpp"
#include "io/pdf/drawing.hpp"
#include "io/pdf/image.hpp"
#include "runtime/module_loader.hpp"

namespace gpuimg {
namespace {

struct OpenFile {
  explicit OpenFile(std::shared_ptr<PdfFile> parsed) : pdf(std::move(parsed)) {}

  std::shared_ptr<PdfFile> pdf;
  Poppler poppler;
  std::atomic<int64_t> pages_read = 0;
};

// A parsed PDF holds a descriptor and much memory, and a reader may list thousands. So only the last few stay
// open, and the others are parsed again when they are needed.
class OpenFiles {
 public:
  static OpenFiles &instance() {
    static auto *const files = new OpenFiles;
    return *files;
  }

  void add(std::shared_ptr<OpenFile> file) {
    constexpr size_t kMost = 64;
    std::shared_ptr<OpenFile> oldest;  // destroyed outside the lock
    const std::lock_guard lock(mutex_);
    files_.push_back(std::move(file));
    if (files_.size() > kMost) {
      oldest = std::move(files_.front());
      files_.pop_front();
    }
  }

  void remove(const std::shared_ptr<OpenFile> &file) {
    const std::lock_guard lock(mutex_);
    std::erase(files_, file);
  }

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<OpenFile>> files_;
};

// Nothing for a page whose image is taken from the file.
std::optional<PopplerTask> task_for(PdfFile &pdf, int64_t page, bool grey) {
  const PdfPage found = pdf.page(page);
  if (found.is_scan) {
    return std::nullopt;
  }
  return drawing_task(found, {{.page = page, .box = found.box}}, raster_of(found), grey);
}

class PdfDecoder : public Decoder {
 public:
  explicit PdfDecoder(const InputFile &file) : page_count_(parsed(file)->pdf->page_count()) {}
  ~PdfDecoder() override { OpenFiles::instance().remove(parsed_.lock()); }

  [[nodiscard]] int64_t page_count() const override { return page_count_; }

  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool grey) const override {
    const std::shared_ptr<OpenFile> open = parsed(file);
    PdfFile &pdf = *open->pdf;
    // A caller who wants one page should not leave a program behind that waits to draw the next.
    const bool reads_on = open->pages_read++ > 0;
    const Poppler::Forecast forecast = [&](int64_t other) {
      return reads_on ? task_for(pdf, other, grey) : std::nullopt;
    };
    if (const std::optional<PopplerTask> task = task_for(pdf, page, grey)) {
      return std::move(draw(open->poppler, pdf, file, *task, forecast).front());
    }
    return take_or_draw_image(open->poppler, pdf, file, page, grey).image;
  }

  [[nodiscard]] View shape(const InputFile &file, int64_t page) const override {
    const std::optional<PopplerTask> task = task_for(*parsed(file)->pdf, page, false);
    if (!task) {
      return Decoder::shape(file, page);
    }
    file.limits().check_pixels(task->shape.width, task->shape.height);
    return task->shape;
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t page) const override {
    const std::shared_ptr<PdfFile> pdf = parsed(file)->pdf;
    return pdf->page(page).is_scan ? decode_pdf_bitmap(*pdf, page, file) : std::nullopt;
  }

  std::shared_ptr<OpenFile> parsed(const InputFile &file) const {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<OpenFile> open = parsed_.lock();
    if (!open) {
      const auto read_at = [file](int64_t offset, void *target, int64_t count) {
        return file.read_at(offset, target, count);
      };
      parsed_ = open = std::make_shared<OpenFile>(pdf_backend().open({file.size(), read_at}, file.limits()));
      OpenFiles::instance().add(open);
    }
    return open;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::weak_ptr<OpenFile> parsed_;
  int64_t page_count_;
};

const PdfDecoder *decoder_of(const FileSource &files, int64_t page) {
  return dynamic_cast<const PdfDecoder *>(files.locate(page).decoder);
}

}  // namespace

PdfBackend &pdf_backend() {
  const LoadedModule &module = load_module("pdf");
  if (module.instance == nullptr) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "PDF cannot be read: ", module.why, "; ", module.cure);
  }
  return *static_cast<PdfBackend *>(module.instance);
}

std::unique_ptr<Decoder> make_pdf_decoder(const InputFile &file) {
  return std::make_unique<PdfDecoder>(file);
}

// Readers of PDF allow anything before the header.
bool is_pdf(std::string_view head) {
  const size_t start = head.find("%PDF-");
  return start != std::string_view::npos && start + 6 < head.size() && head[start + 6] == '.';
}

bool is_pdf_page(const FileSource &files, int64_t page) {
  return decoder_of(files, page) != nullptr;
}

std::shared_ptr<PdfFile> open_pdf(const FileSource &files, int64_t page) {
  return naming(files.describe(page), [&] { return decoder_of(files, page)->parsed(files.open(page))->pdf; });
}

PdfPage describe_pdf_page(const FileSource &files, int64_t page) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(files, page);
  return naming(files.describe(page), [&] { return pdf->page(files.locate(page).page); });
}

}  // namespace gpuimg
