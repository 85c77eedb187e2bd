#include "backends/tesseract/traineddata_check.hpp"

#include <map>

#include "backends/tesseract/network_check.hpp"

namespace gpuimg::tess {
namespace {

// Places in the file's table of parts.
constexpr int kLegacyCharacters = 1;
constexpr int kNetwork = 17;
constexpr std::array kDictionaries = {18, 19, 20};
constexpr int kCharacters = 21;
constexpr int kRecoder = 22;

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
  constexpr int32_t kRunsInInt8 = 1;
  constexpr int32_t kUsesRecoder = 64;
  // Older files keep the characters and the recoder inside the network's part.
  const bool all_in_one = !parts.contains(kCharacters) || !parts.contains(kRecoder);
  Cursor network(parts.at(kNetwork));
  const auto [labels, is_int8] = check_network(network);
  Cursor character_part(parts.at(all_in_one ? kNetwork : kCharacters));
  const int64_t characters = check_characters(all_in_one ? network : character_part);
  network.text();  // the network's description
  const auto flags = network.read<int32_t>();
  require(((flags & kRunsInInt8) != 0) == is_int8, "its weights are not in the form that it states");
  network.take(2 * sizeof(int32_t));  // iteration counts
  network.count(0, labels - 1);       // the blank's label
  network.take(3 * sizeof(float));    // training rates
  if ((flags & kUsesRecoder) != 0) {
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
