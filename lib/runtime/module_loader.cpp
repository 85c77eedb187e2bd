#include "runtime/module_loader.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <vector>

#include "core/error.hpp"
#include "core/headroom.hpp"
#include "interface/module.hpp"

namespace gpuimg {
namespace {

namespace fs = std::filesystem;

// The library may have been loaded by a relative path, which a later chdir would invalidate.
__attribute__((constructor)) void find_library_folder_at_load() {
  library_folder();
}

// Relative entries are skipped: code is never loaded from the current directory.
std::vector<fs::path> search_folders() {
  std::vector<fs::path> folders;
  const char *variable = std::getenv("GPUIMG_BACKEND_PATH");
  std::istringstream entries(variable != nullptr ? variable : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    folders.emplace_back(entry);
  }
  folders.push_back(library_folder());
  std::erase_if(folders, [](const fs::path &folder) { return !folder.is_absolute(); });
  return folders;
}

// For a module whose dependency is missing. `error` is the loader's.
std::string loading_advice(const std::string &error) {
  if (error.find("libOpenCL") != std::string::npos) {
    return "install an OpenCL ICD loader: apt install ocl-icd-libopencl1, or brew install opencl-icd-loader";
  }
  if (library_folder().parent_path().filename() == "native") {  // in the wheel
    for (const auto &[library, extra] :
         {std::pair{"libcufft.so.11", "cuda12"}, std::pair{"libcufft.so.12", "cuda13"}}) {
      if (error.find(library) != std::string::npos) {
        return join("install NVIDIA's cuFFT: pip install 'gpuimg[", extra, "]'");
      }
    }
  }
  return "install the library named there or add its folder to the loader's path; else reinstall gpuimg";
}

LoadedModule open_module(const fs::path &file) {
  void *handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (handle == nullptr) {
    const std::string error = dlerror();
    return {nullptr, "its module cannot be loaded: " + error, loading_advice(error)};
  }
  const auto version = reinterpret_cast<int32_t (*)()>(dlsym(handle, "gpuimg_module_version"));
  const auto instance = reinterpret_cast<void *(*)()>(dlsym(handle, "gpuimg_module_instance"));
  const std::string cure =
      "install the library and its modules from one build, and check GPUIMG_BACKEND_PATH";
  if (version == nullptr || instance == nullptr) {
    return {nullptr, join(file.string(), " is not a gpuimg module"), cure};
  }
  if (version() != kModuleInterfaceVersion) {
    return {nullptr,
            join(file.string(), " has interface version ", version(), ", but this library needs version ",
                 kModuleInterfaceVersion),
            cure};
  }
  return {instance(), {}, {}};
}

std::string build_advice(const std::string &name) {
  if (name != "cuda" && name != "opencl") {
    return "reinstall gpuimg, or name the module's folder in GPUIMG_BACKEND_PATH";
  }
  const std::string toolkit = name == "cuda" ? "install the CUDA toolkit and " : "";
  if (library_folder().string().find("/Cellar/") != std::string::npos) {
    return join(toolkit, "run brew reinstall gpuimg --with-", name);
  }
  return join(toolkit, "rebuild gpuimg with -DGPUIMG_WITH_", name == "cuda" ? "CUDA" : "OPENCL", "=ON");
}

// A failed load is never retried, so a passing lack of memory must be reported before loading. GPU modules
// are exempt: the CPU can replace them.
void require_room_to_load(const std::string &name) {
  if (name != "cuda" && name != "opencl") {
    require_headroom((name == "cpu" ? 16 : 96) * kMebibyte);
  }
}

LoadedModule find_module(const std::string &name) {
  const std::string file_name = "libgpuimg_" + name + ".so";
  std::string searched;
  for (const fs::path &folder : search_folders()) {
    std::error_code ignored;
    if (fs::exists(folder / file_name, ignored)) {
      require_room_to_load(name);
      return open_module(folder / file_name);
    }
    searched += (searched.empty() ? "" : " or ") + folder.string();
  }
  return {nullptr, join("its module is not installed: there is no ", file_name, " in ", searched),
          build_advice(name)};
}

}  // namespace

const fs::path &library_folder() {
  static const auto *const folder = [] {
    Dl_info info{};
    std::error_code ignored;
    const bool found = dladdr(reinterpret_cast<void *>(&load_module), &info) != 0;
    return new fs::path(found ? fs::canonical(info.dli_fname, ignored).parent_path() : fs::path());
  }();
  return *folder;
}

const LoadedModule &load_module(const std::string &name) {
  struct Registry {
    std::mutex mutex;
    std::map<std::string, LoadedModule> modules;
  };
  static auto *const registry = new Registry;
  const std::lock_guard lock(registry->mutex);
  auto found = registry->modules.find(name);
  if (found == registry->modules.end()) {
    found = registry->modules.emplace(name, find_module(name)).first;
  }
  return found->second;
}

void *require_module(const std::string &name) {
  const LoadedModule &module = load_module(name);
  if (module.instance == nullptr) {
    fail(GPUIMG_ERROR_NO_DEVICE, name, " is unavailable: ", module.why, "; ", module.cure);
  }
  return module.instance;
}

}  // namespace gpuimg
