#include "io/formats/mrc/header.hpp"
#include "io/formats/raw_stack.hpp"

namespace gpuimg {
namespace {

// Read with the wrong sign, neighbours that are close jump by about 255 wherever they lie around 128.
bool look_unsigned(std::string_view samples) {
  int64_t as_signed = 0;
  int64_t as_unsigned = 0;
  for (size_t i = 1; i < samples.size(); ++i) {
    as_signed += std::abs(static_cast<int8_t>(samples[i]) - static_cast<int8_t>(samples[i - 1]));
    as_unsigned += std::abs(static_cast<uint8_t>(samples[i]) - static_cast<uint8_t>(samples[i - 1]));
  }
  return as_unsigned < as_signed;
}

// The samples are asked only if the header does not say: a run from the middle of the file.
SampleType byte_type(const InputFile &file, const MrcHeader &header, int64_t first_sample) {
  constexpr int64_t kProbeBytes = 1 << 20;
  const std::optional<bool> stated = header.has_unsigned_bytes();
  const int64_t start = std::max(first_sample, (first_sample + file.size() - kProbeBytes) / 2);
  return (stated ? *stated : look_unsigned(file.read_some(start, kProbeBytes))) ? SampleType::u8
                                                                                : SampleType::i8;
}

RawLayout layout_of(const InputFile &file, const MrcHeader &header) {
  const int32_t extended = header.get(MrcHeader::kExtendedBytes);
  RawLayout layout{
      .shape = {.width = header.get(MrcHeader::kSize), .height = header.get(MrcHeader::kSize + 1)},
      .count = header.get(MrcHeader::kSize + 2),
      .offset = extended < 0 ? -1 : int64_t{MrcHeader::kBytes} + extended,
      .is_big_endian = header.was_swapped() != kHostIsBigEndian};
  View &shape = layout.shape;
  switch (const int32_t mode = header.get(MrcHeader::kMode)) {
    case MrcHeader::kBytesMode:
      shape.type = byte_type(file, header, layout.offset);
      break;
    case MrcHeader::kShorts:
      shape.type = SampleType::i16;
      break;
    case MrcHeader::kUnsignedShorts:
      shape.type = SampleType::u16;
      break;
    case MrcHeader::kHalves:
      layout.stored = Stored::half;
      [[fallthrough]];
    case MrcHeader::kFloats:
      shape.type = SampleType::f32;
      break;
    case MrcHeader::kRgb:
      shape.channels = 3;
      break;
    default:
      fail(GPUIMG_ERROR_UNSUPPORTED, "MRC mode ", mode,
           " cannot be read; convert it to mode 0, 1, 2, 6 or 12");
  }
  return layout;
}

// Along the columns (0), rows or sections; 0 when unknown.
double spacing_of(const MrcHeader &header, int direction) {
  const int axis = header.has_axis_order() ? header.get(MrcHeader::kAxisOf + direction) - 1 : direction;
  const double length = header.get<float>(MrcHeader::kCell + axis);
  const int32_t steps = header.get(MrcHeader::kGrid + axis);
  return std::isfinite(length) && length > 0 && steps > 0 ? length / steps * kMicrometresPerAngstrom : 0;
}

class MrcDecoder : public RawDecoder {
 public:
  using RawDecoder::RawDecoder;

  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const override {
    const int64_t extended = layout().offset - MrcHeader::kBytes;
    const bool is_kept = output.is_rewrite && std::ssize(metadata(original.file).mrc) == layout().offset;
    Losses losses = extended > 0 && !is_kept ? Losses{"the extended header"} : Losses{};
    if (output.is_rewrite && original.shows_same_picture && layout().stored == Stored::half) {
      add_loss(losses, kHalfFloatsName);
    }
    return losses;
  }

  [[nodiscard]] FileMetadata metadata(const InputFile &file) const override {
    constexpr int64_t kMostExtendedBytes = 64 << 20;
    const MrcHeader header(file.read_some(0, MrcHeader::kBytes));
    FileMetadata metadata = FileMetadata::plain(page_count());
    metadata.shape = layout().shape;
    metadata.mrc = header.bytes();
    // Only its maker knows how to swap an extended header.
    if (const int64_t extended = layout().offset - MrcHeader::kBytes;
        !header.was_swapped() && extended <= kMostExtendedBytes) {
      metadata.mrc += file.read_some(MrcHeader::kBytes, extended);
    }
    StackInfo &stack = metadata.stack;
    stack.x_spacing = spacing_of(header, 0);
    stack.y_spacing = spacing_of(header, 1);
    stack.z_spacing = spacing_of(header, 2);
    stack.has_unit = metadata.has_spacing();
    const int64_t slices = header.get(MrcHeader::kGrid + 2);
    if (header.get(MrcHeader::kSpaceGroup) >= MrcHeader::kFirstVolumeStackGroup && slices > 0 &&
        page_count() % slices == 0) {
      metadata.has_axes = set_axes(stack, 1, slices, page_count() / slices, "CZT");
    }
    return metadata;
  }
};

}  // namespace

// Files from before the year 2000 lack the word "MAP".
bool is_mrc(std::string_view head) {
  constexpr uint32_t kHighestMode = 101;
  const MrcHeader header(head);
  const bool has_mark = header.bytes().compare(size_t{4} * MrcHeader::kMap, 3, "MAP") == 0;
  return header.get<uint32_t>(MrcHeader::kMode) <= kHighestMode && (has_mark || header.has_axis_order());
}

std::unique_ptr<Decoder> make_mrc_decoder(const InputFile &file) {
  return std::make_unique<MrcDecoder>(file, layout_of(file, MrcHeader(file.read_some(0, MrcHeader::kBytes))));
}

}  // namespace gpuimg
