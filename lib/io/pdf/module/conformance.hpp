#pragma once

#include "io/pdf/module/objects.hpp"

namespace gpuimg::pdf {

struct Unclaimed {
  std::string xmp;
  std::string warning;
};

// A file's XMP stream without its claims to conform to PDF/A or PDF/UA; nothing if it makes none.
std::optional<Unclaimed> without_claims(const Object &metadata);

}  // namespace gpuimg::pdf
