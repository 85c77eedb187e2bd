#include "io/pdf/reader.hpp"

#include <deque>

#include "io/file_source.hpp"
#include "io/files/child_process.hpp"
#include "io/metadata/orientation.hpp"
#include "io/pdf/image.hpp"
#include "io/pdf/raster.hpp"
#include "runtime/module_loader.hpp"

namespace gpuimg {
namespace {

// A parsed PDF holds a descriptor and much memory, and a reader may list thousands, so only the last few
// stay.
class OpenFiles {
 public:
  static OpenFiles &instance() {
    static auto *const files = new OpenFiles;
    return *files;
  }

  void add(std::shared_ptr<PdfFile> file) {
    constexpr size_t kMost = 64;
    std::shared_ptr<PdfFile> oldest;  // destroyed outside the lock
    const std::lock_guard lock(mutex_);
    files_.push_back(std::move(file));
    if (files_.size() > kMost) {
      oldest = std::move(files_.front());
      files_.pop_front();
    }
  }

  void remove(const std::shared_ptr<PdfFile> &file) {
    const std::lock_guard lock(mutex_);
    std::erase(files_, file);
  }

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<PdfFile>> files_;
};

PdfBackend &backend() {
  const LoadedModule &module = load_module("pdf");
  if (module.instance == nullptr) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "PDF cannot be read: ", module.why, "; ", module.cure);
  }
  return *static_cast<PdfBackend *>(module.instance);
}

// The file goes in as a descriptor, so that no name can pass for an option, and pipes work too.
Image render(const InputFile &file, int64_t page, const PdfRaster &raster, bool grey) {
  constexpr int64_t kSlack = 4096;  // for the header, and for sizes that are rounded another way
  const int64_t bytes = (raster.width + 1) * (raster.height + 1) * (grey ? 1 : 3) + kSlack;
  file.check_memory(bytes);
  Child child{.arguments = {"pdftoppm", "-q", "-cropbox", "-r", join(raster.x_dpi), "-f", join(page + 1),
                            "-l", join(page + 1), "/dev/stdin"},
              .input = file.descriptor(),
              .seconds = file.limits().child_seconds,
              .most_bytes = bytes,
              .if_missing =
                  "the page is not a plain scan, and pdftoppm, which draws such pages, is not "
                  "installed; install poppler-utils (poppler in Homebrew)"};
  if (grey) {
    child.arguments.insert(child.arguments.begin() + 1, "-gray");
  }
  const InputFile drawn(output_of(child), file.limits());
  return naming("pdftoppm's output", [&] { return make_pnm_decoder(drawn)->decode(drawn, 0, grey); });
}

class PdfDecoder : public Decoder {
 public:
  explicit PdfDecoder(const InputFile &file) : page_count_(parsed(file)->page_count()) {}
  ~PdfDecoder() override { OpenFiles::instance().remove(parsed_.lock()); }

  [[nodiscard]] int64_t page_count() const override { return page_count_; }

  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool grey) const override {
    const std::shared_ptr<PdfFile> pdf = parsed(file);
    const PdfPage found = pdf->page(page);
    const PdfRaster raster = raster_of(found);
    file.limits().check_pixels(raster.width, raster.height);
    Image image = found.image ? make_upright(decode_pdf_image(*pdf, page, file, grey), raster.orientation)
                              : render(file, page, raster, grey);
    View shape = image.view();
    shape.x_dpi = raster.x_dpi;
    shape.y_dpi = raster.y_dpi;
    image.reshape(shape);  // to the size that it has, which moves nothing
    return image;
  }

  [[nodiscard]] std::optional<Bitmap> decode_bitmap(const InputFile &file, int64_t page) const override {
    const std::shared_ptr<PdfFile> pdf = parsed(file);
    const PdfPage found = pdf->page(page);
    const PdfRaster raster = raster_of(found);
    if (!found.image || !is_bilevel(*found.image) || !is_upright(raster.orientation)) {
      return std::nullopt;
    }
    file.limits().check_pixels(raster.width, raster.height);
    Bitmap bitmap = decode_pdf_bitmap(*pdf, page, file);
    bitmap.x_dpi = raster.x_dpi;
    bitmap.y_dpi = raster.y_dpi;
    return bitmap;
  }

  std::shared_ptr<PdfFile> parsed(const InputFile &file) const {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<PdfFile> pdf = parsed_.lock();
    if (!pdf) {
      const auto read_at = [file](int64_t offset, void *target, int64_t count) {
        return file.read_at(offset, target, count);
      };
      parsed_ = pdf = backend().open({file.size(), read_at}, file.limits());
      OpenFiles::instance().add(pdf);
    }
    return pdf;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::weak_ptr<PdfFile> parsed_;
  int64_t page_count_;
};

const PdfDecoder *decoder_of(const FileSource &files, int64_t page) {
  return dynamic_cast<const PdfDecoder *>(files.locate(page).decoder);
}

}  // namespace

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
  return naming(files.describe(page), [&] { return decoder_of(files, page)->parsed(files.open(page)); });
}

PdfPage describe_pdf_page(const FileSource &files, int64_t page) {
  const std::shared_ptr<PdfFile> pdf = open_pdf(files, page);
  return naming(files.describe(page), [&] { return pdf->page(files.locate(page).page); });
}

}  // namespace gpuimg
