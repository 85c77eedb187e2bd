// Bad arguments get a status and a message that names the cause, and nothing is written.
#include <cstring>

#include "support/calls.hpp"

namespace {

using namespace testing;

struct Mistake {
  const char *cause;
  void (*make)(Job &);
  gpuimg_status status = GPUIMG_ERROR_ARGUMENT;
};

using Call = gpuimg_status (Job::*)(gpuimg_context *);

void expect_refused(const std::vector<Mistake> &mistakes, const std::vector<Call> &calls) {
  for (const Mistake &mistake : mistakes) {
    for (const Call call : calls) {
      Job job;
      const std::vector<std::byte> untouched = job.output.bytes();
      mistake.make(job);
      expect_error((job.*call)(nullptr), job.report, mistake.status, mistake.cause);
      assert_true(job.output.bytes() == untouched);
    }
  }
}

void null_images_are_refused_with_or_without_a_report(void ** /*state*/) {
  Job job;
  expect_error(gpuimg_canny(nullptr, nullptr, &job.out, nullptr, job.report), job.report,
               GPUIMG_ERROR_ARGUMENT, "in is null");
  expect_error(gpuimg_denoise(nullptr, &job.in, nullptr, nullptr, job.report), job.report,
               GPUIMG_ERROR_ARGUMENT, "out is null");
  assert_int_equal(gpuimg_canny(nullptr, nullptr, nullptr, nullptr, nullptr), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_canny_file(nullptr, nullptr, nullptr, nullptr, nullptr), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_denoise_file(nullptr, nullptr, nullptr, nullptr, nullptr), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_context_create(nullptr, nullptr, nullptr), GPUIMG_ERROR_ARGUMENT);
  assert_int_equal(gpuimg_device_list_create(nullptr, nullptr, nullptr), GPUIMG_ERROR_ARGUMENT);
}

void getters_and_destructors_accept_null(void ** /*state*/) {
  gpuimg_image_init(nullptr, sizeof(gpuimg_image), nullptr, GPUIMG_U8, 1, 1, 1);
  gpuimg_canny_options_init(nullptr, sizeof(gpuimg_canny_options));
  gpuimg_context_destroy(nullptr);
  gpuimg_report_destroy(nullptr);
  gpuimg_device_list_destroy(nullptr);
  assert_string_equal(gpuimg_report_message(nullptr), "");
  assert_string_equal(gpuimg_report_json(nullptr), "");
  assert_string_equal(gpuimg_report_warning(nullptr, 0), "");
  assert_string_equal(gpuimg_report_text(Report(), nullptr), "");
  assert_int_equal(gpuimg_device_list_count(nullptr), 0);
  assert_string_equal(gpuimg_status_text(-1), "unknown status");
}

void impossible_images_are_refused(void ** /*state*/) {
  expect_refused({{"in.data is null", [](Job &job) { job.in.data = nullptr; }},
                  {"out.data is null", [](Job &job) { job.out.data = nullptr; }},
                  {"in is 0 x 16", [](Job &job) { job.in.width = 0; }},
                  {"in is 24 x -1", [](Job &job) { job.in.height = -1; }},
                  {"depth must", [](Job &job) { job.in.depth = 0; }},
                  {"0 channels", [](Job &job) { job.in.channels = 0; }},
                  {"no other channel", [](Job &job) { job.in.has_alpha = 1; }},
                  {"no sample type", [](Job &job) { job.in.type = 99; }},
                  {"no kind of memory", [](Job &job) { job.in.memory = -1; }},
                  {"resolution", [](Job &job) { job.in.x_dpi = NAN; }},
                  {"must each be",
                   [](Job &job) {
                     gpuimg_image_init(&job.in, sizeof job.in, job.in.data, GPUIMG_F64, INT64_MAX, INT64_MAX,
                                       3);
                   }},
                  {"overflows",
                   [](Job &job) {
                     gpuimg_image_init(&job.in, sizeof job.in, job.in.data, GPUIMG_F64, 1 << 30, 1 << 30, 4);
                   }},
                  {"y_stride is", [](Job &job) { job.in.y_stride = INT64_MIN; }},
                  {"offset", [](Job &job) { job.in.offset = INT64_MAX; }},
                  {"samples overlap", [](Job &job) { job.in.y_stride = 23; }},
                  {"samples overlap", [](Job &job) { job.out.x_stride = 0; }},
                  {"no multiple of the sample size", [](Job &job) { job.in.type = GPUIMG_U16; }},
                  {"does not start on a multiple",
                   [](Job &job) {
                     gpuimg_image_init(&job.in, sizeof job.in, job.in.data, GPUIMG_F32, 2, 2, 1);
                     job.in.offset = 1;
                   }},
                  {"out is 23 x 16", [](Job &job) { job.out.width = 23; }},
                  {"different kinds of memory", [](Job &job) { job.out.memory = GPUIMG_MEMORY_CUDA; }},
                  {"out overlaps in",
                   [](Job &job) {
                     job.in = job.out;
                     job.in.offset += 3;
                   }},
                  {"struct_size of 0", [](Job &job) { job.in.struct_size = 0; }},
                  {"struct_size of 8", [](Job &job) { job.edges.struct_size = job.noise.struct_size = 8; }},
                  {"host memory", [](Job &job) { job.edges.use_stream = job.noise.use_stream = 1; }}},
                 {&Job::canny, &Job::denoise});
}

void unknown_devices_are_refused(void ** /*state*/) {
  expect_refused(
      {{"no device called 'tpu'", [](Job &job) { job.edges.device = job.noise.device = "tpu"; }},
       {"no device called 'cuda:x'", [](Job &job) { job.edges.device = job.noise.device = "cuda:x"; }},
       {"no device called ''", [](Job &job) { job.edges.device = job.noise.device = "cpu,"; }},
       {"named twice", [](Job &job) { job.edges.device = job.noise.device = "cpu,cpu"; }},
       {"cuda", [](Job &job) { job.edges.device = job.noise.device = "cuda:99"; }, GPUIMG_ERROR_NO_DEVICE}},
      {&Job::canny, &Job::denoise});
}

void bad_canny_options_are_refused(void ** /*state*/) {
  expect_refused({{"low threshold is NaN", [](Job &job) { job.edges.low = NAN; }},
                  {"high threshold is NaN", [](Job &job) { job.edges.high = NAN; }},
                  {"aperture is 4", [](Job &job) { job.edges.aperture = 4; }},
                  {"8-bit", [](Job &job) { job.out.type = GPUIMG_I8; }},
                  {"sigma is", [](Job &job) { job.edges.sigma = NAN; }},
                  {"sigma is 129", [](Job &job) { job.edges.sigma = 129; }},
                  {"need a low and a high",
                   [](Job &job) {
                     job.edges.quantiles = 1;
                     job.edges.low = job.edges.high = 0;
                   }},
                  {"from 0 to 1", [](Job &job) { job.edges.quantiles = 1; }},
                  {"two channels", [](Job &job) { job.edges.gradients = 1; }},
                  {"overlaps the mask", [](Job &job) { job.edges.mask = &job.out; }},
                  {"the mask is 23 x 16",
                   [](Job &job) {
                     static gpuimg_image mask;
                     mask = job.in;
                     mask.width = 23;
                     job.edges.mask = &mask;
                   }}},
                 {&Job::canny});
}

void use_gabor(Job &job, double level, double sigma_x, double degrees) {
  static gpuimg_filter filter;
  gpuimg_filter_init_gabor(&filter, sizeof filter, level, sigma_x, 10, degrees);
  job.noise.filters = &filter;
  job.noise.filter_count = 1;
}

void use_kernel(Job &job, int64_t width, double value) {
  static std::vector<double> samples;
  static gpuimg_image psi;
  samples.assign(width, value);
  gpuimg_image_init(&psi, sizeof psi, samples.data(), GPUIMG_F64, width, 1, 1);
  job.noise.psi = &psi;
  job.noise.filter_count = 0;
}

void bad_denoise_options_are_refused(void ** /*state*/) {
  expect_refused({{"iterations is 0", [](Job &job) { job.noise.iterations = 0; }},
                  {"beta is", [](Job &job) { job.noise.beta = NAN; }},
                  {"beta is 0", [](Job &job) { job.noise.beta = 0; }},
                  {"relaxation is", [](Job &job) { job.noise.relaxation = NAN; }},
                  {"relaxation is 2", [](Job &job) { job.noise.relaxation = 2; }},
                  {"the range is", [](Job &job) { job.noise.range_max = NAN; }},
                  {"the range is 5 to 0", [](Job &job) { job.noise.range_min = 5; }},
                  {"rms is", [](Job &job) { job.noise.rms = INFINITY; }},
                  {"boundary is 7", [](Job &job) { job.noise.boundary = 7; }},
                  {"scaling is 7", [](Job &job) { job.noise.scaling = 7; }},
                  {"precision is 1", [](Job &job) { job.noise.precision = GPUIMG_U8; }},
                  {"filters is null", [](Job &job) { job.noise.filters = nullptr; }},
                  {"level is", [](Job &job) { use_gabor(job, NAN, 1, 0); }},
                  {"sigma_x is 0", [](Job &job) { use_gabor(job, 1, 0, 0); }},
                  {"angle is", [](Job &job) { use_gabor(job, 1, 1, INFINITY); }},
                  {"psi is", [](Job &job) { use_kernel(job, 3, NAN); }},
                  {"psi covers 500 x 1", [](Job &job) { use_kernel(job, 500, 1); }},
                  {"one or the other",
                   [](Job &job) {
                     use_kernel(job, 3, 1);
                     use_gabor(job, 1, 1, 0);
                   }}},
                 {&Job::denoise});
}

void extreme_but_valid_parameters_give_finite_results(void ** /*state*/) {
  const std::vector<void (*)(Job &)> extremes = {
      [](Job &job) { use_gabor(job, 1e300, 1, 0); },   [](Job &job) { use_gabor(job, 10, 1e-300, 1e300); },
      [](Job &job) { use_gabor(job, 10, 1e300, 45); }, [](Job &job) { use_gabor(job, 0, 1, 0); },
      [](Job &job) { use_kernel(job, 5, 1e100); },     [](Job &job) { use_kernel(job, 5, 0); },
      [](Job &job) { job.noise.beta = 1e-30; },        [](Job &job) { job.noise.beta = 1e300; }};
  for (const auto extreme : extremes) {
    Job job({24, 16, 1, 1, GPUIMG_F32});
    extreme(job);
    expect_ok(job.denoise(), job.report);
    assert_true(largest_difference(job.input, job.output) < 1000);
  }
}

void regions_of_one_image_side_by_side_do_not_overlap(void ** /*state*/) {
  Job job;
  job.in.width = 12;
  job.out = job.in;
  job.out.offset += 12;
  expect_ok(job.canny(), job.report);
  job.out.offset -= 1;
  expect_error(job.canny(), job.report, GPUIMG_ERROR_ARGUMENT, "overlaps");
}

void initialisers_respect_the_size_of_the_callers_struct(void ** /*state*/) {
  struct Newer {
    gpuimg_canny_options known;
    int64_t added;
  } newer{};
  std::memset(&newer, 0x77, sizeof newer);
  gpuimg_canny_options_init(&newer.known, offsetof(gpuimg_canny_options, aperture));
  assert_int_equal(newer.known.aperture, 0x77777777);

  gpuimg_canny_options_init(&newer.known, sizeof newer);
  Job job;
  expect_ok(gpuimg_canny(nullptr, &job.in, &job.out, &newer.known, job.report), job.report);
  newer.added = 1;
  expect_error(gpuimg_canny(nullptr, &job.in, &job.out, &newer.known, job.report), job.report,
               GPUIMG_ERROR_UNSUPPORTED, "upgrade the library");
}

// Else a later release could not give them a meaning.
void reserved_fields_must_be_zero(void ** /*state*/) {
  expect_refused({{"options.reserved", [](Job &job) { job.edges.reserved = &job; }}}, {&Job::canny});
  expect_refused({{"options.reserved", [](Job &job) { job.noise.reserved = 1; }},
                  {"block.reserved",
                   [](Job &job) {
                     static gpuimg_block block;
                     gpuimg_block_init(&block, sizeof block, 24, 16, 1);
                     block.reserved = 1;
                     job.noise.block = &block;
                   }}},
                 {&Job::denoise});

  Job job;
  gpuimg_ocr_output output;
  gpuimg_ocr_output_init(&output, sizeof output, GPUIMG_OUTPUT_TEXT, "unwritten.txt");
  output.reserved = 1;
  auto text = defaults(gpuimg_ocr_options_init);
  text.outputs = &output;
  text.output_count = 1;
  expect_error(gpuimg_ocr(nullptr, &job.in, 1, &text, nullptr, job.report), job.report, GPUIMG_ERROR_ARGUMENT,
               "outputs[0].reserved");

  auto reading = defaults(gpuimg_reader_options_init);
  reading.reserved = 1;
  const char *path = "unread.png";
  gpuimg_reader *reader = nullptr;
  expect_error(gpuimg_reader_open(nullptr, &path, 1, &reading, &reader, job.report), job.report,
               GPUIMG_ERROR_ARGUMENT, "reserved");
}

void arrays_are_stepped_by_their_first_struct_size(void ** /*state*/) {
  struct Newer {
    gpuimg_filter known;
    double added;
  };
  std::vector<Newer> filters(2);
  gpuimg_filter_init_gabor(&filters[0].known, sizeof(Newer), 4, 0.5, 30, 15);
  gpuimg_filter_init_dirac(&filters[1].known, sizeof(Newer), 0.25);
  Job job;
  job.noise.filters = &filters[0].known;
  job.noise.filter_count = 2;
  expect_ok(job.denoise(), job.report);
  assert_string_equal(gpuimg_report_text(job.report, "filters"), "--gabor 4,0.5,30,15 --dirac 0.25");
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(null_images_are_refused_with_or_without_a_report),
                              cmocka_unit_test(getters_and_destructors_accept_null),
                              cmocka_unit_test(impossible_images_are_refused),
                              cmocka_unit_test(unknown_devices_are_refused),
                              cmocka_unit_test(bad_canny_options_are_refused),
                              cmocka_unit_test(bad_denoise_options_are_refused),
                              cmocka_unit_test(extreme_but_valid_parameters_give_finite_results),
                              cmocka_unit_test(regions_of_one_image_side_by_side_do_not_overlap),
                              cmocka_unit_test(initialisers_respect_the_size_of_the_callers_struct),
                              cmocka_unit_test(reserved_fields_must_be_zero),
                              cmocka_unit_test(arrays_are_stepped_by_their_first_struct_size)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
