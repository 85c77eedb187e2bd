#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace cli {

// A flag as a command declares it. Only main.cpp knows the parser, which takes long to compile.
struct Flag {
  using Switch = std::function<void()>;
  using Parser = std::function<void(const std::string &)>;
  // Where its value goes. A vector makes the flag repeatable.
  using Target =
      std::variant<int32_t *, int64_t *, std::string *, std::vector<std::string> *, Parser, Switch>;

  std::string name;        // without a dash for the file names
  std::string value_name;  // such as "FILE"
  Target target;
  std::string help;
  std::string group;  // its heading in the help
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
};

}  // namespace cli
