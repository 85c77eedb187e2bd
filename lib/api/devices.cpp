#include "api/boundary.hpp"
#include "runtime/json.hpp"

using namespace gpuimg;

struct gpuimg_device_list {
  Listing listing;
  std::string json;
};

namespace {

std::string to_json(const Listing &listing) {
  Json::Array devices;
  for (const DeviceInfo &device : listing.devices) {
    devices.emplace_back(Json::Object{{"id", device.id},
                                      {"name", device.name},
                                      {"backend", device.backend},
                                      {"driver", device.driver},
                                      {"note", device.note},
                                      {"memory_bytes", device.memory_bytes},
                                      {"is_gpu", device.is_gpu},
                                      {"has_f64", device.has_f64}});
  }
  Json::Array unavailable;
  for (const Unavailable &problem : listing.unavailable) {
    unavailable.emplace_back(
        Json::Object{{"backend", problem.backend}, {"why", problem.why}, {"cure", problem.cure}});
  }
  return Json(Json::Object{{"devices", devices}, {"unavailable", unavailable}}).dump();
}

}  // namespace

gpuimg_status gpuimg_device_list_create(gpuimg_context *context, gpuimg_device_list **list,
                                        gpuimg_report *report) {
  return guarded(report, [&](Report &) {
    check_argument(list != nullptr, "list is null; pass the address of a pointer to receive it");
    *list = nullptr;
    const Listing listing = context_of(context).list_all();
    *list = new gpuimg_device_list{listing, to_json(listing)};
  });
}

int64_t gpuimg_device_list_count(const gpuimg_device_list *list) {
  return list != nullptr ? std::ssize(list->listing.devices) : 0;
}

gpuimg_status gpuimg_device_list_get(const gpuimg_device_list *list, int64_t index, gpuimg_device_info *info,
                                     size_t struct_size) {
  if (info == nullptr || index < 0 || index >= gpuimg_device_list_count(list)) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  const DeviceInfo &device = list->listing.devices[index];
  write_struct({.struct_size = 0,
                .id = device.id.c_str(),
                .name = device.name.c_str(),
                .backend = device.backend.c_str(),
                .driver = device.driver.c_str(),
                .note = device.note.c_str(),
                .memory_bytes = device.memory_bytes,
                .is_gpu = device.is_gpu ? 1 : 0,
                .has_f64 = device.has_f64 ? 1 : 0},
               info, struct_size);
  return GPUIMG_OK;
}

int64_t gpuimg_device_list_unavailable_count(const gpuimg_device_list *list) {
  return list != nullptr ? std::ssize(list->listing.unavailable) : 0;
}

gpuimg_status gpuimg_device_list_unavailable(const gpuimg_device_list *list, int64_t index,
                                             gpuimg_unavailable_info *info, size_t struct_size) {
  if (info == nullptr || index < 0 || index >= gpuimg_device_list_unavailable_count(list)) {
    return GPUIMG_ERROR_ARGUMENT;
  }
  const Unavailable &problem = list->listing.unavailable[index];
  write_struct({0, problem.backend.c_str(), problem.why.c_str(), problem.cure.c_str()}, info, struct_size);
  return GPUIMG_OK;
}

const char *gpuimg_device_list_json(const gpuimg_device_list *list) {
  return list != nullptr ? list->json.c_str() : "";
}

void gpuimg_device_list_destroy(gpuimg_device_list *list) {
  delete list;
}
