#include "traineddata/language_file.hpp"

#include <map>

namespace gpuimg::traineddata {
namespace {

// Places in the file's table of parts.
constexpr int kSettings = 0;
constexpr int kLegacyCharacters = 1;
constexpr int kNetwork = 17;
constexpr int kPunctuation = 18;
constexpr int kWords = 19;
constexpr int kNumbers = 20;
constexpr int kCharacters = 21;
constexpr int kRecoder = 22;

using Parts = std::map<int, std::span<const char>>;

Parts split_into_parts(std::span<const char> file) {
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
  Parts parts;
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

// A count, then a line for each character: its text, its properties in hexadecimal, perhaps its measures with
// commas between them, its script, and more.
std::vector<Character> read_characters(Cursor &cursor) {
  constexpr size_t kMaxCharacterBytes = 30;
  constexpr size_t kMaxLineBytes = 255;
  constexpr unsigned kIsDigit = 8;
  const char *fault = "its character set is unreadable";
  std::istringstream stream;
  stream.imbue(std::locale::classic());
  stream.exceptions(std::ios::badbit);  // a failed allocation is no fault of the file
  const auto next_line = [&]() -> std::istream & {
    const std::string_view line = cursor.line();
    require(line.size() <= kMaxLineBytes && line.find('\0') == std::string_view::npos, fault);
    stream.clear();
    stream.str(std::string(line));
    return stream;
  };
  int64_t count = 0;
  require(next_line() >> count && count > 0 && count <= kMaxCount, fault);
  std::vector<Character> characters(count);
  for (int index = 0; index < count; ++index) {
    Character &character = characters[index];
    unsigned properties = 0;
    require(next_line() >> character.text >> std::hex >> properties &&
                character.text.size() <= kMaxCharacterBytes,
            fault);
    if (stream >> character.script && character.script.find(',') != std::string::npos) {
      stream >> character.script;
    }
    character.is_digit = (properties & kIsDigit) != 0;
    character.labels = {index};
  }
  characters[0].text.assign(1, ' ');
  return characters;
}

// The recoder may have one more entry, for the blank.
void read_recoder(Cursor &cursor, int64_t labels, std::vector<Character> &characters) {
  constexpr int64_t kMaxCodes = 9;
  std::vector<std::vector<int>> spellings(cursor.count(1, std::ssize(characters) + 1));
  for (std::vector<int> &spelling : spellings) {
    cursor.take(1);
    for (int64_t codes = cursor.count(0, kMaxCodes); codes > 0; --codes) {
      spelling.push_back(static_cast<int>(cursor.count(0, labels - 1)));
    }
  }
  spellings.resize(characters.size());
  for (size_t index = 0; index < characters.size(); ++index) {
    characters[index].labels = std::move(spellings[index]);
  }
}

void read_network_parts(const Parts &parts, LanguageFile &file) {
  constexpr int32_t kRunsInInt8 = 1;
  constexpr int32_t kUsesRecoder = 64;
  // Older files keep the characters and the recoder inside the network's part.
  const bool all_in_one = !parts.contains(kCharacters) || !parts.contains(kRecoder);
  Cursor cursor(parts.at(kNetwork));
  const StoredNetwork &network = file.network.emplace(read_network(cursor));
  Cursor character_part(parts.at(all_in_one ? kNetwork : kCharacters));
  file.characters = read_characters(all_in_one ? cursor : character_part);
  file.description = cursor.text();
  const auto flags = cursor.read<int32_t>();
  require(((flags & kRunsInInt8) != 0) == network.is_int8, "its weights are not in the form that it states");
  cursor.take(2 * sizeof(int32_t));  // iteration counts
  file.blank = static_cast<int>(cursor.count(0, network.top.outputs - 1));
  cursor.take(3 * sizeof(float));  // training rates
  if ((flags & kUsesRecoder) != 0) {
    Cursor recoder_part(parts.at(all_in_one ? kNetwork : kRecoder));
    read_recoder(all_in_one ? cursor : recoder_part, network.top.outputs, file.characters);
  }
  for (const int part : {kNetwork, kCharacters, kRecoder}) {
    if (parts.contains(part)) {
      file.recogniser_parts.push_back(parts.at(part));
    }
  }
  const auto dictionary = [&](int part) {
    return parts.contains(part) ? Dictionary(Cursor(parts.at(part)), std::ssize(file.characters))
                                : Dictionary();
  };
  file.punctuation = dictionary(kPunctuation);
  file.words = dictionary(kWords);
  file.numbers = dictionary(kNumbers);
}

}  // namespace

Dictionary::Dictionary(Cursor cursor, int64_t characters) {
  constexpr int16_t kMagic = 42;
  const char *fault = "one of its dictionaries is unreadable";
  require(cursor.read<int16_t>() == kMagic, fault);
  letter_bits_ = static_cast<int>(std::bit_width(static_cast<uint64_t>(cursor.count(1))));
  const int64_t count = cursor.count(1, INT32_MAX);
  edges_ = cursor.take(count * int64_t{sizeof(uint64_t)});
  // A difference is negative while its index is within bounds. Without a branch, this loop is vectorised.
  int64_t within = -1;
  for (int64_t index = 0; index < count; ++index) {
    const Edge checked = edge(index);
    within &= (checked.letter - characters) & (checked.next - count);
  }
  require(within < 0, fault);
  require(edge(count - 1).ends_node, fault);
}

LanguageFile parse_language_file(std::span<const char> file, const std::string &path) {
  try {
    const Parts parts = split_into_parts(file);
    require(parts.contains(kNetwork) || parts.contains(kLegacyCharacters), "it holds no model");
    LanguageFile parsed;
    if (parts.contains(kSettings)) {
      parsed.settings = {parts.at(kSettings).data(), parts.at(kSettings).size()};
    }
    if (parts.contains(kNetwork)) {
      read_network_parts(parts, parsed);
    }
    return parsed;
  } catch (const std::system_error &fault) {
    fail(GPUIMG_ERROR_MODEL, path, " is damaged: ", fault.what(), "; install or download it again");
  }
}

}  // namespace gpuimg::traineddata
