#include "backends/cuda/fft.hpp"

#include <cufft.h>

#include <array>

namespace gpuimg::cuda {
namespace {

void check(cufftResult result, const char *action) {
  if (result == CUFFT_ALLOC_FAILED) {
    fail(GPUIMG_ERROR_MEMORY, "cuFFT failed to ", action, ": out of memory");
  }
  if (result != CUFFT_SUCCESS) {
    fail(GPUIMG_ERROR_DEVICE, "cuFFT failed to ", action, ": error ", static_cast<int>(result));
  }
}

class Plan {
 public:
  Plan() { check(cufftCreate(&handle_), "create a plan"); }
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;
  ~Plan() { cufftDestroy(handle_); }

  // Without a layout of its own, a transform in place has the padded rows that FftShape describes.
  void make(const gpu::FftShape &shape, cufftType type) const {
    std::array<long long, 3> sizes = {shape.depth, shape.height, shape.width};
    const int rank = shape.depth > 1 ? 3 : 2;
    size_t work_bytes = 0;
    check(cufftMakePlanMany64(handle_, rank, &sizes[3 - rank], nullptr, 1, 0, nullptr, 1, 0, type,
                              shape.planes, &work_bytes),
          "plan a transform");
  }

  [[nodiscard]] cufftHandle on(cudaStream_t stream) const {
    check(cufftSetStream(handle_, stream), "set its stream");
    return handle_;
  }

 private:
  cufftHandle handle_ = 0;
};

class CuFft : public gpu::Fft {
 public:
  CuFft(const gpu::FftShape &shape, const cudaStream_t &stream) : f64_(shape.f64), stream_(stream) {
    forward_.make(shape, f64_ ? CUFFT_D2Z : CUFFT_R2C);
    inverse_.make(shape, f64_ ? CUFFT_Z2D : CUFFT_C2R);
  }

  void forward(void *buffer) override {
    const cufftHandle plan = forward_.on(stream_);
    check(f64_ ? cufftExecD2Z(plan, static_cast<double *>(buffer), static_cast<cufftDoubleComplex *>(buffer))
               : cufftExecR2C(plan, static_cast<float *>(buffer), static_cast<cufftComplex *>(buffer)),
          "run a forward transform");
  }

  void inverse(void *buffer) override {
    const cufftHandle plan = inverse_.on(stream_);
    check(f64_ ? cufftExecZ2D(plan, static_cast<cufftDoubleComplex *>(buffer), static_cast<double *>(buffer))
               : cufftExecC2R(plan, static_cast<cufftComplex *>(buffer), static_cast<float *>(buffer)),
          "run an inverse transform");
  }

 private:
  bool f64_;
  const cudaStream_t &stream_;
  Plan forward_;
  Plan inverse_;
};

}  // namespace

std::unique_ptr<gpu::Fft> plan_fft(const gpu::FftShape &shape, const cudaStream_t &stream) {
  return std::make_unique<CuFft>(shape, stream);
}

}  // namespace gpuimg::cuda
