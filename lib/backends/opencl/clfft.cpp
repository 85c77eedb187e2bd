#include "backends/opencl/fft.hpp"

#include <clFFT.h>
#include <unistd.h>

namespace gpuimg::opencl {
namespace {

// clFFT's plans share kernels and tables, which it does not guard well enough. It is never torn down, since
// the program may be using it too.
std::unique_lock<std::mutex> lock_library() {
  static auto *const mutex = new std::mutex;
  return std::unique_lock(*mutex);
}

// Its own codes lie above OpenCL's.
void check_status(clfftStatus status, const char *action) {
  check(static_cast<cl_int>(status), action);
}

bool has_only_small_factors(int64_t size) {
  for (const int64_t factor : {2, 3, 5, 7, 11, 13}) {
    while (size % factor == 0) {
      size /= factor;
    }
  }
  return size == 1;
}

clfftDim dimensions(const gpu::FftShape &shape) {
  return shape.depth > 1 ? CLFFT_3D : CLFFT_2D;
}

class Plan {
 public:
  Plan() = default;
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;
  ~Plan() {
    if (handle_ != 0) {
      const auto lock = lock_library();
      clfftDestroyPlan(&handle_);
    }
  }

  // False if clFFT refuses the shape.
  bool bake(const gpu::FftShape &shape, clfftDirection direction, cl_context context, Commands &commands) {
    const auto lock = lock_library();
    static const clfftStatus started = [] {
      clfftSetupData setup;
      clfftInitSetupData(&setup);
      const clfftStatus status = clfftSetup(&setup);
      // Else clFFT complains on standard output at exit. Registered this late, it runs before any driver's
      // own handlers; a forked child must not call the driver at all.
      static const pid_t owner = getpid();
      std::atexit([] {
        if (getpid() == owner) {
          const auto exiting = lock_library();
          clfftTeardown();
        }
      });
      return status;
    }();
    check_status(started, "start clFFT");
    direction_ = direction;
    commands_ = &commands;
    queue_ = commands.queue();
    const std::array lengths = {static_cast<size_t>(shape.width), static_cast<size_t>(shape.height),
                                static_cast<size_t>(shape.depth)};
    clfftStatus status = clfftCreateDefaultPlan(&handle_, context, dimensions(shape), lengths.data());
    if (status == CLFFT_SUCCESS) {
      describe(shape);
      status = clfftBakePlan(handle_, 1, &queue_, nullptr, nullptr);
    }
    if (status >= CLFFT_BUGCHECK) {
      return false;
    }
    check_status(status, "plan a clFFT transform");
    return true;
  }

  void enqueue(void *buffer) {
    auto *memory = static_cast<cl_mem>(buffer);
    const auto lock = lock_library();
    const auto enqueue = [&](cl_event *event) {
      return clfftEnqueueTransform(handle_, direction_, 1, &queue_, 0, nullptr, event, &memory, nullptr,
                                   nullptr);
    };
    check_status(static_cast<clfftStatus>(commands_->launch("of an FFT", enqueue)), "run a clFFT transform");
  }

 private:
  struct Side {
    clfftLayout layout;
    std::array<size_t, 3> strides;
  };

  void describe(const gpu::FftShape &shape) const {
    const auto columns = static_cast<size_t>(shape.width / 2 + 1);
    const auto rows = static_cast<size_t>(shape.height);
    const auto depth = static_cast<size_t>(shape.depth);
    Side from{CLFFT_REAL, {1, 2 * columns, 2 * columns * rows}};
    Side to{CLFFT_HERMITIAN_INTERLEAVED, {1, columns, columns * rows}};
    if (direction_ == CLFFT_BACKWARD) {
      std::swap(from, to);
    }
    for (const clfftStatus status :
         {clfftSetPlanPrecision(handle_, shape.f64 ? CLFFT_DOUBLE : CLFFT_SINGLE),
          clfftSetLayout(handle_, from.layout, to.layout), clfftSetResultLocation(handle_, CLFFT_INPLACE),
          clfftSetPlanInStride(handle_, dimensions(shape), from.strides.data()),
          clfftSetPlanOutStride(handle_, dimensions(shape), to.strides.data()),
          clfftSetPlanDistance(handle_, from.strides[2] * depth, to.strides[2] * depth),
          clfftSetPlanBatchSize(handle_, static_cast<size_t>(shape.planes)),
          clfftSetPlanScale(handle_, direction_, 1)}) {
      check_status(status, "describe a clFFT transform");
    }
  }

  clfftPlanHandle handle_ = 0;
  clfftDirection direction_ = CLFFT_FORWARD;
  Commands *commands_ = nullptr;
  cl_command_queue queue_ = nullptr;
};

class ClFft : public gpu::Fft {
 public:
  bool plan(const gpu::FftShape &shape, cl_context context, Commands &commands) {
    return forward_.bake(shape, CLFFT_FORWARD, context, commands) &&
           inverse_.bake(shape, CLFFT_BACKWARD, context, commands);
  }

  void forward(void *buffer) override { forward_.enqueue(buffer); }
  void inverse(void *buffer) override { inverse_.enqueue(buffer); }

 private:
  Plan forward_;
  Plan inverse_;
};

}  // namespace

std::unique_ptr<gpu::Fft> plan_clfft(const gpu::FftShape &shape, const Programs &programs,
                                     Commands &commands) {
  if (may_have_twin_rows(shape) || !has_only_small_factors(shape.width) ||
      !has_only_small_factors(shape.height) || !has_only_small_factors(shape.depth)) {
    return nullptr;
  }
  auto fft = std::make_unique<ClFft>();
  return fft->plan(shape, programs.context(), commands) ? std::move(fft) : nullptr;
}

}  // namespace gpuimg::opencl
