#include "backends/cpu/processor.hpp"

#include <fftw3.h>

#include <array>
#include <fstream>

#include "core/usable_memory.hpp"
#include "kernels/cpu/denoise/stencil.hpp"

#if defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace gpuimg::cpu {
namespace {

std::string processor_name() {
#if defined(__APPLE__)
  std::array<char, 256> name{};
  size_t size = name.size() - 1;
  if (sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0) == 0) {
    return name.data();
  }
#else
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
#endif
  return "CPU";
}

}  // namespace

DeviceInfo describe_processor() {
  return {.name = processor_name(),
          .driver = join(vector_target_name(), ", ", fftw_version),
          .memory_bytes = usable_memory()};
}

}  // namespace gpuimg::cpu
