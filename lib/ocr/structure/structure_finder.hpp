// Finds the roles and tables of pages from their words and artwork. docs/internals/layout.md describes the
// steps.
#pragma once

#include <functional>

#include "ocr/document.hpp"
#include "ocr/structure/roles.hpp"

namespace gpuimg {

// Takes the pages of a call in order. The levels of headings carry over within a file.
class StructureFinder {
 public:
  using Log = std::function<void(const std::string &)>;

  explicit StructureFinder(Log log) : log_(std::move(log)) {}

  // Running headers carry over from file to file too, as in a folder of scans, unless the page
  // `starts_output`.
  std::shared_ptr<const PageStructure> find(const PageOrigin &origin, const TextElement &text,
                                            bool starts_output);

 private:
  Log log_;
  std::string path_;
  structure::EarlierPages earlier_;
};

}  // namespace gpuimg
