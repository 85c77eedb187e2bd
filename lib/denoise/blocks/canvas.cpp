#include "denoise/blocks/canvas.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace gpuimg::vsnr {

Canvas::Canvas(const View &shape, int64_t most_bytes_in_memory) : view_(shape.packed_at(nullptr)) {
  if (shape.slice_bytes() <= most_bytes_in_memory / shape.depth) {
    view_ = memory_.reshape(shape);
    return;
  }
  const char *folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  folder_ = folder != nullptr && *folder != '\0' ? folder : "/tmp";
  std::string path = folder_ + "/gpuimg-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  check(descriptor >= 0);
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  if (!file_) {
    close(descriptor);
    throw std::bad_alloc();
  }
}

void Canvas::check(bool succeeded) const {
  if (!succeeded) {
    fail(GPUIMG_ERROR_FILE, "cannot keep finished blocks in ", folder_, ": ",
         std::generic_category().message(errno),
         "; set TMPDIR to a folder with room, or raise the memory limit");
  }
}

void Canvas::seek(int64_t x, int64_t y, int64_t z) {
  check(fseeko(file_.get(), x * view_.x_stride + y * view_.y_stride + z * view_.z_stride, SEEK_SET) == 0);
}

void Canvas::write(const Point &first, const View &part) {
  if (!file_) {
    convert_samples(part, part_of(view_, first, size_of(part)));
    return;
  }
  const View &row = memory_.reshape(resized(view_, {part.width, 1, 1}));
  for (int64_t z = 0; z < part.depth; ++z) {
    for (int64_t y = 0; y < part.height; ++y) {
      convert_samples(part_of(part, {0, y, z}, size_of(row)), row);
      seek(first[0], first[1] + y, first[2] + z);
      check(std::fwrite(row.data, row.row_bytes(), 1, file_.get()) == 1);
    }
  }
}

View Canvas::rows(int64_t z, int64_t first, int64_t count) {
  const Point size = {view_.width, count, 1};
  if (!file_) {
    return part_of(view_, {0, first, z}, size);
  }
  const View &rows = memory_.reshape(resized(view_, size));
  seek(0, first, z);
  check(std::fread(rows.data, rows.slice_bytes(), 1, file_.get()) == 1);
  return rows;
}

}  // namespace gpuimg::vsnr
