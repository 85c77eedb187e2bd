#pragma once

#include "core/view.hpp"
#include "interface/lines.hpp"
#include "runtime/choice/workload.hpp"

namespace gpuimg {

// By default that of Tesseract's English.
struct NetworkShape {
  static constexpr int kUsualHeight = 36;

  int height = kUsualHeight;
  std::vector<int> cells = {48, 96, 96, 192};  // the third layer is reversed
  int labels = 112;
};

// The same weights each time.
std::shared_ptr<const Network> random_network(const NetworkShape &shape);

// Each trial line has this many steps. They are short, so that a small trial fills a large device.
constexpr int kTrialSteps = 24;

// Lines that cover a grey image, for a made-up network of the size of Tesseract's English one.
LineBatch trial_lines(const View &image);

// The work of reading so many pages, as the number of pixels of a trial that takes as long.
Workload line_workload(const Network &network, int64_t pages, int64_t steps_a_page);

}  // namespace gpuimg
