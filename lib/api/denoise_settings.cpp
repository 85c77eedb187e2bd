#include "api/denoise_settings.hpp"

#include "api/call_settings.hpp"
#include "api/files.hpp"
#include "api/image.hpp"

namespace gpuimg::vsnr {
namespace {

void read_noise(const gpuimg_denoise_options &options, DenoiseSettings &settings) {
  check_argument(options.psi == nullptr || options.filter_count == 0,
                 "both a kernel (psi) and filters are given; use one or the other");
  check_argument(options.noise_sample == nullptr || (options.psi == nullptr && options.filter_count == 0),
                 "a noise sample is given beside a kernel or filters; use only one of them");
  if (options.psi != nullptr) {
    const View psi = read_host_image(options.psi, "psi");
    settings.noise.kernel = read_kernel(psi);
    settings.volume = settings.volume || psi.depth > 1;
  }
  for (const gpuimg_filter &filter : read_array(options.filters, options.filter_count, "filters")) {
    if (is_treatment(filter)) {
      settings.along_z = settings.treatments.emplace_back(read_treatment(filter)).along_z != 0;
    } else {
      settings.noise.filters.push_back(read_filter(filter));
    }
    settings.volume = settings.volume || filter.kind == GPUIMG_FILTER_GABOR3;
  }
  if (options.noise_sample != nullptr) {
    settings.noise_sample = read_host_image(options.noise_sample, "noise_sample");
  }
  check_argument(
      options.noise_kind >= GPUIMG_NOISE_DEFAULT && options.noise_kind <= GPUIMG_NOISE_MULTIPLICATIVE,
      "noise_kind is ", options.noise_kind, ", which is no GPUIMG_NOISE_ value");
  if (options.noise_kind != GPUIMG_NOISE_DEFAULT) {
    settings.log = options.noise_kind == GPUIMG_NOISE_MULTIPLICATIVE;
  }
}

void read_stripes(const gpuimg_denoise_options &options, DenoiseSettings &settings) {
  check_argument(
      options.kind == 0 || (options.kind >= GPUIMG_FILTER_LINES && options.kind <= GPUIMG_FILTER_STREAKS),
      "kind is ", options.kind, ", which is none of GPUIMG_FILTER_LINES, _SHADOWS and _STREAKS");
  check_argument(options.along >= GPUIMG_ALONG_UNKNOWN && options.along <= GPUIMG_ALONG_DEGREES, "along is ",
                 options.along, ", which is no GPUIMG_ALONG_ value");
  check_argument(std::isfinite(options.along_degrees), "along_degrees is ", options.along_degrees,
                 "; it must be finite");
  if (options.kind != 0) {
    settings.kind = static_cast<Kind>(options.kind);
  }
  if (options.along != GPUIMG_ALONG_UNKNOWN) {
    settings.along = options.along == GPUIMG_ALONG_DEGREES ? options.along_degrees
                     : options.along == GPUIMG_ALONG_X     ? 90
                                                           : 0;
  }
  settings.along_z = settings.along_z || options.along == GPUIMG_ALONG_Z;
  settings.volume = settings.volume || settings.along_z;
  settings.clip = options.clip != 0;
}

BlockPlace read_block(const gpuimg_block *given) {
  const gpuimg_block block = read_struct(given, "block");
  check_argument(block.reserved == 0, "block.reserved must be 0");
  const BlockPlace place{{block.x, block.y, block.z},
                         {block.whole_width, block.whole_height, block.whole_depth}};
  for (const int64_t side : place.whole) {
    check_argument(side >= 1 && side <= kMaxSide, "the block's whole is ", block.whole_width, " x ",
                   block.whole_height, " x ", block.whole_depth, "; each side must be from 1 to ", kMaxSide);
  }
  return place;
}

Scaling read_scaling(const gpuimg_denoise_options &options) {
  switch (options.scaling) {
    case GPUIMG_SCALING_DEFAULT:
      return options.psi != nullptr ? Scaling::none : Scaling::range;
    case GPUIMG_SCALING_RANGE:
      return Scaling::range;
    case GPUIMG_SCALING_MAX:
      return Scaling::max;
    case GPUIMG_SCALING_NONE:
      return Scaling::none;
    default:
      fail(GPUIMG_ERROR_ARGUMENT, "scaling is ", options.scaling, ", which is no GPUIMG_SCALING_ value");
  }
}

}  // namespace

DenoiseSettings read_settings(const gpuimg_denoise_options &options) {
  check_argument(options.boundary == GPUIMG_BOUNDARY_REFLECT || options.boundary == GPUIMG_BOUNDARY_PERIODIC,
                 "boundary is ", options.boundary, ", which is neither reflect nor periodic");
  check_argument(options.precision == GPUIMG_F32 || options.precision == GPUIMG_F64, "precision is ",
                 options.precision, ", which is neither GPUIMG_F32 nor GPUIMG_F64");
  DenoiseSettings settings{.iterations = options.iterations,
                           .tolerance = options.tolerance,
                           .beta = options.beta,
                           .relaxation = options.relaxation,
                           .periodic = options.boundary == GPUIMG_BOUNDARY_PERIODIC,
                           .volume = options.volume != 0,
                           .scaling = read_scaling(options),
                           .precision = static_cast<SampleType>(options.precision),
                           .noise_sink = options.noise != nullptr ? &sink_of(options.noise) : nullptr,
                           .preview_sink = options.preview != nullptr ? &sink_of(options.preview) : nullptr};
  check_argument(options.reserved == 0 && options.reserved_2 == 0, "options.reserved must be 0");
  read_noise(options, settings);
  read_stripes(options, settings);
  if (options.spacing_x != 0 || options.spacing_y != 0 || options.spacing_z != 0) {
    settings.spacing = {options.spacing_x, options.spacing_y, options.spacing_z};
    settings.volume = true;
  }
  if (options.block != nullptr) {
    settings.block = read_block(options.block);
  }
  if (options.range_min != 0 || options.range_max != 0) {
    settings.range = {options.range_min, options.range_max};
  }
  if (options.rms != 0) {
    settings.rms = options.rms;
  }
  check_settings(settings);
  return settings;
}

}  // namespace gpuimg::vsnr
