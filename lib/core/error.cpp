#include "core/error.hpp"

#include <new>
#include <string_view>

namespace gpuimg {
namespace {

constexpr std::string_view kCategoryName = "gpuimg";

class StatusCategory : public std::error_category {
 public:
  [[nodiscard]] const char *name() const noexcept override { return kCategoryName.data(); }
  [[nodiscard]] std::string message(int /*status*/) const override { return {}; }
};

const std::error_category &status_category() {
  static const StatusCategory category;
  return category;
}

}  // namespace

Error::Error(gpuimg_status status, const std::string &message)
    : std::system_error(status, status_category()), message_(message) {}

Failure current_failure() {
  try {
    throw;
  } catch (const std::system_error &error) {
    const bool ours = error.code().category().name() == kCategoryName;
    return {ours ? error.code().value() : GPUIMG_ERROR_INTERNAL, error.what()};
  } catch (const std::bad_alloc &) {
    return {GPUIMG_ERROR_MEMORY, "out of memory"};
  } catch (const std::length_error &) {
    return {GPUIMG_ERROR_MEMORY, "out of memory"};
  } catch (const std::exception &error) {
    return {GPUIMG_ERROR_INTERNAL, error.what()};
  } catch (...) {
    return {GPUIMG_ERROR_INTERNAL, "an unknown exception"};
  }
}

}  // namespace gpuimg
