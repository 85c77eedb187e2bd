#include "canny/edge_points.hpp"

#include <numbers>

namespace gpuimg {

void EdgeLocator::read_frame(HostDevice &cpu, const CannyJob &job, const View &frame) {
  width_ = frame.width;
  height_ = frame.height;
  gx_.resize(width_ * height_);
  gy_.resize(width_ * height_);
  cpu.gradients(job, frame, gx_.data(), gy_.data());
}

const std::vector<gpuimg_edge_point> &EdgeLocator::locate(const View &edges) {
  points_.clear();
  for (int64_t y = 0; y < height_; ++y) {
    for (int64_t x = 0; x < width_; ++x) {
      if (*edges.at<uint8_t>(x, y) != 0) {
        points_.push_back(point_at(x, y));
      }
    }
  }
  return points_;
}

// The divergence of the gradient's direction; 0 on the border.
double EdgeLocator::curvature_at(int64_t x, int64_t y) const {
  if (x == 0 || y == 0 || x + 1 == width_ || y + 1 == height_) {
    return 0;
  }
  const int64_t own = y * width_ + x;
  const auto unit = [&](const std::vector<float> &component, int64_t at) {
    const double length = length_at(at);
    return length > 0 ? component[at] / length : 0;
  };
  return (unit(gx_, own + 1) - unit(gx_, own - 1) + unit(gy_, own + width_) - unit(gy_, own - width_)) / 2;
}

double EdgeLocator::length_at(int64_t index) const {
  return std::sqrt(double{gx_[index]} * gx_[index] + double{gy_[index]} * gy_[index]);
}

gpuimg_edge_point EdgeLocator::point_at(int64_t x, int64_t y) const {
  const int64_t own = y * width_ + x;
  const double gx = gx_[own];
  const double gy = gy_[own];
  const bool along_x = std::abs(gx) >= std::abs(gy);
  const int64_t place = along_x ? x : y;
  const int64_t size = along_x ? width_ : height_;
  const auto length = [&](int64_t offset) { return length_at(own + offset * (along_x ? 1 : width_)); };
  const auto has_both_neighbours = [&](int64_t offset) {
    return place + offset > 0 && place + offset + 1 < size;
  };

  double offset = 0;
  if (has_both_neighbours(0)) {
    // Thinning looks along the gradient, so on a slanted edge the axis may peak one pixel further on.
    const int64_t higher = length(1) > length(-1) ? 1 : -1;
    const int64_t peak = length(higher) > length(0) && has_both_neighbours(higher) ? higher : 0;
    const double bend = length(peak - 1) - 2 * length(peak) + length(peak + 1);
    if (bend < 0) {
      offset = std::clamp(static_cast<double>(peak) + (length(peak - 1) - length(peak + 1)) / (2 * bend),
                          -1.5, 1.5);
    }
  }
  // A blur draws a curved edge towards its centre of curvature, by sigma^2 / 2 over its radius.
  const double angle = std::atan2(gy, gx);
  const double back = std::clamp(sigma_ * sigma_ / 2 * curvature_at(x, y), -0.5, 0.5);
  return {.struct_size = sizeof(gpuimg_edge_point),
          .x = static_cast<double>(x) + (along_x ? offset : 0) + back * std::cos(angle),
          .y = static_cast<double>(y) + (along_x ? 0 : offset) + back * std::sin(angle),
          .degrees = angle * 180 / std::numbers::pi,
          .strength = length(0)};
}

}  // namespace gpuimg
