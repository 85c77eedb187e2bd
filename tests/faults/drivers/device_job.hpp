// A seeded call that any device must answer as the CPU does. Include it last, as testing.hpp.
#pragma once

#include <cstring>

#include "samples/typeset_page.hpp"
#include "support/device_memory.hpp"

#include "support/calls.hpp"

namespace drivers {

enum class Call : uint8_t { canny, denoise, ocr, pin };
enum class Way : uint8_t { apart, in_place, in_place_on_stream };

struct Recipe {
  const char *name;
  Call call;
  testing::Shape shape;  // for OCR, the depth counts pages
  Way way = Way::apart;
  // Changes the default options, which have thresholds, a short filter and few iterations.
  void (*adjust)(testing::Job &) = [](testing::Job &) {};
};

class DeviceJob {
 public:
  DeviceJob(const Recipe &recipe, const std::string &device)
      : recipe_(recipe),
        job_(recipe.shape),
        page_(samples::typeset(recipe.call == Call::ocr ? kText : "", 500)),
        memory_(recipe.way == Way::in_place_on_stream ? harness::open_device_memory(device) : nullptr),
        wanted_(recipe.shape) {
    gpuimg_filter_init_gabor(&job_.stripes, sizeof job_.stripes, 5, 0.5, 4, 0);
    job_.noise.iterations = 2;
    recipe.adjust(job_);
    if (recipe.call == Call::canny || recipe.call == Call::denoise) {
      job_.edges.device = job_.noise.device = "cpu";
      testing::expect_ok(run(nullptr), job_.report);
      wanted_ = job_.output;
    }
    job_.edges.device = job_.noise.device = nullptr;
  }

  // Calls no driver, unless the images are in its memory.
  void prepare() {
    job_.output.bytes() = job_.input.bytes();
    if (memory_) {
      resident_ = memory_->upload(job_.input.bytes());
      job_.out.data = resident_.get();
      job_.out.memory = memory_->kind();
      job_.edges.stream = job_.noise.stream = memory_->stream();
      job_.edges.use_stream = job_.noise.use_stream = 1;
    }
    if (recipe_.way != Way::apart) {
      job_.in = job_.out;
    }
  }

  // On the context's device.
  gpuimg_status run(gpuimg_context *context) {
    if (recipe_.call == Call::pin) {
      gpuimg_buffer *buffer = nullptr;
      const gpuimg_status status = gpuimg_buffer_create(context, nullptr, kPinnedBytes, &buffer, job_.report);
      pinned_.reset(buffer);
      return status;
    }
    if (recipe_.call == Call::ocr) {
      return read(context);
    }
    return recipe_.call == Call::canny ? job_.canny(context) : job_.denoise(context);
  }

  // After a run that succeeded.
  bool is_right() {
    if (recipe_.call == Call::pin) {
      const bool is_aligned = reinterpret_cast<uintptr_t>(gpuimg_buffer_data(pinned_.get())) % 64 == 0;
      std::memset(gpuimg_buffer_data(pinned_.get()), 1, kPinnedBytes);
      pinned_.reset();
      return is_aligned;
    }
    if (recipe_.call == Call::ocr) {
      return pages_right_ == recipe_.shape.depth;
    }
    if (memory_) {
      memory_->download(resident_.get(), job_.output.bytes());
    }
    return recipe_.call == Call::canny
               ? job_.output.bytes() == wanted_.bytes()
               : testing::largest_difference(job_.output, wanted_) <= (used_blocks() ? 1e-2 : 1e-4) * 255;
  }

  [[nodiscard]] bool used_blocks() const {
    double blocks = 0;
    return gpuimg_report_number(job_.report, "blocks", &blocks) != 0;
  }
  [[nodiscard]] const testing::Report &report() const { return job_.report; }

 private:
  static constexpr const char *kText = "Crate 190";
  static constexpr int64_t kPinnedBytes = 1000;

  gpuimg_status read(gpuimg_context *context) {
    auto options = testing::defaults(gpuimg_ocr_options_init);
    options.engine = GPUIMG_ENGINE_FAST;
    const std::vector pages(recipe_.shape.depth, page_.image());
    gpuimg_document *document = nullptr;
    const gpuimg_status status =
        gpuimg_ocr(context, pages.data(), pages.size(), &options, &document, job_.report);
    const std::string text = gpuimg_document_text(document);
    gpuimg_document_destroy(document);
    pages_right_ = 0;
    for (size_t at = text.find(kText); at != std::string::npos; at = text.find(kText, at + 1)) {
      ++pages_right_;
    }
    return status;
  }

  Recipe recipe_;
  testing::Job job_;
  samples::Page page_;
  std::unique_ptr<harness::DeviceMemory> memory_;
  std::shared_ptr<void> resident_;
  testing::TestImage wanted_;
  int64_t pages_right_ = 0;
  testing::Owned<gpuimg_buffer, gpuimg_buffer_destroy> pinned_;
};

// With threads enough for a stack to go to several lanes, and through pinned memory.
inline testing::Context context_on(const std::string &device) {
  auto options = testing::defaults(gpuimg_context_options_init);
  options.device = device.c_str();
  options.threads = 6;
  return testing::make_context(options);
}

inline void expect_right(DeviceJob &job, gpuimg_context *context) {
  job.prepare();
  testing::expect_ok(job.run(context), job.report());
  assert_true(job.is_right());
}

inline void periodic(testing::Job &job) {
  job.noise.boundary = GPUIMG_BOUNDARY_PERIODIC;
}

}  // namespace drivers
