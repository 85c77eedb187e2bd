// Each stand-in gets its symbol from a label, since the headers declare the names in their own ways.
#include "failing_calls.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace testing {

std::atomic<int64_t> file_calls_left = -1;
std::atomic<int64_t> mallocs_left = -1;
std::atomic<size_t> spared_bytes = 0;
std::atomic<const void *> source_of_holes = nullptr;

namespace {

bool fails() {
  if (file_calls_left-- != 0) {
    return false;
  }
  errno = EIO;
  return true;
}

bool change_fails(bool needs_room = true) {
  static std::atomic<int64_t> changes = 0;
  const char *fault = std::getenv("GPUIMG_TEST_FAULT");
  if (fault == nullptr) {
    return fails();
  }
  const int64_t since = changes++ - std::atoi(std::strchr(fault, ' '));
  if (fault[0] == 'f') {
    errno = ENOSPC;
    return since >= 0 && needs_room;
  }
  if (since == 0) {
    std::raise(fault[0] == 'k' ? SIGKILL : SIGINT);
  }
  return false;
}

mode_t type_of(int file) {
  struct stat facts {};
  return fstatat(file, "", &facts, AT_EMPTY_PATH) == 0 ? facts.st_mode & S_IFMT : 0;
}

template <class Result, class... Arguments>
Result call_real(const char *name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

#define STAND_IN(Result, name, ...)                   \
  Result stand_in_##name(__VA_ARGS__) __asm__(#name); \
  Result stand_in_##name(__VA_ARGS__)

STAND_IN(int, open64, const char *path, int flags, mode_t mode) {
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return (creates ? change_fails() : fails()) ? -1 : openat(AT_FDCWD, path, flags, mode);
}

STAND_IN(int, close, int file) {
  const int result = call_real<int>("close", file);
  return fails() ? -1 : result;
}

STAND_IN(int, fstat64, int file, struct stat *facts) {
  return fails() ? -1 : fstatat(file, "", facts, AT_EMPTY_PATH);
}

STAND_IN(ssize_t, pread64, int file, void *bytes, size_t count, off_t offset) {
  return fails() ? -1 : call_real<ssize_t>("pread64", file, bytes, count, offset);
}

STAND_IN(ssize_t, read, int file, void *bytes, size_t count) {
  return type_of(file) == S_IFIFO && fails() ? -1 : call_real<ssize_t>("read", file, bytes, count);
}

STAND_IN(int, mkostemp64, char *path, int flags) {
  return change_fails() ? -1 : call_real<int>("mkostemp64", path, flags);
}

STAND_IN(ssize_t, pwrite64, int file, const void *bytes, size_t count, off_t offset) {
  if (bytes == source_of_holes) {
    return static_cast<ssize_t>(count);
  }
  return change_fails() ? -1 : call_real<ssize_t>("pwrite64", file, bytes, count, offset);
}

STAND_IN(ssize_t, write, int file, const void *bytes, size_t count) {
  return type_of(file) == S_IFREG && change_fails() ? -1 : call_real<ssize_t>("write", file, bytes, count);
}

STAND_IN(int, fsetxattr, int file, const char *name, const void *value, size_t size, int flags) {
  return change_fails() ? -1 : call_real<int>("fsetxattr", file, name, value, size, flags);
}

// No test outlives a crash of the system, so none need wait for the disk.
STAND_IN(int, fsync, int /*file*/) {
  return change_fails() ? -1 : 0;
}

STAND_IN(int, linkat, int from_folder, const char *from, int to_folder, const char *to, int flags) {
  return change_fails() ? -1 : call_real<int>("linkat", from_folder, from, to_folder, to, flags);
}

STAND_IN(int, rename, const char *from, const char *to) {
  return change_fails(access(to, F_OK) != 0) ? -1 : call_real<int>("rename", from, to);
}

STAND_IN(int, mkdir, const char *path, mode_t mode) {
  return change_fails() ? -1 : mkdirat(AT_FDCWD, path, mode);
}

STAND_IN(DIR *, opendir, const char *path) {
  return fails() ? nullptr : call_real<DIR *>("opendir", path);
}

STAND_IN(dirent *, readdir64, DIR *folder) {
  return fails() ? nullptr : call_real<dirent *>("readdir64", folder);
}

STAND_IN(int, pipe2, int *ends, int flags) {
  return fails() ? -1 : call_real<int>("pipe2", ends, flags);
}

STAND_IN(int, posix_spawnp, pid_t *id, const char *name, const posix_spawn_file_actions_t *actions,
         const posix_spawnattr_t *attributes, char **arguments, char **variables) {
  return fails() ? EAGAIN
                 : call_real<int>("posix_spawnp", id, name, actions, attributes, arguments, variables);
}

#ifdef GPUIMG_OWN_MALLOC
void *real_malloc(size_t bytes) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t bytes) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t bytes) __asm__("__libc_realloc");

static bool lacks(size_t bytes) {
  if (bytes <= spared_bytes || mallocs_left-- != 0) {
    return false;
  }
  errno = ENOMEM;
  return true;
}

STAND_IN(void *, malloc, size_t bytes) {
  return lacks(bytes) ? nullptr : real_malloc(bytes);
}

STAND_IN(void *, calloc, size_t count, size_t bytes) {
  return lacks(count * bytes) ? nullptr : real_calloc(count, bytes);
}

STAND_IN(void *, realloc, void *block, size_t bytes) {
  return lacks(bytes) ? nullptr : real_realloc(block, bytes);
}
#endif

}  // namespace testing
