#include <cmath>
#include <vector>

#include "backends/opencl/fft.hpp"

namespace gpuimg::opencl {
namespace {

// From 1 to 2, without a pattern.
template <class Real>
Real sample_at(size_t index) {
  const uint32_t bits = static_cast<uint32_t>(index) * 0x9E3779B1U;
  return 1 + static_cast<Real>(((bits ^ (bits >> 15)) * 0x2C1B3C6DU) >> 16) / 65536;
}

template <class Real>
bool restores(gpu::Fft &fft, const gpu::FftShape &shape, const Programs &programs, Commands &commands) {
  constexpr double kTolerance = 1e-3;
  const int64_t pitch = 2 * (shape.width / 2 + 1);
  std::vector<Real> samples(pitch * shape.height * shape.depth * shape.planes);
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i] = sample_at<Real>(i);
  }
  const size_t bytes = samples.size() * sizeof(Real);
  const OwnedBuffer buffer = create_buffer("allocate memory for an FFT", programs.context(), bytes);
  check(clEnqueueWriteBuffer(commands.queue(), buffer.get(), CL_TRUE, 0, bytes, samples.data(), 0, nullptr,
                             nullptr),
        "copy to the device");
  fft.forward(buffer.get());
  fft.inverse(buffer.get());
  commands.finish();
  check(clEnqueueReadBuffer(commands.queue(), buffer.get(), CL_TRUE, 0, bytes, samples.data(), 0, nullptr,
                            nullptr),
        "copy from the device");
  const auto points = static_cast<double>(shape.width * shape.height * shape.depth);
  for (size_t row = 0; row < samples.size(); row += pitch) {
    for (size_t i = row; i < row + static_cast<size_t>(shape.width); ++i) {
      if (!(std::abs(samples[i] / points - sample_at<Real>(i)) < kTolerance)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

bool survives_round_trip(gpu::Fft &fft, const gpu::FftShape &shape, const Programs &programs,
                         Commands &commands) {
  return shape.f64 ? restores<double>(fft, shape, programs, commands)
                   : restores<float>(fft, shape, programs, commands);
}

}  // namespace gpuimg::opencl
