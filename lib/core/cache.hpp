#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpuimg {

// What is kept between runs: profiles, compiled programs, FFTW's wisdom. Safe for many threads and processes.
// An entry that is missing, damaged or unwritable costs time, so neither call fails.
class Cache {
 public:
  virtual ~Cache() = default;

  // `kind` names a folder. `key` holds all that the entry depends on: device, driver, source, options.
  virtual std::optional<std::string> load(std::string_view kind, std::string_view key) = 0;
  // Whether the entry was written.
  virtual bool store(std::string_view kind, std::string_view key, std::string_view value) = 0;
};

}  // namespace gpuimg
