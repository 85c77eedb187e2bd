#pragma once

#include "io/pdf/module/image.hpp"
#include "io/pdf/module/survey.hpp"

namespace gpuimg::pdf {

// Gives each run its final role, and says what the page shows. `image` is not set.
PdfPage judge_page(Survey &survey);

// Those of the runs that judge_page() has given this role.
std::vector<PdfGlyph> take_glyphs(Survey &survey, TextRun::Role role);

// The page's one picture, if it can be taken from the file without drawing the page.
std::optional<ImageStream> sole_image(const Survey &survey);

}  // namespace gpuimg::pdf
