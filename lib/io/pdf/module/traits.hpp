#pragma once

#include "io/pdf/module/parsed_file.hpp"

namespace gpuimg::pdf {

// The caller holds the file's lock.
PdfTraits traits_of(ParsedFile &file);

}  // namespace gpuimg::pdf
