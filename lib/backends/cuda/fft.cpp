#include "backends/cuda/fft.hpp"

#include <cufft.h>

#include <array>

#include "backends/cuda/current_device.hpp"

namespace gpuimg::cuda {
namespace {

// Without room for its own kernels and tables, cuFFT only reports an internal error.
void check_fft(cufftResult result, const char *action) {
  constexpr int64_t kLittleMemory = int64_t{256} << 20;
  if (result == CUFFT_ALLOC_FAILED || (result == CUFFT_INTERNAL_ERROR && free_memory() < kLittleMemory)) {
    fail(GPUIMG_ERROR_MEMORY, "cuFFT failed to ", action, ": out of memory",
         cure_for(cudaErrorMemoryAllocation));
  }
  if (result != CUFFT_SUCCESS) {
    fail(GPUIMG_ERROR_DEVICE, "cuFFT failed to ", action, ": error ", static_cast<int>(result));
  }
}

class Plan {
 public:
  Plan() { check_fft(cufftCreate(&handle_), "create a plan"); }
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;
  ~Plan() { cufftDestroy(handle_); }

  // Without a layout of its own, a transform in place has the padded rows that FftShape describes. Returns
  // the size of the work area that it needs.
  [[nodiscard]] int64_t make(const gpu::FftShape &shape, cufftType type) const {
    std::array<long long, 3> sizes = {shape.depth, shape.height, shape.width};
    const int rank = shape.depth > 1 ? 3 : 2;
    size_t work_bytes = 0;
    check_fft(cufftSetAutoAllocation(handle_, 0), "plan a transform");
    check_fft(cufftMakePlanMany64(handle_, rank, &sizes[3 - rank], nullptr, 1, 0, nullptr, 1, 0, type,
                                  shape.planes, &work_bytes),
              "plan a transform");
    return static_cast<int64_t>(work_bytes);
  }

  void bind(cudaStream_t stream, const gpu::DeviceBuffer &area) const {
    check_fft(cufftSetStream(handle_, stream), "set its stream");
    check_fft(cufftSetWorkArea(handle_, area.handle()), "take its work area");
  }

  [[nodiscard]] cufftHandle handle() const { return handle_; }

 private:
  cufftHandle handle_ = 0;
};

class CuFft : public gpu::Fft {
 public:
  CuFft(const gpu::FftShape &shape, gpu::Queue &queue, cudaStream_t stream) : f64_(shape.f64) {
    const int64_t forward_bytes = forward_.make(shape, f64_ ? CUFFT_D2Z : CUFFT_R2C);
    const int64_t inverse_bytes = inverse_.make(shape, f64_ ? CUFFT_Z2D : CUFFT_C2R);
    work_area_ = queue.allocate(std::max({forward_bytes, inverse_bytes, int64_t{1}}));
    forward_.bind(stream, *work_area_);
    inverse_.bind(stream, *work_area_);
  }

  void forward(void *buffer) override {
    const cufftHandle plan = forward_.handle();
    check_fft(
        f64_ ? cufftExecD2Z(plan, static_cast<double *>(buffer), static_cast<cufftDoubleComplex *>(buffer))
             : cufftExecR2C(plan, static_cast<float *>(buffer), static_cast<cufftComplex *>(buffer)),
        "run a forward transform");
  }

  void inverse(void *buffer) override {
    const cufftHandle plan = inverse_.handle();
    check_fft(
        f64_ ? cufftExecZ2D(plan, static_cast<cufftDoubleComplex *>(buffer), static_cast<double *>(buffer))
             : cufftExecC2R(plan, static_cast<cufftComplex *>(buffer), static_cast<float *>(buffer)),
        "run an inverse transform");
  }

 private:
  bool f64_;
  Plan forward_;
  Plan inverse_;
  // Shared by the two plans, which never run at once. It is destroyed before them, and that waits for their
  // queued work.
  std::unique_ptr<gpu::DeviceBuffer> work_area_;
};

}  // namespace

std::unique_ptr<gpu::Fft> plan_fft(const gpu::FftShape &shape, gpu::Queue &queue, cudaStream_t stream) {
  return std::make_unique<CuFft>(shape, queue, stream);
}

}  // namespace gpuimg::cuda
