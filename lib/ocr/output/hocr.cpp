#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/baseline.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/text_format.hpp"

namespace gpuimg {
namespace {

struct Bbox {
  const Box &box;
};

void append_part(std::string &text, const Bbox &property) {
  const Box &box = property.box;
  append(text, "bbox ", box.left, ' ', box.top, ' ', box.left + box.width, ' ', box.top + box.height);
}

// A baseline is a slope and an offset from the box's bottom left corner. A turned line has its angle instead.
std::string direction_of(const TextElement &line) {
  const Baseline baseline = Baseline::of(line);
  if (const int turns = baseline.quarter_turns(); turns != 0) {
    return join("textangle ", 90 * turns);
  }
  const double slope = baseline.dy / baseline.dx;
  const double at_left = baseline.y + slope * (static_cast<double>(line.box.left) - baseline.x);
  std::string text = "baseline ";
  append(text, Decimal{slope, 3}, ' ', std::lround(at_left) - (line.box.top + line.box.height));
  return text;
}

bool is_right_to_left(const TextElement &paragraph) {
  return is_mostly_right_to_left(printable_characters(paragraph.text));
}

class HocrFormat : public TextFormat {
 public:
  explicit HocrFormat(const std::string &language)
      : language_(escape_xml(language.substr(0, language.find('+')))) {}

  [[nodiscard]] std::string ending() const override { return " </body>\n</html>\n"; }

 private:
  [[nodiscard]] std::string opening(const PageOrigin & /*first*/) const override {
    return join(R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN"
    "http://www.w3.org/TR/xhtml1/DTD/xhtml1-transitional.dtd">
<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="en" lang="en">
 <head>
  <title></title>
  <meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
  <meta name='ocr-system' content='gpuimg )",
                gpuimg_version(), R"(' />
  <meta name='ocr-capabilities' content='ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf'/>
 </head>
 <body>
)");
  }

  void add_page(std::string &text, const PageOrigin &origin, const TextElement &page,
                int64_t number) override {
    page_ = number + 1;
    counts_ = {};
    append(text, "  <div class='ocr_page' id='page_", page_, "' title='image \"",
           origin.path.empty() ? "unknown" : escape_xml(origin.path), "\"; ", Bbox{page.box}, "; ppageno ",
           number);
    if (origin.x_dpi > 0 && origin.y_dpi > 0) {
      append(text, "; scan_res ", Decimal{origin.x_dpi, 0}, ' ', Decimal{origin.y_dpi, 0});
    }
    text += "'>\n";
    for (const TextElement &block : page.children) {
      append(text, "   <div class='ocr_carea' id='block_", page_, '_', ++counts_[GPUIMG_LEVEL_BLOCK],
             "' title=\"", Bbox{block.box}, "\">\n");
      for (const TextElement &paragraph : block.children) {
        add_paragraph(text, paragraph);
      }
      text += "   </div>\n";
    }
    text += "  </div>\n";
  }

  void add_paragraph(std::string &text, const TextElement &paragraph) {
    append(text, "    <p class='ocr_par'", is_right_to_left(paragraph) ? " dir='rtl'" : "", " id='par_",
           page_, '_', ++counts_[GPUIMG_LEVEL_PARAGRAPH], "' lang='", language_, "' title=\"",
           Bbox{paragraph.box}, "\">\n");
    for (const TextElement &line : paragraph.children) {
      add_line(text, line);
    }
    text += "    </p>\n";
  }

  void add_line(std::string &text, const TextElement &line) {
    const LineShape &shape = line.shape;
    append(text, "     <span class='ocr_line' id='line_", page_, '_', ++counts_[GPUIMG_LEVEL_LINE],
           "' title=\"", Bbox{line.box}, "; ", direction_of(line), "; x_size ",
           Decimal{shape.x_height + shape.ascent + shape.descent}, "; x_descenders ", Decimal{shape.descent},
           "; x_ascenders ", Decimal{shape.ascent}, "\">\n");
    for (const TextElement &word : line.children) {
      append(text, "      <span class='ocrx_word' id='word_", page_, '_', ++counts_[GPUIMG_LEVEL_WORD],
             "' title='", Bbox{word.box}, "; x_wconf ", static_cast<int>(word.confidence), "'>",
             escape_xml(word.text), "</span>\n");
    }
    text += "     </span>\n";
  }

  std::string language_;
  int64_t page_ = 0;
  std::array<int64_t, Document::kLevels> counts_{};  // on this page so far
};

}  // namespace

std::unique_ptr<TextFormat> make_hocr_format(const std::string &language) {
  return std::make_unique<HocrFormat>(language);
}

}  // namespace gpuimg
