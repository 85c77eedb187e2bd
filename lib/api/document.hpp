#pragma once

#include <map>
#include <mutex>

#include "ocr/document.hpp"

struct gpuimg_document : gpuimg::Document {
  using Document::Document;

  mutable std::mutex mutex;
  mutable std::map<int32_t, std::string> formatted;  // by format, made on first need
};
