#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace cli {

// Bytes on their way to a file, which appears whole at commit() or not at all. Pipes and devices get them at
// once.
class Output {
 public:
  // Standard output.
  Output() = default;
  explicit Output(const std::string &path);
  Output(const Output &) = delete;
  Output &operator=(const Output &) = delete;
  ~Output();

  void write(std::string_view bytes);
  void commit();

  [[nodiscard]] const std::string &name() const { return name_; }
  [[nodiscard]] int descriptor() const { return fileno(file_); }

 private:
  void check(bool succeeded) const;

  std::string name_ = "standard output";
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  std::FILE *file_ = stdout;
};

}  // namespace cli
