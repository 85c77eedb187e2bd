#include "documents.hpp"

namespace matlab {
namespace {

class Level {
 public:
  Level(const gpuimg_document *document, int32_t level) {
    for (int64_t i = 0; i < gpuimg_document_count(document, level); ++i) {
      gpuimg_document_element(document, level, i, &elements_.emplace_back(), sizeof(gpuimg_element));
    }
  }

  mxArray *texts(const char *gpuimg_element::*member) const {
    std::vector<std::string> all;
    all.reserve(elements_.size());
    for (const gpuimg_element &element : elements_) {
      all.emplace_back(element.*member != nullptr ? element.*member : "");
    }
    return make_texts(all);
  }

  // A matrix with a column for each member. Each gets its origin added, because MATLAB counts from 1.
  template <class Number>
  mxArray *columns(std::initializer_list<std::pair<Number gpuimg_element::*, int>> members) const {
    std::vector<double> rows;
    for (const gpuimg_element &element : elements_) {
      for (const auto &[member, origin] : members) {
        rows.push_back(static_cast<double>(element.*member) + origin);
      }
    }
    return make_rows(rows, members.size());
  }

 private:
  std::vector<gpuimg_element> elements_;
};

mxArray *make_level(const gpuimg_document *document, int32_t level) {
  using Element = gpuimg_element;
  const Level all(document, level);
  Fields fields{
      {"text", all.texts(&Element::text)},
      {"box", all.columns<int64_t>(
                  {{&Element::left, 1}, {&Element::top, 1}, {&Element::width, 0}, {&Element::height, 0}})},
      {"confidence", all.columns<double>({{&Element::confidence, 0}})},
      {"page", all.columns<int64_t>({{&Element::page, 1}})}};
  if (level == GPUIMG_LEVEL_PAGE) {
    fields.emplace_back("source", all.texts(&Element::source));
    fields.emplace_back("error", all.texts(&Element::error));
    fields.emplace_back("dpi", all.columns<double>({{&Element::x_dpi, 0}, {&Element::y_dpi, 0}}));
  } else {
    fields.emplace_back("parent", all.columns<int64_t>({{&Element::parent, 1}}));
  }
  if (level == GPUIMG_LEVEL_LINE) {
    fields.emplace_back(
        "baseline",
        all.columns<double>(
            {{&Element::start_x, 1}, {&Element::start_y, 1}, {&Element::end_x, 1}, {&Element::end_y, 1}}));
    fields.emplace_back("x_height", all.columns<double>({{&Element::x_height, 0}}));
    fields.emplace_back("ascent", all.columns<double>({{&Element::ascent, 0}}));
    fields.emplace_back("descent", all.columns<double>({{&Element::descent, 0}}));
  }
  return make_struct(fields);
}

}  // namespace

Fields document_fields(const gpuimg_document *document) {
  return {{"text", make_text(gpuimg_document_text(document))},
          {"pages", make_level(document, GPUIMG_LEVEL_PAGE)},
          {"blocks", make_level(document, GPUIMG_LEVEL_BLOCK)},
          {"paragraphs", make_level(document, GPUIMG_LEVEL_PARAGRAPH)},
          {"lines", make_level(document, GPUIMG_LEVEL_LINE)},
          {"words", make_level(document, GPUIMG_LEVEL_WORD)}};
}

}  // namespace matlab
