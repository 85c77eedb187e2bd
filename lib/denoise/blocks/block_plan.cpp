#include "denoise/blocks/block_plan.hpp"

namespace gpuimg::vsnr {
namespace {

// From the uncut axis on, each with a smaller grid than the one before.
std::vector<Cut> possible_cuts(const Axis &axis, int64_t size, int64_t overlap) {
  // Thinner cores would save little memory, and multiply the time.
  const int64_t thinnest = std::max<int64_t>(overlap / 2, 16);
  std::vector<Cut> cuts = {{1, size, 0, axis.layout.grid}};
  for (int64_t count = 2; divide_up(size, count) >= thinnest; count += 1 + count / 32) {
    const int64_t core = divide_up(size, count);
    const int64_t grid = Window::grid_for(axis, core + 2 * overlap);
    if (grid < cuts.back().grid) {
      // What rounding adds to the grid widens the overlap, for nothing.
      cuts.push_back({divide_up(size, core), core, (grid - axis.pad() - 1 - core) / 2, grid});
    }
  }
  return cuts;
}

double points_of(const Cut &x, const Cut &y, const Cut &z) {
  return static_cast<double>(x.grid) * static_cast<double>(y.grid) * static_cast<double>(z.grid);
}

}  // namespace

double BlockPlan::points() const {
  return points_of(cuts[0], cuts[1], cuts[2]);
}

std::array<Window, 3> BlockPlan::windows(const Point &first) const {
  const auto window = [&](int a) {
    return Window(whole.axes[a], size[a], first[a] - cuts[a].overlap, cuts[a].core + 2 * cuts[a].overlap);
  };
  return {window(0), window(1), window(2)};
}

std::optional<BlockPlan> plan_blocks(const Grid &whole, const Point &size, const Point &overlap,
                                     double most_points) {
  const auto cuts = [&](int a) { return possible_cuts(whole.axes[a], size[a], overlap[a]); };
  const std::array all = {cuts(0), cuts(1), cuts(2)};
  std::optional<BlockPlan> best;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const Cut &x : all[0]) {
    for (const Cut &y : all[1]) {
      for (const Cut &z : all[2]) {
        const double points = points_of(x, y, z);
        const double cost = points * static_cast<double>(x.count * y.count) * static_cast<double>(z.count);
        if (points <= most_points && cost < least_cost) {
          least_cost = cost;
          best = {whole, size, {x, y, z}};
        }
      }
    }
  }
  return best;
}

double least_block_points(const Grid &whole, const Point &size, const Point &overlap) {
  const auto finest = [&](int a) { return possible_cuts(whole.axes[a], size[a], overlap[a]).back(); };
  return points_of(finest(0), finest(1), finest(2));
}

}  // namespace gpuimg::vsnr
