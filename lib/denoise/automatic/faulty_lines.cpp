#include "denoise/automatic/faulty_lines.hpp"

#include <numeric>

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

// Of all lines. More are a grid or a lattice in the scene.
constexpr double kMostFaultyShare = 0.15;
constexpr int64_t kLeastSoftLines = 8;  // fewer may be a fault in an image that was enlarged

// From a few hundred of them.
double median_size(std::span<const float> values) {
  const int64_t step = std::ssize(values) / 256 | 1;
  return median(numbers_of(std::ssize(values) / step, [&](int64_t i) { return std::abs(values[i * step]); }));
}

// Whether a line errs as much as the worst one in a part of its length, and hardly in another.
bool is_ragged(std::span<const float> errors, std::span<const float> worst) {
  constexpr int64_t kParts = 6;
  const int64_t length = std::ssize(errors) / kParts;
  const auto [least, most] = std::ranges::minmax(numbers_of(kParts, [&](int64_t part) {
    return median_size(errors.subspan(part * length, length)) /
           (median_size(worst.subspan(part * length, length)) + 1e-30);
  }));
  return least < 0.25 && most > 0.75;
}

// What is measured of a run, whose errors are the differences from a straight fill.
struct Symptoms {
  int64_t lines = 0;
  int64_t constant_lines = 0;
  double bridge = 0;       // the median difference between the two sound lines
  double error = 0;        // the median of the worst line
  double extent = 0;       // the share of that line where its error is above the sound lines' difference
  bool is_ragged = false;  // as a shore or a leaning pole is
  bool is_soft = false;    // as a bar that the optics have blurred is
};

// A pole, a joint or the line of a frame parts two different things, or leaves its column somewhere.
bool is_faulty(const Run &run, const Symptoms &seen) {
  // Lines of one value that are no dividers are not the scene's, whatever lies on their sides.
  if (seen.constant_lines == seen.lines) {
    return true;
  }
  const bool has_dead_lines = seen.constant_lines > 0;
  const double usual = std::sqrt(seen.lines + 1) * run.usual;
  const bool sides_agree =
      seen.bridge > 0 && seen.bridge <= std::max((has_dead_lines ? 3 : 1.8) * usual, seen.error / 16);
  const double least_extent = run.is_at_border ? 0.98 : seen.lines > 2 ? 0.95 : 0.8;
  return sides_agree && seen.error > 2 * seen.bridge && seen.extent >= least_extent &&
         ((!seen.is_ragged && !seen.is_soft && !run.is_like_a_layer) || has_dead_lines);
}

// Some lines between two sound ones, which are the first and the last row of the patch.
class Enclosure {
 public:
  explicit Enclosure(Patch lines)
      : lines_(std::move(lines)),
        last_(lines_.height - 1),
        errors_(last_, std::vector<float>(lines_.width)),
        sizes_(last_) {
    const auto gap = [&](int64_t i) { return std::abs(lines_.row(last_)[i] - lines_.row(0)[i]); };
    seen_ = {.lines = last_ - 1, .bridge = median(numbers_of(lines_.width, gap))};
    int64_t worst = 1;
    for (int64_t line = 1; line < last_; ++line) {
      double within = 0;
      for (int64_t i = 0; i < lines_.width; ++i) {
        errors_[line][i] = lines_.row(line)[i] - fill(line, i);
        within += std::abs(errors_[line][i]) <= gap(i) ? 1 : 0;
      }
      if (const double error = sizes_[line] = median_size(errors_[line]); error > seen_.error) {
        worst = line;
        seen_.error = error;
        seen_.extent = 1 - within / static_cast<double>(lines_.width);
      }
      seen_.constant_lines += is_constant(line) ? 1 : 0;
    }
    for (int64_t line = 1; line < last_ && seen_.lines > 2; ++line) {
      seen_.is_ragged = seen_.is_ragged || is_ragged(errors_[line], errors_[worst]);
    }
    const auto jumps = [&](double one, double next) { return 2 * std::abs(next - one) > seen_.error; };
    seen_.is_soft = seen_.lines >= kLeastSoftLines &&
                    std::ranges::adjacent_find(sizes_, jumps) == sizes_.end() && !jumps(sizes_.back(), 0);
  }

  [[nodiscard]] const Symptoms &symptoms() const { return seen_; }

  [[nodiscard]] int64_t faulty_lines() const {
    int64_t count = 0;
    for (int64_t line = 1; line < last_; ++line) {
      count += is_sound(line) ? 0 : 1;
    }
    return count;
  }

  // A line that still follows the specimen keeps its detail.
  Patch mended(Workers &workers) && {
    workers.for_each(last_ - 1, [&](int64_t task) {
      const int64_t line = task + 1;
      if (is_sound(line)) {
        return;
      }
      std::vector<float> detail = running_median(errors_[line], kNeighbourhood);
      std::ranges::transform(errors_[line], detail, detail.begin(), std::minus<>());
      const bool responds = median_size(detail) < seen_.bridge && !is_constant(line);
      for (int64_t i = 0; i < lines_.width; ++i) {
        if (!std::isnan(detail[i])) {
          lines_.row(line)[i] = fill(line, i) + (responds ? detail[i] : 0);
        }
      }
    });
    return std::move(lines_);
  }

 private:
  [[nodiscard]] float fill(int64_t line, int64_t i) const {
    return lines_.row(0)[i] +
           (lines_.row(last_)[i] - lines_.row(0)[i]) * (static_cast<float>(line) / static_cast<float>(last_));
  }

  // It errs little, and is no flank: it lies between two faults.
  [[nodiscard]] bool is_sound(int64_t line) const {
    const auto errs = [&](double error) { return error > 2 * seen_.bridge; };
    return !errs(sizes_[line]) && !is_constant(line) &&
           std::any_of(sizes_.begin(), sizes_.begin() + line, errs) &&
           std::any_of(sizes_.begin() + line, sizes_.end(), errs);
  }

  [[nodiscard]] bool is_constant(int64_t line) const {
    const auto values = numbers_of(lines_.width, [&](int64_t i) { return lines_.row(line)[i]; });
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  }

  Patch lines_;
  int64_t last_;
  std::vector<std::vector<float>> errors_;
  std::vector<double> sizes_;  // of each line's errors
  Symptoms seen_;
};

// From its few samples, with room for chance.
bool may_be_faulty(const Run &run, const Patch &samples, double share_in_frame) {
  Symptoms seen = Enclosure({samples.width, run.right - run.left + 1, samples.row(run.left)}).symptoms();
  seen.extent += seen.extent < 0.9 ? 0.15 : 0.1;
  seen.bridge /= 1.3;
  seen.is_ragged = seen.is_soft = false;
  return share_in_frame < 0.95 || is_faulty(run, seen);
}

std::vector<Run> suspects(Workers &workers, const LinesOfAxis &axis, int64_t height) {
  std::vector<Run> runs = axis.runs;
  const int64_t enclosed =
      std::accumulate(runs.begin(), runs.end(), int64_t{0},
                      [](int64_t sum, const Run &run) { return sum + run.right - run.left - 1; });
  if (static_cast<double>(enclosed) > kMostFaultyShare * static_cast<double>(axis.lines.size())) {
    return {};
  }
  const double share_in_frame = static_cast<double>(axis.pixels.size()) / static_cast<double>(height);
  workers.for_each(std::ssize(runs), [&](int64_t i) {
    runs[i].is_suspect = runs[i].is_suspect && may_be_faulty(runs[i], axis.samples, share_in_frame);
  });
  std::erase_if(runs, [](const Run &run) { return !run.is_suspect; });
  return runs;
}

int64_t mend_runs(Plane &plane, LinesOfAxis &axis, const std::vector<Run> &runs) {
  std::vector<Patch> patches = read_runs(plane, axis, runs);
  std::vector<int64_t> counts(runs.size());
  plane.workers.for_each(std::ssize(runs), [&](int64_t i) {
    Enclosure enclosure(std::move(patches[i]));
    counts[i] = is_faulty(runs[i], enclosure.symptoms()) ? enclosure.faulty_lines() : 0;
    patches[i] = counts[i] > 0 ? std::move(enclosure).mended(plane.workers) : Patch();
  });
  write_runs(plane, axis, runs, patches);
  for (size_t i = 0; i < runs.size(); ++i) {
    std::erase_if(axis.runs, [&](const Run &run) { return counts[i] > 0 && run.left == runs[i].left; });
  }
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace

int64_t mend_lines(Plane &plane, Axes &axes, std::array<bool, 2> mends) {
  std::array<std::vector<Run>, 2> runs;
  plane.workers.for_each(2, [&](int64_t turned) {
    if (mends.at(turned)) {
      runs.at(turned) = suspects(plane.workers, axes.at(turned), plane.height(turned != 0));
    }
  });
  const int64_t columns = mend_runs(plane, axes[0], runs[0]);
  return columns + mend_runs(plane, axes[1], runs[1]);
}

}  // namespace gpuimg::vsnr
