#include "backends/opencl/fft.hpp"

#include <algorithm>
#include <cstdlib>

namespace gpuimg::opencl {
namespace {

[[maybe_unused]] constexpr size_t kLeastClfftGroup = 64;  // it aborts on a smaller one

struct Library {
  std::string name;
  Planner *plan;
};

std::vector<Library> libraries_for([[maybe_unused]] const DeviceFacts &device) {
  std::vector<Library> libraries = {{"vkfft", plan_vkfft}};
#ifdef GPUIMG_HAS_CLFFT
  if (device.has_version_1_2 && device.max_group_size >= kLeastClfftGroup) {
    libraries.push_back({"clfft", plan_clfft});
  }
#endif
  return libraries;
}

}  // namespace

std::vector<std::string> fft_choices(const DeviceFacts &device) {
  const char *variable = std::getenv("GPUIMG_OPENCL_FFT");
  const std::string forced = variable != nullptr ? variable : "";
  check_argument(forced.empty() || forced == kFusedChoice || forced == "vkfft" || forced == "clfft",
                 "GPUIMG_OPENCL_FFT is '", forced, "'; it must be fused, vkfft or clfft");
  std::vector<std::string> choices;
  // The fused kernels are written for fast local memory, which a CPU only imitates.
  if (forced == kFusedChoice || (forced.empty() && device.info.is_gpu)) {
    choices.emplace_back(kFusedChoice);
  }
  for (const Library &library : libraries_for(device)) {
    if (forced.empty() || forced == library.name) {
      choices.push_back(library.name);
    }
  }
  if (choices.empty()) {
#ifdef GPUIMG_HAS_CLFFT
    const char *cause = "clFFT needs an OpenCL 1.2 device with work-groups of 64";
#else
    const char *cause = "gpuimg was built without clFFT";
#endif
    fail(GPUIMG_ERROR_UNSUPPORTED, "GPUIMG_OPENCL_FFT is clfft, but ", cause, "; unset the variable");
  }
  return choices;
}

std::unique_ptr<gpu::Fft> plan_fft(const std::string &choice, const gpu::FftShape &shape,
                                   const Programs &programs, Commands &commands, Commands &own_commands) {
  std::vector<Library> libraries = libraries_for(programs.device());
  std::stable_partition(libraries.begin(), libraries.end(),
                        [&](const Library &library) { return library.name == choice; });
  const auto vkfft = std::find_if(libraries.begin(), libraries.end(),
                                  [](const Library &library) { return library.plan == plan_vkfft; });
  libraries.insert(vkfft + 1, {"", plan_narrow_vkfft});
  libraries.push_back({"", plan_through_complex});
  for (const Library &library : libraries) {
    std::unique_ptr<gpu::Fft> fft = library.plan(shape, programs, own_commands);
    if (fft && survives_round_trip(*fft, shape, programs, own_commands)) {
      return &commands == &own_commands ? std::move(fft) : library.plan(shape, programs, commands);
    }
  }
  fail(GPUIMG_ERROR_UNSUPPORTED, "no OpenCL FFT library can transform ", shape.width, " x ", shape.height,
       shape.depth > 1 ? join(" x ", shape.depth) : "",
       " on this device; use the reflect boundary, which chooses its own size, or another device");
}

}  // namespace gpuimg::opencl
