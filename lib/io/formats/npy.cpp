// NumPy's .npy: a Python dictionary with the type, order and shape, and then the array.
#include <mutex>

#include "core/byte_order.hpp"
#include "core/header_text.hpp"
#include "io/formats/raw_stack.hpp"

namespace gpuimg {
namespace {

struct NumpyType {
  std::string_view code;
  SampleType type;
  Stored stored = Stored::as_delivered;
};

constexpr NumpyType kTypes[] = {
    {"u1", SampleType::u8},
    {"u2", SampleType::u16},
    {"u4", SampleType::u32},
    {"i1", SampleType::i8},
    {"i2", SampleType::i16},
    {"i4", SampleType::i32},
    {"f4", SampleType::f32},
    {"f8", SampleType::f64},
    {"f2", SampleType::f32, Stored::half},
    {"b1", SampleType::u8, Stored::boolean},
    {"i8", SampleType::f64, Stored::int64},
    {"u8", SampleType::f64, Stored::uint64},
};

// A last axis up to this long, of three or more, holds channels.
constexpr int64_t kMostChannels = 4;

struct NumpyHeader {
  RawLayout layout;
  std::vector<int64_t> axes;  // before the page's own
  bool has_channel_axis = false;
  bool is_fortran = false;
};

// What follows a key of the dictionary, without the quote or bracket that opens it.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  std::string_view value = text_after(dictionary, key);
  value.remove_prefix(std::min(value.find_first_not_of("'\": ("), value.size()));
  return value;
}

void read_type(std::string_view description, RawLayout &layout) {
  description = description.substr(0, std::min<size_t>(description.find_first_of("'\""), 8));
  const auto *found = std::find_if(std::begin(kTypes), std::end(kTypes), [&](const NumpyType &type) {
    return description.size() == 3 && description.ends_with(type.code);
  });
  if (found == std::end(kTypes)) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "the array holds no integers or real numbers; save it as float32");
  }
  layout.shape.type = found->type;
  layout.stored = found->stored;
  layout.is_big_endian = description[0] == '>' || (description[0] == '=' && kHostIsBigEndian);
}

NumpyHeader read_header(const InputFile &file) {
  constexpr int64_t kLongestHeader = 1 << 16;
  const std::string start = file.read_some(0, 12);
  const int size_bytes = number_at(start, 6, 1, false) == 1 ? 2 : 4;
  const auto size = static_cast<int64_t>(number_at(start, 8, size_bytes, false));
  const std::string dictionary = file.read_some(8 + size_bytes, std::min(size, kLongestHeader));
  if (std::ssize(dictionary) < size || value_of(dictionary, "shape").empty()) {
    fail(GPUIMG_ERROR_FORMAT, "the NumPy header is cut short or damaged");
  }
  NumpyHeader header{.layout = {.offset = 8 + size_bytes + size},
                     .axes = leading_counts(value_of(dictionary, "shape")),
                     .is_fortran = value_of(dictionary, "fortran_order").starts_with("True")};
  read_type(value_of(dictionary, "descr"), header.layout);
  std::vector<int64_t> &axes = header.axes;
  if (axes.size() < 2 || std::count(axes.begin(), axes.end(), 0) > 0) {
    fail(GPUIMG_ERROR_UNSUPPORTED, "the array is empty or has fewer than two axes, so it is no image");
  }
  const auto take_last = [&] {
    const int64_t last = axes.back();
    axes.pop_back();
    return last;
  };
  View &shape = header.layout.shape;
  header.has_channel_axis = axes.size() > 2 && axes.back() <= kMostChannels;
  shape.channels = header.has_channel_axis ? take_last() : 1;
  shape.has_alpha = shape.channels == 4 && shape.type == SampleType::u8;
  shape.width = take_last();
  shape.height = take_last();
  header.layout.count = product_of(axes);
  return header;
}

class NumpyDecoder : public RawDecoder {
 public:
  NumpyDecoder(const InputFile &file, const NumpyHeader &header)
      : RawDecoder(file, header.layout), axes_(header.axes), has_channel_axis_(header.has_channel_axis) {}

  [[nodiscard]] FileMetadata metadata(const InputFile & /*file*/) const override {
    FileMetadata metadata = FileMetadata::of_array(axes_);
    metadata.has_channel_axis = has_channel_axis_;
    return metadata;
  }

  [[nodiscard]] Losses losses(const Original &original, const OutputKind &output) const override {
    const Stored stored = layout().stored;
    if (!output.is_rewrite || !original.shows_same_picture || stored == Stored::as_delivered) {
      return {};
    }
    return {stored == Stored::half      ? kHalfFloatsName
            : stored == Stored::boolean ? "the booleans (they become 0 and 255)"
                                        : "the 64-bit integers (they become floats)"};
  }

 protected:
  [[nodiscard]] const std::vector<int64_t> &axes() const { return axes_; }

 private:
  std::vector<int64_t> axes_;
  bool has_channel_axis_;
};

// With the first axis fastest, the samples of a page are spread over the whole file. So the array is read
// once and kept.
class FortranDecoder : public NumpyDecoder {
 public:
  using NumpyDecoder::NumpyDecoder;

  [[nodiscard]] bool decode_rows(const InputFile & /*file*/, int64_t /*page*/, int64_t /*first_row*/,
                                 const View & /*rows*/) const override {
    return false;
  }

  [[nodiscard]] Image decode(const InputFile &file, int64_t page, bool /*grey*/) const override {
    const std::shared_ptr<const Image> array = whole_array(file);
    View view = array->view().slice(0);
    const int64_t size = sample_size(view.type);
    view.y_stride = size * page_count();
    view.x_stride = view.y_stride * view.height;
    view.channel_stride = view.x_stride * view.width;
    int64_t stride = view.y_stride;
    for (auto axis = axes().rbegin(); axis != axes().rend(); page /= *axis++) {
      stride /= *axis;
      view.offset += page % *axis * stride;
    }
    Image image(view);
    copy_samples(view, image.view());
    return image;
  }

 private:
  [[nodiscard]] std::shared_ptr<const Image> whole_array(const InputFile &file) const {
    const std::lock_guard lock(mutex_);
    if (held_) {
      return held_;
    }
    const View all = layout().shape.slices(0, page_count());
    file.check_memory(all.slice_bytes() * all.depth);
    auto array = std::make_shared<const Image>(all);
    read(file, 0, all.width * all.height * all.channels * all.depth, array->view().data);
    held_ = all.depth > 1 ? array : nullptr;
    return array;
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Image> held_;
};

class NumpyEncoder : public Encoder {
 public:
  explicit NumpyEncoder(const EncoderTarget &target) : file_(target.file) {
    file_.append(std::string(kHeaderBytes, ' ').data(), kHeaderBytes);
  }

  Losses encode(const View &samples) override {
    file_.append(samples.at(0, 0), samples.slice_bytes() * samples.depth);
    return {};
  }

  void finish(const PageRuns &pages, const FileMetadata &metadata) override {
    const View &page = pages.shape_of(0);
    const auto *type = std::find_if(std::begin(kTypes), std::end(kTypes),
                                    [&](const NumpyType &known) { return known.type == page.type; });
    const char order = sample_size(page.type) == 1 ? '|' : kHostIsBigEndian ? '>' : '<';
    std::string header("\x93NUMPY\1\0", 8);
    header += {static_cast<char>((kHeaderBytes - 10) & 255), static_cast<char>((kHeaderBytes - 10) >> 8)};
    header += join("{'descr': '", order, type->code, "', 'fortran_order': False, 'shape': (",
                   metadata.array_shape_text(page), "), }");
    header.resize(kHeaderBytes - 1, ' ');
    header += '\n';
    file_.write_at(0, header.data(), kHeaderBytes);
  }

 private:
  static constexpr int64_t kHeaderBytes = 512;  // room for NumPy's 64 axes, and a multiple of 64

  EncodedBytes &file_;
};

}  // namespace

std::unique_ptr<Decoder> make_npy_decoder(const InputFile &file) {
  const NumpyHeader header = read_header(file);
  if (header.is_fortran) {
    return std::make_unique<FortranDecoder>(file, header);
  }
  return std::make_unique<NumpyDecoder>(file, header);
}

std::unique_ptr<Encoder> make_npy_encoder(const EncoderTarget &target) {
  return std::make_unique<NumpyEncoder>(target);
}

}  // namespace gpuimg
