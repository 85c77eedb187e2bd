// The value that stands for "nothing was measured here" in a file, such as -9999 in an elevation model.
#pragma once

#include <optional>

#include "core/sample.hpp"

namespace gpuimg {

template <class T>
class NoData {
 public:
  // A value that no sample of this type can have is as good as none.
  explicit NoData(std::optional<double> stated) {
    using Range = std::numeric_limits<T>;
    if (stated && std::is_floating_point_v<T>) {
      const double extreme = *stated < 0 ? Range::lowest() : Range::max();
      value_ = static_cast<T>(*stated / extreme > kNearlyAll ? extreme : *stated);
      is_set_ = true;
    } else if (stated) {
      value_ = to_sample<T>(*stated);
      is_set_ = static_cast<double>(value_) == *stated;
    }
  }

  [[nodiscard]] bool matches(T sample) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::abs(value_) == std::numeric_limits<T>::max()) {
        return value_ < 0 ? sample < value_ * kNearlyAll : sample > value_ * kNearlyAll;
      }
    }
    return is_set_ && sample == value_;
  }

  [[nodiscard]] T value_or(T other) const { return is_set_ ? value_ : other; }

  // For a measured sample: itself, or if it would pass for no-data, the next value in the direction of
  // `towards`.
  [[nodiscard]] T avoiding(T sample, double towards) const {
    if (!is_set_ || sample != value_) {
      return sample;
    }
    using Range = std::numeric_limits<T>;
    const bool goes_up = sample == Range::lowest() || (sample != Range::max() && towards >= sample);
    if constexpr (std::is_floating_point_v<T>) {
      return std::nextafter(sample, goes_up ? Range::max() : Range::lowest());
    } else {
      return goes_up ? sample + 1 : sample - 1;
    }
  }

 private:
  // The largest float is often rounded to six digits, as -3.40282e+38.
  static constexpr double kNearlyAll = 0.99999;

  T value_{};
  bool is_set_ = false;
};

}  // namespace gpuimg
