#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

// What denoise, canny and ocr all take.
struct Flags {
  std::vector<std::string> files;
  std::string out_dir;
  bool skip_existing = false;
  std::string shard;
  std::string device;
  int32_t threads = 0;
  std::string memory_limit;
  std::string report;
  bool quiet = false;
};

}  // namespace cli
