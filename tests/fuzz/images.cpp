// Files of the formats that have no target of their own, or of none.
#include "file_checks.hpp"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string_view file = fuzz::as_text(data, size);
  const std::string_view format = fuzz::format_of(file);
  if (format != "TIFF" && format != "MRC" && format != "NumPy" && format != "PDF") {
    fuzz::check_file(file);
  }
  return 0;
}
