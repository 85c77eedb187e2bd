#include "backends/tesseract/traineddata_check.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <string_view>

#include "core/error.hpp"

namespace gpuimg::tess {
namespace {

// Places in the file's table of parts.
constexpr int kLegacyCharacters = 1;
constexpr int kNetwork = 17;
constexpr std::array kDictionaries = {18, 19, 20};
constexpr int kCharacters = 21;
constexpr int kRecoder = 22;

constexpr int64_t kMaxCount = 65535;  // of anything in a network: Tesseract's own bound on a matrix's side

void require(bool holds, const char *fault) {
  if (!holds) {
    fail(GPUIMG_ERROR_MODEL, fault);
  }
}

// Little-endian values, read in order.
class Cursor {
 public:
  explicit Cursor(std::span<const char> bytes) : rest_(bytes) {}

  std::string_view take(int64_t size) {
    require(size >= 0 && size <= std::ssize(rest_), "a part of it is cut short");
    const std::string_view taken(rest_.data(), size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
  T read() {
    std::array<char, sizeof(T)> bytes{};
    std::memcpy(bytes.data(), take(sizeof(T)).data(), sizeof(T));
    if constexpr (std::endian::native == std::endian::big) {
      std::reverse(bytes.begin(), bytes.end());
    }
    T value{};
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }

  int64_t count(int64_t least, int64_t most = kMaxCount) {
    const auto value = read<int32_t>();
    require(value >= least && value <= most, "a size or an index in it is impossible");
    return value;
  }

  std::string_view text() { return take(read<uint32_t>()); }

  std::string_view line() {
    const auto end = std::find(rest_.begin(), rest_.end(), '\n');
    return take(end - rest_.begin() + 1);
  }

 private:
  std::span<const char> rest_;
};

std::map<int, std::span<const char>> split_into_parts(std::span<const char> file) {
  constexpr int32_t kMaxParts = 1000;
  Cursor table(file);
  const int32_t count = std::ssize(file) >= 4 ? table.read<int32_t>() : 0;
  require(count > 0 && count <= kMaxParts, "it does not begin as a .traineddata file does");
  std::map<int, int64_t> offsets;
  for (int part = 0; part < count; ++part) {
    if (const auto offset = table.read<int64_t>(); offset != -1) {
      offsets[part] = offset;
    }
  }
  // Tesseract reads the parts one after another, and uses their offsets only for their sizes.
  std::map<int, std::span<const char>> parts;
  for (auto entry = offsets.begin(); entry != offsets.end(); ++entry) {
    const int64_t end = std::next(entry) == offsets.end() ? std::ssize(file) : std::next(entry)->second;
    require(end <= std::ssize(file), "it is cut short");
    require(entry->second >= 0 && entry->second <= end, "its table of parts is out of order");
    const std::string_view part = table.take(end - entry->second);
    require(part.data() == file.data() + entry->second, "its table of parts is out of order");
    if (!part.empty()) {
      parts[entry->first] = part;
    }
  }
  return parts;
}

struct Shape {
  int64_t inputs = 0;
  int64_t outputs = 0;
};

void check_doubles(Cursor &cursor, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    require(std::isfinite(cursor.read<double>()), "a weight of its network is no number");
  }
}

Shape check_array(Cursor &cursor, bool is_int8) {
  const int64_t rows = cursor.count(1);
  const int64_t columns = cursor.count(2);
  const int64_t stored = rows * columns + 1;  // a filler comes first
  if (is_int8) {
    cursor.take(stored);
  } else {
    check_doubles(cursor, stored);
  }
  return {columns - 1, rows};
}

Shape check_matrix(Cursor &cursor, bool in_training) {
  constexpr int kInt8 = 1;
  constexpr int kAdam = 4;
  constexpr int kDouble = 128;
  const auto mode = cursor.read<uint8_t>();
  require((mode & kDouble) != 0, "its weights are in an unknown form");
  const Shape shape = check_array(cursor, (mode & kInt8) != 0);
  if ((mode & kInt8) != 0) {
    check_doubles(cursor, cursor.count(shape.outputs));
  } else if (in_training) {
    check_array(cursor, false);
    if ((mode & kAdam) != 0) {
      check_array(cursor, false);
    }
  }
  return shape;
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

struct Layer {
  std::string_view type;
  bool in_training = false;
  int32_t flags = 0;
  Shape shape;
};

Shape check_layer(Cursor &cursor, int depth);

void require_fit(bool holds) {
  require(holds, "the layers of its network do not fit each other");
}

void check_lstm(Cursor &cursor, const Layer &layer, int depth) {
  const bool has_softmax = !is_among(layer.type, {"LSTM", "SummLSTM"});
  const auto outputs = static_cast<uint64_t>(layer.shape.outputs);
  const int64_t code_bits = static_cast<int64_t>(std::bit_width(outputs - 1));
  const int64_t fed_back = !has_softmax ? 0 : layer.type == "LSTMSoftmax" ? layer.shape.outputs : code_bits;
  const int64_t width = cursor.count(1);
  const Shape cell = check_matrix(cursor, layer.in_training);
  const int64_t recurrent = width - fed_back - layer.shape.inputs;
  const bool is_2d = recurrent == 2 * cell.outputs;
  require_fit(cell.inputs == width && (is_2d || recurrent == cell.outputs));
  for (int gate = 0; gate < (is_2d ? 4 : 3); ++gate) {
    const Shape shape = check_matrix(cursor, layer.in_training);
    require_fit(shape.inputs == cell.inputs && shape.outputs == cell.outputs);
  }
  require_fit((has_softmax ? check_layer(cursor, depth + 1) : cell).outputs == layer.shape.outputs);
}

Shape check_children(Cursor &cursor, const Layer &layer, int depth) {
  constexpr int32_t kHasLearningRates = 64;
  const int64_t count = cursor.count(1);
  Shape shape = check_layer(cursor, depth + 1);
  for (int64_t i = 1; i < count; ++i) {
    const Shape child = check_layer(cursor, depth + 1);
    const bool in_series = layer.type == "Series";
    require_fit(child.inputs == (in_series ? shape.outputs : shape.inputs));
    shape.outputs = child.outputs + (in_series ? 0 : shape.outputs);
  }
  if ((layer.flags & kHasLearningRates) != 0) {
    cursor.take(cursor.count(0) * int64_t{sizeof(float)});
  }
  return shape;
}

Shape check_window(Cursor &cursor, const Layer &layer) {
  constexpr int64_t kMaxSide = 255;
  const bool is_radius = layer.type == "Convolve";
  int64_t area = 1;
  for (int axis = 0; axis < 2; ++axis) {
    area *= is_radius ? 2 * cursor.count(0, kMaxSide) + 1 : cursor.count(1, kMaxSide);
  }
  return {layer.shape.inputs, layer.shape.inputs * (layer.type == "Maxpool" ? 1 : area)};
}

Shape check_layer(Cursor &cursor, int depth) {
  constexpr int kMaxDepth = 32;
  require(depth < kMaxDepth && cursor.read<uint8_t>() == 0, "its network has a layer of an unknown type");
  Layer layer;
  layer.type = cursor.text();
  layer.in_training = cursor.take(2).front() == 1;
  layer.flags = cursor.read<int32_t>();
  layer.shape.inputs = cursor.count(0);
  layer.shape.outputs = cursor.count(1);
  cursor.read<int32_t>();  // the number of weights
  cursor.text();           // the name
  if (layer.type == "Input") {
    for (int field = 0; field < 5; ++field) {
      cursor.count(0);
    }
  } else if (is_among(layer.type, {"Convolve", "Maxpool", "Reconfig"})) {
    return check_window(cursor, layer);
  } else if (is_among(layer.type, {"LSTM", "SummLSTM", "LSTMSoftmax", "LSTMBinarySoftmax"})) {
    check_lstm(cursor, layer, depth);
  } else if (is_among(layer.type, {"Series", "Parallel", "Replicated", "ParBidiLSTM", "DepParUDLSTM",
                                   "Par2dLSTM", "RTLReversed", "TTBReversed", "XYTranspose"})) {
    return check_children(cursor, layer, depth);
  } else {
    require(is_among(layer.type, {"Logistic", "LinLogistic", "LinTanh", "Tanh", "Relu", "Linear", "Softmax",
                                  "SoftmaxNoCTC"}),
            "its network has a layer of an unknown type");
    const Shape matrix = check_matrix(cursor, layer.in_training);
    require_fit(matrix.inputs == layer.shape.inputs && matrix.outputs == layer.shape.outputs);
  }
  return layer.shape;
}

// A count, then a line for each character: its text, its properties in hexadecimal, and more.
int64_t check_characters(Cursor &cursor) {
  constexpr size_t kMaxCharacterBytes = 30;
  constexpr size_t kMaxLineBytes = 255;
  const char *fault = "its character set is unreadable";
  const auto next_line = [&] {
    const std::string_view line = cursor.line();
    require(line.size() <= kMaxLineBytes && line.find('\0') == std::string_view::npos, fault);
    std::istringstream stream{std::string(line)};
    stream.imbue(std::locale::classic());
    return stream;
  };
  int64_t count = 0;
  require(next_line() >> count && count > 0 && count <= kMaxCount, fault);
  for (int64_t i = 0; i < count; ++i) {
    std::string character;
    unsigned properties = 0;
    require(next_line() >> character >> std::hex >> properties && character.size() <= kMaxCharacterBytes,
            fault);
  }
  return count;
}

void check_recoder(Cursor &cursor, int64_t characters, int64_t labels) {
  constexpr int64_t kMaxCodes = 9;
  for (int64_t entries = cursor.count(1, characters + 1); entries > 0; --entries) {
    cursor.take(1);
    for (int64_t codes = cursor.count(0, kMaxCodes); codes > 0; --codes) {
      cursor.count(0, labels - 1);
    }
  }
}

// Each edge holds, from its low bits up: a character, three flags, and the first edge of the next node.
void check_dictionary(Cursor cursor, int64_t characters) {
  constexpr int16_t kMagic = 42;
  constexpr int kFlagBits = 3;
  const char *fault = "one of its dictionaries is unreadable";
  require(cursor.read<int16_t>() == kMagic, fault);
  const auto letter_bits = std::bit_width(static_cast<uint64_t>(cursor.count(1)));
  const int64_t edges = cursor.count(1, INT32_MAX);
  uint64_t edge = 0;
  for (int64_t i = 0; i < edges; ++i) {
    edge = cursor.read<uint64_t>();
    const auto letter = static_cast<int64_t>(edge & ((uint64_t{1} << letter_bits) - 1));
    const auto next = static_cast<int64_t>(edge >> (letter_bits + kFlagBits));
    require(letter < characters && next < edges, fault);
  }
  const bool ends_its_node = ((edge >> letter_bits) & 1) != 0;
  require(ends_its_node, fault);
}

void check_network_parts(const std::map<int, std::span<const char>> &parts) {
  constexpr int32_t kUsesRecoder = 64;
  // Older files keep the characters and the recoder inside the network's part.
  const bool all_in_one = !parts.contains(kCharacters) || !parts.contains(kRecoder);
  Cursor network(parts.at(kNetwork));
  const int64_t labels = check_layer(network, 0).outputs;
  Cursor character_part(parts.at(all_in_one ? kNetwork : kCharacters));
  const int64_t characters = check_characters(all_in_one ? network : character_part);
  network.text();  // the network's description
  const bool uses_recoder = (network.read<int32_t>() & kUsesRecoder) != 0;
  network.take(2 * sizeof(int32_t));  // iteration counts
  network.count(0, labels - 1);       // the blank's label
  network.take(3 * sizeof(float));    // training rates
  if (uses_recoder) {
    Cursor recoder_part(parts.at(all_in_one ? kNetwork : kRecoder));
    check_recoder(all_in_one ? network : recoder_part, characters, labels);
  }
  for (const int dictionary : kDictionaries) {
    if (parts.contains(dictionary)) {
      check_dictionary(Cursor(parts.at(dictionary)), characters);
    }
  }
}

}  // namespace

void check_traineddata(std::span<const char> file, const std::string &path) {
  try {
    const std::map<int, std::span<const char>> parts = split_into_parts(file);
    require(parts.contains(kNetwork) || parts.contains(kLegacyCharacters), "it holds no model");
    if (parts.contains(kNetwork)) {
      check_network_parts(parts);
    }
  } catch (const std::system_error &fault) {
    fail(GPUIMG_ERROR_MODEL, path, " is damaged: ", fault.what(), "; install or download it again");
  }
}

}  // namespace gpuimg::tess
