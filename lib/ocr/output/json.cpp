// docs/ocr.schema.json describes it.
#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/languages.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg {
namespace {

constexpr int kSchemaVersion = 1;

struct Quoted {
  std::string_view text;
};

void append_part(std::string &text, const Quoted &quoted) {
  append(text, '"', escape_json(quoted.text), '"');
}

// Null for an empty one.
std::string text_or_null(const std::string &text) {
  return text.empty() ? "null" : '"' + escape_json(text) + '"';
}

void add_place(std::string &text, const Box &box, double confidence) {
  append(text, "\"box\":[", box.left, ',', box.top, ',', box.width, ',', box.height,
         "],\"confidence\":", Decimal{confidence});
}

template <class Items, class Add>
void add_list(std::string &text, const char *key, const Items &items, const Add &add) {
  append(text, ",\"", key, "\":[");
  for (const auto &item : items) {
    text += &item == items.data() ? "{" : ",{";
    add(item);
    text += '}';
  }
  text += ']';
}

class PageJson {
 public:
  PageJson(std::string &text, const PageStructure &structure, const std::string &language)
      : text_(text), structure_(structure), language_(language) {}

  void add(const TextElement &page) {
    add_list(text_, "regions", structure_.regions, [&](const Region &region) { add_region(region); });
    add_children(page, GPUIMG_LEVEL_PAGE);
  }

 private:
  void add_region(const Region &region) {
    append(text_, "\"role\":\"", role_name(region.role), "\",");
    if (region.level > 0) {
      append(text_, "\"level\":", region.level, ',');
    }
    add_place(text_, region.box, region.confidence);
    append(text_, ",\"text\":", Quoted{region.text});
    if (region.role != GPUIMG_ROLE_TABLE) {
      return;
    }
    const Table &table = region.table;
    append(text_, ",\"rows\":", table.rows, ",\"columns\":", table.columns,
           ",\"header_rows\":", table.header_rows);
    add_list(text_, "cells", table.cells, [&](const Cell &cell) {
      append(text_, "\"row\":", cell.row, ",\"column\":", cell.column, ",\"row_span\":", cell.row_span,
             ",\"column_span\":", cell.column_span, ',');
      add_place(text_, cell.box, cell.confidence);
      append(text_, ",\"text\":", Quoted{cell.text});
    });
  }

  void add_children(const TextElement &parent, int level) {
    constexpr std::array kKeys = {"blocks", "paragraphs", "lines", "words"};
    add_list(text_, kKeys.at(level), parent.children,
             [&](const TextElement &child) { add_element(child, level + 1); });
  }

  void add_element(const TextElement &element, int level) {
    constexpr std::array kDirections = {"ltr", "rtl", "ttb"};
    const int region = structure_.main_region(words_, word_count(element, level));
    add_place(text_, element.box, element.confidence);
    append(text_, ",\"region\":", region);
    if (level == GPUIMG_LEVEL_WORD) {
      if (const int cell = structure_.places[words_++].cell; cell >= 0) {
        append(text_, ",\"cell\":", cell);
      }
      append(text_, ",\"text\":", Quoted{element.text},
             ",\"language\":", Quoted{language_of(element, language_)});
      return;
    }
    append(text_, ",\"role\":\"", role_name(structure_.regions[region].role), '"');
    if (level == GPUIMG_LEVEL_LINE) {
      const LineShape &shape = element.shape;
      append(text_, ",\"text\":", Quoted{element.text}, ",\"direction\":\"",
             kDirections.at(static_cast<size_t>(element.direction)), "\",\"baseline\":[",
             Decimal{shape.start_x}, ',', Decimal{shape.start_y}, ',', Decimal{shape.end_x}, ',',
             Decimal{shape.end_y}, "],\"x_height\":", Decimal{shape.x_height});
    }
    add_children(element, level);
  }

  std::string &text_;
  const PageStructure &structure_;
  const std::string &language_;
  size_t words_ = 0;  // so far
};

// A page is a line of the file.
class JsonFormat : public TextFormat {
 public:
  explicit JsonFormat(const std::string &language) : language_(first_language(language)) {}

  [[nodiscard]] std::string ending() const override { return "\n]}\n"; }

 private:
  [[nodiscard]] std::string opening(const PageOrigin & /*first*/) const override {
    return join("{\"schema\":", kSchemaVersion, ",\"software\":\"gpuimg ", gpuimg_version(),
                "\",\"pages\":[\n");
  }

  [[nodiscard]] std::string separator() const override { return ",\n"; }

  void add_page(std::string &text, const PageOrigin &origin, const TextElement &page,
                int64_t number) override {
    append(text, "{\"page\":", number, ",\"source\":", text_or_null(origin.path),
           ",\"error\":", text_or_null(origin.error), ",\"width\":", page.box.width,
           ",\"height\":", page.box.height, ",\"dpi\":[", Decimal{origin.x_dpi}, ',', Decimal{origin.y_dpi},
           "],\"confidence\":", Decimal{page.confidence}, ",\"text\":", Quoted{page.text});
    PageJson(text, *origin.structure, language_).add(page);
    text += '}';
  }

  std::string language_;
};

}  // namespace

std::unique_ptr<TextFormat> make_json_format(const std::string &language) {
  return std::make_unique<JsonFormat>(language);
}

}  // namespace gpuimg
