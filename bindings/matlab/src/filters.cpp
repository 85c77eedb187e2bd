#include "filters.hpp"

namespace matlab {
namespace {

gpuimg_filter filter_at(const Value &structs, size_t index) {
  const auto field = [&](const char *name) { return structs.field(index, name); };
  if (!field("kind")) {
    structs.must_be("made by gpuimg_gabor, gpuimg_gabor3 or gpuimg_dirac");
  }
  const int32_t kind = field("kind").choice(
      {{"gabor", GPUIMG_FILTER_GABOR}, {"gabor3", GPUIMG_FILTER_GABOR3}, {"dirac", GPUIMG_FILTER_DIRAC}}, 0);
  const double level = field("level").number();
  gpuimg_filter filter;
  if (kind == GPUIMG_FILTER_GABOR) {
    const std::vector<double> sigma = field("sigma").numbers(2, "[x y]");
    gpuimg_filter_init_gabor(&filter, sizeof filter, level, sigma[0], sigma[1], field("degrees").number());
    filter.frequency = field("frequency").number();
    filter.phase_degrees = field("phase").number();
  } else if (kind == GPUIMG_FILTER_GABOR3) {
    const std::vector<double> sigma = field("sigma").numbers(3, "[x y z]");
    const std::vector<double> degrees = field("degrees").numbers(3, "[x y z]");
    gpuimg_filter_init_gabor3(&filter, sizeof filter, level, sigma[0], sigma[1], sigma[2], degrees[0],
                              degrees[1], degrees[2]);
  } else {
    gpuimg_filter_init_dirac(&filter, sizeof filter, level);
  }
  return filter;
}

Fields fields_of(const gpuimg_filter &filter) {
  const char *kind = "dirac";
  std::vector<double> sigma;
  std::vector<double> degrees;
  if (filter.kind == GPUIMG_FILTER_GABOR) {
    kind = "gabor";
    sigma = {filter.sigma_x, filter.sigma_y};
    degrees = {filter.degrees};
  } else if (filter.kind == GPUIMG_FILTER_GABOR3) {
    kind = "gabor3";
    sigma = {filter.sigma_x, filter.sigma_y, filter.sigma_z};
    degrees = {filter.x_degrees, filter.y_degrees, filter.degrees};
  }
  return {{"kind", make_text(kind)},
          {"level", make_number(filter.level)},
          {"sigma", make_row(sigma)},
          {"degrees", make_row(degrees)},
          {"frequency", make_number(filter.frequency)},
          {"phase", make_number(filter.phase_degrees)}};
}

}  // namespace

std::vector<gpuimg_filter> filters_of(const Value &structs) {
  std::vector<gpuimg_filter> filters;
  for (size_t i = 0; i < structs.struct_count(); ++i) {
    filters.push_back(filter_at(structs, i));
  }
  return filters;
}

mxArray *make_filters(const std::vector<gpuimg_filter> &filters) {
  std::vector<Fields> structs;
  structs.reserve(filters.size());
  for (const gpuimg_filter &filter : filters) {
    structs.push_back(fields_of(filter));
  }
  return make_structs(structs);
}

}  // namespace matlab
