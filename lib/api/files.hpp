#pragma once

#include "io/file_sink.hpp"

namespace gpuimg {

// The pages behind the ABI's handles. All refuse null.

// As they are shown.
const FileSource &source_of(const gpuimg_reader *reader);
// As gpuimg_reader_read gives them: ImageJ and OME files have their samples, whatever their colour table.
const FileSource &samples_of(const gpuimg_reader *reader);
OutputSink &sink_of(gpuimg_writer *writer);

}  // namespace gpuimg
