#include "api/boundary.hpp"
#include "runtime/fork_guard.hpp"

using namespace gpuimg;

struct gpuimg_buffer {
  std::shared_ptr<void> memory;
  int fork_generation;
};

gpuimg_status gpuimg_buffer_create(gpuimg_context *context, const char *device, int64_t bytes,
                                   gpuimg_buffer **buffer, gpuimg_report *report) {
  return guarded(report, [&](Report &result) {
    check_argument(buffer != nullptr, "buffer is null; pass the address of a pointer to receive it");
    *buffer = nullptr;
    check_argument(bytes > 0 && bytes <= PTRDIFF_MAX, "a buffer cannot have ", bytes, " bytes");
    Context &owner = context_of(context);
    const std::vector<DeviceName> named = owner.requested_devices(text_or_empty(device));
    const DeviceName name = named.empty() ? owner.first_gpu().value_or(DeviceName()) : named.front();
    result.texts["device_name"] = owner.info(name).name;
    result.texts["device"] = name.id();
    result.texts["reason"] = !named.empty()  ? "it was asked for"
                             : name.is_cpu() ? "there is no GPU"
                                             : "it is the first GPU";
    *buffer = new gpuimg_buffer{owner.device(name).pin(bytes), fork_generation()};
  });
}

void *gpuimg_buffer_data(const gpuimg_buffer *buffer) {
  return buffer != nullptr ? buffer->memory.get() : nullptr;
}

void gpuimg_buffer_destroy(gpuimg_buffer *buffer) {
  if (buffer != nullptr && buffer->fork_generation == fork_generation()) {
    delete buffer;
  }
}
