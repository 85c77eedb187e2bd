// A command's arguments: some by place, then name-value pairs.
#pragma once

#include "values.hpp"

namespace matlab {

class Arguments {
 public:
  Arguments(const mxArray **first, const mxArray **last) : next_(first), last_(last) {}

  // These come before any option.
  Value next(const char *name);
  // Case and underscores do not matter in its name, and the last one given counts.
  Value option(const char *name);
  // Refuses the names that nobody asked for.
  void finish() const;

 private:
  const mxArray **next_;
  const mxArray **last_;
  std::vector<std::string> known_;
};

}  // namespace matlab
