#pragma once

#include "backends/tesseract/model_cursor.hpp"

namespace gpuimg::tess {

struct NetworkFacts {
  int64_t labels = 0;
  bool is_int8 = false;
};

// Moves the cursor over a serialised network, checking that its layers are whole and fit each other.
NetworkFacts check_network(Cursor &cursor);

}  // namespace gpuimg::tess
