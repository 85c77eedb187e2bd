#pragma once

#include <functional>
#include <string_view>

#include "io/files/input_file.hpp"

namespace gpuimg {

// Reads a pipe, or for "-" standard input, into a temporary file without a name. It stops early unless
// `is_wanted` likes the first bytes. A signal whose handler does not restart system calls cancels it.
InputFile read_pipe(const std::string &path, const Limits &limits,
                    const std::function<bool(std::string_view)> &is_wanted);

}  // namespace gpuimg
