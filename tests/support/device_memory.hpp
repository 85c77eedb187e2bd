#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace harness {

// A caller's own use of a GPU: buffers and a stream, straight from the driver.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  [[nodiscard]] virtual int32_t kind() const = 0;
  [[nodiscard]] virtual void *stream() const = 0;
  virtual std::shared_ptr<void> upload(const std::vector<std::byte> &bytes) = 0;
  // Ordered behind the work on the stream.
  virtual void download(void *buffer, std::vector<std::byte> &bytes) = 0;
};

// Null for the CPU.
std::unique_ptr<DeviceMemory> open_device_memory(const std::string &device);

}  // namespace harness
