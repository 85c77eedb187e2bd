#include "api/document.hpp"

#include <optional>
#include <span>

#include "api/boundary.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"

using namespace gpuimg;

namespace {

const char *text_or_null(const std::string &text) {
  return text.empty() ? nullptr : text.c_str();
}

constexpr int64_t kAllPages = -1;

std::string format_pages(const Document &document, int32_t kind, int64_t index) {
  std::span<const Document::Entry> pages = document.entries(GPUIMG_LEVEL_PAGE);
  pages = index == kAllPages ? pages : pages.subspan(index, 1);
  const std::unique_ptr<TextFormat> format = make_text_format(kind, document.language(), std::ssize(pages));
  std::string text;
  for (const Document::Entry &page : pages) {
    text += format->add(*page.origin, *page.element, page.origin->number);
  }
  return text + format->ending();
}

gpuimg_status give_formatted(const gpuimg_document *document, int32_t format, std::optional<int64_t> index,
                             const char **text, gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(text != nullptr, "text is null");
    *text = nullptr;
    check_argument(document != nullptr, "document is null");
    const int64_t count = gpuimg_document_count(document, GPUIMG_LEVEL_PAGE);
    const std::pair key(format, index.value_or(kAllPages));
    check_argument(!index || (key.second >= 0 && key.second < count), "index is ", key.second,
                   ", but the pages are 0 to ", count - 1);
    const std::lock_guard lock(document->mutex);
    if (!document->formatted.contains(key)) {
      document->formatted.emplace(key, format_pages(*document, format, key.second));
    }
    *text = document->formatted.at(key).c_str();
  });
}

}  // namespace

const char *gpuimg_document_text(const gpuimg_document *document) {
  return document != nullptr ? document->text().c_str() : "";
}

gpuimg_status gpuimg_document_format(const gpuimg_document *document, int32_t format, const char **text,
                                     gpuimg_report *report) {
  return give_formatted(document, format, std::nullopt, text, report);
}

gpuimg_status gpuimg_document_format_page(const gpuimg_document *document, int64_t index, int32_t format,
                                          const char **text, gpuimg_report *report) {
  return give_formatted(document, format, index, text, report);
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
                .descent = found.shape.descent,
                .region = entry.region,
                .role = entry.region < 0 ? GPUIMG_ROLE_NONE : document->regions()[entry.region].region->role,
                .direction = static_cast<int32_t>(entry.direction),
                .cell = entry.cell,
                .language = level == GPUIMG_LEVEL_WORD ? document->language_of(found).c_str() : nullptr},
               element, struct_size);
  return GPUIMG_OK;
}

int64_t gpuimg_document_region_count(const gpuimg_document *document) {
  return document != nullptr ? std::ssize(document->regions()) : 0;
}

gpuimg_status gpuimg_document_region(const gpuimg_document *document, int64_t index, gpuimg_region *region,
                                     size_t struct_size) {
  if (region == nullptr || index < 0 || index >= gpuimg_document_region_count(document)) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  const Document::RegionEntry &entry = document->regions()[index];
  const Region &found = *entry.region;
  write_struct({.struct_size = 0,
                .text = found.text.c_str(),
                .parent = entry.page,
                .left = found.box.left,
                .top = found.box.top,
                .width = found.box.width,
                .height = found.box.height,
                .confidence = found.confidence,
                .role = found.role,
                .level = found.level,
                .first_cell = found.table.cells.empty() ? 0 : entry.first_cell,
                .cell_count = std::ssize(found.table.cells),
                .row_count = found.table.rows,
                .column_count = found.table.columns,
                .header_row_count = found.table.header_rows},
               region, struct_size);
  return GPUIMG_OK;
}

gpuimg_status gpuimg_document_cell(const gpuimg_document *document, int64_t index, gpuimg_cell *cell,
                                   size_t struct_size) {
  if (document == nullptr || cell == nullptr || index < 0 || index >= std::ssize(document->cells())) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  const Document::CellEntry &entry = document->cells()[index];
  const Cell &found = *entry.cell;
  write_struct({.struct_size = 0,
                .text = found.text.c_str(),
                .region = entry.region,
                .left = found.box.left,
                .top = found.box.top,
                .width = found.box.width,
                .height = found.box.height,
                .confidence = found.confidence,
                .row = found.row,
                .column = found.column,
                .row_span = found.row_span,
                .column_span = found.column_span},
               cell, struct_size);
  return GPUIMG_OK;
}

void gpuimg_document_destroy(gpuimg_document *document) {
  delete document;
}
