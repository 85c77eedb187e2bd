#include "io/formats/raw_stack.hpp"

#include "core/byte_order.hpp"
#include "io/formats/half_float.hpp"

namespace gpuimg {
namespace {

int64_t stored_size(const RawLayout &layout) {
  return layout.stored == Stored::half ? 2 : sample_size(layout.shape.type);
}

// In place, and from the end, since the values may grow.
template <class From, class Convert>
void convert_each(void *values, int64_t count, const Convert &convert) {
  auto *const bytes = static_cast<char *>(values);
  for (int64_t i = count - 1; i >= 0; --i) {
    From from{};
    std::memcpy(&from, bytes + i * sizeof from, sizeof from);
    const auto to = convert(from);
    std::memcpy(bytes + i * sizeof to, &to, sizeof to);
  }
}

}  // namespace

RawDecoder::RawDecoder(const InputFile &file, const RawLayout &layout) : layout_(layout) {
  const View &page = layout.shape;
  const double page_bytes = static_cast<double>(page.width) * static_cast<double>(page.height) *
                            static_cast<double>(page.channels * stored_size(layout));
  file.check_claim(page_bytes, 1, page.width, page.height);
  if (layout.count < 1 || layout.offset < 0 ||
      page_bytes * static_cast<double>(layout.count) > static_cast<double>(file.size() - layout.offset)) {
    fail(GPUIMG_ERROR_FORMAT, "the header claims ", page.width, " x ", page.height, " x ", layout.count,
         " voxels, which ", file.size(), " bytes cannot hold; the file is cut short or damaged");
  }
  layout_.shape = page.packed_at(nullptr);
}

Image RawDecoder::decode(const InputFile &file, int64_t page, bool /*grey*/) const {
  Image image = allocate_page(file, layout_.shape);
  std::ignore = RawDecoder::decode_rows(file, page, 0, image.view());
  return image;
}

bool RawDecoder::decode_rows(const InputFile &file, int64_t page, int64_t first_row, const View &rows) const {
  if (!has_rows(layout_.shape, first_row, rows)) {
    return false;
  }
  const int64_t row_samples = rows.width * rows.channels;
  read(file, (page * layout_.shape.height + first_row) * row_samples, rows.height * row_samples,
       rows.at(0, 0));
  return true;
}

void RawDecoder::read(const InputFile &file, int64_t first, int64_t count, void *target) const {
  const int64_t size = stored_size(layout_);
  file.read_samples(layout_.offset + first * size, target, count * size);
  if (layout_.is_big_endian != kHostIsBigEndian) {
    swap_bytes(target, count * size, size);
  }
  const auto to_double = [](auto value) { return static_cast<double>(value); };
  switch (layout_.stored) {
    case Stored::half:
      return convert_each<uint16_t>(target, count, half_to_float);
    case Stored::boolean:
      return convert_each<uint8_t>(target, count, [](uint8_t set) -> uint8_t { return set != 0 ? 255 : 0; });
    case Stored::int64:
      return convert_each<int64_t>(target, count, to_double);
    case Stored::uint64:
      return convert_each<uint64_t>(target, count, to_double);
    case Stored::as_delivered:
      return;
  }
}

}  // namespace gpuimg
