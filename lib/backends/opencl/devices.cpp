#include "backends/opencl/devices.hpp"

#include <algorithm>
#include <array>

#include "backends/gpu/driver.hpp"
#include "backends/opencl/pocl_cache.hpp"

namespace gpuimg::opencl {
namespace {

// From the extensions' specifications; older headers and Apple's lack them.
constexpr cl_int kNoPlatform = -1001;
constexpr cl_device_info kPciBusInfo = 0x410F;
constexpr cl_device_info kNvidiaGeneration = 0x4000;
constexpr cl_device_info kNvidiaTimeout = 0x4005;
constexpr cl_device_info kNvidiaBus = 0x4008;
constexpr cl_device_info kNvidiaSlot = 0x4009;
constexpr cl_device_info kNvidiaDomain = 0x400A;
constexpr cl_device_info kAmdTopology = 0x4037;

struct AmdTopology {
  cl_uint type;  // 1 for PCI Express
  std::array<cl_uchar, 17> unused;
  cl_uchar bus;
  cl_uchar device;
  cl_uchar function;
};

bool has_extension(const std::string &extensions, const std::string &name) {
  return (' ' + extensions + ' ').find(' ' + name + ' ') != std::string::npos;
}

template <class T>
bool try_query(cl_device_id device, cl_device_info name, T &value) {
  return clGetDeviceInfo(device, name, sizeof value, &value, nullptr) == CL_SUCCESS;
}

// Empty if the driver does not tell.
std::string pci_address(cl_device_id device, const std::string &extensions) {
  std::array<cl_uint, 4> place{};  // domain, bus, device, function
  if (has_extension(extensions, "cl_khr_pci_bus_info") && try_query(device, kPciBusInfo, place)) {
    return gpu::pci_address(place[0], place[1], place[2]);
  }
  if (has_extension(extensions, "cl_nv_device_attribute_query") && try_query(device, kNvidiaBus, place[1]) &&
      try_query(device, kNvidiaSlot, place[2])) {
    try_query(device, kNvidiaDomain, place[0]);
    return gpu::pci_address(place[0], place[1], place[2] >> 3);
  }
  AmdTopology topology{};
  if (has_extension(extensions, "cl_amd_device_attribute_query") &&
      try_query(device, kAmdTopology, topology) && topology.type == 1) {
    return gpu::pci_address(0, topology.bus, topology.device);
  }
  return "";
}

DeviceFacts describe(cl_platform_id platform, const std::string &platform_name, cl_device_id device) {
  const auto text = [&](cl_device_info name) { return query_text(clGetDeviceInfo, device, name); };
  const auto bytes = [&](cl_device_info name) {
    return static_cast<int64_t>(query<cl_ulong>(clGetDeviceInfo, device, name));
  };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const std::string version = text(CL_DEVICE_VERSION);
  cl_bool unified = CL_FALSE;
  try_query(device, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);  // deprecated, so a driver may drop it

  DeviceFacts facts{.platform = platform, .id = device};
  facts.info = {
      .name = text(CL_DEVICE_NAME),
      .driver = join(platform_name, ' ', text(CL_DRIVER_VERSION)),
      .hardware = pci_address(device, extensions),
      .memory_bytes = bytes(CL_DEVICE_GLOBAL_MEM_SIZE),
      .is_gpu = (query<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
      .has_f64 = has_extension(extensions, "cl_khr_fp64"),
      .shares_host_memory = unified != CL_FALSE};
  facts.max_allocation = std::min<int64_t>(bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE), PTRDIFF_MAX);
  facts.units = query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
  facts.local_bytes = bytes(CL_DEVICE_LOCAL_MEM_SIZE);
  facts.max_group_size =
      std::min(query<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
               query_list<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0));
  facts.is_nvidia = has_extension(extensions, "cl_nv_compiler_options");
  cl_uint generation = 0;
  facts.has_half_pairs =
      facts.is_nvidia && try_query(device, kNvidiaGeneration, generation) && generation >= 7;
  cl_bool has_timeout = CL_TRUE;
  facts.is_unwatched =
      facts.is_nvidia && try_query(device, kNvidiaTimeout, has_timeout) && has_timeout == CL_FALSE;
  facts.pocl_cache = pocl_cache_of(platform_name);
  facts.has_version_1_2 = version >= "OpenCL 1.2";
  facts.identity = join(query_text(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), '\n', facts.info.name,
                        '\n', version, '\n', facts.info.driver);
  return facts;
}

// Calls clGetPlatformIDs or clGetDeviceIDs. `none` is its way of saying that the list is empty.
template <class Id, class Function, class... Arguments>
std::vector<Id> list_ids(const char *action, cl_int none, Function function, Arguments... arguments) {
  cl_uint count = 0;
  const cl_int error = function(arguments..., 0, nullptr, &count);
  if (error == none || (error == CL_SUCCESS && count == 0)) {
    return {};
  }
  check(error, action);
  std::vector<Id> ids(count);
  check(function(arguments..., count, ids.data(), nullptr), action);
  return ids;
}

template <class Step>
void attempt(Inventory &inventory, const std::string &subject, const Step &step) {
  try {
    step();
  } catch (...) {
    inventory.failures.push_back({.why = join(subject, " does not work: ", current_failure().message),
                                  .cure = "check it with clinfo; reinstall or remove the driver"});
  }
}

void add_platform(Inventory &inventory, cl_platform_id platform) {
  const std::string name = query_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  inventory.platform_names.push_back(name);
  if (std::optional<Unavailable> obstacle = unwritable_pocl_cache(pocl_cache_of(name))) {
    inventory.failures.push_back(std::move(*obstacle));
    return;
  }
  attempt(inventory, join("the platform '", name, "'"), [&] {
    for (cl_device_id device : list_ids<cl_device_id>("list its devices", CL_DEVICE_NOT_FOUND, clGetDeviceIDs,
                                                      platform, CL_DEVICE_TYPE_ALL)) {
      attempt(inventory, join("a device of the platform '", name, "'"),
              [&] { inventory.devices.push_back(describe(platform, name, device)); });
    }
  });
}

// A driver that is registered twice hands out the same handles twice.
void identify_by_handle(std::vector<DeviceFacts> &devices) {
  for (DeviceFacts &device : devices) {
    if (device.info.hardware.empty()) {
      const auto first = std::find_if(devices.begin(), devices.end(),
                                      [&](const DeviceFacts &other) { return other.id == device.id; });
      device.info.hardware = join("opencl device ", first - devices.begin());
    }
  }
}

}  // namespace

Inventory take_inventory() {
  Inventory inventory;
  attempt(inventory, "the OpenCL loader", [&] {
    for (cl_platform_id platform :
         list_ids<cl_platform_id>("list platforms", kNoPlatform, clGetPlatformIDs)) {
      attempt(inventory, "a platform", [&] { add_platform(inventory, platform); });
    }
  });
  identify_by_handle(inventory.devices);
  return inventory;
}

}  // namespace gpuimg::opencl
