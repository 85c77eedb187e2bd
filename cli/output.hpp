#pragma once

#include <unistd.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace gpuimg {
class OutputFile;
}

namespace cli {

// "-" or "/dev/stdout".
bool is_standard_output(const std::string &path);

// Bytes on their way to a file, which appears whole at commit() or not at all. Standard output, pipes and
// devices get them at once.
class Output {
 public:
  explicit Output(const std::string &path = "-");
  Output(const Output &) = delete;
  Output &operator=(const Output &) = delete;
  ~Output();

  void write(std::string_view bytes);
  void commit();

  [[nodiscard]] const std::string &name() const { return name_; }
  // -1 for a file.
  [[nodiscard]] int stream() const { return stream_; }

 private:
  void check_stream(bool succeeded) const;
  // Turns what `step` throws into a Failure that names the file.
  void on_file(const std::function<void()> &step) const;

  std::string name_;
  std::unique_ptr<gpuimg::OutputFile> file_;
  int stream_ = -1;
};

// If the program was started with a standard stream closed, the next file to be opened would take its
// descriptor and receive what is printed. This occupies the descriptor, and leaves the stream unusable.
void hold_closed_streams();

}  // namespace cli
