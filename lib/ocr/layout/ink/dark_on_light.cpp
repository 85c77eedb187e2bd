#include "ocr/layout/ink/dark_on_light.hpp"

#include <utility>

#include "core/large_image.hpp"

namespace gpuimg::layout {

Image dark_on_light(Image page, Image *colours) {
  Image grey;
  if (page.view().channels == 1) {
    grey = std::move(page);
    redraw_grounds(grey.view(), find_flat_pixels(grey.view()), grey.view());
  } else {
    grey = large_image(page.view().channel(0));
    const ColourSurvey survey = survey_colours(page.view(), grey.view());
    separate_colours(page.view(), survey, grey.view());
    redraw_grounds(page.view(), survey.flat, grey.view());
    if (colours != nullptr) {
      *colours = std::move(page);
    }
  }
  darken_pale_ink(grey.view());
  return grey;
}

}  // namespace gpuimg::layout
