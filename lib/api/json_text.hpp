#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace gpuimg {

// File names and drivers' messages need not be UTF-8; bytes that are not become U+FFFD.
inline std::string json_text(const nlohmann::ordered_json &value) {
  return value.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace gpuimg
