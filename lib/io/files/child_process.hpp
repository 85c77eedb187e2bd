#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuimg {

// A program to run, without a shell.
struct Child {
  std::vector<std::string> arguments;  // the first is its name, which is sought in PATH
  int input = -1;                      // the descriptor for its standard input
  double seconds = 0;                  // it is killed after so long
  int64_t most_bytes = 0;              // or when it has written more
  std::string if_missing;              // the error's message if there is no such program
};

// All that it writes to standard output. Fails unless it ends well.
std::vector<uint8_t> output_of(Child child);

}  // namespace gpuimg
