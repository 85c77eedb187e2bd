#include "io/files/file_access.hpp"

#ifdef __APPLE__
#include <copyfile.h>
#include <fcntl.h>
#else
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <cstring>
#include <string_view>
#include <tuple>

namespace gpuimg {
namespace {

#ifdef __APPLE__
bool copy_attributes(const char *old_path, const Descriptor &file) {
  const Descriptor old(::open(old_path, O_RDONLY | O_CLOEXEC));
  return old.get() < 0 || ::fcopyfile(old.get(), file.get(), nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0 ||
         errno == ENOTSUP;
}
#else
constexpr const char *kAcl = "system.posix_acl_access";

// The kernel drops or recomputes these when a file's content changes.
bool describes_content(std::string_view name) {
  return name == "security.capability" || name == "security.ima" || name == "security.evm";
}

// An attribute that the user may not read or set is left out, unless it is an ACL ("system.*").
bool copy_attribute(const char *old_path, const char *name, const Descriptor &file) {
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t size = ::getxattr(old_path, name, value.data(), value.size());
  if (size >= 0 && ::fsetxattr(file.get(), name, value.data(), size, 0) == 0) {
    return true;
  }
  const bool is_refused = errno == EPERM || errno == EACCES || errno == ENOTSUP;
  return errno == ENODATA || (is_refused && !std::string_view(name).starts_with("system."));
}

bool copy_attributes(const char *old_path, const Descriptor &file) {
  ::fremovexattr(file.get(), kAcl);  // a new file inherits its folder's default ACL
  std::string names(XATTR_LIST_MAX, '\0');
  const ssize_t size = ::listxattr(old_path, names.data(), names.size());
  bool has_acl = false;
  for (const char *name = names.data(); name - names.data() < size; name += std::strlen(name) + 1) {
    if (std::string_view(name) == kAcl) {
      has_acl = true;
    } else if (!describes_content(name) && !copy_attribute(old_path, name, file)) {
      return false;
    }
  }
  // The ACL comes last, since it may take away the owner's right to set the others.
  return size < 0 ? errno == ENOTSUP : !has_acl || copy_attribute(old_path, kAcl, file);
}
#endif

}  // namespace

bool copy_access(const char *old_path, const struct stat &old, const Descriptor &file) {
  mode_t mode = old.st_mode & 0777;
  if (::fchown(file.get(), static_cast<uid_t>(-1), old.st_gid) != 0) {
    mode &= ~S_IRWXG | (mode & S_IRWXO) << 3;  // the file's group is another: it gets what everyone had
  }
  if (!copy_attributes(old_path, file)) {
    return false;
  }
  // An ACL has set the mode already, and on NFS a chmod would discard it. Only root may give a file away.
  if (struct stat now{}; ::fstat(file.get(), &now) != 0 || (now.st_mode & 0777) != mode) {
    std::ignore = ::fchmod(file.get(), mode);
  }
  std::ignore = ::fchown(file.get(), old.st_uid, static_cast<gid_t>(-1));
  return true;
}

}  // namespace gpuimg
