// Ink is what differs from its surroundings. These steps redraw a page so that all of it is dark on light.
// `page` is 8-bit grey or RGB, and `grey` is the grey page that is being made of it.
#pragma once

#include "core/image.hpp"
#include "ocr/layout/ink/survey.hpp"

namespace gpuimg::layout {

// All the steps. Black print on plain paper comes back as its luma. An RGB page is handed on to `colours`.
Image dark_on_light(Image page, Image *colours = nullptr);

// Removes highlighter, stamps and watermarks from over the print, and darkens ink that differs from the paper
// only in its hue.
void separate_colours(const View &page, const ColourSurvey &survey, const View &grey);

// Redraws each area of one colour that holds letters, such as a bubble, a shaded cell or a whole dark page,
// as paper with ink on it. `page` and `grey` may be the same.
void redraw_grounds(const View &page, const Bitmap &flat, const View &grey);

// On paper without grain, as in a screenshot, makes pale letters as dark as the others.
void darken_pale_ink(const View &grey);

}  // namespace gpuimg::layout
