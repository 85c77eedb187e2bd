#pragma once

#include "io/pdf/module/image.hpp"
#include "io/pdf/module/parsed_file.hpp"

namespace gpuimg::pdf {

struct ExaminedPage {
  PdfPage page;
  std::optional<ImageStream> image;                  // behind the page's
  std::optional<std::set<std::string>> drawn_names;  // of its XObjects, if they are known
  bool has_only_own_text = false;                    // none that is invisible, unreadable or on top
};

// What is remembered of each page's survey. The caller holds the file's lock.
class ExaminedPages {
 public:
  explicit ExaminedPages(ParsedFile &file) : file_(file) {}

  const ExaminedPage &at(int64_t page);

 private:
  ParsedFile &file_;
  std::map<int64_t, ExaminedPage> pages_;
};

}  // namespace gpuimg::pdf
