// A library that stands in for the C library's calls on files, and fails them on request. Linux only.
//
// A test links it, or preloads it into the command with GPUIMG_TEST_FAULT set to "full N", "interrupt N" or
// "kill N". That strikes at the Nth call that changes the disk, counting from 0; a full disk stays full.
#pragma once

#include <atomic>
#include <cstdint>

namespace testing {

// Before one fails; negative for none.
extern std::atomic<int64_t> file_calls_left;
// The same for malloc and its kin, which is where codecs get their memory. Not under a sanitizer.
extern std::atomic<int64_t> mallocs_left;
// Blocks up to this size do not count there.
extern std::atomic<size_t> spared_bytes;
// Writing from this address leaves a hole in the file instead.
extern std::atomic<const void *> source_of_holes;

}  // namespace testing
