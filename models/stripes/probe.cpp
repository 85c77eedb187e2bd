// Shows the training scripts what the library's network sees.
#include "denoise/automatic/evidence.hpp"
#include "denoise/automatic/sampling.hpp"

using namespace gpuimg;
using namespace gpuimg::vsnr;

// Keep it in step with probe.py.
struct Seen {
  double degrees, score, unit;
  double low, dark, light;  // in samples
  double may_multiply;
  double lines_log, lines_dark, shadows_dark;
  const float *numbers;
  std::array<const float *, 5> bins;
  std::array<int64_t, 5> columns, rows;
};

namespace {

void show(Plane &plane, const Ridge &ridge, void (*visit)(const Seen *)) {
  const Evidence evidence = evidence_for(plane, ridge);
  const Levels &levels = plane.levels;
  Treatment lines{Kind::lines, ridge.direction.degrees()};
  if (ridge.direction.slope == 0) {
    fit_lines(plane, lines, {});
  }
  Seen seen{lines.degrees,
            ridge.score,
            static_cast<double>(unit_of(ridge)),
            levels.units.offset,
            levels.to_sample(levels.dark),
            levels.light() / levels.units.scale,
            levels.is_signed() ? 0.0 : 1.0,
            lines.log,
            lines.dark,
            dark_of_shadows(levels),
            evidence.numbers.data()};
  for (size_t i = 0; i < evidence.sights.size(); ++i) {
    const Patch &bins = evidence.sights.at(i).bins;
    seen.bins.at(i) = bins.values.data();
    seen.columns.at(i) = bins.width;
    seen.rows.at(i) = bins.height;
  }
  visit(&seen);
}

}  // namespace

// Visits the strongest ridges, down to fainter ones than the library judges and far enough apart to show
// different patterns. If none of them is near `told`, and that is no NaN, it follows.
extern "C" __attribute__((visibility("default"))) void gpuimg_probe_stripes(float *samples, int64_t width,
                                                                            int64_t height, double told,
                                                                            void (*visit)(const Seen *)) {
  static Context context({.device = "cpu", .threads = 1});
  const ViewStack stack(View::packed(samples, SampleType::f32, width, height), context.cpu(), {});
  Progress unreported;
  visit_planes(context, stack, {0}, unreported, [&](Plane &plane, size_t /*i*/, int64_t /*channel*/) {
    prepare(plane, !plane.levels.has_only_marks, !plane.levels.has_only_marks);
    std::vector<Ridge> ridges = find_ridges(plane, 0, 90);
    Ridge near = strongest(ridges, told, 1);
    for (const double least : {kLeastScore - 1.5, kLeastScore, kClearScore - 1.5}) {
      if (const Ridge ridge = strongest(ridges, 0, 90); ridge.score >= least) {
        show(plane, ridge, visit);
        const double degrees = ridge.direction.degrees();
        told = degrees_between(degrees, told) < 3 ? NAN : told;
        erase_near(ridges, degrees, 2 * kOwnDegrees);
      }
    }
    if (!std::isnan(told)) {
      near.direction = Direction::of_degrees(told);
      show(plane, near, visit);
    }
  });
}
