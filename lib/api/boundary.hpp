// What every extern "C" function shares: the opaque types, sized structs, and the one exception boundary.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "core/report.hpp"
#include "runtime/context.hpp"

struct gpuimg_context : gpuimg::Context {
  using Context::Context;
};

struct gpuimg_report {
  gpuimg::Report report;
  std::string json;
};

namespace gpuimg {

gpuimg_status run_guarded(gpuimg_report *report, const std::function<void(Report &)> &call) noexcept;

// Clears the caller's report, runs `call`, and turns any exception into a status and a message.
template <class Call>
gpuimg_status guarded(gpuimg_report *report, const Call &call) noexcept {
  return run_guarded(report, std::cref(call));  // a copy would allocate, outside the guard
}

// The caller's context, or the process-wide default for null.
Context &context_of(gpuimg_context *context);

inline std::string text_or_empty(const char *text) {
  return text != nullptr ? text : "";
}

// Fills a caller's struct of `size` bytes, which may be older or newer than ours.
template <class T>
void write_struct(T value, T *target, size_t size) noexcept {
  if (target == nullptr || size < sizeof value.struct_size) {
    return;
  }
  value.struct_size = static_cast<decltype(value.struct_size)>(size);
  std::memset(target, 0, size);
  std::memcpy(target, &value, std::min(size, sizeof value));
}

// The least size that a caller's struct may have. These stay as they are when a struct grows.
template <class T>
inline constexpr size_t kFirstSize = T::kFirstSizeIsNotStated;
template <>
inline constexpr size_t kFirstSize<gpuimg_image> = offsetof(gpuimg_image, y_dpi) + sizeof(double);
template <>
inline constexpr size_t kFirstSize<gpuimg_filter> = offsetof(gpuimg_filter, frequency);
template <>
inline constexpr size_t kFirstSize<gpuimg_block> = offsetof(gpuimg_block, whole_depth) + sizeof(int64_t);
template <>
inline constexpr size_t kFirstSize<gpuimg_ocr_output> = offsetof(gpuimg_ocr_output, format) +
                                                        2 * sizeof(int32_t);
template <>
inline constexpr size_t kFirstSize<gpuimg_stack_info> = offsetof(gpuimg_stack_info, z_spacing) +
                                                        sizeof(double);

// Refuses a struct that is too short to be any version of its type, or that uses fields which we lack.
void check_struct_size(const void *given, size_t size, size_t first_size, size_t our_size, const char *name);

// A caller's struct in our layout; fields that it lacks are as in `value`.
template <class T>
T read_struct(const T *given, const char *name, size_t first_size = kFirstSize<T>, T value = {}) {
  check_argument(given != nullptr, name, " is null");
  check_struct_size(given, given->struct_size, first_size, sizeof(T), name);
  std::memcpy(&value, given, std::min<size_t>(given->struct_size, sizeof value));
  return value;
}

// Options may end after any field but their size, which may be that of a pointer by mistake. The rest, or all
// of null, are the initialiser's defaults.
template <class T>
T read_options(const T *given, void (*init)(T *, size_t), size_t first_size = 2 * sizeof(T::struct_size)) {
  T defaults;
  init(&defaults, sizeof defaults);
  return given != nullptr ? read_struct(given, "options", first_size, defaults) : defaults;
}

// A caller's array, stepped by its first element's struct_size.
template <class T>
std::vector<T> read_array(const T *given, size_t count, const char *name) {
  check_argument(given != nullptr || count == 0, name, " is null, but its count is ", count);
  std::vector<T> values;
  for (size_t i = 0; i < count; ++i) {
    const auto *item =
        reinterpret_cast<const T *>(reinterpret_cast<const char *>(given) + i * given->struct_size);
    check_argument(item->struct_size == given->struct_size, name, "[", i,
                   "] has another struct_size than the first element; use its initialiser on each");
    values.push_back(read_struct(item, name));
  }
  return values;
}

}  // namespace gpuimg
