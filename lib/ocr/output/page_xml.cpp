// PAGE XML of 2019-07-15.
#include <ctime>
#include <span>

#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/languages.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg {
namespace {

constexpr std::string_view kNamespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15";

struct Coords {
  Box box;
};

void append_part(std::string &text, const Coords &coords) {
  const Box &box = coords.box;
  const int64_t right = box.left + box.width;
  const int64_t bottom = box.top + box.height;
  append(text, "<Coords points=\"", box.left, ',', box.top, ' ', right, ',', box.top, ' ', right, ',', bottom,
         ' ', box.left, ',', bottom, "\"/>");
}

void add_text(std::string &text, const std::string &content, double confidence) {
  append(text, "<TextEquiv conf=\"", Decimal{confidence / 100, 4}, "\"><Unicode>", escape_xml(content),
         "</Unicode></TextEquiv>");
}

Box around(const Box &a, const Box &b) {
  const int64_t left = std::min(a.left, b.left);
  const int64_t top = std::min(a.top, b.top);
  return {left, top, std::max(a.left + a.width, b.left + b.width) - left,
          std::max(a.top + a.height, b.top + b.height) - top};
}

std::string now() {
  const std::time_t time = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &parts))};
}

// OCR-D wants each element within its parent, and its text to be that of its children.
class PageXml {
 public:
  PageXml(std::string &text, const TextElement &page, const std::string &language)
      : text_(text), words_(words_of(page)), language_(language) {}

  void add(const std::vector<Region> &regions) {
    if (!regions.empty()) {
      text_ += "    <ReadingOrder><OrderedGroup id=\"order\">\n";
      for (size_t i = 0; i < regions.size(); ++i) {
        append(text_, "      <RegionRefIndexed index=\"", i, "\" regionRef=\"region_", i, "\"/>\n");
      }
      text_ += "    </OrderedGroup></ReadingOrder>\n";
    }
    for (size_t i = 0; i < regions.size(); ++i) {
      add_region(regions[i], join("region_", i));
    }
  }

 private:
  [[nodiscard]] Box with_words(const WordGroup &group) const {
    Box box = group.box;
    for (const int word : group.words) {
      box = around(box, words_[word].word->box);
    }
    return box;
  }

  void add_region(const Region &region, const std::string &id) {
    constexpr std::array kTypes = {"", "paragraph", "heading", "paragraph",
                                   "", "caption",   "header",  "footer"};
    if (region.role == GPUIMG_ROLE_PICTURE) {
      append(text_, "    <ImageRegion id=\"", id, "\">", Coords{region.box}, "</ImageRegion>\n");
    } else if (region.role == GPUIMG_ROLE_TABLE) {
      add_table(region, id);
    } else {
      // eScriptorium and Transkribus read the type from `custom`.
      append(text_, "    <TextRegion id=\"", id, "\" type=\"", kTypes.at(region.role),
             "\" custom=\"structure {type:", role_name(region.role), ";",
             region.level > 0 ? join(" level:", region.level, ";") : "", "}\">", Coords{region.box}, '\n');
      add_lines(region);
    }
  }

  void add_table(const Region &region, const std::string &id) {
    const Table &table = region.table;
    append(text_, "    <TableRegion id=\"", id, "\" rows=\"", table.rows, "\" columns=\"", table.columns,
           "\">", Coords{with_words(region)}, '\n');
    for (const Cell &cell : table.cells) {
      append(text_, "    <TextRegion id=\"", id, "_cell_", cell.row, '_', cell.column, "\">",
             Coords{with_words(cell)}, "<Roles><TableCellRole rowIndex=\"", cell.row, "\" columnIndex=\"",
             cell.column, "\" rowSpan=\"", cell.row_span, "\" colSpan=\"", cell.column_span, "\" header=\"",
             cell.row < table.header_rows ? "true" : "false", "\"/></Roles>\n");
      add_lines(cell);
    }
    text_ += "    </TableRegion>\n";
  }

  // Ends the TextRegion.
  void add_lines(const WordGroup &group) {
    std::string content;
    for (auto first = group.words.begin(); first != group.words.end();) {
      const auto end = std::find_if(first, group.words.end(),
                                    [&](int word) { return words_[word].line != words_[*first].line; });
      append(content, content.empty() ? "" : "\n", add_line({first, end}));
      first = end;
    }
    text_ += "      ";
    add_text(text_, content, group.confidence);
    text_ += "\n    </TextRegion>\n";
  }

  // The part of its line's baseline that lies in the box.
  void add_baseline(const LineShape &shape, const Box &box) {
    const double dx = shape.end_x - shape.start_x;
    const double dy = shape.end_y - shape.start_y;
    const bool is_level = std::abs(dx) >= std::abs(dy);
    const auto add_point = [&](bool is_far) {
      auto x = static_cast<double>(box.left + (is_far ? box.width : 0));
      auto y = static_cast<double>(box.top + (is_far ? box.height : 0));
      if (is_level) {
        y = shape.start_y + (dx != 0 ? (x - shape.start_x) * dy / dx : 0);
      } else {
        x = shape.start_x + (y - shape.start_y) * dx / dy;
      }
      append(text_, std::clamp<int64_t>(std::llround(x), box.left, box.left + box.width), ',',
             std::clamp<int64_t>(std::llround(y), box.top, box.top + box.height));
    };
    const bool runs_back = (is_level ? dx : dy) < 0;
    text_ += "<Baseline points=\"";
    add_point(runs_back);
    text_ += ' ';
    add_point(!runs_back);
    text_ += "\"/>\n";
  }

  // Gives its text.
  std::string add_line(std::span<const int> words) {
    constexpr std::array kDirections = {"left-to-right", "right-to-left", "top-to-bottom"};
    const TextElement &line = *words_[words[0]].line;
    Box box = words_[words[0]].word->box;
    for (const int word : words) {
      box = around(box, words_[word].word->box);
    }
    append(text_, "      <TextLine id=\"line_", lines_++, "\" readingDirection=\"",
           kDirections.at(static_cast<size_t>(line.direction)), "\">", Coords{box});
    add_baseline(line.shape, box);
    std::string content;
    double confidence = 0;
    for (const int index : words) {
      const TextElement &word = *words_[index].word;
      append(text_, "        <Word id=\"word_", index, '"');
      if (const std::string_view name = names_of(language_of(word, language_)).page; !name.empty()) {
        append(text_, " language=\"", name, '"');
      }
      append(text_, '>', Coords{word.box});
      add_text(text_, word.text, word.confidence);
      text_ += "</Word>\n";
      append(content, content.empty() ? "" : " ", word.text);
      confidence += word.confidence / static_cast<double>(words.size());
    }
    content = words.size() == line.children.size() ? line.text : content;
    text_ += "        ";
    add_text(text_, content, confidence);
    text_ += "\n      </TextLine>\n";
    return content;
  }

  std::string &text_;
  std::vector<PageWord> words_;
  const std::string &language_;
  int64_t lines_ = 0;
};

class PageXmlFormat : public TextFormat {
 public:
  explicit PageXmlFormat(const std::string &language) : language_(first_language(language)) {}

 private:
  void add_page(std::string &text, const PageOrigin &origin, const TextElement &page,
                int64_t /*number*/) override {
    const std::string time = now();
    append(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<PcGts xmlns=\"", kNamespace,
           "\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" xsi:schemaLocation=\"", kNamespace,
           ' ', kNamespace, "/pagecontent.xsd\">\n  <Metadata><Creator>gpuimg ", gpuimg_version(),
           "</Creator><Created>", time, "</Created><LastChange>", time,
           "</LastChange></Metadata>\n  <Page imageFilename=\"", escape_xml(origin.path), "\" imageWidth=\"",
           page.box.width, "\" imageHeight=\"", page.box.height, '"');
    if (origin.x_dpi > 0 && origin.y_dpi > 0) {
      append(text, " imageXResolution=\"", Decimal{origin.x_dpi}, "\" imageYResolution=\"",
             Decimal{origin.y_dpi}, "\" imageResolutionUnit=\"PPI\"");
    }
    text += ">\n";
    PageXml(text, page, language_).add(origin.structure->regions);
    text += "  </Page>\n</PcGts>\n";
  }

  std::string language_;
};

}  // namespace

std::unique_ptr<TextFormat> make_page_xml_format(const std::string &language) {
  return std::make_unique<PageXmlFormat>(language);
}

}  // namespace gpuimg
