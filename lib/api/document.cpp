#include "api/document.hpp"

#include "api/boundary.hpp"
#include "ocr/output/text_format.hpp"

using namespace gpuimg;

namespace {

const char *text_or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

std::string format_document(const Document &document, int32_t kind) {
  const std::unique_ptr<TextFormat> format = make_text_format(kind, document.language());
  std::string text;
  for (const Document::Entry &page : document.entries(GPUIMG_LEVEL_PAGE)) {
    text += format->add(*page.origin, *page.element, page.origin->number);
  }
  return text + format->ending();
}

}  // namespace

const char *gpuimg_document_text(const gpuimg_document *document) {
  return document != nullptr ? document->text().c_str() : "";
}

gpuimg_status gpuimg_document_format(const gpuimg_document *document, int32_t format, const char **text,
                                     gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(text != nullptr, "text is null");
    *text = nullptr;
    check_argument(document != nullptr, "document is null");
    const std::lock_guard lock(document->mutex);
    if (!document->formatted.contains(format)) {
      document->formatted.emplace(format, format_document(*document, format));
    }
    *text = document->formatted.at(format).c_str();
  });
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
  const PageOrigin &origin = *entry.origin;
  const TextElement &found = *entry.element;
  write_struct({.struct_size = 0,
                .text = found.text.c_str(),
                .error = text_or_null(origin.error),
                .source = text_or_null(origin.path),
                .page = origin.number,
                .parent = entry.parent,
                .first_child = entry.first_child,
                .child_count = std::ssize(found.children),
                .left = found.box.left,
                .top = found.box.top,
                .width = found.box.width,
                .height = found.box.height,
                .confidence = found.confidence,
                .x_dpi = origin.x_dpi,
                .y_dpi = origin.y_dpi,
                .start_x = found.shape.start_x,
                .start_y = found.shape.start_y,
                .end_x = found.shape.end_x,
                .end_y = found.shape.end_y,
                .x_height = found.shape.x_height,
                .ascent = found.shape.ascent,
                .descent = found.shape.descent},
               element, struct_size);
  return GPUIMG_OK;
}

void gpuimg_document_destroy(gpuimg_document *document) {
  delete document;
}
