#include "core/usable_memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace gpuimg {
namespace {

// The least limit of a control group and of those above it.
uint64_t limit_of_group(const std::string &mount, std::filesystem::path group, const char *file) {
  uint64_t least = UINT64_MAX;
  for (;; group = group.parent_path()) {
    std::string text;
    std::ifstream(mount + (group / file).string()) >> text;
    if (const uint64_t limit = std::strtoull(text.c_str(), nullptr, 10); limit > 0) {  // not "max"
      least = std::min(least, limit);
    }
    if (!group.has_relative_path()) {
      return least;
    }
  }
}

// Lines are "0::PATH" in version 2 of control groups, and "N:memory:PATH" in version 1.
uint64_t limit_of_control_groups() {
  uint64_t least = UINT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(std::min(line.find('/'), line.size()));
    if (line.starts_with("0::")) {
      least = std::min(least, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

}  // namespace

int64_t usable_memory() {
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  const uint64_t machine = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return static_cast<int64_t>(std::min<uint64_t>({machine, addresses.rlim_cur, limit_of_control_groups()}));
}

}  // namespace gpuimg
