#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace cli {

// Text on its way to a file, which appears whole at commit() or not at all. Pipes and devices get it at once.
class TextOutput {
 public:
  // Standard output.
  TextOutput() = default;
  explicit TextOutput(const std::string &path);
  TextOutput(const TextOutput &) = delete;
  TextOutput &operator=(const TextOutput &) = delete;
  ~TextOutput();

  void write(std::string_view text);
  void commit();

 private:
  void check(bool succeeded) const;

  std::string name_ = "standard output";
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE *file_ = stdout;
};

}  // namespace cli
