#include "documents.hpp"

namespace matlab {
namespace {

// By GPUIMG_ROLE_ and GPUIMG_DIRECTION_.
constexpr const char *kRoles[] = {"none",    "paragraph", "heading", "list_item", "table",
                                  "caption", "header",    "footer",  "picture"};
constexpr const char *kDirections[] = {"ltr", "rtl", "ttb"};

// Elements, regions or cells, a row each.
template <class Item>
class Rows {
 public:
  // get(index, item) fills one in.
  template <class Get>
  Rows(int64_t count, const Get &get) : items(count) {
    for (int64_t i = 0; i < count; ++i) {
      get(i, &items[i]);
    }
  }

  // The fields that all have.
  Fields shared() const {
    return {
        {"text", texts(&Item::text)},
        {"box", columns<int64_t>({{&Item::left, 1}, {&Item::top, 1}, {&Item::width, 0}, {&Item::height, 0}})},
        {"confidence", columns<double>({{&Item::confidence, 0}})}};
  }

  // A value that a later library has added gets no name.
  template <size_t Count>
  mxArray *names(int32_t Item::*member, const char *const (&choices)[Count]) const {
    std::vector<std::string> all;
    all.reserve(items.size());
    for (const Item &item : items) {
      all.emplace_back(static_cast<size_t>(item.*member) < Count ? choices[item.*member] : "");
    }
    return make_texts(all);
  }

  mxArray *texts(const char *Item::*member) const {
    std::vector<std::string> all;
    all.reserve(items.size());
    for (const Item &item : items) {
      all.emplace_back(item.*member != nullptr ? item.*member : "");
    }
    return make_texts(all);
  }

  // A matrix with a column for each member. Each gets its origin added, because MATLAB counts from 1.
  template <class Number>
  mxArray *columns(std::initializer_list<std::pair<Number Item::*, int>> members) const {
    std::vector<double> rows;
    for (const Item &item : items) {
      for (const auto &[member, origin] : members) {
        rows.push_back(static_cast<double>(item.*member) + origin);
      }
    }
    return make_rows(rows, members.size());
  }

  std::vector<Item> items;
};

mxArray *make_level(const gpuimg_document *document, int32_t level) {
  using Element = gpuimg_element;
  const Rows<Element> all(gpuimg_document_count(document, level), [&](int64_t i, Element *element) {
    gpuimg_document_element(document, level, i, element, sizeof *element);
  });
  Fields fields = all.shared();
  fields.emplace_back("page", all.columns<int64_t>({{&Element::page, 1}}));
  if (level == GPUIMG_LEVEL_PAGE) {
    fields.emplace_back("source", all.texts(&Element::source));
    fields.emplace_back("error", all.texts(&Element::error));
    fields.emplace_back("dpi", all.columns<double>({{&Element::x_dpi, 0}, {&Element::y_dpi, 0}}));
  } else {
    fields.emplace_back("parent", all.columns<int64_t>({{&Element::parent, 1}}));
    fields.emplace_back("region", all.columns<int64_t>({{&Element::region, 1}}));
    fields.emplace_back("role", all.names(&Element::role, kRoles));
  }
  if (level == GPUIMG_LEVEL_WORD) {
    fields.emplace_back("cell", all.columns<int64_t>({{&Element::cell, 1}}));
    fields.emplace_back("language", all.texts(&Element::language));
  }
  if (level == GPUIMG_LEVEL_LINE) {
    fields.emplace_back(
        "baseline",
        all.columns<double>(
            {{&Element::start_x, 1}, {&Element::start_y, 1}, {&Element::end_x, 1}, {&Element::end_y, 1}}));
    fields.emplace_back("direction", all.names(&Element::direction, kDirections));
    fields.emplace_back("x_height", all.columns<double>({{&Element::x_height, 0}}));
    fields.emplace_back("ascent", all.columns<double>({{&Element::ascent, 0}}));
    fields.emplace_back("descent", all.columns<double>({{&Element::descent, 0}}));
  }
  return make_struct(fields);
}

// For each table, a cell array of its texts. A cell that spans has its text in the first place that it
// covers.
mxArray *make_tables(const std::vector<gpuimg_region> &regions, const std::vector<gpuimg_cell> &cells) {
  std::vector<Fields> tables;
  for (size_t index = 0; index < regions.size(); ++index) {
    const gpuimg_region &region = regions[index];
    if (region.cell_count == 0) {
      continue;
    }
    std::vector<std::string> texts(region.row_count * region.column_count);
    for (int64_t i = region.first_cell; i < region.first_cell + region.cell_count; ++i) {
      texts[cells[i].column * region.row_count + cells[i].row] = cells[i].text;
    }
    mxArray *rows = make_texts(texts);
    const mwSize shape[] = {static_cast<mwSize>(region.row_count), static_cast<mwSize>(region.column_count)};
    mxSetDimensions(rows, shape, 2);
    tables.push_back({{"rows", rows},
                      {"header_rows", make_number(static_cast<double>(region.header_row_count))},
                      {"region", make_number(static_cast<double>(index + 1))}});
  }
  return make_structs(tables);
}

void add_structure(const gpuimg_document *document, Fields &fields) {
  using Region = gpuimg_region;
  using Cell = gpuimg_cell;
  int64_t cell_count = 0;
  const Rows<Region> regions(gpuimg_document_region_count(document), [&](int64_t i, Region *region) {
    gpuimg_document_region(document, i, region, sizeof *region);
    cell_count += region->cell_count;
  });
  const Rows<Cell> cells(
      cell_count, [&](int64_t i, Cell *cell) { gpuimg_document_cell(document, i, cell, sizeof *cell); });
  Fields of_regions = regions.shared();
  of_regions.emplace_back("parent", regions.columns<int64_t>({{&Region::parent, 1}}));
  of_regions.emplace_back("role", regions.names(&Region::role, kRoles));
  of_regions.emplace_back("level", regions.columns<int32_t>({{&Region::level, 0}}));
  Fields of_cells = cells.shared();
  of_cells.emplace_back("region", cells.columns<int64_t>({{&Cell::region, 1}}));
  of_cells.emplace_back("place", cells.columns<int64_t>({{&Cell::row, 1}, {&Cell::column, 1}}));
  of_cells.emplace_back("span", cells.columns<int64_t>({{&Cell::row_span, 0}, {&Cell::column_span, 0}}));
  fields.emplace_back("regions", make_struct(of_regions));
  fields.emplace_back("cells", make_struct(of_cells));
  fields.emplace_back("tables", make_tables(regions.items, cells.items));
}

}  // namespace

Fields document_fields(const gpuimg_document *document) {
  Fields fields{{"text", make_text(gpuimg_document_text(document))},
                {"pages", make_level(document, GPUIMG_LEVEL_PAGE)},
                {"blocks", make_level(document, GPUIMG_LEVEL_BLOCK)},
                {"paragraphs", make_level(document, GPUIMG_LEVEL_PARAGRAPH)},
                {"lines", make_level(document, GPUIMG_LEVEL_LINE)},
                {"words", make_level(document, GPUIMG_LEVEL_WORD)}};
  add_structure(document, fields);
  return fields;
}

}  // namespace matlab
