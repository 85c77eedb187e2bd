#include "denoise/kernel.hpp"

#include <numbers>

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
  // Without a taper, the sample's edges would spread power along both axes of the spectrum.
  const auto taper = [&](int64_t place, int axis) {
    const auto side = static_cast<double>(kernel.size[axis]);
    return std::sin(std::numbers::pi * (static_cast<double>(place % kernel.size[axis]) + 0.5) / side);
  };
  double squared_weights = 0;
  for (int64_t i = 0; i < std::ssize(kernel.samples); ++i) {
    double &value = kernel.samples[i];
    const double weight = std::isfinite(value) ? taper(i, 0) * taper(i / kernel.size[0], 1) : 0;
    value = weight > 0 ? (value - moments.mean) * weight : 0;
    squared_weights += weight * weight;
  }
  for (double &value : kernel.samples) {
    value /= scale * std::sqrt(squared_weights);
  }
  return kernel;
}

}  // namespace gpuimg::vsnr
