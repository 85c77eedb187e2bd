#pragma once

#include "io/bilevel.hpp"
#include "io/file_source.hpp"
#include "io/pdf/reader.hpp"

namespace gpuimg {

// Some files' pages, but small and blank where a PDF has text already. A searchable PDF leaves such a page
// alone, so rendering and reading it would be wasted.
class PagesWithoutText : public PageSource {
 public:
  explicit PagesWithoutText(const FileSource &files) : files_(files) {}

  [[nodiscard]] int64_t count() const override { return files_.count(); }
  [[nodiscard]] std::string path(int64_t page) const override { return files_.path(page); }
  [[nodiscard]] std::string describe(int64_t page) const override { return files_.describe(page); }

  [[nodiscard]] Image read(int64_t page) const override {
    return has_text(page) ? to_image(blank()) : files_.read(page);
  }
  [[nodiscard]] Image read_luma(int64_t page) const override {
    return has_text(page) ? to_image(blank()) : files_.read_luma(page);
  }
  [[nodiscard]] std::optional<Bitmap> read_bitmap(int64_t page) const override {
    return has_text(page) ? blank() : files_.read_bitmap(page);
  }
  [[nodiscard]] View shape(int64_t page) const override {
    return has_text(page) ? PageSource::shape(page) : files_.shape(page);
  }

 private:
  static Bitmap blank() { return Bitmap::white(64, 64); }

  [[nodiscard]] bool has_text(int64_t page) const {
    return is_pdf_page(files_, page) && describe_pdf_page(files_, page).has_text;
  }

  const FileSource &files_;
};

}  // namespace gpuimg
