#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/baseline.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/languages.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"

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

bool is_right_to_left(const TextElement &element) {
  return is_mostly_right_to_left(printable_characters(element.text));
}

// Null for a role that hOCR lacks, or that needs no element.
const char *class_of(int32_t role) {
  constexpr std::array<const char *, 9> kClasses = {nullptr,      nullptr,      "ocr_title",
                                                    nullptr,      "ocr_table",  "ocr_caption",
                                                    "ocr_header", "ocr_footer", "ocr_photo"};
  return kClasses.at(role);
}

class HocrFormat : public TextFormat {
 public:
  explicit HocrFormat(const std::string &language) : language_(first_language(language)) {}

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
  <meta name='ocr-capabilities' content='ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf ocrp_lang ocrp_dir )",
                R"(ocr_title ocr_table ocr_caption ocr_header ocr_footer ocr_photo'/>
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
    structure_ = origin.structure.get();
    add_in_regions(text, page, GPUIMG_LEVEL_BLOCK, -1);
    for (const Region &region : structure_->regions) {
      if (region.role == GPUIMG_ROLE_PICTURE) {
        append(text, "   <div class='", class_of(region.role), "' title=\"", Bbox{region.box}, "\"></div>\n");
      }
    }
    text += "  </div>\n";
  }

  // The region with a class that holds all of `count` words from `first` on; else -1.
  [[nodiscard]] int region_around(size_t first, size_t count) const {
    const auto places = structure_->places.begin() + static_cast<ptrdiff_t>(first);
    const bool is_one =
        std::all_of(places, places + static_cast<ptrdiff_t>(count),
                    [&](const PageStructure::Place &place) { return place.region == places->region; });
    return count > 0 && is_one && class_of(structure_->regions[places->region].role) != nullptr
               ? places->region
               : -1;
  }

  // Tesseract's elements stay as they are. Blocks or paragraphs that lie in a region get an element around
  // them, unless their parent has that of `outer` already.
  void add_in_regions(std::string &text, const TextElement &parent, int level, int outer) {
    int open = -1;
    for (const TextElement &child : parent.children) {
      const int region =
          outer >= 0 ? -1 : region_around(counts_[GPUIMG_LEVEL_WORD], word_count(child, level));
      text += open >= 0 && region != open ? "   </div>\n" : "";
      if (region >= 0 && region != open) {
        const Region &found = structure_->regions[region];
        append(text, "   <div class='", class_of(found.role), "' title=\"", Bbox{found.box}, "\">\n");
      }
      open = region;
      if (level == GPUIMG_LEVEL_PARAGRAPH) {
        add_paragraph(text, child);
        continue;
      }
      append(text, "   <div class='ocr_carea' id='block_", page_, '_', ++counts_[GPUIMG_LEVEL_BLOCK],
             "' title=\"", Bbox{child.box}, "\">\n");
      add_in_regions(text, child, GPUIMG_LEVEL_PARAGRAPH, region);
      text += "   </div>\n";
    }
    text += open >= 0 ? "   </div>\n" : "";
  }

  // A paragraph has the language of its first word. What differs from its paragraph says so itself.
  void add_paragraph(std::string &text, const TextElement &paragraph) {
    const bool runs_back = is_right_to_left(paragraph);
    const std::string &language = language_of(paragraph.children.front().children.front(), language_);
    append(text, "    <p class='ocr_par'", runs_back ? " dir='rtl'" : "", " id='par_", page_, '_',
           ++counts_[GPUIMG_LEVEL_PARAGRAPH], "' lang='", escape_xml(language), "' title=\"",
           Bbox{paragraph.box}, "\">\n");
    for (const TextElement &line : paragraph.children) {
      add_line(text, line, runs_back, language);
    }
    text += "    </p>\n";
  }

  void add_line(std::string &text, const TextElement &line, bool paragraph_runs_back,
                const std::string &language) {
    const LineShape &shape = line.shape;
    append(text, "     <span class='ocr_line' id='line_", page_, '_', ++counts_[GPUIMG_LEVEL_LINE],
           "' title=\"", Bbox{line.box}, "; ", direction_of(line), "; x_size ",
           Decimal{shape.x_height + shape.ascent + shape.descent}, "; x_descenders ", Decimal{shape.descent},
           "; x_ascenders ", Decimal{shape.ascent}, '"');
    if (line.direction == TextDirection::top_to_bottom) {
      text += " style='writing-mode: vertical-rl'";
    } else if (line.direction == TextDirection::right_to_left && !paragraph_runs_back) {
      text += " dir='rtl'";
    } else if (paragraph_runs_back && line.direction == TextDirection::left_to_right &&
               !is_right_to_left(line)) {
      text += " dir='ltr'";
    }
    text += ">\n";
    for (const TextElement &word : line.children) {
      append(text, "      <span class='ocrx_word' id='word_", page_, '_', ++counts_[GPUIMG_LEVEL_WORD],
             "' title='", Bbox{word.box}, "; x_wconf ", static_cast<int>(word.confidence), '\'');
      if (language_of(word, language_) != language) {
        append(text, " lang='", escape_xml(language_of(word, language_)), '\'');
      }
      append(text, '>', escape_xml(word.text), "</span>\n");
    }
    text += "     </span>\n";
  }

  std::string language_;
  const PageStructure *structure_ = nullptr;  // of this page
  int64_t page_ = 0;
  std::array<int64_t, Document::kLevels> counts_{};  // on this page so far
};

}  // namespace

std::unique_ptr<TextFormat> make_hocr_format(const std::string &language) {
  return std::make_unique<HocrFormat>(language);
}

}  // namespace gpuimg
