// MRC files.
#include "file_checks.hpp"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (const std::string_view file = fuzz::as_text(data, size); fuzz::format_of(file) == "MRC") {
    fuzz::check_file(file);
  }
  return 0;
}
