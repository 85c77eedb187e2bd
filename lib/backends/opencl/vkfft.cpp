#ifdef __APPLE__
#include <xlocale.h>
#endif

#include <algorithm>
#include <bit>
#include <map>

#include "backends/opencl/fft.hpp"

#include "backends/opencl/vkfft_hooks.hpp"

namespace gpuimg::opencl {
namespace {

// The memory and handles that VkFFT has made for one plan, and not released.
using Holdings = std::map<void *, std::shared_ptr<void>>;

// What the hooks need and find during one call into VkFFT, which has no argument to carry it.
class Call {
 public:
  Call(const Programs &builder, Holdings &held, size_t limit)
      : programs(builder), holdings(held), group_limit(limit) {
    current = this;
  }
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() { current = nullptr; }

  // VkFFT is C, so no exception may pass through it.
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

  // Gives the plan what `make` returns in an owner. Null if that fails.
  template <class Make>
  static auto *hold(cl_int *error, const Make &make) {
    decltype(make().get()) handle = nullptr;
    *error = guard([&] {
      auto owner = make();
      auto *made = owner.get();
      current->holdings[made] = std::move(owner);
      handle = made;
    });
    return handle;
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
  Holdings &holdings;
  Commands *commands = nullptr;  // while it plans, VkFFT launches on a queue of its own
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

// VkFFT 1.2 never finishes planning some lengths, such as 35 or 77, unless a work-group has this many threads
// for each of its columns. Powers of two are safe.
constexpr size_t kThreadsPerColumn = 16;
constexpr size_t kMostColumns = 8;  // the most that VkFFT puts in a work-group by default

bool can_plan(const gpu::FftShape &shape, size_t group_limit) {
  const auto points = static_cast<uint64_t>(shape.width * shape.height * shape.depth);
  return group_limit >= (std::has_single_bit(points) ? 1 : kThreadsPerColumn);
}

enum class Form : uint8_t { real, narrow_real, complex };

class VkFft : public gpu::Fft {
 public:
  VkFft(const Programs &programs, Commands &commands, Form form)
      : programs_(programs),
        commands_(commands),
        real_(form != Form::complex),
        narrow_(form == Form::narrow_real),
        device_(programs.device().id),
        context_(programs.context()),
        queue_(commands.queue()) {}
  VkFft(const VkFft &) = delete;
  VkFft &operator=(const VkFft &) = delete;

  // False if VkFFT refuses the shape.
  bool plan(const gpu::FftShape &shape) {
    const ClassicLocale locale;
    for (size_t limit = programs_.device().max_group_size; can_plan(shape, limit);) {
      holdings_.clear();
      const Call call(programs_, holdings_, limit);
      application_ = {};
      const VkFFTResult result = initializeVkFFT(&application_, configure(shape, limit));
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
  VkFFTConfiguration configure(const gpu::FftShape &shape, size_t group_limit) {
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
    const size_t columns = narrow_ ? 1 : std::bit_floor(std::max<size_t>(group_limit / kThreadsPerColumn, 1));
    if (columns < kMostColumns) {
      configuration.coalescedMemory = columns * (shape.f64 ? 16 : 8);
    }
    if (group_limit < kMostColumns * kThreadsPerColumn) {
      configuration.fixMaxRadixBluestein = 2;  // its tables are made by a plan that ignores our columns
    }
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
    Call call(programs_, holdings_, 0);
    call.commands = &commands_;
    call.check(VkFFTAppend(&application_, direction, &parameters), "run a transform");
  }

  const Programs &programs_;
  Commands &commands_;
  bool real_;
  bool narrow_;
  // VkFFT keeps pointers to these five.
  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  cl_mem buffer_ = nullptr;
  std::remove_pointer_t<decltype(VkFFTConfiguration::bufferSize)> bytes_ = 0;
  VkFFTApplication application_{};
  Holdings holdings_;  // in place of deleteVkFFT
};

std::unique_ptr<gpu::Fft> plan_as(Form form, const gpu::FftShape &shape, const Programs &programs,
                                  Commands &commands) {
  auto fft = std::make_unique<VkFft>(programs, commands, form);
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

cl_int hooks::noted(cl_int error, const char *action) {
  return Call::guard([&] { check(error, action); });
}

cl_int hooks::get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *written) {
  const cl_int error = noted(clGetDeviceInfo(device, name, size, value, written), "answer a query");
  if (error == CL_SUCCESS &&
      (name == CL_DEVICE_MAX_WORK_GROUP_SIZE || name == CL_DEVICE_MAX_WORK_ITEM_SIZES)) {
    for (size_t &limit : std::span(static_cast<size_t *>(value), size / sizeof(size_t))) {
      limit = std::min(limit, Call::current->group_limit);
    }
  }
  return error;
}

cl_int hooks::launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *threads, const size_t *group, cl_uint /*waits*/,
                     const cl_event * /*events*/, cl_event * /*event*/) {
  const auto enqueue = [&](cl_event *event) {
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, threads, group, 0, nullptr, event);
  };
  Commands *commands = Call::current->commands;
  return Call::guard([&] {
    check(commands != nullptr ? commands->launch("of an FFT", enqueue) : enqueue(nullptr),
          "launch an FFT kernel");
  });
}

void *hooks::allocate(size_t count, size_t bytes) {
  cl_int ignored = CL_SUCCESS;
  return Call::hold(&ignored, [&] { return std::shared_ptr<void>(std::calloc(count, bytes), std::free); });
}

cl_program hooks::create_program(cl_context /*context*/, cl_uint /*count*/, const char **texts,
                                 const size_t * /*lengths*/, cl_int *error) {
  const Programs &programs = Call::current->programs;
  return Call::hold(error, [&] {
    return programs.build("an FFT kernel", with_global_fences(texts[0], programs.device()), "");
  });
}

cl_kernel hooks::create_kernel(cl_program program, const char *name, cl_int *error) {
  cl_kernel fitting = Call::hold(error, [&] {
    auto kernel = create<OwnedKernel>("create an FFT kernel", clCreateKernel, program, name);
    return fits_its_group(kernel.get(), *Call::current) ? std::move(kernel) : nullptr;
  });
  *error = fitting != nullptr ? CL_SUCCESS : CL_INVALID_OPERATION;
  return fitting;
}

cl_mem hooks::create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
  return Call::hold(error, [&] {
    return opencl::create_buffer("allocate memory for an FFT", context, bytes, flags, host);
  });
}

cl_command_queue hooks::create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error) {
  return Call::hold(error, [&] {
    return create<OwnedQueue>("create a queue", clCreateCommandQueue, context, device, properties);
  });
}

cl_int hooks::release(void *held) {
  Call::current->holdings.erase(held);
  return CL_SUCCESS;
}

std::unique_ptr<gpu::Fft> plan_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                     Commands &commands) {
  return plan_as(Form::real, shape, programs, commands);
}

std::unique_ptr<gpu::Fft> plan_narrow_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                            Commands &commands) {
  return plan_as(Form::narrow_real, shape, programs, commands);
}

std::unique_ptr<gpu::Fft> plan_complex_vkfft(const gpu::FftShape &shape, const Programs &programs,
                                             Commands &commands) {
  return plan_as(Form::complex, shape, programs, commands);
}

}  // namespace gpuimg::opencl
