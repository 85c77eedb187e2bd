// A row of letters, redrawn level and black on white, without the ground that it stands on.
#pragma once

#include <vector>

#include "ocr/layout/display/chains.hpp"
#include "ocr/layout/display/cuts.hpp"
#include "ocr/layout/writing.hpp"

namespace gpuimg::layout {

struct Cutout {
  Image picture;
  TextLine line;      // in the picture
  Affine to_upright;  // from the picture to the chain's frame
};

// The chain was found at this cut, in a frame in which the page is upright. Its line goes on wherever the
// same ink does. Gives two cutouts if the letters may be of one colour or of several.
std::vector<Cutout> cut_out(const Scan &page, const Affine &upright_to_page, const Chain &chain,
                            const Cut &cut, const Writing &writing);

}  // namespace gpuimg::layout
