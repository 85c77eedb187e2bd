// Real transforms by way of complex ones: twice the work, but VkFFT takes those at any size.
#include "backends/opencl/fft.hpp"
#include "backends/opencl/sources.hpp"

namespace gpuimg::opencl {
namespace {

constexpr int64_t kGroupMultiple = 64;  // leaves the driver good work-group sizes to choose from

class ComplexDetour : public gpu::Fft {
 public:
  ComplexDetour(std::unique_ptr<gpu::Fft> complex, const gpu::FftShape &shape, const Programs &programs,
                Commands &commands)
      : complex_(std::move(complex)),
        shape_(shape),
        commands_(commands),
        whole_(
            create_buffer("allocate memory for an FFT", programs.context(), points() * (shape.f64 ? 16 : 8))),
        program_(programs.build("an FFT kernel", kComplexFftSource,
                                kernel_options(programs.device(), shape.f64))) {}

  void forward(void *buffer) override {
    launch(widen_reals_, buffer);
    complex_->forward(whole_.get());
    launch(keep_half_, buffer);
  }

  void inverse(void *buffer) override {
    launch(widen_half_, buffer);
    complex_->inverse(whole_.get());
    launch(keep_reals_, buffer);
  }

 private:
  [[nodiscard]] int64_t points() const { return shape_.width * shape_.height * shape_.depth * shape_.planes; }

  [[nodiscard]] OwnedKernel kernel(const char *name) const {
    auto kernel = create<OwnedKernel>("create an FFT kernel", clCreateKernel, program_.get(), name);
    set(kernel, 1, whole_.get());
    set(kernel, 2, static_cast<cl_uint>(shape_.width));
    set(kernel, 3, static_cast<cl_uint>(shape_.height));
    set(kernel, 4, static_cast<cl_uint>(shape_.depth));
    set(kernel, 5, static_cast<cl_uint>(points() / shape_.width));
    return kernel;
  }

  template <class T>
  static void set(const OwnedKernel &kernel, cl_uint index, T value) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are passed by value
    check(clSetKernelArg(kernel.get(), index, sizeof(T), &value), "set an argument");
  }

  void launch(const OwnedKernel &kernel, void *buffer) {
    set(kernel, 0, buffer);
    const auto threads = static_cast<size_t>(round_up(points(), kGroupMultiple));
    const auto enqueue = [&](cl_event *event) {
      return clEnqueueNDRangeKernel(commands_.queue(), kernel.get(), 1, nullptr, &threads, nullptr, 0,
                                    nullptr, event);
    };
    check(commands_.launch("of an FFT", enqueue), "launch an FFT kernel");
  }

  std::unique_ptr<gpu::Fft> complex_;
  gpu::FftShape shape_;
  Commands &commands_;
  OwnedBuffer whole_;
  OwnedProgram program_;
  OwnedKernel widen_reals_ = kernel("widen_reals");
  OwnedKernel keep_reals_ = kernel("keep_reals");
  OwnedKernel keep_half_ = kernel("keep_half");
  OwnedKernel widen_half_ = kernel("widen_half");
};

}  // namespace

std::unique_ptr<gpu::Fft> plan_through_complex(const gpu::FftShape &shape, const Programs &programs,
                                               Commands &commands) {
  std::unique_ptr<gpu::Fft> complex = plan_complex_vkfft(shape, programs, commands);
  return complex ? std::make_unique<ComplexDetour>(std::move(complex), shape, programs, commands) : nullptr;
}

}  // namespace gpuimg::opencl
