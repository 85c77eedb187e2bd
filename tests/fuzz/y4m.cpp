// Y4M video. The header that is written for it must read back as the same size.
#include "cli/y4m.hpp"

#include <vector>

#include "cli/library.hpp"
#include "fuzz.hpp"

namespace {

void check_written_header(const cli::VideoFormat &format) {
  const std::string header = cli::grey_y4m_header(format);
  cli::Y4mReader reader(fuzz::save("output", header));
  const cli::VideoFormat &back = reader.read_header();
  fuzz::require(
      back.width == format.width && back.height == format.height && back.kept_tags == format.kept_tags,
      "the written header differs");
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  constexpr int64_t kMostBytes = 1 << 20;
  try {
    cli::Y4mReader reader(fuzz::save("input", fuzz::as_text(data, size)));
    const cli::VideoFormat &format = reader.read_header();
    check_written_header(format);
    if (format.luma_bytes() <= kMostBytes) {
      std::vector<uint8_t> luma(format.luma_bytes());
      while (const std::optional<std::string> line = reader.read_frame(luma.data())) {
        fuzz::require(line->starts_with("FRAME") && line->find('\n') == line->size() - 1, "a bad FRAME line");
      }
    }
  } catch (const cli::Failure &failure) {
    fuzz::require(failure.status() == GPUIMG_ERROR_FORMAT, failure.what());
  }
  return 0;
}
