#include "io/pdf/module/examined_pages.hpp"

#include "io/pdf/module/content.hpp"
#include "io/pdf/module/visibility.hpp"

namespace gpuimg::pdf {
namespace {

ExaminedPage examine(ParsedFile &file, const Page &source) {
  Survey survey = survey_page(file, source);
  ExaminedPage examined{.page = judge_page(survey), .image = sole_image(survey)};
  PdfPage &page = examined.page;
  if (!page.damage.empty() && page.pictures.empty() && !page.has_text) {
    fail(GPUIMG_ERROR_FORMAT, page.damage);
  }
  page.quarter_turns = static_cast<int>(integer_of(source.get("/Rotate"), 0) / 90 & 3);
  page.has_simple_text = page.has_simple_text && page.quarter_turns == 0;
  if (page.pictures_key != 0) {
    add_to_key(page.pictures_key, page.quarter_turns);
  }
  page.artwork = survey.artwork.take();
  if (examined.image) {
    page.image = examined.image->image;
    page.is_scan = !page.has_text && !survey.has_shapes;
  }
  examined.has_only_own_text = std::all_of(survey.runs.begin(), survey.runs.end(),
                                           [](const TextRun &run) { return run.role == TextRun::Role::own; });
  if (survey.is_complete) {
    examined.drawn_names = std::move(survey.drawn_names);
  }
  return examined;
}

}  // namespace

const ExaminedPage &ExaminedPages::at(int64_t page) {
  auto found = pages_.find(page);
  if (found == pages_.end()) {
    found = pages_.emplace(page, examine(file_, file_.pages.at(page))).first;
  }
  return found->second;
}

}  // namespace gpuimg::pdf
