#include "denoise/kernel.hpp"

#include "core/moments.hpp"
#include "denoise/parts.hpp"

namespace gpuimg::vsnr {
namespace {

Kernel copy_of(const View &view) {
  Kernel kernel{size_of(view), std::vector<double>(view.width * view.height * view.depth)};
  convert_samples(view, kernel.view());
  return kernel;
}

}  // namespace

Kernel read_kernel(const View &psi) {
  check_argument(psi.channels == 1, "psi must have one channel, not ", psi.channels);
  Point first = size_of(psi);
  Point end{};
  std::vector<double> row(psi.width);
  for (int64_t z = 0; z < psi.depth; ++z) {
    for (int64_t y = 0; y < psi.height; ++y) {
      read_row(psi.slice(z), y, row.data());
      for (int64_t x = 0; x < psi.width; ++x) {
        check_argument(std::isfinite(row[x]), "psi is ", row[x], " at column ", x, ", row ", y,
                       "; it must be finite");
        if (row[x] != 0) {
          first = {std::min(first[0], x), std::min(first[1], y), std::min(first[2], z)};
          end = {std::max(end[0], x + 1), std::max(end[1], y + 1), z + 1};
        }
      }
    }
  }
  return end[0] == 0
             ? Kernel{}
             : copy_of(part_of(psi, first, {end[0] - first[0], end[1] - first[1], end[2] - first[2]}));
}

Kernel kernel_of_sample(const View &sample, const Point &largest, const SampleCurve &curve, double scale) {
  Kernel kernel = copy_of(part_of(sample, {},
                                  {std::min(sample.width, largest[0]), std::min(sample.height, largest[1]),
                                   std::min(sample.depth, largest[2])}));
  Moments moments;
  for (double &value : kernel.samples) {
    value = curve(value);
    if (std::isfinite(value)) {
      moments.merge({1, value, 0, value, value});
    }
  }
  check_argument(moments.min < moments.max, "the noise sample is constant; it must show the noise");
  const double factor = 1 / (scale * std::sqrt(moments.count));
  for (double &value : kernel.samples) {
    value = std::isfinite(value) ? (value - moments.mean) * factor : 0;
  }
  return kernel;
}

}  // namespace gpuimg::vsnr
