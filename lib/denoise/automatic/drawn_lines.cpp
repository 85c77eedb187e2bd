#include "denoise/automatic/drawn_lines.hpp"

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

// Whether runs as deep and as wide lie along at least three of the four borders.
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
  return sides >= 3 && 4 * own < std::min(axes[0].samples.height, axes[1].samples.height);
}

double distance(const Patch &patch, int64_t line, double tone) {
  return median(numbers_of(patch.width, [&](int64_t i) { return std::abs(patch.row(line)[i] - tone); }));
}

// From -1 to 1, by how often two lines are on the same side of their medians. Beads and hot pixels count
// like any other sample.
double likeness(const Patch &patch, int64_t first, int64_t second) {
  const float *a = patch.row(first);
  const float *b = patch.row(second);
  const double middle_of_a = tone_of(patch, first);
  const double middle_of_b = tone_of(patch, second);
  double sum = 0;
  double count = 1e-9;
  for (int64_t i = 0; i < patch.width; ++i) {
    const float agreement = sign_of(static_cast<float>((a[i] - middle_of_a) * (b[i] - middle_of_b)));
    sum += agreement;
    count += std::abs(agreement);
  }
  return std::sin(std::numbers::pi / 2 * sum / count);
}

// How alike the two sides of a run are, and at least how alike each is to a line as far on the other hand.
struct Sides {
  Sides(const Patch &patch, int64_t left, int64_t right)
      : across(likeness(patch, left, right)),
        beside(std::min(likeness(patch, 2 * left - right, left), likeness(patch, right, 2 * right - left))) {}

  double across;
  double beside;
};

// The specimen goes on across a faulty line, but not across a divider. Even spacing says nothing: the chips
// of a detector have it too.
bool is_a_divider(Plane &plane, const Axes &axes, const LinesOfAxis &axis, const Run &run) {
  const int64_t span = run.right - run.left;
  const Run widened = {run.left - span, run.right + span};
  const int64_t middle = run.left + span / 2;
  const double tone = tone_of(axis.samples, middle);
  const double ringing = distance(axis.samples, run.left, tone) / 8;  // what a JPEG may leave in a flat line
  const auto has_tone = [&](const Patch &samples, int64_t line) {
    return distance(samples, line, tone) < ringing;
  };
  if (widened.left < axis.lines.first || widened.right >= axis.lines.end || !has_tone(axis.samples, middle)) {
    return false;
  }
  // A dark frame may be padding, around dead lines of the same value.
  const bool joins_a_light_frame =
      tone > tone_of(axis.samples, run.left) && std::ranges::all_of(axes, [&](const LinesOfAxis &other) {
        return has_tone(other.samples, 0) && has_tone(other.samples, other.samples.height - 1);
      });
  if (const Sides few(axis.samples, run.left, run.right);
      !joins_a_light_frame && few.beside - few.across < 0.2) {
    return false;
  }
  const Sides all(read_runs(plane, axis, {widened})[0], span, 2 * span);
  return all.across < 0.5 && (joins_a_light_frame || 1 - all.across > 2.5 * (1 - all.beside));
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

void hide_drawn_lines(Plane &plane, Axes &axes) {
  std::array<std::vector<Run>, 2> drawn;
  for (const LinesOfAxis &axis : axes) {
    drawn.at(axis.turned) = axis.pixels.size() >= kLeastLength ? find_gaps(axis) : std::vector<Run>();
    std::ranges::copy_if(axis.runs, std::back_inserter(drawn.at(axis.turned)), [&](const Run &run) {
      return is_of_an_outline(axes, axis, run) || is_a_divider(plane, axes, axis, run);
    });
  }
  for (LinesOfAxis &axis : axes) {
    hide(plane, axis, drawn.at(axis.turned));
    for (const Run &hidden : drawn.at(axis.turned)) {
      std::erase_if(axis.runs,
                    [&](const Run &run) { return run.left < hidden.right && hidden.left < run.right; });
    }
  }
}

void hide_constant_runs(Plane &plane, const Axes &axes) {
  for (const LinesOfAxis &axis : axes) {
    std::vector<Run> runs = axis.runs;
    std::erase_if(runs, [&](const Run &run) { return !run.has_constant_lines; });
    hide(plane, axis, runs);
  }
}

}  // namespace gpuimg::vsnr
