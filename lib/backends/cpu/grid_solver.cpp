#include "backends/cpu/grid_solver.hpp"

#include <numeric>
#include <utility>

#include "kernels/cpu/denoise/stencil.hpp"

namespace gpuimg::cpu {
namespace {

constexpr int64_t kLayersPerSlab = 6;
constexpr int64_t kRowsPerSlab = 3;
// So that the slabs' scratch stays a small part of a volume's memory.
constexpr int64_t kThinnestSlab = 4;
// A thread's part of a large plane is cut into slabs of about this size, which it takes in the opposite order
// on every other step. Each step thus begins with what the last one has left in the cache.
constexpr int64_t kPointsPerSlab = 1 << 18;

int64_t axis_count(const GridLayout &layout) {
  return layout.is_volume() ? 3 : 2;
}

int64_t slabs_per_thread(const GridLayout &layout, int64_t threads) {
  constexpr int64_t kFewestRows = 64;
  const int64_t rows_each = std::max(kFewestRows, kPointsPerSlab / layout.along.grid);
  return layout.is_volume() ? 1 : std::max<int64_t>(layout.rows() / threads / rows_each, 1);
}

bool counts(const GridAxis &axis, int64_t position) {
  return position >= axis.before && position < axis.before + axis.inside;
}

}  // namespace

template <class T>
GridSolver<T>::GridSolver(const DenoiseJob &job, const GridPlan<T> &plan, SolverScratch &scratch,
                          Workers &workers, int64_t threads)
    : job_(job),
      layout_(plan.layout),
      workers_(workers),
      width_(layout_.along.grid),
      threads_(std::clamp<int64_t>(layout_.layers.grid / kThinnestSlab, 1, threads)),
      slabs_(threads_ * slabs_per_thread(layout_, threads_)),
      pitch_(skewed_pitch<T>(width_ + kRowMargin)),
      layer_pitch_(layout_.within.grid * pitch_),
      grid_pitch_((layout_.rows() + 1) * pitch_),
      slab_pitch_(kLayersPerSlab * layer_pitch_ + kRowsPerSlab * pitch_ + 2 * kRowMargin),
      spectrum_(plan, scratch.spectrum, workers, threads),
      inside_(scratch.grids.reserve<T>(2 * pitch_ + (1 + axis_count(layout_) + (job.tolerance > 0 ? 1 : 0)) *
                                                        grid_pitch_)),
      zeros_(inside_ + pitch_),
      u0_(zeros_ + pitch_),
      slab_memory_(scratch.slabs.reserve<T>(slabs_ * slab_pitch_)),
      samples_(scratch.samples.reserve<double>(threads_ * RowGroup::kRows * width_)) {
  std::fill_n(inside_, 2 * pitch_, T{0});
  std::fill_n(inside_ + layout_.along.before, layout_.along.inside, T{1});
}

template <class T>
void GridSolver<T>::solve(const View &in, const View &out, SliceTally &tally) {
  const View from = with_axes(in, layout_.axes);
  spectrum_.clear();
  for_slabs([&](const Slab &slab) { load(job_.guide ? with_axes(*job_.guide, layout_.axes) : from, slab); });
  int steps = 0;
  for (bool settled = false; steps < job_.steps && !settled;) {
    tally.step(in.depth);
    for_slabs([&](const Slab &slab) { row_pass(slab); }, steps % 2 == 0);
    for_slabs([&](const Slab &slab) { finish_first_layer(slab); });
    spectrum_.filter();
    settled = job_.tests_after(++steps) && has_settled(from);
  }
  if (steps < job_.steps) {
    tally.step(in.depth * (job_.steps - steps));
  }
  tally.stop_after(steps);
  for_slabs([&](const Slab &slab) { store(from, with_axes(out, layout_.axes), slab); });
}

template <class T>
template <class Task>
void GridSolver<T>::for_slabs(const Task &task, bool backwards) const {
  const int64_t each = slabs_ / threads_;
  workers_.for_each(threads_, [&](int64_t thread) {
    for (int64_t i = 0; i < each; ++i) {
      task(slab(thread * each + (backwards ? each - 1 - i : i)));
    }
  });
}

template <class T>
typename GridSolver<T>::Slab GridSolver<T>::slab(int64_t number) const {
  T *next = slab_memory_ + number * slab_pitch_;
  const auto take = [&](int64_t count) { return std::exchange(next, next + count); };
  return {.number = number,
          .thread = number * threads_ / slabs_,
          .begin = layout_.layers.grid * number / slabs_,
          .end = layout_.layers.grid * (number + 1) / slabs_,
          .b = {take(layer_pitch_), take(layer_pitch_)},
          .q = {take(layer_pitch_), take(layer_pitch_)},
          .first = take(layer_pitch_),
          .divergence = take(layer_pitch_),
          .q_along = take(kRowMargin + pitch_) + kRowMargin,
          .q_within = {take(pitch_), take(pitch_)}};
}

template <class T>
RowGroup GridSolver<T>::row_group(const View &view, const Slab &slab) const {
  return {view.width, samples_ + slab.thread * RowGroup::kRows * width_};
}

template <class T>
bool GridSolver<T>::holds_pixels(int64_t row, const View &view) const {
  const int64_t y = row % layout_.within.grid - layout_.within.before;
  const int64_t z = row / layout_.within.grid - layout_.layers.before;
  return y >= 0 && y < view.height && z >= 0 && z < view.depth;
}

template <class T>
void GridSolver<T>::load(const View &in, const Slab &slab) const {
  std::fill_n(slab.b[0], slab_pitch_, T{0});
  const int64_t within = layout_.within.grid;
  const int64_t left = layout_.along.before;
  const int64_t zeroed = axis_count(layout_) + (job_.tolerance > 0 ? 1 : 0);
  const SampleCurve curve = job_.curve;
  const double offset = job_.offset;
  const double scale = job_.scale;
  RowGroup group = row_group(in, slab);
  for (int64_t first = slab.begin * within; first < slab.end * within; first += RowGroup::kRows) {
    group.clear();
    for (int64_t row = first; row < std::min(first + RowGroup::kRows, slab.end * within); ++row) {
      group.add(std::clamp<int64_t>(row % within - layout_.within.before, 0, in.height - 1),
                std::clamp<int64_t>(row / within - layout_.layers.before, 0, in.depth - 1));
    }
    group.read(in);
    for (int64_t index = 0; index < group.size(); ++index) {
      T *u0 = u0_ + (first + index) * pitch_;
      std::transform(group.row(index), group.row(index + 1), u0 + left,
                     [&](double sample) { return static_cast<T>((curve(sample) - offset) / scale); });
      std::fill(u0, u0 + left, u0[left]);
      std::fill(u0 + left + in.width, u0 + pitch_, u0[left + in.width - 1]);
      u0[width_] = u0[0];
      for (int64_t grid = 1; grid <= zeroed; ++grid) {
        std::fill_n(u0 + grid * grid_pitch_, pitch_, T{0});
      }
    }
  }
}

// `layer` may be one past the last, which is the first again.
template <class T>
void GridSolver<T>::read_layer(int64_t layer, const Slab &slab) const {
  for (int64_t within = 0; within < layout_.within.grid; ++within) {
    T *b = slab.b[layer % 2] + within * pitch_;
    spectrum_.read_row(layer % layout_.layers.grid * layout_.within.grid + within, b, slab.thread);
    b[width_] = b[0];
  }
}

template <class T>
void GridSolver<T>::project(int64_t layer, int64_t within, const Slab &slab) const {
  const int64_t row = within * pitch_;
  const int64_t next_row = (within + 1) % layout_.within.grid * pitch_;
  T *u0 = u0_ + layer * layer_pitch_;
  const T *next_u0 = u0_ + (layer + 1) % layout_.layers.grid * layer_pitch_;
  const T *b = slab.b[layer % 2];
  const auto weight = [&](int axis) {
    return static_cast<T>(1 / job_.spectrum->spacing[layout_.axes[axis]]);
  };
  StencilRow<T> stencil{
      .u0 = u0 + row,
      .b = b + row,
      .inside = counts(layout_.layers, layer) && counts(layout_.within, within) ? inside_ : zeros_,
      .axes = {{{u0 + row + 1, b + row + 1, u0 + grid_pitch_ + row, slab.q_along, weight(0)},
                {next_u0 + row, slab.b[(layer + 1) % 2] + row, u0 + 2 * grid_pitch_ + row,
                 slab.q[layer % 2] + row, weight(2)}}},
      .width = width_,
      .beta = static_cast<T>(std::min<double>(job_.beta, std::numeric_limits<T>::max())),
      .relaxation = static_cast<T>(job_.relaxation)};
  if (layout_.is_volume()) {
    stencil.axes[2] = {u0 + next_row, b + next_row, u0 + 3 * grid_pitch_ + row, slab.q_within[within % 2],
                       weight(1)};
  }
  project_row(stencil);
  slab.q_along[-1] = slab.q_along[width_ - 1];
}

// D^T (2p - s) of a layer; for the slab's first, without the term from the layer before.
template <class T>
void GridSolver<T>::find_divergence(int64_t layer, const Slab &slab, T *divergence) const {
  const auto q_before = [&](int64_t row) {
    return layer == slab.begin ? zeros_ : slab.q[(layer + 1) % 2] + row;
  };
  if (!layout_.is_volume()) {
    project(layer, 0, slab);
    divergence_row(slab.q_along, slab.q[layer % 2], q_before(0), width_, divergence);
    return;
  }
  const int64_t rows = layout_.within.grid;
  for (int64_t within = 0; within < rows; ++within) {
    project(layer, within, slab);
    divergence_row(slab.q_along, slab.q_within[within % 2],
                   within == 0 ? zeros_ : slab.q_within[(within + 1) % 2], width_,
                   divergence + within * pitch_);
  }
  add_difference(zeros_, slab.q_within[(rows - 1) % 2], width_, divergence);
  for (int64_t row = 0; row < layer_pitch_; row += pitch_) {
    add_difference(slab.q[layer % 2] + row, q_before(row), width_, divergence + row);
  }
}

template <class T>
void GridSolver<T>::row_pass(const Slab &slab) const {
  const int64_t rows = layout_.within.grid;
  read_layer(slab.begin, slab);
  for (int64_t layer = slab.begin; layer < slab.end; ++layer) {
    read_layer(layer + 1, slab);
    find_divergence(layer, slab, layer == slab.begin ? slab.first : slab.divergence);
    for (int64_t within = 0; layer > slab.begin && within < rows; ++within) {
      spectrum_.write_row(layer * rows + within, slab.divergence + within * pitch_, slab.thread);
    }
  }
}

template <class T>
void GridSolver<T>::finish_first_layer(const Slab &slab) const {
  const Slab before = this->slab((slab.number + slabs_ - 1) % slabs_);
  for (int64_t within = 0; within < layout_.within.grid; ++within) {
    T *divergence = slab.first + within * pitch_;
    add_difference(zeros_, before.q[(before.end - 1) % 2] + within * pitch_, width_, divergence);
    spectrum_.write_row(slab.begin * layout_.within.grid + within, divergence, slab.thread);
  }
}

template <class T>
bool GridSolver<T>::has_settled(const View &in) const {
  std::vector<double> squares(layout_.rows());
  for_slabs([&](const Slab &slab) {
    for (int64_t row = slab.begin * layout_.within.grid; row < slab.end * layout_.within.grid; ++row) {
      if (holds_pixels(row, in)) {
        spectrum_.read_row(row, slab.divergence, slab.thread);
        const T *b = slab.divergence + layout_.along.before;
        T *tested = u0_ + (1 + axis_count(layout_)) * grid_pitch_ + row * pitch_;
        squares[row] =
            std::transform_reduce(b, b + in.width, tested, 0.0, std::plus<>(),
                                  [](double now, double then) { return (now - then) * (now - then); });
        std::copy_n(b, in.width, tested);
      }
    }
  });
  return job_.has_settled(std::accumulate(squares.begin(), squares.end(), 0.0),
                          in.width * in.height * in.depth);
}

// Subtracting the noise from the input itself keeps all of the input's precision.
template <class T>
void GridSolver<T>::store(const View &in, const View &out, const Slab &slab) const {
  const int64_t within = layout_.within.grid;
  const SampleCurve curve = job_.curve;
  const Limit limit = job_.limit;
  const double scale = job_.scale;
  RowGroup group = row_group(in, slab);
  std::array<int64_t, RowGroup::kRows> rows{};
  for (int64_t row = slab.begin * within; row < slab.end * within;) {
    for (group.clear(); row < slab.end * within && group.size() < RowGroup::kRows; ++row) {
      if (holds_pixels(row, in)) {
        rows[group.size()] = row;
        group.add(row % within - layout_.within.before, row / within - layout_.layers.before);
      }
    }
    group.read(in);
    for (int64_t index = 0; index < group.size(); ++index) {
      spectrum_.read_row(rows[index], slab.divergence, slab.thread);
      std::transform(group.row(index), group.row(index + 1), slab.divergence + layout_.along.before,
                     group.row(index),
                     [&](double sample, double noise) { return limit(curve.lessen(sample, scale * noise)); });
    }
    group.write(out);
  }
}

template class GridSolver<float>;
template class GridSolver<double>;

}  // namespace gpuimg::cpu
