#include "interface/backend.hpp"

#include "backends/opencl/diagnosis.hpp"
#include "backends/opencl/driver.hpp"
#include "backends/opencl/fft.hpp"

namespace gpuimg::opencl {
namespace {

constexpr const char *kFftTunable = "fft";

class OpenClBackend : public Backend {
 public:
  Listing list() override {
    Listing listing{.unavailable = diagnose(inventory())};
    for (const DeviceFacts &device : inventory().devices) {
      listing.devices.push_back(device.info);
    }
    return listing;
  }

  std::vector<Tunable> tunables(int index) override {
    std::vector<Tunable> tunables = gpu::group_size_tunables();
    tunables.push_back({kFftTunable, Operation::denoise, fft_choices(inventory().devices.at(index))});
    return tunables;
  }

  std::unique_ptr<Device> open(int index, const Host &host, const Tuning &tuning) override {
    return gpu::make_device(make_driver(inventory().devices.at(index), *host.cache, tuning.at(kFftTunable)),
                            host, tuning);
  }

  int owner(const View &view, const Stream &stream) override {
    const std::vector<DeviceFacts> &devices = inventory().devices;
    for (cl_device_id id : devices_for(view, stream)) {
      for (int index = 0; index < std::ssize(devices); ++index) {
        if (devices[index].id == id) {
          return index;
        }
      }
    }
    fail(GPUIMG_ERROR_ARGUMENT, stream.given ? "the queue" : "the image's cl_context",
         " is on a device that `gpuimg devices` does not list, such as a sub-device; use a whole device");
  }

 private:
  // Not in the constructor: loading the module must not yet wake the drivers.
  const Inventory &inventory() {
    std::call_once(taken_, [&] { inventory_ = take_inventory(); });
    return inventory_;
  }

  std::once_flag taken_;
  Inventory inventory_;
};

}  // namespace
}  // namespace gpuimg::opencl

GPUIMG_DEFINE_MODULE(Backend, gpuimg::opencl::OpenClBackend)
