#include "backends/cpu/fft.hpp"

#include <fftw3.h>

#include <mutex>

#include "backends/cpu/processor.hpp"
#include "core/buffer.hpp"

namespace gpuimg::cpu {
namespace {

template <class T>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan_s;
  using Complex = fftwf_complex;
  static constexpr auto plan_r2c = fftwf_plan_dft_r2c_1d;
  static constexpr auto plan_c2r = fftwf_plan_dft_c2r_1d;
  static constexpr auto plan_c2c = fftwf_plan_dft_1d;
  static constexpr auto r2c = fftwf_execute_dft_r2c;
  static constexpr auto c2r = fftwf_execute_dft_c2r;
  static constexpr auto c2c = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
  static constexpr auto import_wisdom = fftwf_import_wisdom_from_string;
  static constexpr auto export_wisdom = fftwf_export_wisdom_to_string;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan_s;
  using Complex = fftw_complex;
  static constexpr auto plan_r2c = fftw_plan_dft_r2c_1d;
  static constexpr auto plan_c2r = fftw_plan_dft_c2r_1d;
  static constexpr auto plan_c2c = fftw_plan_dft_1d;
  static constexpr auto r2c = fftw_execute_dft_r2c;
  static constexpr auto c2r = fftw_execute_dft_c2r;
  static constexpr auto c2c = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
  static constexpr auto import_wisdom = fftw_import_wisdom_from_string;
  static constexpr auto export_wisdom = fftw_export_wisdom_to_string;
};

// Of FFTW's functions only the execution of a plan is thread-safe.
std::mutex &planner_mutex() {
  static auto *const mutex = new std::mutex;
  return *mutex;
}

template <class T>
struct DestroyPlan {
  void operator()(typename Fftw<T>::Plan *plan) const {
    const std::lock_guard lock(planner_mutex());
    Fftw<T>::destroy(plan);
  }
};

template <class T>
using Plan = std::unique_ptr<typename Fftw<T>::Plan, DestroyPlan<T>>;

template <class T, class Planner>
Plan<T> make_plan(int64_t length, bool patient, const Planner &planner) {
  const std::lock_guard lock(planner_mutex());
  Plan<T> plan(planner(static_cast<int>(length), patient ? FFTW_MEASURE : FFTW_ESTIMATE));
  if (!plan) {
    fail(GPUIMG_ERROR_DEVICE, "FFTW cannot plan a transform of length ", length);
  }
  return plan;
}

template <class T>
std::string wisdom_key() {
  static const std::string processor = describe_processor().name;
  return join(processor, '\n', fftw_version, '\n', sizeof(T));
}

template <class T>
void load_wisdom(Cache &cache) {
  if (const std::optional<std::string> wisdom = cache.load("fftw", wisdom_key<T>())) {
    const std::lock_guard lock(planner_mutex());
    Fftw<T>::import_wisdom(wisdom->c_str());
  }
}

template <class T>
void save_wisdom(Cache &cache) {
  load_wisdom<T>(cache);  // what other processes have added meanwhile
  const std::lock_guard lock(planner_mutex());
  const std::unique_ptr<char, void (*)(void *)> wisdom(Fftw<T>::export_wisdom(), std::free);
  if (wisdom) {
    cache.store("fftw", wisdom_key<T>(), wisdom.get());
  }
}

template <class T>
typename Fftw<T>::Complex *as_fftw(std::complex<T> *values) {
  return reinterpret_cast<typename Fftw<T>::Complex *>(values);
}

}  // namespace

template <class T>
struct GridFft<T>::Plans {
  Plan<T> row_forward;
  Plan<T> row_inverse;
  Plan<T> column_forward;
  Plan<T> column_inverse;
};

template <class T>
GridFft<T>::GridFft(int64_t width, int64_t height, Cache &cache, bool patient)
    : plans_(std::make_unique<Plans>()) {
  using F = Fftw<T>;
  load_wisdom<T>(cache);
  Buffer first;
  Buffer second;
  auto *a = as_fftw(first.reserve<Complex>(std::max(width, height)));
  auto *b = as_fftw(second.reserve<Complex>(std::max(width, height)));
  auto *real = reinterpret_cast<T *>(a);
  plans_->row_forward =
      make_plan<T>(width, patient, [&](int n, unsigned flags) { return F::plan_r2c(n, real, b, flags); });
  plans_->row_inverse =
      make_plan<T>(width, patient, [&](int n, unsigned flags) { return F::plan_c2r(n, b, real, flags); });
  plans_->column_forward = make_plan<T>(
      height, patient, [&](int n, unsigned flags) { return F::plan_c2c(n, a, b, FFTW_FORWARD, flags); });
  plans_->column_inverse = make_plan<T>(
      height, patient, [&](int n, unsigned flags) { return F::plan_c2c(n, a, b, FFTW_BACKWARD, flags); });
  if (patient) {
    save_wisdom<T>(cache);
  }
}

template <class T>
GridFft<T>::~GridFft() = default;

template <class T>
void GridFft<T>::row_forward(T *in, Complex *out) const {
  Fftw<T>::r2c(plans_->row_forward.get(), in, as_fftw(out));
}

template <class T>
void GridFft<T>::row_inverse(Complex *in, T *out) const {
  Fftw<T>::c2r(plans_->row_inverse.get(), as_fftw(in), out);
}

template <class T>
void GridFft<T>::column_forward(Complex *in, Complex *out) const {
  Fftw<T>::c2c(plans_->column_forward.get(), as_fftw(in), as_fftw(out));
}

template <class T>
void GridFft<T>::column_inverse(Complex *in, Complex *out) const {
  Fftw<T>::c2c(plans_->column_inverse.get(), as_fftw(in), as_fftw(out));
}

template class GridFft<float>;
template class GridFft<double>;

std::vector<double> power_spectrum(const View &patch, int64_t width, int64_t height, const Host &host) {
  Workers &workers = *host.workers;
  using Complex = std::complex<double>;
  const GridFft<double> fft(width, height, *host.cache, false);
  const int64_t columns = width / 2 + 1;
  const int64_t pitch = round_up(columns, Buffer::kAlignment / sizeof(Complex));
  Buffer memory;
  auto *rows = memory.reserve<Complex>(pitch * patch.height);
  workers.for_ranges(patch.height, workers.count(), [&](int64_t begin, int64_t end) {
    Buffer scratch;
    auto *padded = scratch.reserve<double>(width);
    for (int64_t y = begin; y < end; ++y) {
      std::fill(std::copy_n(patch.at<double>(0, y), patch.width, padded), padded + width, 0.0);
      fft.row_forward(padded, rows + y * pitch);
    }
  });
  std::vector<double> power(columns * height);
  workers.for_ranges(columns, workers.count(), [&](int64_t begin, int64_t end) {
    Buffer first;
    Buffer second;
    auto *padded = first.reserve<Complex>(height);
    auto *spectrum = second.reserve<Complex>(height);
    for (int64_t column = begin; column < end; ++column) {
      for (int64_t y = 0; y < height; ++y) {
        padded[y] = y < patch.height ? rows[y * pitch + column] : 0;
      }
      fft.column_forward(padded, spectrum);
      for (int64_t y = 0; y < height; ++y) {
        const Complex value = spectrum[y];
        power[y * columns + column] = value.real() * value.real() + value.imag() * value.imag();
      }
    }
  });
  return power;
}

}  // namespace gpuimg::cpu
