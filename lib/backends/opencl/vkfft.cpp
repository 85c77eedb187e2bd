#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <algorithm>
#include <bit>

#include "backends/opencl/fft.hpp"

#include "backends/opencl/vkfft_hooks.hpp"

namespace gpuimg::opencl {
namespace {

// What the hooks need and find during one call into VkFFT, which has no argument to carry it.
class Call {
 public:
  Call(const Programs &builder, size_t limit) : programs(builder), group_limit(limit) { current = this; }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() { current = nullptr; }

  // VkFFT frees what it holds only on its own error paths, so no exception may pass through it.
  template <class Step>
  static cl_int guard(const Step &step) {
    try {
      step();
      return CL_SUCCESS;
    } catch (...) {
      current->failure_ = std::current_exception();
      return CL_INVALID_OPERATION;
    }
  }

  void check(VkFFTResult result, const char *action) const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (result != VKFFT_SUCCESS) {
      fail(result == VKFFT_ERROR_MALLOC_FAILED ? GPUIMG_ERROR_MEMORY : GPUIMG_ERROR_DEVICE,
           "VkFFT failed to ", action, ": error ", static_cast<int>(result));
    }
  }

  static inline thread_local Call *current = nullptr;
  const Programs &programs;
  size_t group_limit;  // lowered when a kernel turns out to allow fewer threads than it was written for

 private:
  std::exception_ptr failure_;
};

// VkFFT prints numbers into source text, which needs the C locale; this sets it for the thread alone.
class ClassicLocale {
 public:
  ClassicLocale() : classic_(newlocale(LC_ALL_MASK, "C", nullptr)), previous_(uselocale(classic_)) {}
  ClassicLocale(const ClassicLocale &) = delete;
  ClassicLocale &operator=(const ClassicLocale &) = delete;
  ~ClassicLocale() {
    uselocale(previous_);
    if (classic_ != nullptr) {
      freelocale(classic_);
    }
  }

 private:
  locale_t classic_;
  locale_t previous_;
};

enum class Form : uint8_t { real, narrow_real, complex };

class VkFft : public gpu::Fft {
 public:
  VkFft(const Programs &programs, cl_command_queue queue, Form form)
      : programs_(programs),
        real_(form != Form::complex),
        narrow_(form == Form::narrow_real),
        device_(programs.device().id),
        context_(programs.context()),
        queue_(queue) {}
  VkFft(const VkFft &) = delete;
  VkFft &operator=(const VkFft &) = delete;
  ~VkFft() override {
    if (planned_) {
      deleteVkFFT(&application_);
    }
  }

  // False if VkFFT refuses the shape.
  bool plan(const gpu::FftShape &shape) {
    const ClassicLocale locale;
    for (size_t limit = programs_.device().max_group_size; limit > 0;) {
      const Call call(programs_, limit);
      application_ = {};
      const VkFFTResult result = initializeVkFFT(&application_, configure(shape));
      planned_ = result == VKFFT_SUCCESS;
      if (result == VKFFT_ERROR_UNSUPPORTED_RADIX || result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH ||
          result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C) {
        return false;
      }
      if (call.group_limit == limit) {
        call.check(result, "plan a transform");
        return true;
      }
      limit = call.group_limit;
    }
    return false;
  }

  void forward(void *buffer) override { enqueue(-1, buffer); }
  void inverse(void *buffer) override { enqueue(1, buffer); }

 private:
  VkFFTConfiguration configure(const gpu::FftShape &shape) {
    bytes_ = 2 * (real_ ? shape.width / 2 + 1 : shape.width) * shape.height * shape.depth * shape.planes *
             (shape.f64 ? 8 : 4);
    VkFFTConfiguration configuration{};
    configuration.FFTdim = shape.depth > 1 ? 3 : 2;
    configuration.size[0] = shape.width;
    configuration.size[1] = shape.height;
    configuration.size[2] = shape.depth;
    configuration.numberBatches = shape.planes;
    configuration.performR2C = real_ ? 1 : 0;
    configuration.disableMergeSequencesR2C = may_have_twin_rows(shape) ? 1 : 0;
    configuration.doublePrecision = shape.f64 ? 1 : 0;
    // Without tables it calls native_sin, whose accuracy is up to the driver; NVIDIA's is good.
    configuration.useLUT = programs_.device().is_nvidia ? 0 : 1;
    configuration.coalescedMemory = narrow_ ? (shape.f64 ? 16 : 8) : 0;  // one column; 0 for its own choice
    configuration.device = &device_;
    configuration.context = &context_;
    configuration.buffer = &buffer_;
    configuration.bufferSize = &bytes_;
    return configuration;
  }

  void enqueue(int direction, void *buffer) {
    buffer_ = static_cast<cl_mem>(buffer);
    VkFFTLaunchParams parameters{};
    parameters.commandQueue = &queue_;
    parameters.buffer = &buffer_;
    const Call call(programs_, 0);
    call.check(VkFFTAppend(&application_, direction, &parameters), "run a transform");
  }

  const Programs &programs_;
  bool real_;
  bool narrow_;
  // VkFFT keeps pointers to these five.
  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  cl_mem buffer_ = nullptr;
  std::remove_pointer_t<decltype(VkFFTConfiguration::bufferSize)> bytes_ = 0;
  VkFFTApplication application_{};
  bool planned_ = false;
};

std::unique_ptr<gpu::Fft> plan_as(Form form, const gpu::FftShape &shape, const Programs &programs,
                                  cl_command_queue queue) {
  auto fft = std::make_unique<VkFft>(programs, queue, form);
  return fft->plan(shape) ? std::move(fft) : nullptr;
}

// NVIDIA answers 256 for every kernel, but compiles one with a required size so that it fits.
bool fits_its_group(cl_kernel kernel, Call &call) {
  const DeviceFacts &device = call.programs.device();
  if (device.is_nvidia) {
    return true;
  }
  const auto sides = query<std::array<size_t, 3>>(clGetKernelWorkGroupInfo, kernel, device.id,
                                                  CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  const auto allowed = query<size_t>(clGetKernelWorkGroupInfo, kernel, device.id, CL_KERNEL_WORK_GROUP_SIZE);
  if (sides[0] * sides[1] * sides[2] <= allowed) {
    return true;
  }
  call.group_limit = std::bit_floor(std::min(allowed, call.group_limit - 1));
  return false;
}

// In place, a thread overwrites what another has read, with only a local fence between them: a race by the
// specification. NVIDIA's barrier orders global memory anyway.
std::string with_global_fences(std::string source, const DeviceFacts &device) {
  constexpr std::string_view kLocal = "(CLK_LOCAL_MEM_FENCE";
  for (size_t at = 0; !device.is_nvidia && (at = source.find(kLocal, at)) != std::string::npos;) {
    at += kLocal.size();
    source.insert(at, " | CLK_GLOBAL_MEM_FENCE");
  }
  return source;
}

}  // namespace

cl_int hooks::get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *written) {
  const cl_int error = clGetDeviceInfo(device, name, size, value, written);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE || name == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
    for (size_t &limit : std::span(static_cast<size_t *>(value), size / sizeof(size_t))) {
      limit = std::min(limit, Call::current->group_limit);
    }
  }
  return error;
}

cl_program hooks::create_program(cl_context /*context*/, cl_uint /*count*/, const char **texts,
                                 const size_t * /*lengths*/, cl_int *error) {
  OwnedProgram program;
  *error = Call::guard([&] {
    const Programs &programs = Call::current->programs;
    program = programs.build("an FFT kernel", with_global_fences(texts[0], programs.device()), "");
  });
  return program.release();
}

cl_kernel hooks::create_kernel(cl_program program, const char *name, cl_int *error) {
  OwnedKernel fitting;
  Call::guard([&] {
    auto kernel = create<OwnedKernel>("create an FFT kernel", clCreateKernel, program, name);
    if (fits_its_group(kernel.get(), *Call::current)) {
      fitting = std::move(kernel);
    }
  });
  *error = fitting ? CL_SUCCESS : CL_INVALID_OPERATION;
  return fitting.release();
}

cl_mem hooks::create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
  OwnedBuffer buffer;
  *error = Call::guard([&] {
    buffer = create<OwnedBuffer>("allocate memory for an FFT", clCreateBuffer, context, flags, bytes, host);
  });
  return buffer.release();
}

cl_int hooks::enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *local, cl_uint waits,
                             const cl_event *events, cl_event *event) {
  return Call::guard([&] {
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, events, event),
          "launch an FFT kernel");
  });
}

std::unique_ptr<gpu::Fft> plan_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                     cl_command_queue queue) {
  return plan_as(Form::real, shape, programs, queue);
}

std::unique_ptr<gpu::Fft> plan_narrow_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                            cl_command_queue queue) {
  return plan_as(Form::narrow_real, shape, programs, queue);
}

std::unique_ptr<gpu::Fft> plan_complex_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                             cl_command_queue queue) {
  return plan_as(Form::complex, shape, programs, queue);
}

}  // namespace gpuimg::opencl
