#include "denoise/blocks/blocks.hpp"

#include "denoise/blocks/canvas.hpp"

namespace gpuimg::vsnr {
namespace {

int64_t canvas_bytes(Context &context) {
  constexpr int64_t kShares = 8;
  return context.working_memory() / kShares;
}

// Blocks are solved a shelf at a time: all that share the slices of a volume, or the rows of a slice.
class BlockRun {
 public:
  BlockRun(Context &context, Solver &solver, const BlockPlan &plan, const Stack &input,
           const BlockOutput &output)
      : context_(context),
        solver_(solver),
        plan_(plan),
        input_(input),
        output_(output),
        shape_(input.shape(0)),
        axis_(plan.whole.is_volume() ? 2 : 1) {}

  void run() {
    Point shelf = plan_.size;
    if (!output_.direct && !output_.overwrites_input) {
      shelf[axis_] = plan_.cuts[axis_].core;
    }
    Canvas canvas = output_.direct
                        ? Canvas(*output_.direct)
                        : Canvas(retyped(resized(shape_, shelf), output_.type), canvas_bytes(context_));
    for (Point first{}; first[axis_] < plan_.size[axis_]; first[axis_] += shelf[axis_]) {
      Point size = shelf;
      size[axis_] = std::min(shelf[axis_], plan_.size[axis_] - first[axis_]);
      solve_shelf(first, size, canvas);
      deliver(first, size, canvas);
    }
  }

 private:
  void solve_shelf(const Point &first, const Point &size, Canvas &canvas) {
    const auto &[x_cut, y_cut, z_cut] = plan_.cuts;
    for (int64_t z = 0; z < size[2]; z += z_cut.core) {
      for (int64_t y = 0; y < size[1]; y += y_cut.core) {
        for (int64_t x = 0; x < size[0]; x += x_cut.core) {
          const Point core = {first[0] + x, first[1] + y, first[2] + z};
          const Block block(plan_.windows(core), shape_, output_.type, samples_);
          read(block);
          solver_.solve(block.grid(), block.view(), block.view());
          canvas.write({x, y, z},
                       block.part(core, {std::min(x_cut.core, size[0] - x), std::min(y_cut.core, size[1] - y),
                                         std::min(z_cut.core, size[2] - z)}));
        }
      }
    }
  }

  void read(const Block &block) {
    block.for_pieces([&](const Point & /*in_window*/, const Point &in_whole, const View &part) {
      input_.read(in_whole, piece_.reshape(resized(shape_, size_of(part))));
      convert_samples(piece_.view(), part);
    });
  }

  void deliver(const Point &first, const Point &size, Canvas &canvas) const {
    const int64_t band =
        axis_ == 2 ? size[1] : std::max<int64_t>(batch_bytes(context_) / shape_.row_bytes(), 1);
    for (int64_t z = 0; z < size[2]; ++z) {
      for (int64_t y = 0; y < size[1]; y += band) {
        output_.deliver(canvas.rows(z, y, std::min(band, size[1] - y)), first[2] + z, first[1] + y);
      }
    }
  }

  Context &context_;
  Solver &solver_;
  const BlockPlan &plan_;
  const Stack &input_;
  const BlockOutput &output_;
  View shape_;
  int axis_;
  Image samples_;
  Image piece_;
};

}  // namespace

void solve_in_blocks(Context &context, Solver &solver, const BlockPlan &plan, const Stack &input,
                     const BlockOutput &output) {
  BlockRun(context, solver, plan, input, output).run();
}

void solve_given_block(Solver &solver, const DenoiseSettings &settings, const BlockPlace &place,
                       const View &in, const View &out) {
  const Grid whole = settings.grid(place.whole);
  const Window slices = whole.is_volume() ? Window(whole.axes[2], place.whole[2], place.first[2], in.depth)
                                          : Window({}, in.depth, 0, in.depth);
  Image memory;
  const Block block({Window(whole.axes[0], place.whole[0], place.first[0], in.width),
                     Window(whole.axes[1], place.whole[1], place.first[1], in.height), slices},
                    in, out.type, memory);
  block.for_pieces([&](const Point &in_window, const Point & /*in_whole*/, const View &part) {
    convert_samples(part_of(in, in_window, size_of(part)), part);
  });
  solver.solve(block.grid(), block.view(), block.view());
  block.for_pieces([&](const Point &in_window, const Point & /*in_whole*/, const View &part) {
    convert_samples(part, part_of(out, in_window, size_of(part)));
  });
}

}  // namespace gpuimg::vsnr
