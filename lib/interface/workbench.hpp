// What a device lends for treating one plane at a time. The treatments are written once, in
// lib/denoise/automatic, and their kernels once, in kernels/common/stripes.
#pragma once

#include <functional>
#include <span>

#include "interface/jobs.hpp"
#include "interface/stripe_kernels.hpp"

namespace gpuimg {

#include "interface/stripe_parameters.h"

#define GPUIMG_STRIPE_ENUMERATOR(name, program) name,
enum class StripeKernel { GPUIMG_STRIPE_KERNELS(GPUIMG_STRIPE_ENUMERATOR) };
#undef GPUIMG_STRIPE_ENUMERATOR

// Buffers of floats on the device.
enum class Area { first_plane, second_plane, work, results, count };

// The float that stands for a sample is (sample - offset) * scale, or NaN if that is beyond kFarthest.
struct Units {
  static constexpr double kFarthest = 1e7;
  double offset = 0;
  double scale = 1;
  double farthest = kFarthest;
};

// One thread for each of columns x rows.
struct StripeLaunch {
  StripeKernel kernel;
  int64_t columns;
  int64_t rows;
  Area from;
  Area to;
};

// Work runs in the order of the calls. Views have one slice and one channel.
class Workbench {
 public:
  // Bytes for each pixel of a plane, a solve aside.
  static constexpr int64_t kBytesPerPixel = 12;

  virtual ~Workbench() = default;

  // An area that has to grow loses its contents.
  virtual void reserve(Area area, int64_t floats) = 0;
  virtual void upload(std::span<const float> values, Area area, int64_t offset) = 0;
  // The first floats of Area::results, until the workbench is next used.
  virtual const float *download(int64_t floats) = 0;

  virtual void load(const View &in, const Units &units, Area area, int64_t pitch) = 0;
  // Where the area has NaN or still what was loaded, the sample of `in` is stored as it is.
  virtual void store(Area area, int64_t pitch, const Units &units, const Limit &limit, const View &in,
                     const View &out) = 0;
  // Runs the job in place, with this guide. Returns the steps that it took.
  virtual int solve(DenoiseJob job, Area guide, Area area, int64_t width, int64_t height, int64_t pitch) = 0;

  template <class Parameters>
  void run(const StripeLaunch &launch, const Parameters &parameters) {
    run(launch, &parameters, sizeof parameters);
  }

 protected:
  virtual void run(const StripeLaunch &launch, const void *parameters, size_t size) = 0;
};

// Gets one slice, as views that only the workbench can read.
using SliceTask = std::function<void(Workbench &bench, const View &in, const View &out, int64_t slice)>;

// Where `part`, which is some slices of `whole`, starts in it.
inline int64_t first_slice(const View &whole, const View &part) {
  return whole.z_stride != 0 ? (part.offset - whole.offset) / whole.z_stride : 0;
}

// The floats of an area as an image.
inline View plane_view(void *floats, int64_t width, int64_t height, int64_t pitch) {
  View view = View::packed(floats, SampleType::f32, pitch, height);
  view.width = width;
  return view;
}

}  // namespace gpuimg
