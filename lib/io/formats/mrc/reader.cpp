#include "io/formats/mrc/header.hpp"
#include "io/formats/raw_stack.hpp"

namespace gpuimg {
namespace {

RawLayout layout_of(const MrcHeader &header) {
  const int32_t extended = header.get(MrcHeader::kExtendedBytes);
  RawLayout layout{
      .shape = {.width = header.get(MrcHeader::kSize), .height = header.get(MrcHeader::kSize + 1)},
      .count = header.get(MrcHeader::kSize + 2),
      .offset = extended < 0 ? -1 : int64_t{MrcHeader::kBytes} + extended,
      .is_big_endian = header.was_swapped() != kHostIsBigEndian};
  View &shape = layout.shape;
  switch (const int32_t mode = header.get(MrcHeader::kMode)) {
    case MrcHeader::kBytesMode:
      shape.type = header.has_unsigned_bytes() ? SampleType::u8 : SampleType::i8;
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
    stack.has_unit = stack.x_spacing + stack.y_spacing + stack.z_spacing > 0;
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
  return std::make_unique<MrcDecoder>(file, layout_of(MrcHeader(file.read_some(0, MrcHeader::kBytes))));
}

}  // namespace gpuimg
