// The one context that all calls share, until gpuimg_configure replaces it.
#pragma once

#include <gpuimg.h>

#include <memory>

namespace matlab {

// Null is the library's default. Whatever uses a context holds it, since a callback may replace it.
using Context = std::shared_ptr<gpuimg_context>;
Context current_context();

}  // namespace matlab
