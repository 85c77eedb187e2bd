#include "backends/opencl/diagnosis.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace gpuimg::opencl {
namespace {

namespace fs = std::filesystem;

#ifdef __APPLE__
constexpr bool kHasIcdLoader = false;
#else
constexpr bool kHasIcdLoader = true;
#endif

constexpr const char *kSystemVendors = "/etc/OpenCL/vendors";
constexpr const char *kNvidiaLibrary = "libnvidia-opencl.so.1";

// An .icd file, which tells the loader of a driver.
struct Registration {
  fs::path file;
  std::string library;
};

// Where the loader looks for them.
struct Vendors {
  fs::path path = kSystemVendors;
  std::string variable;  // that names the path, if any does
  bool is_homebrews = false;
};

// The prefix of the Homebrew whose loader this process uses, or nothing.
fs::path homebrew_prefix() {
  Dl_info info{};
  if (dladdr(reinterpret_cast<void *>(&clGetPlatformIDs), &info) == 0) {
    return {};
  }
  std::error_code ignored;
  const std::string loader = fs::canonical(info.dli_fname, ignored).string();
  const size_t cellar = loader.find("/Cellar/");
  return cellar == std::string::npos ? "" : loader.substr(0, cellar);
}

Vendors find_vendors() {
  for (const char *variable : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (const char *value = std::getenv(variable); value != nullptr && *value != '\0') {
      return {.path = value, .variable = variable};
    }
  }
  const fs::path prefix = homebrew_prefix();
  return prefix.empty() ? Vendors{} : Vendors{.path = prefix / "etc/OpenCL/vendors", .is_homebrews = true};
}

// `path` is a folder of .icd files, or one of them.
std::vector<Registration> read_registrations(const fs::path &path) {
  std::vector<fs::path> files = {path};
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    files.push_back(entry->path());
  }
  std::sort(files.begin(), files.end());
  std::vector<Registration> registrations;
  for (const fs::path &file : files) {
    if (file.extension() == ".icd" && fs::is_regular_file(file, error)) {
      std::string line;
      std::getline(std::ifstream(file), line);
      registrations.push_back({file, trimmed(line)});
    }
  }
  return registrations;
}

// Empty if the library loads. Drivers do not survive being unloaded, so it then stays.
std::string load_error(const std::string &library) {
  if (library.empty()) {
    return "the file is empty or unreadable";
  }
  void *handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (handle == nullptr) {
    return dlerror();
  }
  dlclose(handle);
  return "";
}

class Examination {
 public:
  explicit Examination(const Inventory &inventory) : inventory_(inventory), findings_(inventory.failures) {}

  std::vector<Unavailable> run() {
    if (kHasIcdLoader) {
      check_registrations();
      check_homebrew();
      check_nvidia();
    }
    if (inventory_.devices.empty() && findings_.empty()) {
      findings_.push_back(explain_absence());
    }
    return findings_;
  }

 private:
  void check_registrations() {
    for (const Registration &registration : registered_) {
      if (const std::string error = load_error(registration.library); !error.empty()) {
        findings_.push_back(
            {.why = join(registration.file.string(), " names a driver that does not load: ", error),
             .cure = "reinstall that driver, or remove the file"});
      }
    }
  }

  void check_homebrew() {
    if (!vendors_.is_homebrews) {
      return;
    }
    std::string missed;
    for (const Registration &registration : read_registrations(kSystemVendors)) {
      if (!is_registered(registration.library)) {
        missed += (missed.empty() ? "" : ", ") + registration.file.filename().string();
        registered_.push_back(registration);  // so that it is not also reported as having no file
      }
    }
    if (!missed.empty()) {
      findings_.push_back({.why = join("Homebrew's OpenCL loader looks in ", vendors_.path.string(),
                                       " and misses the drivers in ", kSystemVendors, " (", missed, ")"),
                           .cure = join("export OCL_ICD_VENDORS=", kSystemVendors,
                                        ", or link those files into Homebrew's folder")});
    }
  }

  void check_nvidia() {
    const auto &names = inventory_.platform_names;
    const bool listed =
        std::any_of(names.begin(), names.end(), [](const auto &name) { return name.starts_with("NVIDIA"); });
    if (listed || is_registered("libnvidia-opencl") || !load_error(kNvidiaLibrary).empty()) {
      return;
    }
    std::error_code ignored;
    const bool is_folder = vendors_.variable.empty() || fs::is_directory(vendors_.path, ignored);
    const std::string folder = is_folder ? vendors_.path.string() : kSystemVendors;
    findings_.push_back({.why = join("NVIDIA's OpenCL driver, ", kNvidiaLibrary,
                                     ", is installed, but no .icd file names it, as is usual in containers"),
                         .cure = join(is_folder ? "" : "unset " + vendors_.variable + "; ", "mkdir -p ",
                                      folder, " && echo ", kNvidiaLibrary, " > ", folder, "/nvidia.icd")});
  }

  [[nodiscard]] Unavailable explain_absence() const {
    if (!kHasIcdLoader) {
      return {.why = "the system's OpenCL finds no device", .cure = "use the cpu device"};
    }
    if (!inventory_.platform_names.empty() || !registered_.empty()) {
      return {.why = join("the OpenCL drivers in ", vendors_.path.string(), " find no device"),
              .cure =
                  "check with clinfo that the driver suits the card and that you may use it (the groups "
                  "render and video; in a container, --gpus all or --device /dev/dri)"};
    }
    return {.why = join("there is no OpenCL driver: ", vendors_.path.string(), " has no .icd file"),
            .cure = join(vendors_.variable.empty() ? "" : "check " + vendors_.variable + ", or ",
                         "install your GPU's driver (apt install nvidia-opencl-icd, intel-opencl-icd or "
                         "mesa-opencl-icd; pocl-opencl-icd runs on the CPU)")};
  }

  [[nodiscard]] bool is_registered(const std::string &library) const {
    return std::any_of(registered_.begin(), registered_.end(), [&](const Registration &registration) {
      return registration.library.find(library) != std::string::npos;
    });
  }

  const Inventory &inventory_;
  std::vector<Unavailable> findings_;
  Vendors vendors_ = find_vendors();
  std::vector<Registration> registered_ = read_registrations(vendors_.path);
};

}  // namespace

std::vector<Unavailable> diagnose(const Inventory &inventory) {
  return Examination(inventory).run();
}

}  // namespace gpuimg::opencl
