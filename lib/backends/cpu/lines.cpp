#include "backends/cpu/lines.hpp"

#include <array>
#include <cstring>

#include "core/pool.hpp"
#include "core/recent_cache.hpp"
#include "core/report.hpp"
#include "kernels/cpu/ocr/int8_products.hpp"
#include "kernels/cpu/ocr/network.hpp"
#include "kernels/cpu/ocr/strips.hpp"

namespace gpuimg::cpu {
namespace {

constexpr int kGroup = LineBatch::kCpuGroup;
constexpr int64_t kPanel = PackedWeights::kPanel;
constexpr int64_t kBlock = CELL_BLOCK;
constexpr size_t kNetworksKept = 16;
static_assert(kPanel == GATES * kBlock);

// A matrix with its rows in the order of `sources`.
struct PackedMatrix {
  PackedMatrix(const Matrix &matrix, const std::vector<int> &sources)
      : weights(matrix.weights.data(), matrix.bias.data(), matrix.columns, sources.data(),
                static_cast<int>(sources.size())) {
    for (const int source : sources) {
      scales.push_back(source < 0 ? 0 : matrix.scales[source]);
    }
  }

  PackedWeights weights;
  std::vector<float> scales;
};

// A panel holds all gates of a block of cells.
std::vector<int> gate_order(int cells) {
  std::vector<int> sources(static_cast<size_t>(GATES) * cells);
  for (int i = 0; i < GATES * cells; ++i) {
    sources[i] = i / CELL_BLOCK % GATES * cells + i / PackedWeights::kPanel * CELL_BLOCK + i % CELL_BLOCK;
  }
  return sources;
}

std::vector<int> label_order(int labels) {
  std::vector<int> sources(round_up(labels, kPanel), -1);
  for (int i = 0; i < labels; ++i) {
    sources[i] = i;
  }
  return sources;
}

struct PackedNetwork {
  explicit PackedNetwork(const Network &network) : labels(network.labels, label_order(network.labels.rows)) {
    for (int feature = 0; feature < FEATURES; ++feature) {
      for (int tap = 0; tap < TAPS; ++tap) {
        features.taps[tap][feature] = network.features.weights[feature * TAPS + tap];
      }
      features.bias[feature] = static_cast<float>(network.features.bias[feature]);
      features.scales[feature] = network.features.scales[feature];
    }
    for (const Lstm &layer : network.layers) {
      layers.emplace_back(layer.gates, gate_order(layer.cells));
    }
  }

  FeatureWeights features{};
  std::vector<PackedMatrix> layers;
  PackedMatrix labels;
};

struct Scratch {
  StripScratch strip;
  Buffer vectors;
  Buffer staged;
  Buffer states;
  Buffer label_sums;
  std::array<Buffer, 2> sequences;
};

// For whole blocks, which a call to memcpy would be slower for.
void copy_blocks(const int8_t *from, int64_t count, int8_t *to) {
  for (int64_t at = 0; at < count; at += kBlock) {
    std::memcpy(to + at, from + at, kBlock);
    asm("");  // keeps the compiler from making that call
  }
}

// One layer's cells for up to kGroup sequences, from their start.
class Cells {
 public:
  Cells(const Lstm &layer, const PackedMatrix &packed, Scratch &scratch)
      : layer_(layer),
        packed_(packed),
        staged_(scratch.staged),
        depth_(layer.gates.columns),
        vectors_(scratch.vectors.reserve<int8_t>(kGroup * depth_)),
        states_(scratch.states.reserve<float>(int64_t{kMaxRows} * layer.cells)) {
    std::fill_n(vectors_, kGroup * depth_, 0);
    std::fill_n(states_, kMaxRows * layer.cells, 0);
  }

  void set_input(int row, const int8_t *input) { copy_blocks(input, layer_.inputs, vectors_ + row * depth_); }

  void get_output(int row, int8_t *output) const {
    copy_blocks(vectors_ + row * depth_ + layer_.inputs, layer_.cells, output);
  }

  void step(int rows) {
    alignas(64) int32_t sums[kMaxRows * kPanel];
    alignas(64) int8_t outputs[kMaxRows * kBlock];
    const void *staged = packed_.weights.stage(vectors_, rows, staged_);
    for (int block = 0; block < layer_.cells / kBlock; ++block) {
      packed_.weights.multiply(block, staged, rows, sums);
      update_cells(sums, packed_.scales.data() + block * kPanel, rows, states_ + block * kBlock * kMaxRows,
                   outputs);
      int8_t *target = vectors_ + layer_.inputs + block * kBlock;
      for (int row = 0; row < rows; ++row, target += depth_) {
        std::memcpy(target, outputs + row * kBlock, kBlock);
      }
    }
  }

 private:
  const Lstm &layer_;
  const PackedMatrix &packed_;
  Buffer &staged_;
  int64_t depth_;
  int8_t *vectors_;  // each row's input and last output
  float *states_;    // block by block
};

// The whole network over a few strips, on one thread. Vectors are counted from the first strip's first step.
class GroupRun {
 public:
  GroupRun(const LineBatch &batch, std::span<const Strip> strips, const PackedNetwork &packed,
           Scratch &scratch)
      : batch_(batch),
        network_(*batch.network),
        strips_(strips),
        packed_(packed),
        scratch_(scratch),
        steps_(place_of(strips.back()) + strips.back().steps) {}

  void run(Step *results) {
    int8_t *values = outputs_of(0);
    for (const Strip &strip : strips_) {
      summarise_columns(strip, values + place_of(strip) * network_.layers[0].cells);
    }
    for (size_t layer = 1; layer < network_.layers.size(); ++layer) {
      int8_t *outputs = outputs_of(layer);
      run_along_lines(layer, values, outputs);
      values = outputs;
    }
    for (int64_t first = 0; first < steps_; first += kGroup) {
      label(values + first * network_.labels.columns,
            static_cast<int>(std::min<int64_t>(kGroup, steps_ - first)),
            results + strips_[0].first_step + first);
    }
  }

 private:
  [[nodiscard]] int64_t place_of(const Strip &strip) const {
    return strip.first_step - strips_[0].first_step;
  }

  int8_t *outputs_of(size_t layer) {
    return scratch_.sequences[layer % 2].reserve<int8_t>(steps_ * network_.layers[layer].cells);
  }

  void summarise_columns(const Strip &strip, int8_t *summaries) {
    const Lstm &layer = network_.layers[0];
    const LineImage image = prepare_strip(batch_.pages[strip.page], strip, network_.height, scratch_.strip);
    alignas(64) int8_t features[kMaxRows * FEATURES];
    for (int64_t first = 0; first < strip.steps; first += kGroup) {
      const auto count = static_cast<int>(std::min<int64_t>(kGroup, strip.steps - first));
      Cells cells(layer, packed_.layers[0], scratch_);
      for (int64_t row = 0; row < network_.feature_rows(); ++row) {
        find_features(packed_.features, image.corner + POOL * (first * image.stride + row), image.stride,
                      count, features);
        for (int i = 0; i < count; ++i) {
          cells.set_input(i, features + i * kBlock);
        }
        cells.step(count);
      }
      for (int i = 0; i < count; ++i) {
        cells.get_output(i, summaries + (first + i) * layer.cells);
      }
    }
  }

  void run_along_lines(size_t index, const int8_t *inputs, int8_t *outputs) {
    const Lstm &layer = network_.layers[index];
    Cells cells(layer, packed_.layers[index], scratch_);
    auto rows = static_cast<int>(strips_.size());
    for (int time = 0; time < strips_[0].steps; ++time) {
      while (strips_[rows - 1].steps <= time) {
        --rows;
      }
      const auto place = [&](int row) {
        return place_of(strips_[row]) + (layer.reversed ? strips_[row].steps - 1 - time : time);
      };
      for (int row = 0; row < rows; ++row) {
        cells.set_input(row, inputs + place(row) * layer.inputs);
      }
      cells.step(rows);
      for (int row = 0; row < rows; ++row) {
        cells.get_output(row, outputs + place(row) * layer.cells);
      }
    }
  }

  void label(const int8_t *inputs, int rows, Step *results) {
    const PackedMatrix &labels = packed_.labels;
    const int64_t width = std::ssize(labels.scales);
    auto *sums = scratch_.label_sums.reserve<int32_t>(kGroup * width);
    alignas(64) int32_t panel_sums[kGroup * kPanel];
    const void *staged = labels.weights.stage(inputs, rows, scratch_.staged);
    for (int panel = 0; panel < width / kPanel; ++panel) {
      labels.weights.multiply(panel, staged, rows, panel_sums);
      for (int row = 0; row < rows; ++row) {
        std::copy_n(panel_sums + row * kPanel, kPanel, sums + row * width + panel * kPanel);
      }
    }
    const int32_t *masked = network_.masked.empty() ? nullptr : network_.masked.data();
    for (int row = 0; row < rows; ++row) {
      results[row] =
          pick_labels(sums + row * width, labels.scales.data(), masked, network_.labels.rows, network_.blank);
    }
  }

  const LineBatch &batch_;
  const Network &network_;
  std::span<const Strip> strips_;
  const PackedNetwork &packed_;
  Scratch &scratch_;
  int64_t steps_;
};

}  // namespace

struct LineReader::Store {
  explicit Store(int threads) : scratch(threads) {}

  RecentCache<uint64_t, const PackedNetwork> networks{kNetworksKept};
  Pool<Scratch> scratch;
};

LineReader::LineReader(const Host &host)
    : host_(host), store_(std::make_unique<Store>(host.workers->count())) {}

LineReader::~LineReader() = default;

double LineReader::read(const LineBatch &batch, Step *steps) {
  const auto packed = store_->networks.get(batch.network->id,
                                           [&] { return std::make_shared<PackedNetwork>(*batch.network); });
  const Stopwatch stopwatch;
  const std::span<const Strip> strips = batch.strips;
  host_.workers->for_each(divide_up(std::ssize(strips), kGroup), [&](int64_t group) {
    const std::span<const Strip> rest = strips.subspan(group * kGroup);
    const auto scratch = store_->scratch.lease();
    GroupRun(batch, rest.first(std::min<size_t>(kGroup, rest.size())), *packed, *scratch).run(steps);
  });
  return stopwatch.ms();
}

}  // namespace gpuimg::cpu
