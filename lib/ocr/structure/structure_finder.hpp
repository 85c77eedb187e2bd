// Finds the roles and tables of pages from their words and artwork. docs/structure.md describes the steps.
#pragma once

#include <functional>

#include "ocr/document.hpp"
#include "ocr/structure/roles.hpp"

namespace gpuimg {

// Takes the pages of a call in order. Running headers and the levels of headings carry over within a file.
class StructureFinder {
 public:
  using Log = std::function<void(const std::string &)>;

  explicit StructureFinder(Log log) : log_(std::move(log)) {}

  std::shared_ptr<const PageStructure> find(const PageOrigin &origin, const TextElement &text);

 private:
  Log log_;
  std::string path_;
  structure::EarlierPages earlier_;
};

}  // namespace gpuimg
