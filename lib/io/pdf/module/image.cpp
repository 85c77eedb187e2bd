#include "io/pdf/module/image.hpp"

namespace gpuimg::pdf {
namespace {

using Coding = PdfImage::Coding;

// The colours of an /Indexed space; none for another.
std::vector<PdfImage::Colour> table_of(const Object &space) {
  constexpr int64_t kLongest = 768;
  std::vector<Object> parts = items(space);
  const int64_t step = parts.size() == 4 && name_of(parts[0]) == "/Indexed" ? channels_of(parts[1]) : 0;
  if (step != 1 && step != 3) {
    return {};
  }
  const std::string text = string_of(parts[3]);
  const std::vector<uint8_t> bytes = parts[3].isStream() ? read_stream(parts[3], true, kLongest).bytes
                                                         : std::vector<uint8_t>(text.begin(), text.end());
  std::vector<PdfImage::Colour> table;
  for (int64_t at = 0; at + step <= std::ssize(bytes); at += step) {
    table.push_back({bytes[at], bytes[at + step / 2], bytes[at + step - 1]});
  }
  return table;
}

// /Decode maps the samples evenly onto a range of the table, or without one onto black to white.
std::vector<PdfImage::Colour> palette_of(int64_t bits, const std::vector<double> &decode,
                                         const std::vector<PdfImage::Colour> &table) {
  const int last = (1 << bits) - 1;
  const double first_value = decode.size() == 2 ? decode[0] : 0;
  const double last_value = decode.size() == 2 ? decode[1] : table.empty() ? 1 : last;
  std::vector<PdfImage::Colour> palette;
  for (int sample = 0; sample <= last; ++sample) {
    const double value = first_value + (last_value - first_value) * sample / last;
    if (table.empty()) {
      const auto grey = to_sample<uint8_t>(value * UINT8_MAX);
      palette.push_back({grey, grey, grey});
    } else {
      palette.push_back(table[std::min<size_t>(to_sample<uint8_t>(value), table.size() - 1)]);
    }
  }
  return palette;
}

bool read_colours(const Object &stream, PdfImage &image) {
  const bool is_stencil = is_true(entry(stream, "/ImageMask"));  // its zeros are ink
  Object space = entry(stream, "/ColorSpace");
  const std::vector<PdfImage::Colour> table = is_stencil ? std::vector<PdfImage::Colour>() : table_of(space);
  const std::vector<double> decode = numbers_of(items(entry(stream, "/Decode")));
  bool is_plain = table.empty();
  for (size_t i = 0; i < decode.size(); ++i) {
    is_plain = is_plain && decode[i] == static_cast<double>(i % 2);
  }
  const std::vector<Object> filters = items(entry(stream, "/Filter"));
  const bool tells_its_own = space.isNull() && !filters.empty() && name_of(filters.back()) == "/JPXDecode";
  image.channels = is_stencil || !table.empty() ? 1 : tells_its_own ? 3 : channels_of(space);
  image.bits = is_stencil ? 1 : integer_of(entry(stream, "/BitsPerComponent"), 8);
  if (is_plain && (image.bits == 8 || image.bits == 16)) {
    return image.channels > 0;
  }
  if (image.channels != 1 || (image.bits != 1 && image.bits != 2 && image.bits != 4 && image.bits != 8)) {
    return false;
  }
  image.palette = palette_of(image.bits, decode, table);
  return true;
}

bool read_coding(const std::string &filter, const Object &parameters, PdfImage &image) {
  if (filter == "/DCTDecode") {
    image.coding = Coding::jpeg;
    return image.bits == 8 && image.channels != 4 &&
           (image.channels == 1 || integer_of(entry(parameters, "/ColorTransform"), 1) == 1);
  }
  if (filter == "/JPXDecode") {
    image.coding = Coding::jpeg2000;
    return image.palette.empty() && image.channels != 4;
  }
  constexpr int64_t kFaxColumns = 1728;
  if (filter != "/CCITTFaxDecode" || image.bits != 1 || integer_of(entry(parameters, "/K"), 0) >= 0 ||
      is_true(entry(parameters, "/EncodedByteAlign")) || is_true(entry(parameters, "/EndOfLine")) ||
      integer_of(entry(parameters, "/Columns"), kFaxColumns) != image.width) {
    return false;
  }
  image.coding = Coding::group4;
  if (!is_true(entry(parameters, "/BlackIs1"))) {
    std::swap(image.palette[0], image.palette[1]);
  }
  return true;
}

bool only_packs(const std::string &filter) {
  return filter == "/FlateDecode" || filter == "/LZWDecode" || filter == "/RunLengthDecode" ||
         filter == "/ASCII85Decode" || filter == "/ASCIIHexDecode";
}

bool add_packing(const std::string &filter, const Object &parameters, Packing &packing) {
  if (!are_modest(parameters)) {
    return false;
  }
  std::string entries;
  for (const auto &[key, largest] : kLargestParameters) {
    const int64_t value = integer_of(entry(parameters, key), -1);
    entries += value >= 0 ? join(key, ' ', value) : "";
  }
  packing.filters += filter;
  packing.parameters += entries.empty() ? " null" : join("<<", entries, ">>");
  return true;
}

bool read_filters(ImageStream &found) {
  const std::vector<Object> filters = items(entry(found.stream, "/Filter"));
  std::vector<Object> parameters = items(entry(found.stream, "/DecodeParms"));
  parameters.resize(filters.size(), Object::newNull());
  for (size_t i = 0; i < filters.size(); ++i) {
    const std::string filter = name_of(filters[i]);
    if (!only_packs(filter)) {
      return i + 1 == filters.size() && read_coding(filter, parameters[i], found.image);
    }
    if (!add_packing(filter, parameters[i], found.packing)) {
      return false;
    }
  }
  return true;
}

}  // namespace

int64_t channels_of(const Object &space) {
  const std::vector<Object> parts = items(space);
  const std::string family = parts.empty() ? "" : name_of(parts[0]);
  if (family == "/ICCBased" && parts.size() == 2) {
    const int64_t count = integer_of(entry(parts[1], "/N"), 0);
    return count == 1 || count == 3 || count == 4 ? count : 0;
  }
  if (family == "/DeviceGray" || family == "/CalGray") {
    return 1;
  }
  if (family == "/DeviceRGB" || family == "/CalRGB") {
    return 3;
  }
  return family == "/DeviceCMYK" ? 4 : 0;
}

bool is_masked(const Object &stream) {
  return !entry(stream, "/SMask").isNull() || !entry(stream, "/Mask").isNull() ||
         integer_of(entry(stream, "/SMaskInData"), 0) != 0;
}

std::optional<ImageStream> examine_image(const Object &stream) {
  if (!entry(stream, "/F").isNull()) {
    return std::nullopt;
  }
  ImageStream found{.stream = stream};
  PdfImage &image = found.image;
  image.width = integer_of(entry(stream, "/Width"), 0);
  image.height = integer_of(entry(stream, "/Height"), 0);
  if (std::min(image.width, image.height) < 1 || std::max(image.width, image.height) >= kMaxSide) {
    fail(GPUIMG_ERROR_FORMAT, "the page's image claims ", image.width, " x ", image.height,
         " pixels; the PDF is damaged");
  }
  return read_colours(stream, image) && read_filters(found) ? std::optional(found) : std::nullopt;
}

std::vector<uint8_t> unpack_image(std::vector<uint8_t> stored, const PdfImage &image,
                                  const Packing &packing) {
  constexpr int64_t kRoomForHeaders = int64_t{16} << 20;
  const int64_t sample_bytes = image.row_bytes() * image.height;
  const bool has_samples = image.coding == Coding::samples;
  if (!packing.filters.empty()) {
    QPDF scratch;  // qpdf's filters need a file, and the real one would need its lock
    scratch.setSuppressWarnings(true);
    scratch.emptyPDF();
    Object stream = Object::newStream(&scratch);
    stream.replaceStreamData(std::string(stored.begin(), stored.end()),
                             Object::parse(join('[', packing.filters, ']')),
                             Object::parse(join('[', packing.parameters, ']')));
    stored = read_stream(stream, true, sample_bytes + (has_samples ? 0 : kRoomForHeaders)).bytes;
  }
  if (has_samples && std::ssize(stored) < sample_bytes) {
    fail(GPUIMG_ERROR_FORMAT, "the page's image ends after ", std::ssize(stored) / image.row_bytes(),
         " of its ", image.height, " rows; the PDF is damaged or cut short");
  }
  return stored;
}

}  // namespace gpuimg::pdf
