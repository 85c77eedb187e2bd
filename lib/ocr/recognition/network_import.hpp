#pragma once

#include "interface/lines.hpp"
#include "traineddata/layers.hpp"

namespace gpuimg {

// A file's network as devices run it, with float weights rounded to 8 bits. Null if it has another shape
// than [1,H,0,1 Ct3,3,16 Mp3,3 Lfys L[fr]x... O1c], or a layer of over MAX_CELLS.
std::shared_ptr<const Network> import_network(const traineddata::StoredNetwork &stored, int blank);

}  // namespace gpuimg
