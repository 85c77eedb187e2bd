#pragma once

#include <unistd.h>

#include <filesystem>
#include <functional>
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
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  void check(bool succeeded) const;
  void create();
  // Calls `take` with hidden paths until one is free.
  void take_hidden_path(const std::function<bool(const char *)> &take);

  std::string name_ = "standard output";
  std::filesystem::path target_;     // empty for a pipe or a device
  std::filesystem::path temporary_;  // empty while the file has no name
  int descriptor_ = STDOUT_FILENO;
};

// For a program that was started with a standard stream closed. A file would take its number, and get what
// is printed. The stream stays unusable.
void hold_closed_streams();

}  // namespace cli
