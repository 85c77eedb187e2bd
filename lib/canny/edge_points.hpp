#pragma once

#include <vector>

#include "interface/backend.hpp"

namespace gpuimg {

// Places edges within their pixels by Devernay's method: the peak of a parabola through the gradient's length
// at three pixels, along the axis that is nearer to the gradient.
class EdgeLocator {
 public:
  explicit EdgeLocator(double sigma) : sigma_(sigma) {}

  // Before the edges are found, since they may overwrite the frame.
  void read_frame(HostDevice &cpu, const CannyJob &job, const View &frame);
  const std::vector<gpuimg_edge_point> &locate(const View &edges);

 private:
  [[nodiscard]] gpuimg_edge_point point_at(int64_t x, int64_t y) const;
  [[nodiscard]] double curvature_at(int64_t x, int64_t y) const;
  [[nodiscard]] double length_at(int64_t index) const;

  double sigma_;
  int64_t width_ = 0;
  int64_t height_ = 0;
  std::vector<float> gx_;
  std::vector<float> gy_;
  std::vector<gpuimg_edge_point> points_;
};

}  // namespace gpuimg
