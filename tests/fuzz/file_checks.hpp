// What the targets for files share.
#pragma once

#include <functional>

#include "fuzz.hpp"
#include "io/file_source.hpp"

namespace fuzz {

// The format's name; empty if it is unknown.
std::string_view format_of(std::string_view file);

// False if `call` refuses the file, which it may for any cause but a fault of ours.
bool succeeds(const std::function<void()> &call);

bool are_same(const gpuimg::View &a, const gpuimg::View &b);

// With small limits; null if the file is refused.
std::unique_ptr<gpuimg::FileSource> open_file(const std::string &path);

// Every way to a page must give the same pixels, and what is written with the file's metadata must read back
// the same. Gives the file, as open_file does.
std::unique_ptr<gpuimg::FileSource> check_file(std::string_view file);

}  // namespace fuzz
