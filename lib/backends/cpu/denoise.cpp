#include "backends/cpu/denoise.hpp"

#include "core/limits.hpp"

namespace gpuimg::cpu {
namespace {

// Above this, one plane fills the shared cache, and all threads do better to work on it together.
constexpr int64_t kLargestPlaneForOneThread = 1 << 20;
// A smaller share of a plane is not worth two barriers a step.
constexpr int64_t kLeastPixelsPerThread = 1 << 13;

// G / N, column after column.
template <class T>
const T *fill_gain(const DenoiseJob &job, Buffer &memory, Workers &workers) {
  // Smaller gains change nothing, and would slow the transforms down with subnormal numbers.
  constexpr double kNegligible = sizeof(T) == sizeof(float) ? 1e-24 : 1e-100;
  const NoiseSpectrum &spectrum = *job.spectrum;
  const int64_t columns = spectrum.columns();
  const int64_t rows = spectrum.y.grid;
  const auto pixels = static_cast<double>(spectrum.x.grid * rows);
  const double strength = job.beta * job.weight;
  T *gain = memory.reserve<T>(columns * rows);
  workers.for_each(divide_up(columns, kColumnBlock), [&](int64_t block) {
    const int64_t end = std::min(columns, (block + 1) * kColumnBlock);
    for (int64_t y = 0; y < rows; ++y) {
      for (int64_t x = block * kColumnBlock; x < end; ++x) {
        const double difference_2 = spectrum.x_difference_2[x] + spectrum.y_difference_2[y];
        const double power = std::min(strength * spectrum.power[y * columns + x], DenoiseJob::kLargestPower);
        const double value = power / ((1 + power * difference_2) * pixels);
        gain[x * rows + y] = difference_2 > 0 && value > kNegligible ? static_cast<T>(value) : T{0};
      }
    }
  });
  return gain;
}

void convert_samples(const View &from, const View &to) {
  std::vector<double> row(from.width);
  for (int64_t y = 0; y < from.height; ++y) {
    read_row(from, y, row.data());
    write_row(row.data(), to, y);
  }
}

}  // namespace

void Denoiser::run(const DenoiseJob &job, const View &in, const View &out, SliceTally &tally) {
  if (job.precision == SampleType::f32) {
    run_in<float>(job, in, out, tally, float_ffts_);
  } else {
    run_in<double>(job, in, out, tally, double_ffts_);
  }
}

template <class T>
void Denoiser::run_in(const DenoiseJob &job, const View &in, const View &out, SliceTally &tally,
                      FftCache<T> &ffts) {
  Workers &workers = *host_.workers;
  const int64_t width = job.spectrum->x.grid;
  const int64_t height = job.spectrum->y.grid;
  const int64_t pixels = width * height;
  const int64_t wanted =
      pixels <= kLargestPlaneForOneThread ? std::min<int64_t>(workers.count(), in.depth) : 1;
  const int64_t at_once = slices_within_limit(
      wanted, kSolverPlanes * pixels * static_cast<int64_t>(sizeof(T)), host_.memory_limit);
  const int64_t threads_each =
      std::clamp<int64_t>(pixels / kLeastPixelsPerThread, 1, divide_up(workers.count(), at_once));

  const auto fft = ffts.get({width, height, job.patient}, [&] {
    return std::make_shared<GridFft<T>>(width, height, *host_.cache, job.patient);
  });
  const auto gain_memory = gains_.lease();
  const T *gain = fill_gain<T>(job, *gain_memory, workers);
  std::atomic<int64_t> next = 0;
  workers.for_each(at_once, [&](int64_t /*lane*/) {
    const auto scratch = scratch_.lease();
    PlaneSolver<T> solver(job, *fft, gain, *scratch, workers, threads_each);
    for (int64_t z = next++; z < in.depth; z = next++) {
      for (int64_t channel = 0; channel < in.colour_channels(); ++channel) {
        solver.solve(in.slice(z).channel(channel), out.slice(z).channel(channel), tally);
      }
      if (in.has_alpha) {
        convert_samples(in.slice(z).channel(in.channels - 1), out.slice(z).channel(in.channels - 1));
      }
      tally.finish(1);
    }
  });
}

}  // namespace gpuimg::cpu
