#pragma once

#include <deque>
#include <map>

#include "io/file_source.hpp"
#include "ocr/document.hpp"
#include "ocr/pdf/page_loader.hpp"

namespace gpuimg {

// Files' pages as OCR should see them. Of a PDF's page, the engine gets only the pictures, without the page's
// own text, and complete() puts the two together. Other pages are passed on as they are.
class PdfPages : public PageSource {
 public:
  struct Settings {
    std::vector<int64_t> pages;  // those that will be read, in order
    int64_t threads = 1;
    double dpi = 0;                     // that the caller has given for all pages; 0 for their own
    bool skips_ocr_layers = false;      // pages that have one are wanted by no output, and come back empty
    bool keeps_invisible_text = true;   // so the words that it has already are not among the `recognised`
    OwnTextUse use = OwnTextUse::tree;  // for `text`, a page may come back with nothing else
    bool needs_artwork = false;
  };

  // A PDF's page when it has been read.
  struct Completed {
    PageOrigin origin;
    TextElement text;
    TextElement recognised;  // only what was read from pixels
  };

  PdfPages(const FileSource &files, Settings settings) : files_(files), settings_(std::move(settings)) {}

  [[nodiscard]] int64_t count() const override { return files_.count(); }
  [[nodiscard]] std::string path(int64_t page) const override { return files_.path(page); }
  [[nodiscard]] std::string describe(int64_t page) const override { return files_.describe(page); }

  [[nodiscard]] Image read(int64_t page) const override;
  [[nodiscard]] std::optional<Bitmap> read_bitmap(int64_t page) const override;

  // How many whole pages the pictures would fill. All pages from the first scan on count as full.
  [[nodiscard]] double pages_of_pictures() const;
  // False if the page has something to be read from pixels after all, or fails. It must then be read as
  // usual.
  [[nodiscard]] bool load_without_engine(int64_t page) const;

  // Takes what the engine made of each page, in order. Nothing if the page failed, or is not a PDF's.
  std::optional<Completed> complete(const PageOrigin &origin, const TextElement &recognised);
  // Adds a warning if damaged pages were read.
  void tell(Report &report) const;

 private:
  template <class Load>
  auto with_loader(int64_t number, const Load &load) const;
  Image load(int64_t page, bool grey) const;
  TextElement text_of_pictures(const LoadedPage &loaded, const TextElement &recognised);

  const FileSource &files_;
  Settings settings_;
  mutable std::mutex mutex_;
  mutable std::map<int64_t, std::shared_ptr<PageLoader::Programs>> programs_;  // by file
  mutable std::map<int64_t, LoadedPage> loaded_;                               // by page
  // Only complete() uses these.
  std::deque<std::pair<uint64_t, TextElement>> recent_pictures_;  // by their keys
  int64_t damaged_pages_ = 0;
  std::string first_damage_;
};

}  // namespace gpuimg
