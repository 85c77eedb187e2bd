#pragma once

#include <tesseract/baseapi.h>

#include <map>
#include <string>

namespace gpuimg::tess {

using Api = tesseract::TessBaseAPI;
using Variables = std::map<std::string, std::string>;

// Every variable that `api` sees, its own and the process-wide ones, in a form that SetVariable restores.
Variables read_all_variables(const Api &api);

// Whether setting the variable to `value` would change nothing.
bool is_default(const Api &api, const std::string &name, const std::string &value);

// Tesseract ignores unknown names and values that it cannot parse; this refuses them. It also refuses the
// variables that would have Tesseract write files or open windows, and those that could have no effect,
// unless they keep their defaults.
void check_variable(const Api &api, const std::string &name, const std::string &value);

}  // namespace gpuimg::tess
