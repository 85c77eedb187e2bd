#pragma once

#include <map>
#include <mutex>

#include "ocr/document.hpp"

struct gpuimg_document : gpuimg::Document {
  using Document::Document;

  mutable std::mutex mutex;
  // By format and page, which is -1 for all. Made on first need.
  mutable std::map<std::pair<int32_t, int64_t>, std::string> formatted;
};
