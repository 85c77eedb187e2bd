#include "io/formats/jpeg_segments.hpp"

#include "core/byte_order.hpp"
#include "io/formats/tiff/directory.hpp"
#include "io/metadata/exif_thumbnail.hpp"
#include "io/metadata/orientation.hpp"

namespace gpuimg {
namespace {

using namespace std::string_view_literals;
using Segment = JpegSegments::Segment;

enum Marker {
  kFirstFrame = 0xC0,
  kHuffmanTables = 0xC4,
  kConditioning = 0xCC,
  kLastFrame = 0xCF,
  kFirstRestart = 0xD0,
  kStart = 0xD8,
  kEnd = 0xD9,
  kApp0 = 0xE0,
  kApp15 = 0xEF,
  kComment = 0xFE,
  kFill = 0xFF,
};

bool is(const Segment &segment, int app, std::string_view signature) {
  return segment.marker == kApp0 + app && segment.data.starts_with(signature);
}

bool is_profile(const Segment &segment) {
  return is(segment, 2, "ICC_PROFILE\0"sv);
}

// The Multi-Picture Format's list of the images that follow the first.
bool is_index(const Segment &segment) {
  return is(segment, 2, "MPF\0"sv);
}

// Adobe's segment says how the colours were encoded.
bool is_encoding(const Segment &segment) {
  return is(segment, 14, "Adobe");
}

std::string name_of(const Segment &segment) {
  if (segment.marker == kApp0 || is_encoding(segment) || is_index(segment)) {
    return {};
  }
  return is(segment, 1, "Exif")                   ? kExifName
         : is(segment, 1, "http://ns.adobe.com/") ? kXmpName
         : is_profile(segment)                    ? kIccName
         : is(segment, 13, "Photoshop")           ? "the IPTC data"
         : segment.marker == kComment             ? "the comment"
                                                  : join("the APP", segment.marker - kApp0, " segment");
}

}  // namespace

JpegSegments::JpegSegments(const InputFile &file) {
  file.check_memory(file.size());
  bytes_ = file.read_some(0, file.size());
  const std::string_view bytes = bytes_;
  for (size_t at = bytes.find('\xFF'); at < bytes.size() && at + 1 < bytes.size();
       at = bytes.find('\xFF', at + 1)) {
    const int marker = static_cast<uint8_t>(bytes[at + 1]);
    if (marker == kEnd) {
      trailer_ = bytes.substr(at + 2);
      return;
    }
    const size_t length = number_at(bytes, at + 2, 2, true);
    if (marker < kFirstFrame || (marker >= kFirstRestart && marker <= kStart) || marker == kFill ||
        length < 2) {
      continue;
    }
    const std::string_view data = bytes.substr(at + 4, length - 2);
    if ((marker >= kApp0 && marker <= kApp15) || marker == kComment) {
      segments_.push_back({marker, data});
    } else if (marker <= kLastFrame && marker != kHuffmanTables && marker != kConditioning) {
      frame_ = data;
      is_progressive_ = marker % 4 == 2;
    }
    at += length + 1;
  }
}

int64_t JpegSegments::channel_count() const {
  return static_cast<int64_t>(number_at(frame_, 5, 1, true));
}

Losses JpegSegments::losses(const Original &original, const OutputKind &output) const {
  Losses losses;
  if (channel_count() == 4 && original.shows_same_picture) {
    add_loss(losses, kInksName);
  }
  if (output.is_rewrite) {
    return losses;
  }
  for (const Segment &segment : segments_) {
    add_loss(losses, name_of(segment));
  }
  if (trailer_.find_first_not_of("\0\xFF\r\n"sv) != std::string_view::npos) {
    add_loss(losses, "the images or data that follow the picture");
  }
  return losses;
}

int JpegSegments::orientation() const {
  const auto exif = std::find_if(segments_.begin(), segments_.end(),
                                 [](const Segment &segment) { return is(segment, 1, "Exif"); });
  return exif != segments_.end() ? exif_orientation(exif->data) : 1;
}

std::pair<int, int> JpegSegments::luma_sampling() const {
  const auto luma = static_cast<int>(number_at(frame_, 7, 1, true));
  const auto chroma = static_cast<int>(number_at(frame_, 10, 1, true));
  return {luma >> 4 > chroma >> 4 ? 2 : 1, (luma & 15) > (chroma & 15) ? 2 : 1};
}

void JpegSegments::erase_thumbnail() {
  for (const Segment &segment : segments_) {
    if (is(segment, 1, "Exif")) {
      erase_exif_thumbnail(std::span(bytes_).subspan(offset_of(segment.data), segment.data.size()));
    }
  }
}

std::vector<Segment> JpegSegments::kept(bool shows_same_picture, int64_t channels) const {
  std::vector<Segment> kept = segments_;
  std::erase_if(kept, [&](const Segment &segment) {
    return is_encoding(segment) || (is_index(segment) && !shows_same_picture) ||
           (is_profile(segment) && (!shows_same_picture || channels != channel_count()));
  });
  return kept;
}

void JpegSegments::append_trailer(EncodedBytes &file, const std::vector<Segment> &kept,
                                  int64_t kept_offset) const {
  constexpr int64_t kSegmentHeader = 4;
  constexpr int64_t kSignature = 4;
  for (const Segment &segment : kept) {
    if (is_index(segment)) {
      mend_index(file, segment.data.substr(kSignature), kept_offset + kSegmentHeader + kSignature);
    }
    kept_offset += kSegmentHeader + std::ssize(segment.data);
  }
  file.append(trailer_);
}

// The index is a TIFF directory, now at `offset` in a file that ends with the first picture. It has each
// image's size, and its distance from the index; the first image's is 0.
void JpegSegments::mend_index(EncodedBytes &file, std::string_view index, int64_t offset) const {
  constexpr uint16_t kImagesTag = 0xB002;
  constexpr int64_t kImageBytes = 16;
  const InputFile block(std::vector<uint8_t>(index.begin(), index.end()), {});
  const std::optional<TiffDirectory> directory = TiffDirectory::first(block);
  if (!directory || trailer_.empty()) {
    return;
  }
  const bool is_big_endian = directory->is_big_endian();
  const int64_t shift = (file.size() - offset) - (offset_of(trailer_) - offset_of(index));
  for (const TiffEntry &entry : directory->entries()) {
    for (int64_t at = entry.place; entry.tag == kImagesTag && at + kImageBytes <= entry.place + entry.bytes;
         at += kImageBytes) {
      const uint64_t distance = number_at(index, at + 8, 4, is_big_endian);
      const std::string number =
          stored_number(distance == 0 ? file.size() : distance + shift, 4, is_big_endian);
      file.write_at(offset + at + (distance == 0 ? 4 : 8), number.data(), 4);
    }
  }
}

}  // namespace gpuimg
