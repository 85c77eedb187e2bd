#include "denoise/automatic/drawn_lines.hpp"

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

// Whether runs as deep and as wide lie along at least three of the four borders, or are the only two
// runs and face each other.
bool is_of_an_outline(const Axes &axes, const LinesOfAxis &axis, const Run &run) {
  const auto twice_the_depth = [](const LinesOfAxis &of, const Run &one) {
    return std::min(one.left + one.right, 2 * (of.samples.height - 1) - one.left - one.right);
  };
  const int64_t own = twice_the_depth(axis, run);
  int64_t sides = 0;
  for (const LinesOfAxis &other_axis : axes) {
    sides += std::ranges::count_if(other_axis.runs, [&](const Run &other) {
      return std::abs(twice_the_depth(other_axis, other) - own) <= 2 &&
             std::abs(other.right - other.left - (run.right - run.left)) <= 3;
    });
  }
  return sides >= (axes[0].runs.size() + axes[1].runs.size() == 2 && axis.runs.size() == 2 ? 2 : 3) &&
         4 * own < std::min(axes[0].samples.height, axes[1].samples.height);
}

double distance(const Patch &patch, int64_t line, double tone) {
  return median(numbers_of(patch.width, [&](int64_t i) { return std::abs(patch.row(line)[i] - tone); }));
}

// How much the difference of two lines varies along them, without their grain.
double unlikeness(const Patch &patch, int64_t first, int64_t second) {
  std::vector<float> gaps = running_mean(
      numbers_of(patch.width, [&](int64_t i) { return patch.row(first)[i] - patch.row(second)[i]; }), 2);
  const double offset = median(gaps);
  return median(numbers_of(std::ssize(gaps), [&](int64_t i) { return std::abs(gaps[i] - offset); })) + 1e-9;
}

// A run of one tone.
struct Seam {
  bool turned;
  Run run;
  double tone;
  double parting;  // the logarithm of how much less alike its sides are than other lines as far apart
};

void find_seams(Plane &plane, const Axes &axes, const LinesOfAxis &axis, std::vector<Seam> &seams) {
  const size_t first = seams.size();
  std::vector<Run> widened;
  for (const Run &run : axis.runs) {
    const int64_t span = run.right - run.left;
    const double tone = tone_of(axis.samples, run.left + span / 2);
    const double ringing =
        distance(axis.samples, run.left, tone) / 8;  // what a JPEG may leave in a flat line
    const auto has_tone = [&](const Patch &samples, int64_t line) {
      return distance(samples, line, tone) < ringing;
    };
    if (run.left >= span && run.right + span < axis.samples.height &&
        has_tone(axis.samples, run.left + span / 2)) {
      // A dark frame may be padding, around dead lines of the same value.
      const bool joins_a_light_frame =
          tone > tone_of(axis.samples, run.left) && std::ranges::all_of(axes, [&](const LinesOfAxis &other) {
            return has_tone(other.samples, 0) && has_tone(other.samples, other.samples.height - 1);
          });
      seams.push_back({axis.turned, run, tone, joins_a_light_frame ? 1.0 : 0.0});
      widened.push_back({run.left - span, run.right + span});
    }
  }
  const std::vector<Patch> patches = read_runs(plane, axis, widened);
  plane.workers.for_each(std::ssize(patches), [&](int64_t i) {
    const auto across = [&, span = patches[i].height / 3](int64_t k) {
      return unlikeness(patches[i], k * span, (k + 1) * span);
    };
    seams[first + i].parting += std::clamp(std::log(across(1) / std::max(across(0), across(2))), -0.5, 2.0);
  });
}

// The specimen goes on across a faulty line, but not across a divider. A montage's dividers are alike, so
// they are judged together. Even spacing says nothing: the chips of a detector have it too.
bool is_a_divider(const Seam &own, const std::vector<Seam> &seams) {
  const std::vector<double> alike = numbers_of(std::ssize(seams), [&](int64_t i) {
    return std::abs(seams[i].tone - own.tone) < 0.05 ? seams[i].parting : NAN;
  });
  return mean(alike) > 0.25 + 0.25 / static_cast<double>(alike.size());
}

// As between stitched tiles: more lines of one value than die side by side. Wider gaps are flat areas.
std::vector<Run> find_gaps(const LinesOfAxis &axis) {
  constexpr int64_t kMostDeadLines = 5;
  constexpr int64_t kWidestGap = 16;
  const Patch &samples = axis.samples;
  std::vector<Run> gaps;
  for (int64_t line = axis.lines.first + 1; line < axis.lines.end; ++line) {
    const float tone = samples.row(line)[0];
    int64_t end = line;
    while (end < axis.lines.end &&
           std::all_of(samples.row(end), samples.row(end + 1), [=](float value) { return value == tone; })) {
      ++end;
    }
    if (end - line > kMostDeadLines && end - line <= kWidestGap && end < axis.lines.end &&
        distance(samples, line - 1, tone) > 0 && distance(samples, end, tone) > 0) {
      gaps.push_back({line - 1, end});
    }
    line = std::max(line, end - 1);
  }
  return gaps;
}

void hide(Plane &plane, const LinesOfAxis &axis, const std::vector<Run> &runs) {
  std::vector<Patch> patches = read_runs(plane, axis, runs);
  for (Patch &patch : patches) {
    std::fill(patch.row(1), patch.row(patch.height - 1), NAN);
  }
  write_runs(plane, axis, runs, patches);
}

}  // namespace

bool hide_drawn_lines(Plane &plane, Axes &axes) {
  std::array<std::vector<Run>, 2> drawn;
  std::vector<Seam> seams;
  for (const LinesOfAxis &axis : axes) {
    find_seams(plane, axes, axis, seams);
    drawn.at(axis.turned) = axis.pixels.size() >= kLeastLength ? find_gaps(axis) : std::vector<Run>();
    std::ranges::copy_if(axis.runs, std::back_inserter(drawn.at(axis.turned)),
                         [&](const Run &run) { return is_of_an_outline(axes, axis, run); });
  }
  for (const Seam &seam : seams) {
    if (is_a_divider(seam, seams)) {
      drawn.at(seam.turned).push_back(seam.run);
    }
  }
  for (LinesOfAxis &axis : axes) {
    hide(plane, axis, drawn.at(axis.turned));
    for (const Run &hidden : drawn.at(axis.turned)) {
      std::erase_if(axis.runs,
                    [&](const Run &run) { return run.left < hidden.right && hidden.left < run.right; });
    }
  }
  return !drawn[0].empty() || !drawn[1].empty();
}

void hide_constant_runs(Plane &plane, const Axes &axes) {
  for (const LinesOfAxis &axis : axes) {
    std::vector<Run> runs = axis.runs;
    std::erase_if(runs, [&](const Run &run) { return !run.has_constant_lines; });
    hide(plane, axis, runs);
  }
}

}  // namespace gpuimg::vsnr
