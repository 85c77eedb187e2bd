#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

// What denoise, canny and ocr all take.
struct Flags {
  std::vector<std::string> files;
  std::string output;  // of -o, which stands for the last of the files
  std::string out_dir;
  bool skip_existing = false;
  std::string shard;
  int32_t jpeg_quality = 0;  // 0 for the library's default
  std::string device;
  int32_t threads = 0;
  std::string memory_limit;
  int64_t pixel_limit = 0;  // these four are 0 for the library's default
  int64_t page_limit = 0;
  int32_t nesting_limit = 0;
  double child_time_limit = 0;
  std::string report;
  bool quiet = false;
};

}  // namespace cli
