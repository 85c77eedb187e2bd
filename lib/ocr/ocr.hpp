#pragma once

#include <optional>

#include "core/pages.hpp"
#include "core/progress.hpp"
#include "interface/text_engine.hpp"
#include "ocr/document.hpp"
#include "runtime/context.hpp"

namespace gpuimg {

struct OcrRequest {
  std::string device;
  int32_t engine = GPUIMG_ENGINE_AUTO;
  TextSettings settings;
  std::optional<std::string> pages;  // ranges; all pages without
  double dpi = 0;
  bool redo = false;           // replace the OCR layers that PDFs have
  bool needs_artwork = false;  // for finding the pages' structure
  double full_pages = 0;       // that the pixels to be read would fill, if most pages have few; 0 if unknown
  ProgressCallback progress;
  std::function<void(const PageOrigin &)> on_failure;  // if set, it hears of a page before the outputs do
  // If set, it is asked for each page before an engine is started, on many threads. Pages go to the receiver
  // without text for as long as it returns true.
  std::function<bool(int64_t page)> needs_no_engine;
};

// Gets the pages in order, never at the same time as the progress callback. Throws to stop the call.
using PageReceiver = std::function<void(const PageOrigin &, const TextElement &)>;

// Reads pages in parallel. If some fail, the report's outcome is GPUIMG_ERROR_PARTIAL; if all do, it throws.
void read_text(Context &context, const PageSource &source, const OcrRequest &request,
               const PageReceiver &receive, Report &report);

}  // namespace gpuimg
