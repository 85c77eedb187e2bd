#include "api/document.hpp"

#include "api/boundary.hpp"

using namespace gpuimg;

namespace {

const char *text_or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

}  // namespace

const char *gpuimg_document_text(const gpuimg_document *document) {
  return document != nullptr ? document->text().c_str() : "";
}

int64_t gpuimg_document_count(const gpuimg_document *document, int32_t level) {
  const bool valid = document != nullptr && level >= 0 && level < Document::kLevels;
  return valid ? std::ssize(document->entries(level)) : 0;
}

gpuimg_status gpuimg_document_element(const gpuimg_document *document, int32_t level, int64_t index,
                                      gpuimg_element *element, size_t struct_size) {
  if (element == nullptr || index < 0 || index >= gpuimg_document_count(document, level)) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  const Document::Entry &entry = document->entries(level)[index];
  const PageOrigin &origin = document->origin(entry);
  write_struct({.struct_size = 0,
                .text = entry.text.c_str(),
                .error = text_or_null(origin.error),
                .source = text_or_null(origin.path),
                .page = origin.number,
                .parent = entry.parent,
                .first_child = entry.first_child,
                .child_count = entry.child_count,
                .left = entry.box.left,
                .top = entry.box.top,
                .width = entry.box.width,
                .height = entry.box.height,
                .confidence = entry.confidence},
               element, struct_size);
  return GPUIMG_OK;
}

void gpuimg_document_destroy(gpuimg_document *document) {
  delete document;
}
