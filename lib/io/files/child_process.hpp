#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/descriptor.hpp"

namespace gpuimg {

// A program to run, without a shell.
struct Child {
  std::vector<std::string> arguments;  // the first is its name, which is sought in PATH
  std::string input;                   // all of its standard input
  double seconds = 0;                  // the longest wait for one piece of its output
  std::string if_missing;              // the error's message if there is no such program
};

// A running program whose standard output is read a piece at a time. The program waits while nobody reads,
// and is killed with this object.
class ChildOutput {
 public:
  // The size of the piece that some bytes start with, which may be more than there are; 0 if it is not yet
  // known.
  using PieceSize = std::function<size_t(std::string_view)>;

  explicit ChildOutput(Child child);
  ~ChildOutput();

  // Fails if the program ends first, takes too long, or writes a piece of over `most_bytes`.
  std::vector<uint8_t> next(const PieceSize &piece_size, int64_t most_bytes);

 private:
  class Process;

  void exchange_bytes();
  void write_input();
  [[noreturn]] void fail_with_status(int status) const;

  Child child_;
  size_t written_ = 0;
  Descriptor input_;
  Descriptor childs_input_;  // stays open, so that writing never raises SIGPIPE
  Descriptor output_;
  std::unique_ptr<Process> process_;
  std::vector<uint8_t> unread_;
  bool has_ended_ = false;  // its output
};

}  // namespace gpuimg
