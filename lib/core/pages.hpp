#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "core/report.hpp"
#include "core/stack_info.hpp"
#include "core/stored_image.hpp"

namespace gpuimg {

// The rows of `page`, from `first_row` on, that `wanted` has room for. Refuses a page of another format.
inline View rows_of(View page, int64_t first_row, const View &wanted) {
  const bool has_rows = first_row >= 0 && first_row + wanted.height <= page.height;
  page.offset += first_row * page.y_stride;
  page.height = wanted.height;
  page.z_stride = page.slice_bytes();
  if (!has_rows || !page.same_slice_format(wanted)) {
    fail(GPUIMG_ERROR_FORMAT, "the page differs in size, type or channels from what was expected");
  }
  return page;
}

// Pages or slices that are decoded on demand: how operations see files.
class PageSource {
 public:
  virtual ~PageSource() = default;
  [[nodiscard]] virtual int64_t count() const = 0;
  // Safe to call from many threads at once. Its errors name the page.
  [[nodiscard]] virtual Image read(int64_t page) const = 0;
  // What read() would give, without the samples.
  [[nodiscard]] virtual View shape(int64_t page) const { return read(page).view().packed_at(nullptr); }
  // Reads rows from `first_row` on into a packed host slice, which has the page's width, type and channels.
  virtual void read_into(int64_t page, int64_t first_row, const View &rows) const {
    copy_samples(rows_of(read(page).view(), first_row, rows), rows);
  }
  // The same pixels for an eighth of the memory, if the page is stored as black and white; else read() it.
  [[nodiscard]] virtual std::optional<Bitmap> read_bitmap(int64_t /*page*/) const { return std::nullopt; }
  // The page's own bytes, if it is one JPEG, Group 4 or JPEG 2000 stream.
  [[nodiscard]] virtual std::optional<StoredImage> read_stored(int64_t /*page*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual StackInfo stack() const { return {.slices = count()}; }
  // The file that holds the page.
  [[nodiscard]] virtual std::string path(int64_t page) const = 0;
  // For messages: "scan.tif, page 12", or the path alone for a file of one page.
  [[nodiscard]] virtual std::string describe(int64_t page) const = 0;
};

class PageSink {
 public:
  virtual ~PageSink() = default;
  // Announces the pages to come, so that a format that cannot hold them is refused before any work.
  virtual void expect(int64_t page_count) = 0;
  // Before the first write: the pages to come are made from those of `source`, one for one, and keep its
  // metadata. This announces them, too.
  virtual void inherit(const PageSource &source) { expect(source.count()); }
  // Appends each slice of a host view, on the context's threads; one call at a time. What the format cannot
  // keep becomes a warning in the report.
  virtual void write(const View &pages, Report &report) = 0;
  // Appends the next rows of a page that is `page_height` high.
  virtual void write_rows(const View &rows, int64_t page_height, Report &report) = 0;
};

}  // namespace gpuimg
