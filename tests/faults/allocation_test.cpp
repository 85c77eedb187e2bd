// Each allocation of a call fails in turn. Those that C libraries make with malloc are out of its reach.
//
//     test_faults_allocation [cuda]
#include <functional>

#include "faults/failing_new.hpp"
#include "faults/mixed_calls.hpp"
#include "support/device_name.hpp"

using namespace testing;

namespace {

const char *device = "cpu";

// Whether the call reached that allocation.
bool run_with_failure_at(int64_t allocation, CheckedJob &job, gpuimg_context *context) {
  allocations_left = allocation;
  const gpuimg_status status = job.run(context);
  const bool has_failed = allocations_left.exchange(-1) < 0;
  if (status == GPUIMG_OK ? !job.is_right() : status != GPUIMG_ERROR_MEMORY) {
    fail_msg("allocation %d: %s: %s", static_cast<int>(allocation), gpuimg_status_text(status),
             job.report().message().c_str());
  }
  expect_ok(job.run(context), job.report());
  assert_true(job.is_right());
  return has_failed;
}

// On a new context each time, with `stride` between the allocations tried, and then on a used one.
void expect_survival(Call call, int64_t stride) {
  const TemporaryFolder cache;
  for (const int threads : {1, 2}) {
    const Context used = context_on(device, threads, cache);
    CheckedJob job(call, {90, 70, 3}, used.get());
    const auto blocks_after = [&](int64_t allocation, bool &has_failed) {
      has_failed = run_with_failure_at(allocation, job, context_on(device, threads, cache).get());
      job.report() = Report();  // it keeps the room of a long message
      return live_blocks.load();
    };
    bool has_failed = true;
    const int64_t usual = blocks_after(INT32_MAX, has_failed);
    int64_t allocation = 0;
    for (has_failed = true; has_failed; allocation += stride) {
      // Other threads may be a moment late in freeing.
      const int64_t blocks = blocks_after(allocation, has_failed);
      if (threads == 1 && blocks > usual) {
        fail_msg("allocation %d leaks %d blocks", static_cast<int>(allocation),
                 static_cast<int>(blocks - usual));
      }
    }
    assert_true(allocation > 20);
    for (allocation = 0; run_with_failure_at(allocation, job, used.get());) {
      ++allocation;
    }
  }
}

void canny_survives_any_failed_allocation(void ** /*state*/) {
  expect_survival(Call::canny, 1);
}

void denoise_survives_any_failed_allocation(void ** /*state*/) {
  expect_survival(Call::denoise, 1);
}

// A new context reads the language again, which takes long.
void ocr_survives_any_failed_allocation(void ** /*state*/) {
  expect_survival(Call::ocr, std::getenv("GPUIMG_TEST_REPETITIONS") != nullptr ? 1 : 23);
}

void page_that_lacked_memory_is_read_again(void ** /*state*/) {
  const TemporaryFolder cache;
  samples::Page page = samples::typeset("Crate 17\n", 500);
  const std::vector pages(3, page.image());
  const Context context = context_on("cpu", 2, cache);
  int answered = 0;
  bool has_failed = true;
  for (int64_t allocation = -1; has_failed; allocation += 3) {
    gpuimg_document *document = nullptr;
    allocations_left = allocation;
    const gpuimg_status status =
        gpuimg_ocr(context.get(), pages.data(), pages.size(), nullptr, &document, nullptr);
    has_failed = allocations_left.exchange(-1) < 0;
    const Owned<gpuimg_document, gpuimg_document_destroy> owner(document);
    if (status != GPUIMG_ERROR_MEMORY) {
      assert_int_equal(status, GPUIMG_OK);
      assert_string_equal(gpuimg_document_text(document), "Crate 17\n\fCrate 17\n\fCrate 17\n");
      ++answered;
    }
  }
  assert_true(answered > 20);
}

// `make` gives JSON, or "" for lack of memory.
void expect_all_or_nothing(const std::function<const char *()> &make) {
  const std::string whole = make();
  int64_t allocation = 0;
  for (bool has_failed = true; has_failed; ++allocation) {
    allocations_left = allocation;
    const char *json = make();
    has_failed = allocations_left.exchange(-1) < 0;
    assert_true(json == whole || (has_failed && *json == 0));
  }
  assert_true(allocation > 20);
}

void json_survives_any_failed_allocation(void ** /*state*/) {
  Job job;
  expect_ok(job.canny(), job.report);
  expect_all_or_nothing([&] { return gpuimg_report_json(job.report); });
  Owned<gpuimg_device_list, gpuimg_device_list_destroy> list;
  expect_all_or_nothing([&] {
    gpuimg_device_list *made = nullptr;
    gpuimg_device_list_create(nullptr, &made, nullptr);
    list.reset(made);
    return gpuimg_device_list_json(made);
  });
}

}  // namespace

int main(int argc, char **argv) {
  device = argc > 1 ? argv[1] : device;
  if (argc > 1 && !harness::is_nvidia_card(device)) {
    return kExitSkipped;
  }
  const CMUnitTest tests[] = {
      cmocka_unit_test(canny_survives_any_failed_allocation),
      cmocka_unit_test(denoise_survives_any_failed_allocation),
      cmocka_unit_test(ocr_survives_any_failed_allocation),
      cmocka_unit_test(page_that_lacked_memory_is_read_again),
      cmocka_unit_test(json_survives_any_failed_allocation),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
