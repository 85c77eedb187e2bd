#include "devices/harness/target.hpp"

namespace harness {
namespace {

using testing::TestImage;

template <class Options, class Function>
void call(const Target &target, Function function, TestImage &in, TestImage &out, Options options) {
  const bool in_place = &in == &out;
  const std::vector<std::byte> input = in.bytes();
  gpuimg_image from = in.image();
  gpuimg_image to = out.image();
  std::shared_ptr<void> in_buffer;
  std::shared_ptr<void> out_buffer;
  if (target.memory != nullptr) {
    in_buffer = target.memory->upload(in.bytes());
    out_buffer = in_place ? in_buffer : target.memory->upload(out.bytes());
    from.data = in_buffer.get();
    to.data = out_buffer.get();
    from.memory = to.memory = target.memory->kind();
  }
  options.device = target.device.c_str();
  if (target.memory != nullptr && target.own_stream) {
    options.stream = target.memory->stream();
    options.use_stream = 1;
  }

  const testing::Report report;
  testing::expect_ok(function(target.context, &from, &to, &options, report), report);
  assert_string_equal(gpuimg_report_device(report), target.device.c_str());
  double milliseconds = 0;
  assert_int_equal(gpuimg_report_number(report, "compute_ms", &milliseconds), !target.own_stream);

  if (target.memory != nullptr) {
    target.memory->download(in_buffer.get(), in.bytes());
    target.memory->download(out_buffer.get(), out.bytes());
  }
  assert_true(out.guards_intact());
  assert_true(in_place || in.bytes() == input);
}

}  // namespace

void Target::canny(TestImage &in, TestImage &out, gpuimg_canny_options options, TestImage *mask) const {
  gpuimg_image mask_image{};
  std::shared_ptr<void> mask_buffer;
  if (mask != nullptr) {
    mask_image = mask->image();
    options.mask = &mask_image;
  }
  if (mask != nullptr && memory != nullptr) {
    mask_buffer = memory->upload(mask->bytes());
    mask_image.data = mask_buffer.get();
    mask_image.memory = memory->kind();
  }
  call(*this, gpuimg_canny, in, out, options);
}

void Target::denoise(TestImage &in, TestImage &out, gpuimg_denoise_options options) const {
  call(*this, gpuimg_denoise, in, out, options);
}

}  // namespace harness
