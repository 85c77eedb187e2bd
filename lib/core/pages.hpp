#pragma once

#include <optional>
#include <string>

#include "core/bitmap.hpp"
#include "core/image.hpp"
#include "core/report.hpp"

namespace gpuimg {

// Pages or slices that are decoded on demand: how operations see files.
class PageSource {
 public:
  virtual ~PageSource() = default;
  [[nodiscard]] virtual int64_t count() const = 0;
  // Safe to call from many threads at once. Its errors name the page.
  [[nodiscard]] virtual Image read(int64_t page) const = 0;
  // The same pixels for an eighth of the memory, if the page is stored as black and white; else read() it.
  [[nodiscard]] virtual std::optional<Bitmap> read_bitmap(int64_t /*page*/) const { return std::nullopt; }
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
  // Appends one host slice. What the format cannot keep of it becomes a warning in the report.
  virtual void write(const View &page, Report &report) = 0;
};

}  // namespace gpuimg
