#pragma once

#include <dirent.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace gpuimg {

// Calls `visit` with the folder's descriptor and each entry, also "." and "..". Not through std::filesystem,
// whose walks end the program when an allocation fails.
template <class Visit>
std::error_code for_each_entry(const char *folder, const Visit &visit) {
  const std::unique_ptr<DIR, int (*)(DIR *)> entries(::opendir(folder), ::closedir);
  while (entries) {
    errno = 0;
    const dirent *entry = ::readdir(entries.get());
    if (entry == nullptr) {
      break;
    }
    visit(::dirfd(entries.get()), *entry);
  }
  return {errno, std::generic_category()};
}

}  // namespace gpuimg
