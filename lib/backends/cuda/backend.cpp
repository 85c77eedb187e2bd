#include "interface/backend.hpp"

#include "backends/cuda/check.hpp"
#include "backends/cuda/driver.hpp"

namespace gpuimg::cuda {
namespace {

std::string version_text(int version) {
  return join(version / 1000, '.', version % 1000 / 10);
}

Unavailable diagnose(cudaError_t error, int driver_version) {
  if (driver_version == 0) {
    return {.why = "there is no NVIDIA driver (libcuda.so.1 cannot be loaded)",
            .cure = "install NVIDIA's driver; start a container with --gpus all"};
  }
  if (error == cudaErrorInsufficientDriver) {
    return {.why = join("the NVIDIA driver supports CUDA ", version_text(driver_version),
                        ", but this module was built with CUDA ", version_text(CUDART_VERSION)),
            .cure = "upgrade the driver, or rebuild gpuimg with an older toolkit"};
  }
  if (error == cudaErrorNoDevice || error == cudaSuccess) {
    return {.why = "the NVIDIA driver finds no card", .cure = "check nvidia-smi and CUDA_VISIBLE_DEVICES"};
  }
  return {.why = join("the NVIDIA driver fails: ", cudaGetErrorString(error)),
          .cure = "check nvidia-smi; after a driver upgrade, restart the machine"};
}

class CudaBackend : public Backend {
 public:
  Listing list() override {
    int driver_version = 0;
    cudaDriverGetVersion(&driver_version);
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    Listing listing;
    for (int index = 0; error == cudaSuccess && index < count; ++index) {
      cudaDeviceProp card{};
      error = cudaGetDeviceProperties(&card, index);
      listing.devices.push_back(
          {.name = card.name,
           .driver = join("CUDA ", version_text(driver_version), ", sm_", card.major, card.minor),
           .hardware = gpu::pci_address(card.pciDomainID, card.pciBusID, card.pciDeviceID),
           .memory_bytes = static_cast<int64_t>(card.totalGlobalMem),
           .is_gpu = true,
           .shares_host_memory = card.integrated != 0});
    }
    if (error != cudaSuccess || count == 0) {
      return {{}, {diagnose(error, driver_version)}};
    }
    return listing;
  }

  std::vector<Tunable> tunables(int /*index*/) override { return gpu::group_size_tunables(); }

  std::unique_ptr<Device> open(int index, const Host &host, const Tuning &tuning) override {
    return gpu::make_device(make_driver(index), host, tuning);
  }

  int owner(const View &view, const Stream & /*stream*/) override { return device_of(view, "in"); }
};

}  // namespace
}  // namespace gpuimg::cuda

GPUIMG_DEFINE_MODULE(Backend, gpuimg::cuda::CudaBackend)
