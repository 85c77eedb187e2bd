// Reads the values of flags that are more than one plain number. What is malformed is wrong usage.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cli {

// Finite numbers between commas, as many as `form` has names: "MIN,MAX".
std::vector<double> parse_numbers(const std::string &flag, const std::string &form, const std::string &text);

// Bytes, or a number of K, M, G or T, each 1024 of the one before: "1.5G", "512MiB".
int64_t parse_size(const std::string &flag, const std::string &text);

// From 1 to 100.
int32_t parse_jpeg_quality(const std::string &text);

struct Shard {
  size_t index = 0;
  size_t count = 1;
};

// "I/N"; empty for everything.
Shard parse_shard(const std::string &text);

}  // namespace cli
