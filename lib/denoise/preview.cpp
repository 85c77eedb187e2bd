#include "denoise/preview.hpp"

#include <cstring>
#include <numbers>

#include "core/quantile.hpp"
#include "denoise/parts.hpp"
#include "denoise/settings.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kPanels = 4;
constexpr int64_t kGap = 8;
constexpr double kWhite = 255;

using Panel = std::vector<double>;

Panel grey_of(const View &slice) {
  Panel grey(slice.width * slice.height);
  std::vector<double> row(slice.width);
  for (int64_t y = 0; y < slice.height; ++y) {
    for (int64_t c = 0; c < slice.channels; ++c) {
      read_row(slice.channel(c), y, row.data());
      for (int64_t x = 0; x < slice.width; ++x) {
        grey[y * slice.width + x] += row[x] / static_cast<double>(slice.channels);
      }
    }
  }
  return grey;
}

// Of the finite values, without the few most extreme.
Range shown_range(Panel values) {
  constexpr double kOutliers = 0.001;
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return {quantile(values, kOutliers), quantile(values, 1 - kOutliers)};
}

// log |FFT|^2 with frequency 0 in the middle. A Hann window keeps the borders from drawing a cross.
Panel spectrum_of(HostDevice &cpu, Panel grey, int64_t width, int64_t height, const Range &range) {
  const auto hann = [](int64_t i, int64_t n) {
    return std::pow(std::sin(std::numbers::pi * (static_cast<double>(i) + 0.5) / static_cast<double>(n)), 2);
  };
  std::vector<double> across(width);
  for (int64_t x = 0; x < width; ++x) {
    across[x] = hann(x, width);
  }
  for (int64_t y = 0; y < height; ++y) {
    const double down = hann(y, height);
    for (int64_t x = 0; x < width; ++x) {
      double &value = grey[y * width + x];
      value = std::isfinite(value) ? (value - (range.min + range.max) / 2) * across[x] * down : 0;
    }
  }
  const int64_t nx = fast_size(width);
  const int64_t ny = fast_size(height);
  const std::vector<double> power =
      cpu.power_spectrum(View::packed(grey.data(), SampleType::f64, width, height), nx, ny, 1);
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      const int64_t kx = (x - width / 2) * nx / width;
      const int64_t ky = (y - height / 2) * ny / height * (kx < 0 ? -1 : 1);
      grey[y * width + x] = std::log(power[(ky + ny) % ny * (nx / 2 + 1) + std::abs(kx)]);
    }
  }
  return grey;
}

void draw(const Panel &panel, const Range &range, const View &target) {
  std::vector<double> row(target.width);
  for (int64_t y = 0; y < target.height; ++y) {
    for (int64_t x = 0; x < target.width; ++x) {
      const double value = panel[y * target.width + x];
      row[x] = kWhite * (range.max > range.min ? (value - range.min) / (range.max - range.min) : 0.5);
    }
    write_row(row.data(), target, y);
  }
}

}  // namespace

Image draw_preview(HostDevice &cpu, const View &before, const View &after) {
  const int64_t width = before.width;
  Image picture(View::packed(nullptr, SampleType::u8, kPanels * (width + kGap) - kGap, before.height));
  std::memset(picture.view().data, static_cast<int>(kWhite), picture.view().slice_bytes());
  const auto place = [&](int64_t panel) {
    return part_of(picture.view(), {panel * (width + kGap), 0, 0}, size_of(before));
  };
  Panel first = grey_of(before);
  Panel other = grey_of(after);
  const Range range = shown_range(first);
  draw(first, range, place(0));
  draw(other, range, place(1));

  std::transform(first.begin(), first.end(), other.begin(), other.begin(), std::minus<>());
  const Range of_noise = shown_range(other);
  const double swing = std::max(-of_noise.min, of_noise.max);
  draw(other, {-swing, swing}, place(2));

  other = spectrum_of(cpu, std::move(first), width, before.height, range);
  draw(other, shown_range(other), place(3));
  return picture;
}

}  // namespace gpuimg::vsnr
