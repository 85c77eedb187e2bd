// What the pipeline asks of an engine.
#pragma once

#include <functional>

#include "core/pages.hpp"
#include "interface/lines.hpp"
#include "ocr/document.hpp"
#include "ocr/memory_budget.hpp"

namespace gpuimg {

// What the pages of one call share.
struct PageTools {
  const PageSource &source;
  double dpi;  // 0 for the pages' own
  MemoryBudget &budget;
  std::function<void()> poll;  // throws if the call is to stop
  bool needs_artwork = false;
};

struct WantedLine {
  std::shared_ptr<const Network> network;
  Strip strip{};
  std::shared_ptr<const Step> steps;  // what the network made of it
};

// One page on its way to text. It is used by one thread at a time.
class PageWork {
 public:
  virtual ~PageWork() = default;

  // Decodes the page, and sets `shape`. Its errors name the page.
  virtual void load(int64_t page) = 0;
  // Goes on until it has the text, or wants lines read. Then it is called again with their steps.
  virtual void advance() = 0;

  View shape;                      // the page's size and resolution, without samples
  std::vector<WantedLine> wanted;  // empty once the text is there
  PagePixels pixels;               // that the wanted lines are cut from
  int64_t held_bytes = 0;          // while it waits for them
  TextElement text;
  double sureness = 0;  // of the network, over that text
  Unread unread;
  std::shared_ptr<const Artwork> artwork;

 protected:
  void set_shape(const View &page, double dpi) {
    shape = page.packed_at(nullptr);
    shape.x_dpi = dpi != 0 ? dpi : shape.x_dpi;
    shape.y_dpi = dpi != 0 ? dpi : shape.y_dpi;
  }
};

}  // namespace gpuimg
