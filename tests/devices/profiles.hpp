// Writes profiles as docs/internals/backends.md describes them, to tell "auto" what a test wants it to
// believe.
#pragma once

#include <array>
#include <cinttypes>
#include <cstdio>
#include <fstream>

#include "support/contexts.hpp"

namespace testing {

inline std::string fnv1a(const std::string &bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, hash);
  return text.data();
}

// A cache folder of its own, and contexts of one thread on it.
class Machine {
 public:
  [[nodiscard]] Context context(gpuimg_probe_callback probe = nullptr) const {
    auto options = defaults(gpuimg_context_options_init);
    options.cache_dir = folder_.path().c_str();
    options.threads = 1;
    options.probe = probe;
    options.memory_limit = memory_limit;
    return make_context(options);
  }

  // Every call of `operation` on the device takes `call_ms`.
  void claim(const std::string &id, const std::string &operation, double call_ms, double startup_ms = 0,
             const std::string &library = gpuimg_version()) const {
    const std::string value = R"({"format": 1, "library": ")" + library +
                              R"(", "tuning": {}, "startup_ms": )" + std::to_string(startup_ms) +
                              R"(, "timings": [{"pixels": 1e9, "step_ms": 0, "call_ms": )" +
                              std::to_string(call_ms) + "}]}";
    store(id, operation, value);
  }

  void store(const std::string &id, const std::string &operation, const std::string &value) const {
    std::filesystem::create_directories(folder_ / "profiles");
    std::ofstream(path(id, operation))
        << "gpuimg-cache 1 " << fnv1a(key(id, operation)) << ' ' << fnv1a(value) << '\n'
        << value;
  }

  [[nodiscard]] bool has_profile(const std::string &id, const std::string &operation) const {
    return std::filesystem::exists(path(id, operation));
  }

  [[nodiscard]] const std::string &cache_dir() const { return folder_.path(); }

  int64_t memory_limit = 0;

 private:
  [[nodiscard]] std::string path(const std::string &id, const std::string &operation) const {
    return folder_ / ("profiles/" + fnv1a(key(id, operation)));
  }

  static std::string key(const std::string &id, const std::string &operation) {
    gpuimg_device_list *created = nullptr;
    assert_int_equal(gpuimg_device_list_create(nullptr, &created, nullptr), GPUIMG_OK);
    const Owned<gpuimg_device_list, gpuimg_device_list_destroy> list(created);
    gpuimg_device_info info;
    for (int64_t i = 0; gpuimg_device_list_get(created, i, &info, sizeof info) == GPUIMG_OK; ++i) {
      if (info.id == id) {
        return std::string(info.backend) + '\n' + info.name + '\n' + info.driver +
               (id == "cpu" ? "\n1\n" : "\n0\n") + operation;
      }
    }
    fail_msg("there is no %s", id.c_str());
    return {};
  }

  TemporaryFolder folder_;
};

}  // namespace testing
