#include <array>

#include "core/header_text.hpp"
#include "io/format.hpp"
#include "io/formats/mrc/header.hpp"

namespace gpuimg {
namespace {

// Of samples less an origin near them, so that the squares keep their digits.
struct Statistics {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  double sum = 0;
  double squares = 0;

  void add(const Statistics &other) {
    *this = {std::min(least, other.least), std::max(most, other.most), sum + other.sum,
             squares + other.squares};
  }
};

template <class T>
Statistics measure(const T *values, int64_t count, double origin) {
  constexpr int kLanes = 8;  // independent sums, which the compiler may not make of one
  std::array<Statistics, kLanes> lanes;
  const auto add = [&](int lane, double value) { lanes[lane].add({value, value, value, value * value}); };
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      add(lane, values[i + lane] - origin);
    }
  }
  for (; i < count; ++i) {
    add(0, values[i] - origin);
  }
  for (int lane = 1; lane < kLanes; ++lane) {
    lanes[0].add(lanes[lane]);
  }
  return lanes[0];
}

class MrcEncoder : public Encoder {
 public:
  explicit MrcEncoder(const EncoderTarget &target)
      : file_(target.file),
        workers_(target.workers),
        is_image_stack_(lower_case(target.path).ends_with(".mrcs")),
        inherited_(target.inherited.mrc),
        inherits_unsigned_bytes_(!target.inherited.mrc.empty() &&
                                 inherited_.get(MrcHeader::kMode) == MrcHeader::kBytesMode &&
                                 target.inherited.shape.type == SampleType::u8) {
    const std::string &start = target.inherited.mrc.empty() ? inherited_.bytes() : target.inherited.mrc;
    file_.append(start.data(), std::ssize(start));
    extended_bytes_ = file_.size() - MrcHeader::kBytes;
  }

  Losses encode(const View &samples) override {
    choose_mode(samples);
    const int64_t count = samples.width * samples.height * samples.channels * samples.depth;
    visit_sample_type(samples.type, [&](auto zero) {
      const auto *values = samples.at<decltype(zero)>(0, 0);
      if (type_ == samples.type) {
        append(values, count);
      } else if constexpr (sizeof zero == 1) {
        append_as<uint16_t>(values, count);
      } else {
        append_as<float>(values, count);
      }
    });
    if (type_ == samples.type) {
      return {};
    }
    return {join("MRC cannot hold ", sample_name(samples.type), " samples, so they are ", sample_name(type_),
                 type_ == SampleType::u16 ? ", with the same values" : ", rounded to 7 digits",
                 "; a .tif or .npy file keeps them")};
  }

  void finish(const PageRuns &pages, const FileMetadata &metadata) override {
    MrcHeader header = metadata.mrc.empty() ? new_header(pages, metadata.stack) : inherited_;
    header.set(MrcHeader::kSize, pages.shape_of(0).width);
    header.set(MrcHeader::kSize + 1, pages.shape_of(0).height);
    header.set(MrcHeader::kSize + 2, pages.count());
    header.set(MrcHeader::kMode, mode_);
    header.set(MrcHeader::kExtendedBytes, extended_bytes_);
    header.set_bytes(MrcHeader::kMap, "MAP ");
    header.set_bytes(MrcHeader::kMachine, {kHostIsBigEndian ? "\x11\x11\0\0" : "\x44\x44\0\0", 4});
    const double mean = total_.sum / count_;
    header.set_real(MrcHeader::kMinimum, origin_ + total_.least);
    header.set_real(MrcHeader::kMaximum, origin_ + total_.most);
    header.set_real(MrcHeader::kMean, origin_ + mean);
    header.set_real(MrcHeader::kDeviation, std::sqrt(std::max(total_.squares / count_ - mean * mean, 0.0)));
    if (mode_ == MrcHeader::kBytesMode && header.has_unsigned_bytes() != (type_ == SampleType::u8)) {
      header.state_sign_of_bytes(type_ == SampleType::i8);
    }
    file_.write_at(0, header.bytes().data(), MrcHeader::kBytes);
  }

 private:
  static constexpr int64_t kPartSamples = 1 << 18;

  // Most programs take all bytes for signed, so unsigned ones are written only in place of unsigned ones.
  void choose_mode(const View &page) {
    const bool is_rgb = page.channels == 3 && !page.has_alpha && page.type == SampleType::u8;
    if (page.channels > 1 && !is_rgb) {
      fail(GPUIMG_ERROR_UNSUPPORTED, "MRC holds one channel or 8-bit RGB; write a .tif or .npy file");
    }
    type_ = page.type;
    if (is_rgb) {
      mode_ = MrcHeader::kRgb;
    } else if (type_ == SampleType::i8 || (type_ == SampleType::u8 && inherits_unsigned_bytes_)) {
      mode_ = MrcHeader::kBytesMode;
    } else if (type_ == SampleType::i16) {
      mode_ = MrcHeader::kShorts;
    } else {
      type_ = sample_size(type_) <= 2 ? SampleType::u16 : SampleType::f32;
      mode_ = type_ == SampleType::u16 ? MrcHeader::kUnsignedShorts : MrcHeader::kFloats;
    }
  }

  template <class T>
  void append(const T *values, int64_t count) {
    if (count_ == 0 && std::isfinite(static_cast<double>(values[0]))) {
      origin_ = static_cast<double>(values[0]);
    }
    std::vector<Statistics> parts(divide_up(count, kPartSamples));
    workers_.for_each(std::ssize(parts), [&](int64_t i) {
      parts[i] =
          measure(values + i * kPartSamples, std::min(kPartSamples, count - i * kPartSamples), origin_);
    });
    for (const Statistics &part : parts) {
      total_.add(part);
    }
    count_ += static_cast<double>(count);
    file_.append(values, count * static_cast<int64_t>(sizeof(T)));
  }

  template <class To, class From>
  void append_as(const From *values, int64_t count) {
    constexpr int64_t kBatch = 16 * kPartSamples;
    for (int64_t done = 0; done < count; done += kBatch) {
      const int64_t size = std::min(kBatch, count - done);
      To *converted = converted_.reserve<To>(size);
      std::copy_n(values + done, size, converted);
      append(converted, size);
    }
  }

  [[nodiscard]] MrcHeader new_header(const PageRuns &pages, const StackInfo &stack) const {
    constexpr int kVersion = 20141;
    const bool has_volumes = stack.slices > 1 && stack.slice_step == 1 && !is_image_stack_;
    const std::array grid = {pages.shape_of(0).width, pages.shape_of(0).height,
                             has_volumes ? stack.slices : 1};
    const std::array spacings = {stack.x_spacing, stack.y_spacing, stack.z_spacing};
    MrcHeader header;
    for (int axis = 0; axis < 3; ++axis) {
      const double angstroms = spacings[axis] / (stack.has_unit ? kMicrometresPerAngstrom : 1);
      header.set(MrcHeader::kGrid + axis, grid[axis]);
      header.set_real(MrcHeader::kCell + axis, angstroms * static_cast<double>(grid[axis]));
      header.set_real(MrcHeader::kAngles + axis, 90);
      header.set(MrcHeader::kAxisOf + axis, axis + 1);
    }
    if (has_volumes) {
      header.set(MrcHeader::kSpaceGroup,
                 stack.slices == pages.count() ? 1 : MrcHeader::kFirstVolumeStackGroup);
    }
    header.set(MrcHeader::kVersion, kVersion);
    return header;
  }

  EncodedBytes &file_;
  Workers &workers_;
  bool is_image_stack_;
  MrcHeader inherited_;
  bool inherits_unsigned_bytes_;
  int64_t extended_bytes_ = 0;
  SampleType type_ = SampleType::f32;  // as written
  MrcHeader::Mode mode_ = MrcHeader::kFloats;
  Buffer converted_;
  double origin_ = 0;
  double count_ = 0;
  Statistics total_;
};

}  // namespace

std::unique_ptr<Encoder> make_mrc_encoder(const EncoderTarget &target) {
  return std::make_unique<MrcEncoder>(target);
}

}  // namespace gpuimg
