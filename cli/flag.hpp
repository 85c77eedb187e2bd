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
  std::string alias;   // a second name
  std::string offers;  // the usual values, with spaces, for a shell to complete

  [[nodiscard]] bool is_named() const { return name.starts_with('-'); }

  // The shorter first.
  [[nodiscard]] std::vector<std::string> names() const {
    if (alias.empty()) {
      return {name};
    }
    return alias.size() < name.size() ? std::vector{alias, name} : std::vector{name, alias};
  }
};

}  // namespace cli
