#include "ocr/network/reference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace reference {
namespace {

using namespace gpuimg;

using Values = std::vector<int>;
using Sequence = std::vector<Values>;

int grey_at(const PagePixels &page, int x, int y) {
  const Raster &raster = page.raster;
  const int column = std::clamp(x, 0, raster.width - 1);
  const uint8_t *row = page.data + int64_t{std::clamp(y, 0, raster.height - 1)} * raster.row_bytes;
  if (raster.is_bilevel == 0) {
    return row[column];
  }
  return (row[column / 8] >> (column % 8) & 1) != 0 ? 0 : 255;
}

// Of scaled pixel `index` along one axis, where the strip begins at `edge`, in 256ths of a pixel.
int mean_over_footprint(int pitch, int edge, int index, const std::function<int(int)> &value) {
  const int length = std::max(256, pitch / 16);
  const int start = edge + static_cast<int>(int64_t{2 * index + 1} * pitch / 32) - length / 2;
  int sum = 128;
  for (int pixel = start >> 8, weighed = 0; weighed < 256; ++pixel) {
    const int covered = (pixel + 1) * 256 - start;
    const int through = covered >= length ? 256 : covered * ((1 << 24) / length) / 65536;
    sum += (through - weighed) * value(pixel);
    weighed = through;
  }
  return sum / 256;
}

int top_edge(const Strip &strip, int x) {
  const int64_t middle = std::clamp((x & ~15) + 8 - strip.left, 0, 8 * strip.knot_step - 1);
  const int64_t place = middle * 1024 / strip.knot_step;
  const int64_t from = strip.top[place / 1024];
  return static_cast<int>((from + ((strip.top[place / 1024 + 1] - from) * (place % 1024) >> 10) + 32) & ~63);
}

// Column by column.
Sequence scaled(const PagePixels &page, const Strip &strip, int height) {
  Sequence columns(size_t{3} * strip.steps, Values(height));
  for (int column = 0; column < std::ssize(columns); ++column) {
    for (int row = 0; row < height; ++row) {
      const int grey = mean_over_footprint(strip.pitch, strip.left * 256, column, [&](int x) {
        return mean_over_footprint(strip.pitch, top_edge(strip, x), row,
                                   [&](int y) { return grey_at(page, x, y); });
      });
      columns[column][row] = strip.inverted != 0 ? 255 - grey : grey;
    }
  }
  return columns;
}

int quartile(Values greys, size_t quarters, int fallback) {
  std::sort(greys.begin(), greys.end());
  return greys.empty() ? fallback : greys[(quarters * greys.size() + 3) / 4 - 1];
}

Sequence normalised(Sequence columns) {
  const size_t middle = columns[0].size() / 2;
  Values minima;
  Values maxima;
  for (size_t x = 1; x + 1 < columns.size(); ++x) {
    const int grey = columns[x][middle];
    const auto [least, most] = std::minmax({columns[x - 1][middle], grey, columns[x + 1][middle]});
    if (least < most && (grey == least || grey == most)) {
      (grey == least ? minima : maxima).push_back(grey);
    }
  }
  const int black = quartile(minima, 1, 0);
  const int white = quartile(maxima, 3, 255);
  const int gain = 256 * 4096 / (white > black ? white - black : 2);
  for (Values &column : columns) {
    for (int &grey : column) {
      grey = std::clamp((((grey - black) * gain + 2048) >> 12) - 128, -127, 127);
    }
  }
  return columns;
}

int pixel_or_noise(const Sequence &columns, int x, int y) {
  if (x >= 0 && x < std::ssize(columns) && y >= 0 && y < std::ssize(columns[0])) {
    return columns[x][y];
  }
  const uint32_t seed =
      static_cast<uint32_t>(x + 1) * 0x9E3779B1U + static_cast<uint32_t>(y + 1) * 0x85EBCA77U;
  return static_cast<int>((seed ^ seed >> 15) * 0x2C1B3C6DU / 65536 * 255 / 65536) - 127;
}

float squashed(float x) {
  const float a = std::min(std::abs(x), 4.5F);
  float power = 1 + a * (-0.12393126F + a * (-0.062849459F + a * (0.025796386F + a * -0.0029709671F)));
  for (int squaring = 0; squaring < 3; ++squaring) {
    power *= power;
  }
  return std::copysign(1 - power, x);
}

float output_of(const Matrix &matrix, int row, const Values &input) {
  int sum = matrix.bias[row];
  for (int column = 0; column < matrix.columns; ++column) {
    sum += matrix.weights[row * matrix.columns + column] * input[column];
  }
  return static_cast<float>(sum) * matrix.scales[row];
}

int nearest(float value) {
  return static_cast<int>(std::rint(value));
}

Values pooled_features(const Matrix &matrix, const Sequence &columns, int step, int row) {
  std::vector<float> most(matrix.rows, -HUGE_VALF);
  for (int place = 0; place < 9; ++place) {
    Values patch;
    for (int tap = 0; tap < 9; ++tap) {
      patch.push_back(
          pixel_or_noise(columns, 3 * step + place / 3 + tap / 3 - 1, 3 * row + place % 3 + tap % 3 - 1));
    }
    for (int feature = 0; feature < matrix.rows; ++feature) {
      most[feature] = std::max(most[feature], output_of(matrix, feature, patch));
    }
  }
  Values features(most.size());
  std::transform(most.begin(), most.end(), features.begin(),
                 [](float x) { return nearest(squashed(x) * 127); });
  return features;
}

Sequence run_lstm(const Lstm &layer, Sequence sequence) {
  std::vector<float> states(layer.cells);
  Values output(layer.cells);
  for (size_t time = 0; time < sequence.size(); ++time) {
    Values &vector = sequence[layer.reversed ? sequence.size() - 1 - time : time];
    vector.insert(vector.end(), output.begin(), output.end());
    for (int cell = 0; cell < layer.cells; ++cell) {
      const auto gate = [&](int index) {
        return squashed(output_of(layer.gates, index * layer.cells + cell, vector));
      };
      states[cell] =
          std::clamp(((gate(1) + 1) * gate(0) + (gate(2) + 1) * states[cell]) / 2, -100.0F, 100.0F);
      output[cell] = nearest((gate(3) + 1) * 63.5F * squashed(states[cell]));
    }
    vector = output;
  }
  return sequence;
}

Step best_labels(const Network &network, const Values &input) {
  Values keys;
  int blank = 0;
  for (int label = 0; label < network.labels.rows; ++label) {
    const int logit = nearest(std::clamp(output_of(network.labels, label, input), -32767.0F, 32767.0F));
    if (label == network.blank) {
      blank = logit;
    } else {
      keys.push_back(logit * 65536 + (65535 - label));
    }
  }
  std::sort(keys.rbegin(), keys.rend());
  const int top = std::max(blank, keys[0] >> 16);
  // The two best that are not masked, then the best of all others.
  for (int64_t place = 0; place < 2 && !network.masked.empty(); ++place) {
    const auto allowed = std::find_if(keys.begin() + place, keys.end(),
                                      [&](int key) { return network.masked[65535 - (key & 65535)] == 0; });
    std::rotate(keys.begin() + place, allowed, allowed + 1);
  }
  int rest = 0;
  for (size_t i = 3; i < keys.size(); ++i) {
    const int gap = top - (keys[i] >> 16);
    rest += (4096 - gap % 128 * 16) >> std::min(gap / 128, 31);
  }
  return {{keys[0], keys[1], keys[2]}, blank * 65536 + std::min(rest, 65535)};
}

}  // namespace

std::vector<Step> read_line(const Network &network, const PagePixels &page, const Strip &strip) {
  const Sequence columns = normalised(scaled(page, strip, network.height));
  Sequence line;
  for (int step = 0; step < strip.steps; ++step) {
    Sequence column;
    for (int row = 0; row < network.height / 3; ++row) {
      column.push_back(pooled_features(network.features, columns, step, row));
    }
    line.push_back(run_lstm(network.layers[0], column).back());
  }
  for (size_t layer = 1; layer < network.layers.size(); ++layer) {
    line = run_lstm(network.layers[layer], line);
  }
  std::vector<Step> steps(line.size());
  std::transform(line.begin(), line.end(), steps.begin(),
                 [&](const Values &vector) { return best_labels(network, vector); });
  return steps;
}

}  // namespace reference
