#include "denoise/automatic/faulty_lines.hpp"

#include <numeric>

#include "core/quantile.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int64_t kSamplesOfLine = 47;
constexpr int64_t kLeastLength = 24;    // pixels of a line that can be judged
constexpr int64_t kNeighbourhood = 16;  // lines or pixels to each side, for what is usual
constexpr double kLeastJump = 4;        // times the usual difference between neighbours
constexpr int64_t kLongestGap = 8;      // between two jumps of one run
constexpr int64_t kWidestRun = 16;
// Lines of one value side by side. More are a gap between stitched tiles.
constexpr int64_t kMostDeadLines = 5;
// Of all lines. More are a grid or a lattice in the scene.
constexpr double kMostFaultyShare = 0.15;
constexpr double kShareOfLayerEdges = 0.03;

// The lines between two sound ones.
struct Run {
  int64_t left;
  int64_t right;
  double usual = 0;  // the difference between neighbouring lines near them
  bool is_at_border = false;
  bool is_suspect = false;
  bool is_like_a_layer = false;  // wide, and with edges of which the plane has many
};

// The share of a line's samples that have its commonest value, if that is over half.
double flat_share(const Patch &samples, int64_t line) {
  const float *values = samples.row(line);
  const double middle = median(numbers_of(samples.width, [&](int64_t i) { return values[i]; }));
  const auto same = std::count_if(values, values + samples.width,
                                  [&](float value) { return value == middle || std::isnan(value); });
  return static_cast<double>(same) / static_cast<double>(samples.width);
}

// Mostly flat lines from the border on, if they end abruptly with one that is flat throughout.
i32 margin_of(const Patch &samples, bool from_end) {
  const auto share = [&](int64_t depth) {
    return flat_share(samples, from_end ? samples.height - 1 - depth : depth);
  };
  i32 margin = 0;
  for (i32 depth = 0; depth < samples.height / 2 && samples.width >= kLeastLength; ++depth) {
    const double flat = share(depth);
    if (flat < 0.5) {
      break;
    }
    margin = flat == 1 ? depth + 1 : margin;
  }
  return margin;
}

std::vector<Run> find_runs(Workers &workers, const Patch &samples, int64_t first, int64_t end) {
  constexpr int64_t kLinesPerTask = 128;
  std::vector<float> jumps(std::max<int64_t>(end - first - 1, 0));
  workers.for_ranges(
      std::ssize(jumps), divide_up(end - first, kLinesPerTask), [&](int64_t begin, int64_t stop) {
        Patch steps(stop - begin, samples.width);
        for (int64_t i = 0; i < steps.width; ++i) {
          const float *line = samples.row(first + begin + i);
          for (int64_t k = 0; k < samples.width; ++k) {
            steps.row(k)[i] = std::abs(line[samples.width + k] - line[k]);
          }
        }
        std::ranges::copy(column_medians(std::move(steps), samples.width / 2 + 1), jumps.begin() + begin);
      });
  const std::vector<float> usual = running_median(jumps, kNeighbourhood);
  std::vector<Run> runs;
  for (int64_t i = 0; i < std::ssize(jumps); ++i) {
    if (usual[i] > 0 && jumps[i] > kLeastJump * usual[i]) {
      if (runs.empty() || first + i - runs.back().right >= kLongestGap) {
        runs.push_back({first + i, 0, usual[i]});
      }
      runs.back().right = first + i + 1;
    }
  }
  // A fault's flanks may be blurred.
  const auto is_flank = [&](int64_t line) {
    return line >= first && line + 1 < end && jumps[line - first] > kLeastJump / 2 * usual[line - first];
  };
  const int64_t border = std::max((end - first) / 16, kWidestRun);
  for (Run &run : runs) {
    run.is_at_border = run.left < first + border || run.right >= end - border;
    // Among the fringes of a lattice, many jumps fall just short of the limit.
    const auto steps = std::span(jumps)
                           .first(std::min<int64_t>(run.right - first + kNeighbourhood, std::ssize(jumps)))
                           .subspan(std::max<int64_t>(run.left - first - kNeighbourhood, 0));
    const double jump = std::max(jumps[run.left - first], jumps[run.right - first - 1]);
    run.is_suspect = std::ranges::none_of(
        steps, [&](float other) { return other < kLeastJump * run.usual && 1.6 * other > jump; });
    if (run.right - run.left >= 2) {
      run.left -= is_flank(run.left - 1) ? (is_flank(run.left - 2) ? 2 : 1) : 0;
      run.right += is_flank(run.right) ? (is_flank(run.right + 1) ? 2 : 1) : 0;
    }
    const int64_t alike = std::ranges::count_if(jumps, [=](float other) { return 2 * other > jump; });
    run.is_like_a_layer =
        run.right - run.left > 3 && static_cast<double>(alike - (run.right - run.left)) >
                                        kShareOfLayerEdges * static_cast<double>(end - first);
  }
  std::erase_if(
      runs, [](const Run &run) { return run.right - run.left < 2 || run.right - run.left > kWidestRun + 1; });
  // A line just within a frame is a part of it.
  std::erase_if(runs, [&](const Run &run) {
    return (first > 0 && run.left < first + kWidestRun) ||
           (end < samples.height && run.right >= end - kWidestRun);
  });
  return runs;
}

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
};

// A pole, a joint or the line of a frame parts two different things, or leaves its column somewhere.
bool is_faulty(const Run &run, const Symptoms &seen) {
  const bool sides_agree = seen.bridge > 0 && seen.bridge <= 1.8 * std::sqrt(seen.lines + 1) * run.usual;
  const double least_extent = run.is_at_border ? 0.98 : seen.lines > 2 ? 0.95 : 0.8;
  return sides_agree && seen.error > 2 * seen.bridge &&
         (seen.extent >= least_extent || seen.constant_lines == seen.lines) &&
         seen.constant_lines <= kMostDeadLines &&
         ((!seen.is_ragged && !run.is_like_a_layer) || seen.constant_lines > 0);
}

// Some lines between two sound ones, which are the first and the last row of the patch.
class Enclosure {
 public:
  explicit Enclosure(Patch lines)
      : lines_(std::move(lines)), last_(lines_.height - 1), errors_(last_, std::vector<float>(lines_.width)) {
    const auto gap = [&](int64_t i) { return std::abs(lines_.row(last_)[i] - lines_.row(0)[i]); };
    seen_ = {.lines = last_ - 1, .bridge = median(numbers_of(lines_.width, gap))};
    int64_t worst = 1;
    for (int64_t line = 1; line < last_; ++line) {
      double within = 0;
      for (int64_t i = 0; i < lines_.width; ++i) {
        errors_[line][i] = lines_.row(line)[i] - fill(line, i);
        within += std::abs(errors_[line][i]) <= gap(i) ? 1 : 0;
      }
      if (const double error = median_size(errors_[line]); error > seen_.error) {
        worst = line;
        seen_.error = error;
        seen_.extent = 1 - within / static_cast<double>(lines_.width);
      }
      seen_.constant_lines += is_constant(line) ? 1 : 0;
    }
    for (int64_t line = 1; line < last_ && seen_.lines > 2; ++line) {
      seen_.is_ragged = seen_.is_ragged || is_ragged(errors_[line], errors_[worst]);
    }
  }

  [[nodiscard]] const Symptoms &symptoms() const { return seen_; }

  // A line that still follows the specimen keeps its detail.
  Patch mended(Workers &workers) && {
    workers.for_each(last_ - 1, [&](int64_t task) {
      const int64_t line = task + 1;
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

  [[nodiscard]] bool is_constant(int64_t line) const {
    const auto values = numbers_of(lines_.width, [&](int64_t i) { return lines_.row(line)[i]; });
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  }

  Patch lines_;
  int64_t last_;
  std::vector<std::vector<float>> errors_;
  Symptoms seen_;
};

// From its few samples, with room for chance.
bool may_be_faulty(const Run &run, const Patch &samples, double share_in_frame) {
  Symptoms seen = Enclosure({samples.width, run.right - run.left + 1, samples.row(run.left)}).symptoms();
  seen.extent += seen.extent < 0.9 ? 0.15 : 0.1;
  seen.bridge /= 1.3;
  seen.is_ragged = false;
  return share_in_frame < 0.95 || is_faulty(run, seen);
}

// Of lines, or of their pixels.
struct Span {
  int64_t first;
  int64_t end;
};

std::vector<Run> suspects(Workers &workers, const Patch &samples, const Span &lines, const Span &pixels,
                          int64_t height) {
  const int64_t length = pixels.end - pixels.first;
  std::vector<Run> runs = find_runs(workers, samples, lines.first, lines.end);
  const int64_t enclosed =
      std::accumulate(runs.begin(), runs.end(), int64_t{0},
                      [](int64_t sum, const Run &run) { return sum + run.right - run.left - 1; });
  if (length < kLeastLength ||
      static_cast<double>(enclosed) > kMostFaultyShare * static_cast<double>(lines.end - lines.first)) {
    return {};
  }
  workers.for_each(std::ssize(runs), [&](int64_t i) {
    runs[i].is_suspect =
        runs[i].is_suspect &&
        may_be_faulty(runs[i], samples, static_cast<double>(length) / static_cast<double>(height));
  });
  std::erase_if(runs, [](const Run &run) { return !run.is_suspect; });
  return runs;
}

int64_t mend_runs(Plane &plane, const std::vector<Run> &runs, const Span &pixels, bool turned) {
  if (runs.empty()) {
    return 0;
  }
  const int64_t length = pixels.end - pixels.first;
  const int64_t along = turned ? 1 : plane.pitch(false);
  const int64_t across = turned ? plane.pitch(false) : 1;
  std::vector<std::array<int64_t, 2>> sizes;
  std::vector<int64_t> offsets = {0};
  for (const Run &run : runs) {
    offsets.push_back(offsets.back() +
                      length * sizes.emplace_back(std::array{length, run.right - run.left + 1})[1]);
  }
  plane.bench.reserve(Area::results, offsets.back());
  for (size_t i = 0; i < runs.size(); ++i) {
    plane.bench.run(
        {StripeKernel::pick_samples, length, sizes[i][1], plane.to_read(false), Area::results},
        Picking{pixels.first * along + runs[i].left * across, along, across, offsets[i], 1, length, 1, 1});
  }
  std::vector<Patch> patches = plane.download(sizes);
  plane.workers.for_each(std::ssize(runs), [&](int64_t i) {
    Enclosure enclosure(std::move(patches[i]));
    patches[i] =
        is_faulty(runs[i], enclosure.symptoms()) ? std::move(enclosure).mended(plane.workers) : Patch();
  });
  int64_t mended = 0;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (patches[i].height > 0) {
      plane.bench.upload(patches[i].values, Area::results, offsets[i]);
      plane.bench.run(
          {StripeKernel::pick_samples, length, patches[i].height, Area::results, plane.to_change(false)},
          Picking{offsets[i], 1, length, pixels.first * along + runs[i].left * across, along, across, 1, 1});
      mended += patches[i].height - 2;
    }
  }
  return mended;
}

}  // namespace

LineSamples sample_lines(Plane &plane) {
  std::vector<std::array<int64_t, 2>> sizes;
  int64_t offset = 0;
  plane.bench.reserve(Area::results, kSamplesOfLine * (plane.width(false) + plane.height(false)));
  for (const bool turned : {false, true}) {
    const auto [count, lines] =
        sizes.emplace_back(std::array{std::min(kSamplesOfLine, plane.height(turned)), plane.width(turned)});
    const int64_t step = plane.height(turned) / count;
    const int64_t first = (plane.height(turned) - step * (count - 1)) / 2;
    const int64_t along = turned ? 1 : plane.pitch(false);
    plane.bench.run(
        {StripeKernel::pick_samples, count, lines, plane.to_read(false), Area::results},
        Picking{first * along, step * along, turned ? plane.pitch(false) : 1, offset, 1, count, 1, 1});
    offset += count * lines;
  }
  std::vector<Patch> patches = plane.download(sizes);
  return {std::move(patches[0]), std::move(patches[1])};
}

Framing find_frame(const LineSamples &samples) {
  const auto &[columns, rows] = samples;
  return {0, margin_of(columns, false), static_cast<i32>(columns.height) - margin_of(columns, true),
          margin_of(rows, false), static_cast<i32>(rows.height) - margin_of(rows, true)};
}

int64_t mend_lines(Plane &plane, const LineSamples &samples, const Framing &frame, std::array<bool, 2> axes) {
  const std::array spans = {Span{frame.left, frame.right}, Span{frame.top, frame.bottom}};
  std::array<std::vector<Run>, 2> runs;
  plane.workers.for_each(2, [&](int64_t turned) {
    if (axes.at(turned)) {
      runs.at(turned) = suspects(plane.workers, samples.at(turned), spans.at(turned), spans.at(1 - turned),
                                 plane.height(turned != 0));
    }
  });
  const int64_t columns = mend_runs(plane, runs[0], spans[1], false);
  return columns + mend_runs(plane, runs[1], spans[0], true);
}

}  // namespace gpuimg::vsnr
