#pragma once

#include "interface/lines.hpp"

namespace reference {

// One strip's steps as docs/internals/recognition.md states them. It shares only types and constants with the
// library.
std::vector<gpuimg::Step> read_line(const gpuimg::Network &network, const gpuimg::PagePixels &page,
                                    const gpuimg::Strip &strip);

}  // namespace reference
