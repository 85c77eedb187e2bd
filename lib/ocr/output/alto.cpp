#include "core/error.hpp"
#include "ocr/output/append.hpp"
#include "ocr/output/characters.hpp"
#include "ocr/output/languages.hpp"
#include "ocr/output/text_format.hpp"
#include "ocr/structure/structure.hpp"

namespace gpuimg {
namespace {

struct Position {
  const Box &box;
};

void append_part(std::string &text, const Position &position) {
  const Box &box = position.box;
  append(text, "HPOS=\"", box.left, "\" VPOS=\"", box.top, "\" WIDTH=\"", box.width, "\" HEIGHT=\"",
         box.height, '"');
}

// Whichever of the two words is on the left.
void add_space(std::string &text, const Box &one, const Box &next) {
  const int64_t left = std::min(one.left + one.width, next.left + next.width);
  append(text, "<SP WIDTH=\"", std::max<int64_t>(std::max(one.left, next.left) - left, 0), "\" VPOS=\"",
         one.top, "\" HPOS=\"", left, "\"/>");
}

std::string role_tags() {
  std::string text = "\t<Tags>\n";
  for (int32_t role = GPUIMG_ROLE_HEADING; role < GPUIMG_ROLE_PICTURE; ++role) {
    append(text, "\t\t<StructureTag ID=\"", role_name(role), "\" LABEL=\"", role_name(role), "\"/>\n");
  }
  return text + "\t</Tags>\n";
}

class AltoFormat : public TextFormat {
 public:
  explicit AltoFormat(const std::string &language)
      : language_(first_language(language)), is_mixed_(language != language_) {}

  [[nodiscard]] std::string ending() const override { return "\t</Layout>\n</alto>\n"; }

 private:
  [[nodiscard]] std::string opening(const PageOrigin &first) const override {
    return join(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<alto xmlns=\"http://www.loc.gov/standards/alto/ns-v3#\" "
        "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" xsi:schemaLocation=\""
        "http://www.loc.gov/standards/alto/ns-v3# http://www.loc.gov/alto/v3/alto-3-0.xsd\">\n"
        "\t<Description>\n"
        "\t\t<MeasurementUnit>pixel</MeasurementUnit>\n"
        "\t\t<sourceImageInformation>\n"
        "\t\t\t<fileName>",
        escape_xml(first.path),
        "</fileName>\n"
        "\t\t</sourceImageInformation>\n"
        "\t\t<OCRProcessing ID=\"OCR_0\">\n"
        "\t\t\t<ocrProcessingStep>\n"
        "\t\t\t\t<processingSoftware>\n"
        "\t\t\t\t\t<softwareName>gpuimg ",
        gpuimg_version(),
        "</softwareName>\n"
        "\t\t\t\t</processingSoftware>\n"
        "\t\t\t</ocrProcessingStep>\n"
        "\t\t</OCRProcessing>\n"
        "\t</Description>\n",
        role_tags(), "\t<Layout>\n");
  }

  void add_page(std::string &text, const PageOrigin &origin, const TextElement &page,
                int64_t number) override {
    structure_ = origin.structure.get();
    page_words_ = 0;
    append(text, "\t\t<Page WIDTH=\"", page.box.width, "\" HEIGHT=\"", page.box.height,
           "\" PHYSICAL_IMG_NR=\"", number, "\" ID=\"page_", number, "\">\n\t\t\t<PrintSpace ",
           Position{page.box}, ">\n");
    for (const TextElement &block : page.children) {
      const bool is_table = next_role(block, GPUIMG_LEVEL_BLOCK) == GPUIMG_ROLE_TABLE;
      append(text, "\t\t\t\t<ComposedBlock ID=\"cblock_", counts_[GPUIMG_LEVEL_BLOCK]++, "\" ",
             Position{block.box}, is_table ? " TYPE=\"table\"" : "", ">\n");
      for (const TextElement &paragraph : block.children) {
        add_paragraph(text, paragraph);
      }
      text += "\t\t\t\t</ComposedBlock>\n";
    }
    for (const Region &region : structure_->regions) {
      if (region.role == GPUIMG_ROLE_PICTURE) {
        append(text, "\t\t\t\t<Illustration ID=\"picture_", pictures_++, "\" ", Position{region.box}, "/>\n");
      }
    }
    text += "\t\t\t</PrintSpace>\n\t\t</Page>\n";
  }

  // That of most of the words of the element that is written next.
  [[nodiscard]] int32_t next_role(const TextElement &element, int level) const {
    return structure_->regions[structure_->main_region(page_words_, word_count(element, level))].role;
  }

  void add_paragraph(std::string &text, const TextElement &paragraph) {
    append(text, "\t\t\t\t\t<TextBlock ID=\"block_", counts_[GPUIMG_LEVEL_PARAGRAPH]++, "\" ",
           Position{paragraph.box});
    if (const int32_t role = next_role(paragraph, GPUIMG_LEVEL_PARAGRAPH); role != GPUIMG_ROLE_PARAGRAPH) {
      append(text, " TAGREFS=\"", role_name(role), '"');
    }
    text += ">\n";
    for (const TextElement &line : paragraph.children) {
      add_line(text, line);
    }
    text += "\t\t\t\t\t</TextBlock>\n";
  }

  void add_line(std::string &text, const TextElement &line) {
    append(text, "\t\t\t\t\t\t<TextLine ID=\"line_", counts_[GPUIMG_LEVEL_LINE]++, "\" ", Position{line.box},
           ">\n");
    const std::vector<TextElement> &words = line.children;
    for (size_t i = 0; i < words.size(); ++i) {
      append(text, "\t\t\t\t\t\t\t<String ID=\"string_", counts_[GPUIMG_LEVEL_WORD]++, "\" ",
             Position{words[i].box}, " WC=\"", Decimal{std::floor(words[i].confidence) / 100},
             "\" CONTENT=\"", escape_xml(words[i].text));
      const std::string_view tag = is_mixed_ ? names_of(language_of(words[i], language_)).tag : "";
      append(text, tag.empty() ? "" : "\" LANG=\"", tag, "\"/>");
      ++page_words_;
      if (i + 1 < words.size()) {
        add_space(text, words[i].box, words[i + 1].box);
      }
      text += '\n';
    }
    text += "\t\t\t\t\t\t</TextLine>\n";
  }

  std::string language_;
  bool is_mixed_;                             // the call has several languages
  const PageStructure *structure_ = nullptr;  // of this page
  size_t page_words_ = 0;                     // so far
  // Through the whole document: the schema wants each ID once.
  std::array<int64_t, Document::kLevels> counts_{};
  int64_t pictures_ = 0;
};

}  // namespace

std::unique_ptr<TextFormat> make_alto_format(const std::string &language) {
  return std::make_unique<AltoFormat>(language);
}

}  // namespace gpuimg
