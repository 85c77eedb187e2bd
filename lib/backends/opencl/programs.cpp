#include "backends/opencl/programs.hpp"

#include <algorithm>

#include "backends/opencl/pocl_cache.hpp"
#include "backends/opencl/sources.hpp"

namespace gpuimg::opencl {
namespace {

constexpr const char *kCacheKind = "opencl";
constexpr size_t kLongestLog = 4000;

struct KernelEntry {
  const char *name;
  gpu::Program program;
};

#define GPUIMG_ENTRY(name, program) KernelEntry{#name, gpu::Program::program},
constexpr std::array kKernels = {GPUIMG_ALL_KERNELS(GPUIMG_ENTRY)};
#undef GPUIMG_ENTRY

// Some compilers print their count of warnings, hence -w.
cl_int build_program(cl_program program, cl_device_id device, const std::string &options) {
  return clBuildProgram(program, 1, &device, ("-w " + options).c_str(), nullptr, nullptr);
}

}  // namespace

std::string kernel_options(const DeviceFacts &device, bool f64) {
  return join("-cl-std=CL1.1", device.info.has_f64 ? " -DHAS_F64" : "", f64 ? " -DREAL_IS_F64" : "",
              device.is_nvidia ? " -DNVIDIA" : "", device.has_half_pairs ? " -DHAS_HALF_PAIRS" : "",
              device.is_unwatched ? " -DWHOLE_LAUNCHES" : "");
}

const char *kernel_name(gpu::Kernel kernel) {
  return kKernels.at(static_cast<size_t>(kernel)).name;
}

OwnedKernel Programs::create_kernel(gpu::Kernel kernel, bool f64) {
  const gpu::Program program = kKernels.at(static_cast<size_t>(kernel)).program;
  const auto index = static_cast<size_t>(program);
  Slot &slot = slots_.at(index).at(f64 ? 1 : 0);
  const std::lock_guard lock(slot.mutex);
  if (!slot.program) {
    const std::array sources = {kDenoiseSource,   kFusedDenoiseSource, kCannySource,
                                kRealCannySource, kOcrSource,          kStripesSource};
    const std::array names = {"the denoising kernels", "the denoising kernels", "the Canny kernels",
                              "the Canny kernels",     "the OCR kernels",       "the stripe kernels"};
    slot.program = build(names.at(index), sources.at(index), kernel_options(device_, f64));
  }
  return create<OwnedKernel>("create a kernel", clCreateKernel, slot.program.get(), kernel_name(kernel));
}

OwnedProgram Programs::build(const char *what, std::string_view source, const std::string &options) const {
  const std::string key = join(device_.identity, '\n', options, '\n', source);
  if (OwnedProgram program = load(key, options)) {
    return program;
  }
  check_pocl_cache(device_.pocl_cache);
  const char *text = source.data();
  const size_t length = source.size();
  auto program =
      create<OwnedProgram>("create a program", clCreateProgramWithSource, context(), 1, &text, &length);
  const cl_int error = build_program(program.get(), device_.id, options);
  if (error == CL_BUILD_PROGRAM_FAILURE) {
    const std::string log =
        query_text(clGetProgramBuildInfo, program.get(), device_.id, CL_PROGRAM_BUILD_LOG);
    fail(GPUIMG_ERROR_DEVICE, "OpenCL failed to build ", what,
         "; update the driver or use another device. The compiler's log: ", log.substr(0, kLongestLog));
  }
  if (error != CL_SUCCESS) {
    fail_call(error, join("build ", what));
  }
  save(key, program.get());
  return program;
}

OwnedProgram Programs::load(const std::string &key, const std::string &options) const {
  const std::optional<std::string> binary = cache_.load(kCacheKind, key);
  if (!binary) {
    return nullptr;
  }
  check_pocl_entry(device_.pocl_cache, *binary);
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary->data());
  const size_t size = binary->size();
  OwnedProgram program(clCreateProgramWithBinary(context(), 1, &device_.id, &size, &bytes, nullptr, nullptr));
  if (program && build_program(program.get(), device_.id, options) != CL_SUCCESS) {
    program.reset();
  }
  return program;
}

// A program has a binary for each device of its context, which may be the caller's and have several.
void Programs::save(const std::string &key, cl_program program) const {
  try {
    const auto devices = query_list<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    std::vector<size_t> sizes(devices.size());
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t), sizes.data(),
                           nullptr),
          "size a binary");
    std::vector<std::string> binaries(devices.size());
    std::vector<char *> targets;
    for (size_t i = 0; i < devices.size(); ++i) {
      binaries[i].resize(sizes[i]);
      targets.push_back(binaries[i].data());
    }
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, targets.size() * sizeof(char *), targets.data(),
                           nullptr),
          "read a binary");
    const std::string &binary =
        binaries.at(std::find(devices.begin(), devices.end(), device_.id) - devices.begin());
    if (!binary.empty()) {
      cache_.store(kCacheKind, key, binary);
    }
  } catch (...) {
    return;  // without its binary, the next run only builds again
  }
}

}  // namespace gpuimg::opencl
