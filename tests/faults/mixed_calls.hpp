// The three calls as seeded jobs that tell whether they were answered rightly. Include it last, as
// testing.hpp.
#pragma once

#include "samples/typeset_page.hpp"

#include "support/calls.hpp"

namespace testing {

inline Context context_on(const char *device, int threads, const TemporaryFolder &cache) {
  auto options = defaults(gpuimg_context_options_init);
  options.device = device;
  options.threads = threads;
  options.cache_dir = cache.path().c_str();
  return make_context(options);
}

enum class Call : uint8_t { canny, denoise, ocr };

// Once it is made, it allocates nothing itself.
class CheckedJob {
 public:
  // The first run's answer is taken for the right one.
  CheckedJob(Call call, const Shape &shape, gpuimg_context *context)
      : call_(call),
        job_(shape),
        text_("Crate " + std::to_string(100 + shape.width) + "\n"),
        page_(samples::typeset(call == Call::ocr ? text_ : "", 500)) {
    gpuimg_filter_init_gabor(&filter_, sizeof filter_, 5, 0.5, 8, 0);
    job_.noise.filters = &filter_;
    job_.noise.filter_count = 1;
    job_.noise.iterations = 2;
    expect_ok(run(context), job_.report);
    wanted_ = job_.output.bytes();
    assert_true(is_right());
  }

  gpuimg_status run(gpuimg_context *context) {
    job_.output.set({}, 77);
    if (call_ != Call::ocr) {
      return call_ == Call::canny ? job_.canny(context) : job_.denoise(context);
    }
    const gpuimg_image page = page_.image();
    gpuimg_document *document = nullptr;
    const gpuimg_status status = gpuimg_ocr(context, &page, 1, nullptr, &document, job_.report);
    has_text_ = text_ == gpuimg_document_text(document);
    gpuimg_document_destroy(document);
    return status;
  }

  [[nodiscard]] bool is_right() { return call_ == Call::ocr ? has_text_ : job_.output.bytes() == wanted_; }
  [[nodiscard]] Report &report() { return job_.report; }

 private:
  Call call_;
  Job job_;
  gpuimg_filter filter_{};
  std::vector<std::byte> wanted_;
  std::string text_;
  samples::Page page_;
  bool has_text_ = false;
};

}  // namespace testing
