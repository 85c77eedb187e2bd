#pragma once

#include "api/boundary.hpp"
#include "runtime/choice/placement.hpp"

namespace gpuimg {

// The fields that gpuimg_canny_options and gpuimg_denoise_options share.
template <class Options>
CallSettings read_call_settings(const Options &options, Memory memory) {
  const Stream stream{options.stream, options.use_stream != 0 || options.stream != nullptr};
  check_argument(!stream.given || memory != Memory::host,
                 "a stream is given, but the image is in host memory; streams order work on device memory");
  return {text_or_empty(options.device), stream, {options.progress, options.user_data}};
}

}  // namespace gpuimg
