#include "filters.hpp"

#include <memory>

namespace matlab {
namespace {

gpuimg_filter treatment_of(const char *text) {
  const std::unique_ptr<gpuimg_report, void (*)(gpuimg_report *)> report(gpuimg_report_create(),
                                                                         gpuimg_report_destroy);
  gpuimg_filter filter;
  if (gpuimg_filter_init_treatment(&filter, sizeof filter, text, report.get()) != GPUIMG_OK) {
    refuse(gpuimg_report_message(report.get()));
  }
  return filter;
}

gpuimg_filter filter_at(const Value &structs, size_t index) {
  const auto field = [&](const char *name) { return structs.field(index, name); };
  if (!field("kind")) {
    structs.must_be("made by gpuimg_gabor, gpuimg_gabor3, gpuimg_dirac or gpuimg_treatment");
  }
  // A treatment's struct has its whole text as the kind, and no level.
  if (!field("level")) {
    return treatment_of(field("kind").text());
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

Fields treatment_fields(const std::string &text) {
  Fields fields{{"kind", make_text(text.c_str())}};
  for (const char *name : {"level", "sigma", "degrees", "frequency", "phase"}) {
    fields.emplace_back(name, make_row({}));
  }
  return fields;
}

Fields pattern_fields(const gpuimg_filter &filter) {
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

std::vector<ReportedFilter> filters_of(const gpuimg_report *report) {
  std::vector<ReportedFilter> filters;
  for (int64_t i = 0; i < gpuimg_report_filter_count(report); ++i) {
    ReportedFilter &reported = filters.emplace_back();
    gpuimg_report_filter(report, i, &reported.filter, sizeof reported.filter);
    reported.treatment = gpuimg_report_treatment(report, i);
  }
  return filters;
}

mxArray *make_filters(const std::vector<ReportedFilter> &filters) {
  std::vector<Fields> structs;
  structs.reserve(filters.size());
  for (const auto &[filter, treatment] : filters) {
    structs.push_back(treatment.empty() ? pattern_fields(filter) : treatment_fields(treatment));
  }
  return make_structs(structs);
}

}  // namespace matlab
