#pragma once

#include "core/pages.hpp"

namespace gpuimg {

// The pages behind the ABI's handles. Both refuse null.
const PageSource &source_of(const gpuimg_reader *reader);
PageSink &sink_of(gpuimg_writer *writer);

}  // namespace gpuimg
