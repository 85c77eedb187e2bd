#pragma once

#include <sys/stat.h>

#include "io/files/descriptor.hpp"

namespace gpuimg {

// Gives a new file the owner, permissions, ACL and extended attributes of the file that it will replace.
// Where the user may not set the owner or group, nobody else gains access. False, with errno set, on failure.
bool copy_access(const char *old_path, const struct stat &old, const Descriptor &file);

}  // namespace gpuimg
