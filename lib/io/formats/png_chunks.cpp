#include "io/formats/png_chunks.hpp"

#include <libdeflate.h>
#include <png.h>

#include "core/byte_order.hpp"
#include "io/formats/tiff/directory.hpp"
#include "io/metadata/exif_thumbnail.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

constexpr int64_t kSignatureBytes = 8;
constexpr int64_t kChunkHeaderBytes = 8;
constexpr int64_t kChecksumBytes = 4;

// `types` is a list with spaces.
bool is_among(const std::string &type, std::string_view types) {
  return type.find(' ') == std::string::npos && types.find(type) != std::string_view::npos;
}

constexpr std::string_view kColourSpaceChunks = "cHRM gAMA iCCP sRGB cICP mDCV cLLI";
// These are laid out for one bit depth and colour type.
constexpr std::string_view kSampleChunks = "sBIT bKGD hIST pCAL";
// The encoder writes these anew, or they have gone into the samples. iDOT is an index of the compressed rows.
constexpr std::string_view kEncodingChunks = "IHDR PLTE tRNS IEND iDOT acTL";

// A fourth letter in upper case says that a chunk depends on the pixels, in a way that only its maker may
// know.
bool can_be_copied(const std::string &type) {
  return (type[3] >= 'a' && type[3] <= 'z') || is_among(type, "tIME sCAL sPLT sTER") ||
         is_among(type, kColourSpaceChunks) || is_among(type, kSampleChunks);
}

std::string exif_chunk_without_thumbnail(const InputFile &file, const Extent &extent) {
  constexpr size_t kLengthBytes = 4;
  file.check_memory(extent.end - extent.begin);
  std::string chunk = file.read_some(extent.begin, extent.end - extent.begin - kChecksumBytes);
  erase_exif_thumbnail(std::span(chunk).subspan(kChunkHeaderBytes));
  const char *summed = chunk.data() + kLengthBytes;
  return chunk +
         stored_number(libdeflate_crc32(0, summed, chunk.size() - kLengthBytes), kChecksumBytes, true);
}

}  // namespace

PngChunks::PngChunks(const InputFile &file, Reach reach) : file_(file), header_(file.read_some(24, 2)) {
  header_.resize(2);
  for (int64_t at = kSignatureBytes; chunks_.empty() || chunks_.back().type != "IEND"; at = end_) {
    const std::string start = file.read_some(at, kChunkHeaderBytes);
    end_ = at + kChunkHeaderBytes + static_cast<int64_t>(number_at(start, 0, 4, true)) + kChecksumBytes;
    if (end_ > file.size() || (reach == Reach::up_to_pixels && start.ends_with("IDAT"))) {
      end_ = file.size();
      return;
    }
    if (const std::string type = start.substr(4); !is_among(type, "IDAT fcTL fdAT")) {
      chunks_.push_back({type, {at, end_}});
    }
  }
}

bool PngChunks::has(std::string_view type) const {
  return std::any_of(chunks_.begin(), chunks_.end(), [&](const Chunk &chunk) { return chunk.type == type; });
}

std::string PngChunks::data(std::string_view type) const {
  constexpr int64_t kMostBytes = 16 << 20;
  for (const auto &[found, extent] : chunks_) {
    if (found == type) {
      const int64_t begin = extent.begin + kChunkHeaderBytes;
      return file_.read_some(begin, std::min(extent.end - kChecksumBytes - begin, kMostBytes));
    }
  }
  return {};
}

int64_t PngChunks::frame_count() const {
  return std::max<int64_t>(static_cast<int64_t>(number_at(data("acTL"), 0, 4, true)), 1);
}

std::vector<uint16_t> PngChunks::colour_table() const {
  constexpr size_t kEntries = 256;
  const bool is_indexed = header_[0] == 8 && header_[1] == PNG_COLOR_TYPE_PALETTE && !has("tRNS");
  const std::string palette = is_indexed ? data("PLTE") : "";
  std::vector<uint16_t> table(palette.size() == 3 * kEntries ? palette.size() : 0);
  for (size_t i = 0; i < table.size(); ++i) {
    table[i % 3 * kEntries + i / 3] = static_cast<uint8_t>(palette[i]) * 257;
  }
  return table;
}

std::optional<GreyPalette> PngChunks::grey_palette() const {
  if (header_[1] != PNG_COLOR_TYPE_PALETTE || has("tRNS")) {
    return std::nullopt;
  }
  const std::string colours = data("PLTE");
  GreyPalette greys{};
  for (size_t i = 0; i < std::min(colours.size() / 3, greys.size()); ++i) {
    if (colours[3 * i] != colours[3 * i + 1] || colours[3 * i] != colours[3 * i + 2]) {
      return std::nullopt;
    }
    greys[i] = static_cast<uint8_t>(colours[3 * i]);
  }
  return greys;
}

int PngChunks::orientation() const {
  return exif_orientation(data("eXIf"));
}

// Empty for a chunk that says nothing that a user would miss.
std::string PngChunks::name_of(const Chunk &chunk) const {
  const std::string &type = chunk.type;
  if (is_among(type, "tEXt zTXt iTXt")) {
    const std::string keyword = file_.read_some(chunk.extent.begin + kChunkHeaderBytes, 32);
    return keyword.starts_with("XML:com.adobe.xmp") ? kXmpName
           : keyword.starts_with("Software")        ? ""
                                                    : "the text chunks";
  }
  if (type == "eXIf" || type == "iCCP") {
    return type == "eXIf" ? kExifName : kIccName;
  }
  const bool is_minor =
      is_among(type, kEncodingChunks) || is_among(type, "sBIT bKGD hIST sPLT pHYs tIME sRGB cHRM gAMA");
  const bool is_word =
      std::all_of(type.begin(), type.end(), [](char letter) { return letter >= 'A' && letter <= 'z'; });
  return is_minor ? "" : is_word ? "the " + type + " chunk" : "a damaged chunk";
}

Losses PngChunks::losses(const Original &original, const OutputKind &output, bool gives_indices) const {
  Losses losses;
  if (frame_count() > 1) {
    add_loss(losses, join("the animation of ", frame_count(), " frames"));
  }
  if (gives_indices && !output.is_rewrite && !output.capacity.colour_table) {
    add_loss(losses, "the colour table");
  }
  if (output.is_rewrite && original.shows_same_picture && !gives_indices) {
    add_loss(losses, header_[1] == PNG_COLOR_TYPE_PALETTE ? kPaletteName
                     : header_[0] < 8                     ? few_bits_name(header_[0])
                                                          : "");
  }
  for (const Chunk &chunk : chunks_) {
    add_loss(losses, output.is_rewrite && can_be_copied(chunk.type) ? "" : name_of(chunk));
  }
  return losses;
}

bool PngChunks::is_true_of(const Copy &copy, const std::string &type) const {
  if (is_among(type, kColourSpaceChunks)) {
    return copy.shows_same_picture && ((copy.header[1] ^ header_[1]) & PNG_COLOR_MASK_COLOR) == 0;
  }
  if (is_among(type, kSampleChunks)) {
    return copy.shows_same_picture && copy.header == header_;
  }
  return can_be_copied(type) && !(type == "pHYs" && copy.has_resolution);
}

void PngChunks::append_to(const Copy &copy, bool before_palette) const {
  for (const Chunk &chunk : chunks_) {
    if (is_among(chunk.type, "bKGD hIST") == before_palette || !is_true_of(copy, chunk.type)) {
      continue;
    }
    if (chunk.type == "eXIf" && !copy.shows_same_picture) {
      copy.file.append(exif_chunk_without_thumbnail(file_, chunk.extent));
    } else {
      copy.file.copy_at(copy.file.size(), file_, chunk.extent);
    }
  }
}

void PngChunks::append_trailer(EncodedBytes &file) const {
  file.copy_at(file.size(), file_, {end_, file_.size()});
}

}  // namespace gpuimg
