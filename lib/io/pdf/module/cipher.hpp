#pragma once

#include "io/pdf/module/parsed_file.hpp"

namespace gpuimg::pdf {

// Null if the file is not encrypted. The caller holds the file's lock; the cipher does not need it.
std::unique_ptr<PdfCipher> make_cipher(ParsedFile &file);

}  // namespace gpuimg::pdf
