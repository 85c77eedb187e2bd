// OpenJPEG fills in tiles that are missing, and ignores data that is left over. A file whose size was changed
// would thus decode, slowly, to a wrong picture. The headers of its packets tell at once: they describe each
// code block of the claimed size, and their lengths must add up to the tile's data (ITU-T T.800, annex B).
#pragma once

#include <string_view>

namespace gpuimg {

// False if the codestream's tiles and packets do not make up the size in its SIZ marker, which must have been
// checked for absurd values. Packets that are coded with rare options are taken on trust.
bool jpeg2000_data_fits_size(std::string_view codestream);

}  // namespace gpuimg
