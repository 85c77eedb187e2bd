#include "backends/opencl/driver.hpp"

#include <map>

#include "backends/opencl/fft.hpp"
#include "backends/opencl/queue.hpp"

namespace gpuimg::opencl {
namespace {

// A driver may take some local memory for itself, as NVIDIA's does.
constexpr int64_t kDriversLocalBytes = 64;

template <class T>
T buffer_info(const View &view, cl_mem_info name) {
  return query<T>(clGetMemObjectInfo, static_cast<cl_mem>(view.data), name);
}

cl_context context_of(const View &view) {
  return buffer_info<cl_context>(view, CL_MEM_CONTEXT);
}

cl_command_queue queue_of(const Stream &stream) {
  return stream.given ? static_cast<cl_command_queue>(stream.handle) : nullptr;
}

void check_is_buffer(const View &view, const char *name) {
  cl_mem_object_type type = 0;
  const cl_int error =
      clGetMemObjectInfo(static_cast<cl_mem>(view.data), CL_MEM_TYPE, sizeof type, &type, nullptr);
  if (error != CL_INVALID_MEM_OBJECT) {
    check(error, "answer a query");
  }
  check_argument(type == CL_MEM_OBJECT_BUFFER, name,
                 " is marked as OpenCL memory, but its data is no cl_mem buffer");
}

// Where a view lies in the buffer that it, or its sub-buffer, is part of.
struct Region {
  explicit Region(const View &view)
      : whole(buffer_info<cl_mem>(view, CL_MEM_ASSOCIATED_MEMOBJECT)), extent(view.extent()) {
    if (whole == nullptr) {
      whole = view.data;
      return;
    }
    const auto origin = static_cast<int64_t>(buffer_info<size_t>(view, CL_MEM_OFFSET));
    extent = {extent.begin + origin, extent.end + origin};
  }

  [[nodiscard]] bool overlaps(const Region &other) const {
    return whole == other.whole && extent.begin < other.extent.end && other.extent.begin < extent.end;
  }

  void *whole;
  Extent extent;
};

void check_queue(cl_command_queue queue, cl_context context) {
  check_argument(query<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) == context,
                 "the queue belongs to another cl_context than the images");
  const auto properties =
      query<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED,
         "the queue runs out of order, but each kernel needs the one before it; pass an in-order queue");
  }
}

class OpenClDriver : public gpu::Driver {
 public:
  OpenClDriver(const DeviceFacts &device, Cache &cache, std::string fft)
      : device_(device), cache_(cache), fft_(std::move(fft)) {}

  [[nodiscard]] gpu::DeviceLimits limits() override {
    return {.memory = device_.info.memory_bytes,
            .max_allocation = device_.max_allocation,
            .has_f64 = device_.info.has_f64,
            .local_bytes = device_.local_bytes - kDriversLocalBytes,
            .units = device_.units,
            .max_group_size = static_cast<int64_t>(device_.max_group_size),
            .team_size = device_.has_half_pairs ? 32 : 1,
            .fuses_transforms = fft_ == kFusedChoice};
  }

  void check_view(const View &view, const char *name) override {
    check_is_buffer(view, name);
    const Extent extent = view.extent();
    const auto size = static_cast<int64_t>(buffer_info<size_t>(view, CL_MEM_SIZE));
    check_argument(extent.begin >= 0, name, " begins before its cl_mem; check its offset and strides");
    check_argument(extent.end <= size, name, " reaches past the end of its cl_mem, to byte ", extent.end,
                   " of ", size, "; check its size and strides");
  }

  void check_readable(const View &view, const char *name, const View &in) override {
    check_argument((buffer_info<cl_mem_flags>(view, CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY) == 0, name,
                   " is a CL_MEM_WRITE_ONLY buffer, which kernels may not read");
    check_argument(view.data == in.data || context_of(view) == context_of(in), "in and ", name,
                   " belong to different cl_contexts");
  }

  void check_writable(const View &out, const View &in) override {
    check_argument((buffer_info<cl_mem_flags>(out, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) == 0,
                   "out is a CL_MEM_READ_ONLY buffer, which kernels may not write");
    if (in.data != out.data) {
      check_argument(context_of(in) == context_of(out), "in and out belong to different cl_contexts");
      check_argument(!Region(in).overlaps(Region(out)),
                     "out overlaps in through a sub-buffer; to work in place, pass the same cl_mem as both");
    }
  }

  // A queue retains both handles of its key, so that neither can come to mean something else.
  gpu::QueueKey queue_key(const View &in, const Stream &stream) override {
    if (in.memory == Memory::host) {
      return {};
    }
    return {queue_of(stream), reinterpret_cast<uintptr_t>(context_of(in))};
  }

  std::unique_ptr<gpu::Queue> create_queue(const View &in, const Stream &stream) override {
    if (in.memory == Memory::host) {
      return make_queue(own_programs(), nullptr, fft_);
    }
    if (stream.given) {
      check_queue(queue_of(stream), context_of(in));
    }
    return make_queue(programs_in(context_of(in)), queue_of(stream), fft_);
  }

 private:
  std::shared_ptr<Programs> own_programs() {
    const std::lock_guard lock(mutex_);
    if (!own_) {
      const std::array<cl_context_properties, 3> properties = {
          CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device_.platform), 0};
      own_ = std::make_shared<Programs>(
          create<OwnedContext>("start the device", clCreateContext, properties.data(), 1, &device_.id,
                               nullptr, nullptr),
          device_, cache_);
    }
    return own_;
  }

  std::shared_ptr<Programs> programs_in(cl_context context) {
    const std::lock_guard lock(mutex_);
    std::erase_if(callers_, [](const auto &entry) { return entry.second.expired(); });
    std::shared_ptr<Programs> programs = callers_[context].lock();
    if (!programs) {
      check(clRetainContext(context), "retain the context");
      programs = std::make_shared<Programs>(OwnedContext(context), device_, cache_);
      callers_[context] = programs;
    }
    return programs;
  }

  const DeviceFacts &device_;
  Cache &cache_;
  std::string fft_;
  std::mutex mutex_;
  std::shared_ptr<Programs> own_;
  std::map<cl_context, std::weak_ptr<Programs>> callers_;  // each lasts as long as a queue uses it
};

}  // namespace

std::unique_ptr<gpu::Driver> make_driver(const DeviceFacts &device, Cache &cache, const std::string &fft) {
  return std::make_unique<OpenClDriver>(device, cache, fft);
}

std::vector<cl_device_id> devices_for(const View &in, const Stream &stream) {
  check_is_buffer(in, "in");
  if (!stream.given) {
    return query_list<cl_device_id>(clGetContextInfo, context_of(in), CL_CONTEXT_DEVICES);
  }
  check_argument(stream.handle != nullptr,
                 "use_stream is set, but the stream is null; pass a cl_command_queue");
  return {query<cl_device_id>(clGetCommandQueueInfo, queue_of(stream), CL_QUEUE_DEVICE)};
}

}  // namespace gpuimg::opencl
