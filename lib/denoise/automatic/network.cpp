// Each sight has five convolutions of 4 by 2 places, which halve both sides. The mean and the maximum of
// every channel of every layer then go through three dense layers. models/stripes/network.py is its twin.
#include "denoise/automatic/network.hpp"

#include <bit>
#include <cstring>

#include "core/wide_vectors.hpp"

namespace gpuimg::vsnr {
namespace {

constexpr int kLayers = 5;
constexpr int64_t kInputs = 8;  // channels
constexpr int64_t kChannels = 32;
constexpr int64_t kHidden = 96;
constexpr int64_t kMargin = 6;  // places of 0 in a row, one of them before it

// The weights of a sight's layers up to this one. A layer has its biases first.
constexpr int64_t weights_up_to(int layer) {
  return layer == 0 ? 0 : (layer + 8 * (kInputs + (layer - 1) * kChannels)) * kChannels;
}

// Two places at a time, which fills the registers.
WIDE_VECTORS void convolve(std::array<const float *, 2> rows, int64_t inputs, const float *weights,
                           int64_t places, float *out) {
  for (int64_t x = 0; x < places; x += 2) {
    std::array<float, 2 * kChannels> sums{};
    const float *weight = weights + kChannels;
    for (const float *row : rows) {
      for (const float *in = row + 2 * x * inputs; in < row + (2 * x + 4) * inputs;
           ++in, weight += kChannels) {
        for (int64_t c = 0; c < kChannels; ++c) {
          sums[c] += in[0] * weight[c];
          sums[kChannels + c] += in[2 * inputs] * weight[c];
        }
      }
    }
    for (int64_t i = 0; i < std::min<int64_t>(places - x, 2); ++i) {
      for (int64_t c = 0; c < kChannels; ++c) {
        out[(x + i) * kChannels + c] = std::max(sums[i * kChannels + c] + weights[c], 0.0F);
      }
    }
  }
}

// One row of a layer, with the sums and the maxima of all that it was made from.
struct Row {
  std::vector<float> values;
  Floats sums = Floats(kLayers * kChannels);
  Floats tops = Floats(kLayers * kChannels);
};

// Rows are made from the two below them when needed, so that no whole layer is ever in memory.
class Trunk {
 public:
  Trunk(Workers &workers, const Sight &sight, const float *weights)
      : workers_(workers), sight_(sight), bins_(sight.bins), weights_(weights) {}

  // The means, and then the maxima.
  void pool(float *out) const {
    for (int64_t y = 0; y < divide_up(bins_.height, 1 << kLayers); ++y) {
      const Row row = row_of(kLayers, y);
      for (int64_t i = 0; i < kLayers * kChannels; ++i) {
        const int64_t side = 2 << (i / kChannels);
        out[i] += row.sums[i] / static_cast<float>(divide_up(std::max<int64_t>(bins_.width, 1), side) *
                                                   divide_up(bins_.height, side));
        out[kLayers * kChannels + i] = std::max(out[kLayers * kChannels + i], row.tops[i]);
      }
    }
  }

 private:
  void describe_bins(int64_t y, float *out) const {
    const float step = sight_.step;
    for (int64_t x = 0; x < bins_.width; ++x) {
      const float own = bins_.row(y)[x];
      const float across = x + 1 < bins_.width ? bins_.row(y)[x + 1] - own : 0;
      const float along = y + 1 < bins_.height ? bins_.row(y + 1)[x] - own : 0;
      const float relative_step = step * (std::max(own, 0.0F) + 0.03F) / sight_.light;
      const std::array<float, kInputs> inputs = {
          squashed(across, 0.3F * step),
          squashed(across, 3 * step),
          squashed(along, 0.3F * step),
          squashed(along, 3 * step),
          squashed(own, sight_.light),
          squashed(across, 2 * relative_step),
          sight_.profile[x],
          std::isnan(own) ? 0 : 0.5F + static_cast<float>(y) / static_cast<float>(bins_.height)};
      std::ranges::copy(inputs, out + x * kInputs);
    }
  }

  [[nodiscard]] Row row_of(int layer, int64_t y) const {
    const int64_t places = divide_up(bins_.width, int64_t{1} << layer);
    const int64_t channels = layer == 0 ? kInputs : kChannels;
    Row row{std::vector<float>((places + kMargin) * channels)};
    float *out = &row.values[channels];
    if (y << layer >= bins_.height) {
      return row;
    }
    if (layer == 0) {
      describe_bins(y, out);
      return row;
    }
    std::array<Row, 2> below;
    workers_.for_ranges(2, layer > 2 ? 2 : 1, [&](int64_t first, int64_t end) {
      std::generate(&below.at(first), below.data() + end, [&] { return row_of(layer - 1, 2 * y + first++); });
    });
    convolve({below[0].values.data(), below[1].values.data()}, layer == 1 ? kInputs : kChannels,
             weights_ + weights_up_to(layer - 1), places, out);
    row.sums = below[0].sums + below[1].sums;
    std::ranges::transform(below[0].tops, below[1].tops, begin(row.tops), std::ranges::max);
    for (int64_t x = 0; x < places; ++x) {
      for (int64_t c = 0, i = (layer - 1) * kChannels; c < kChannels; ++c, ++i) {
        row.sums[i] += out[x * kChannels + c];
        row.tops[i] = std::max(row.tops[i], out[x * kChannels + c]);
      }
    }
    return row;
  }

  Workers &workers_;
  const Sight &sight_;
  const Patch &bins_;
  const float *weights_;
};

// Moves `weights` on.
std::vector<float> dense(const std::vector<float> &in, const float *&weights, int64_t outputs, float least) {
  std::vector<float> out(weights, weights + outputs);
  for (const float value : in) {
    weights += outputs;
    std::transform(out.begin(), out.end(), weights, out.begin(),
                   [=](float sum, float weight) { return sum + value * weight; });
  }
  weights += outputs;
  std::ranges::replace_if(
      out, [=](float value) { return value < least; }, least);
  return out;
}

}  // namespace

Answers ask_network(Workers &workers, const Evidence &evidence) {
  static const std::vector<float> all = numbers_of(std::ssize(network_weights()), [](int64_t i) {
    return std::bit_cast<float>(uint32_t{network_weights()[i]} << 16);
  });
  const int64_t sights = std::ssize(evidence.sights);
  std::vector<float> values(sights * 2 * kLayers * kChannels);
  workers.for_each(sights, [&](int64_t i) {
    Trunk(workers, evidence.sights.at(i), &all[i * weights_up_to(kLayers)])
        .pool(&values[i * 2 * kLayers * kChannels]);
  });
  std::ranges::copy(evidence.numbers, std::back_inserter(values));
  const float *weights = &all[sights * weights_up_to(kLayers)];
  values = dense(values, weights, kHidden, 0);
  values = dense(values, weights, kHidden, 0);
  values = dense(values, weights, sizeof(Answers) / sizeof(float), -INFINITY);
  Answers answers{};
  std::memcpy(&answers, values.data(), sizeof answers);
  return answers;
}

}  // namespace gpuimg::vsnr
