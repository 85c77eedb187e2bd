// A document as a struct with `text` and, for each level, a struct of columns. Everything counts from 1.
#pragma once

#include "values.hpp"

namespace matlab {

Fields document_fields(const gpuimg_document *document);

}  // namespace matlab
