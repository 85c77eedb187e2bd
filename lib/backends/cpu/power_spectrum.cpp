#include "backends/cpu/power_spectrum.hpp"

#include "core/buffer.hpp"
#include "core/headroom.hpp"

namespace gpuimg::cpu {
namespace {

constexpr int64_t kLeastPointsPerThread = 1 << 17;

// Transforms a few values, padded with zeros.
template <class T>
class PaddedTransform {
 public:
  using Complex = std::complex<T>;

  PaddedTransform(const ComplexFft<T> &fft, int64_t length)
      : fft_(fft),
        length_(length),
        padded_(first_.reserve<Complex>(length)),
        spectrum_(second_.reserve<Complex>(length)) {
    std::fill_n(padded_, length_, Complex{});
  }

  // `count` must be the same in every call.
  const Complex *operator()(const Complex *values, int64_t stride, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      padded_[i] = values[i * stride];
    }
    if (length_ == 1) {
      return padded_;
    }
    fft_.forward(padded_, spectrum_);
    return spectrum_;
  }

 private:
  const ComplexFft<T> &fft_;
  int64_t length_;
  Buffer first_;
  Buffer second_;
  Complex *padded_;
  Complex *spectrum_;
};

}  // namespace

template <class Fft>
std::shared_ptr<const Fft> SpectrumAnalyser::plan(RecentCache<int64_t, const Fft> &plans, int64_t length) {
  return plans.get(length,
                   [&] { return std::make_shared<Fft>(length, *host_.cache, Planning::reproducible); });
}

std::vector<double> SpectrumAnalyser::power(const View &patch, int64_t width, int64_t height, int64_t depth) {
  return patch.type == SampleType::f32 ? power_with(singles_, patch, width, height, depth)
                                       : power_with(doubles_, patch, width, height, depth);
}

template <class T>
std::vector<double> SpectrumAnalyser::power_with(Plans<T> &plans, const View &patch, int64_t width,
                                                 int64_t height, int64_t depth) {
  using Complex = std::complex<T>;
  Workers &workers = *host_.workers;
  const int64_t parts =
      std::clamp<int64_t>(width * height * depth / kLeastPointsPerThread, 1, workers.count());
  const int64_t columns = width / 2 + 1;
  const int64_t pitch = round_up(columns, Buffer::kAlignment / sizeof(Complex));
  Buffer memory;
  auto *rows = memory.reserve<Complex>(pitch * patch.height * patch.depth);
  const auto x_fft = plan(plans.real, width);
  workers.for_ranges(patch.height * patch.depth, parts, [&](int64_t begin, int64_t end) {
    Buffer scratch;
    auto *padded = scratch.reserve<T>(width);
    require_headroom(kMebibyte + parts * fft_working_bytes(width));
    for (int64_t row = begin; row < end; ++row) {
      const auto *samples = patch.at<T>(0, row % patch.height, row / patch.height);
      std::fill(std::copy_n(samples, patch.width, padded), padded + width, T{0});
      x_fft->forward(padded, rows + row * pitch);
    }
  });

  const auto y_fft = plan(plans.complex, height);
  const auto z_fft = plan(plans.complex, depth);
  std::vector<double> power(columns * height * depth);
  workers.for_ranges(columns, parts, [&](int64_t begin, int64_t end) {
    PaddedTransform along_y(*y_fft, height);
    PaddedTransform along_z(*z_fft, depth);
    std::vector<Complex> sheet(patch.depth * height);
    require_headroom(kMebibyte + parts * fft_working_bytes(std::max(height, depth)));
    for (int64_t x = begin; x < end; ++x) {
      for (int64_t z = 0; z < patch.depth; ++z) {
        std::copy_n(along_y(rows + z * patch.height * pitch + x, pitch, patch.height), height,
                    &sheet[z * height]);
      }
      for (int64_t y = 0; y < height; ++y) {
        const Complex *spectrum = depth > 1 ? along_z(&sheet[y], height, patch.depth) : &sheet[y];
        for (int64_t z = 0; z < depth; ++z) {
          const Complex value = spectrum[z];
          power[(z * height + y) * columns + x] = value.real() * value.real() + value.imag() * value.imag();
        }
      }
    }
  });
  return power;
}

// The Fourier transform of the values' odd extension.
std::vector<double> SpectrumAnalyser::sines(std::span<const double> values) {
  using Complex = std::complex<double>;
  const int64_t half = std::ssize(values) + 1;
  Buffer first;
  Buffer second;
  auto *odd = first.reserve<double>(2 * half);
  auto *spectrum = second.reserve<Complex>(half + 1);
  odd[0] = odd[half] = 0;
  for (int64_t i = 1; i < half; ++i) {
    odd[i] = values[i - 1];
    odd[2 * half - i] = -values[i - 1];
  }
  const auto fft = plan(doubles_.real, 2 * half);
  if (addresses_are_limited()) {
    require_headroom(kMebibyte + fft_working_bytes(2 * half));
  }
  fft->forward(odd, spectrum);
  const double factor = -1 / std::sqrt(2 * static_cast<double>(half));
  std::vector<double> sines(values.size());
  std::transform(spectrum + 1, spectrum + half, sines.begin(),
                 [&](Complex value) { return factor * value.imag(); });
  return sines;
}

}  // namespace gpuimg::cpu
