#include "io/pdf/blank_font.hpp"

#include <bit>
#include <iomanip>

namespace gpuimg {
namespace {

constexpr int kEm = 1000;
constexpr int kAdvance = static_cast<int>(kGlyphAdvance * kEm);
constexpr int kTop = 800;
constexpr int kBottom = -200;
constexpr int kCodes = 1 << 16;

// TrueType is made of big-endian 16-bit words; a longer field is several.
using Words = std::vector<int>;

std::string bytes_of(const Words &words) {
  std::string bytes;
  for (const int word : words) {
    bytes += static_cast<char>(word >> 8);
    bytes += static_cast<char>(word);
  }
  return bytes;
}

std::string bytes_of_long(uint32_t value) {
  return bytes_of({static_cast<int>(value >> 16), static_cast<int>(value & 0xFFFF)});
}

uint32_t checksum(std::string_view bytes) {
  uint32_t sum = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    sum += uint32_t{static_cast<uint8_t>(bytes[i])} << (24 - 8 * (i % 4));
  }
  return sum;
}

// Glyph 0 is empty. Glyph 1 is a diagonal without area: viewers that select by outlines get a box, and those
// that paint a selection's glyphs paint nothing. Only the tables that a PDF needs, in the order of their
// tags.
std::vector<std::pair<const char *, Words>> font_tables() {
  const Words glyph = {1, 0,        kBottom, kAdvance,      kTop,  // one contour, and its box
                       1, 0,        0x0101,  // its last point; no hints; both points on the curve
                       0, kAdvance, kBottom, kTop - kBottom};
  const Words head = {1,      0,       1,        0,    0, 0,        // versions, and the file's checksum
                      0x5F0F, 0x3CF5,  3,        kEm,               // the magic number, flags, units
                      0,      0,       0,        0,    0, 0, 0, 0,  // dates
                      0,      kBottom, kAdvance, kTop, 0, 8, 2, 0, 0};
  return {{"glyf", glyph},
          {"head", head},
          {"hhea", {1, 0, kTop, kBottom, 0, kAdvance, 0, 0, kAdvance, 1, 0, 0, 0, 0, 0, 0, 0, 2}},
          {"hmtx", {kAdvance, 0, kAdvance, 0}},
          {"loca", {0, 0, static_cast<int>(glyph.size())}},
          {"maxp", {1, 0, 2, 2, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0}}};
}

std::string font_program() {
  constexpr int kEntryBytes = 16;
  constexpr uint32_t kWholeChecksum = 0xB1B0AFBA;
  const auto tables = font_tables();
  const int count = static_cast<int>(tables.size());
  const int search = static_cast<int>(std::bit_floor(tables.size()));
  std::string directory = bytes_of({1, 0, count, kEntryBytes * search, std::countr_zero(unsigned(search)),
                                    kEntryBytes * (count - search)});
  const size_t start = directory.size() + kEntryBytes * tables.size();
  std::string data;
  size_t checksum_place = 0;
  for (const auto &[tag, words] : tables) {
    const std::string bytes = bytes_of(words);
    checksum_place = tag == std::string_view("head") ? start + data.size() + 8 : checksum_place;
    directory += join(tag, bytes_of_long(checksum(bytes)), bytes_of_long(start + data.size()),
                      bytes_of_long(bytes.size()));
    data.append(bytes).append(bytes.size() % 4, '\0');
  }
  std::string font = directory + data;
  return font.replace(checksum_place, 4, bytes_of_long(kWholeChecksum - checksum(font)));
}

// A range may vary only in its last byte, and a list holds at most 100.
std::string unicode_map() {
  constexpr int kRangesInList = 8;
  std::string map =
      "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
      "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange\n";
  constexpr int kSurrogates = 0xD8;  // just one list's worth
  for (int first = 0; first < 256; first += kRangesInList) {
    if (first == kSurrogates) {
      continue;
    }
    map += join(kRangesInList, " beginbfrange\n");
    for (int row = first; row < first + kRangesInList; ++row) {
      const std::string high = join(std::hex, std::setfill('0'), std::setw(2), row);
      map += join('<', high, "00> <", high, "ff> <", high, "00>\n");
    }
    map += "endbfrange\n";
  }
  return map + "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n";
}

struct FontStreams {
  std::string program = font_program();
  std::vector<uint8_t> packed_program = deflate_bytes(program);
  std::vector<uint8_t> glyphs = deflate_bytes(bytes_of(Words(kCodes, 1)));
  std::vector<uint8_t> characters = deflate_bytes(unicode_map());
};

}  // namespace

int64_t add_blank_font(PdfObjects &objects) {
  static const auto *const streams = new FontStreams;
  const int64_t program =
      objects.add_stream(join("/Length1 ", streams->program.size(), kDeflated), streams->packed_program);
  const int64_t glyphs = objects.add_stream(kDeflated, streams->glyphs);
  const int64_t characters = objects.add_stream(kDeflated, streams->characters);
  const int64_t descriptor =
      objects.add(join("<</Type/FontDescriptor/FontName/GpuimgBlank/Flags 5/FontBBox[0 ", kBottom, ' ',
                       kAdvance, ' ', kTop, "]/ItalicAngle 0/Ascent ", kTop, "/Descent ", kBottom,
                       "/CapHeight ", kTop, "/StemV 80/FontFile2 ", program, " 0 R>>"));
  const int64_t descendant =
      objects.add(join("<</Type/Font/Subtype/CIDFontType2/BaseFont/GpuimgBlank"
                       "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor ",
                       descriptor, " 0 R/DW ", kAdvance, "/CIDToGIDMap ", glyphs, " 0 R>>"));
  return objects.add(
      join("<</Type/Font/Subtype/Type0/BaseFont/GpuimgBlank/Encoding/Identity-H/DescendantFonts[", descendant,
           " 0 R]/ToUnicode ", characters, " 0 R>>"));
}

}  // namespace gpuimg
