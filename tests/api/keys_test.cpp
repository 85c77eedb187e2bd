// The keys of the JSON forms. Programs read them: add to these lists and to the manual, but never take away.
#include <fstream>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>

#include "support/calls.hpp"

namespace {

using namespace testing;
using Json = nlohmann::json;
using Keys = std::map<std::string, std::string>;  // each with its JSON type

Keys typed(const char *type, std::initializer_list<const char *> names) {
  Keys keys;
  for (const char *name : names) {
    keys[name] = type;
  }
  return keys;
}

Keys texts(std::initializer_list<const char *> names) {
  return typed("string", names);
}

Keys numbers(std::initializer_list<const char *> names) {
  return typed("number", names);
}

Keys operator+(Keys first, Keys second) {
  first.merge(second);
  return first;
}

void expect_keys(const Json &object, const Keys &wanted) {
  std::ifstream file(MANUAL_PAGE);
  const std::string manual(std::istreambuf_iterator<char>(file), {});
  Keys found;
  for (const auto &entry : object.items()) {
    found[entry.key()] = entry.value().type_name();
    if (manual.find('`' + entry.key() + '`') == std::string::npos) {
      fail_msg("%s does not list the key %s", MANUAL_PAGE, entry.key().c_str());
    }
  }
  assert_string_equal(Json(found).dump().c_str(), Json(wanted).dump().c_str());
}

Json json_of(const Report &report) {
  return Json::parse(gpuimg_report_json(report));
}

// `own` are those beyond what every report has.
void expect_report(const Report &report, const Keys &own) {
  expect_keys(json_of(report), own + numbers({"status"}) + texts({"message", "device", "reason"}) +
                                   typed("array", {"warnings", "failed_pages"}));
}

Keys of_a_run() {
  return texts({"device_name"}) + numbers({"compute_ms", "total_ms"});
}

Keys of_a_model() {
  return texts({"filters"}) + numbers({"range_min", "range_max", "rms", "log", "log_offset", "changed"});
}

void keys_of_canny_and_of_a_refusal(void ** /*state*/) {
  Job job;
  expect_ok(job.canny(), job.report);
  expect_report(job.report, of_a_run() + numbers({"low", "high"}));
  job.edges.aperture = 4;
  assert_int_equal(job.canny(), GPUIMG_ERROR_ARGUMENT);
  expect_report(job.report, {});
}

void keys_of_denoising(void ** /*state*/) {
  const Keys of_a_solve = of_a_run() + of_a_model() + numbers({"iterations"});
  Job job({24, 16, 8});
  expect_ok(job.denoise(), job.report);
  expect_report(job.report, of_a_solve);
  job.noise.volume = 1;
  expect_ok(job.denoise(), job.report);
  expect_report(job.report, of_a_solve + numbers({"spacing_x", "spacing_y", "spacing_z"}));

  auto options = defaults(gpuimg_context_options_init);
  options.device = "cpu";
  options.memory_limit = 4 << 20;
  Job large({800, 400});
  large.stripes.sigma_y = 2;
  large.noise.iterations = 2;
  expect_ok(large.denoise(make_context(options).get()), large.report);
  expect_report(large.report, of_a_solve + numbers({"blocks"}));
}

void keys_of_an_estimate(void ** /*state*/) {
  Job job;
  expect_ok(gpuimg_denoise_estimate(nullptr, &job.in, nullptr, &job.noise, job.report), job.report);
  expect_report(job.report,
                of_a_model() + numbers({"total_ms", "samples", "overlap_x", "overlap_y", "overlap_z"}));
}

void keys_of_ocr(void ** /*state*/) {
  const Keys of_any_engine = of_a_run() + texts({"engine", "engine_reason", "model"}) + numbers({"pages"});
  const Job job;
  const TemporaryFolder folder;
  const std::string path = folder / "page.txt";
  const std::string impossible_path = folder / "absent/page.txt";
  std::vector<gpuimg_ocr_output> outputs(2);
  gpuimg_ocr_output_init(outputs.data(), sizeof outputs[0], GPUIMG_OUTPUT_TEXT, path.c_str());
  gpuimg_ocr_output_init(&outputs[1], sizeof outputs[1], GPUIMG_OUTPUT_TEXT, impossible_path.c_str());
  auto options = defaults(gpuimg_ocr_options_init);
  options.device = "cpu";
  options.outputs = outputs.data();
  options.output_count = 1;
  const Report report;
  expect_ok(gpuimg_ocr(nullptr, &job.in, 1, &options, nullptr, report), report);
  expect_report(report,
                of_any_engine + texts({"tuned_network"}) +
                    numbers({"lines", "steps", "network_ms", "sureness", "unread_lines", "unread_pages"}));

  options.engine = GPUIMG_ENGINE_TESSERACT;
  options.output_count = 2;
  assert_int_equal(gpuimg_ocr(nullptr, &job.in, 1, &options, nullptr, report), GPUIMG_ERROR_PARTIAL);
  expect_report(report, of_any_engine);
  expect_keys(json_of(report).at("failed_pages").at(0), numbers({"page"}) + texts({"message"}));

  options.output_count = 1;
  options.language = "osd";
  options.page_mode = 0;
  if (gpuimg_ocr(nullptr, &job.in, 1, &options, nullptr, report) != GPUIMG_ERROR_MODEL) {
    expect_report(report, of_any_engine + texts({"script"}) +
                              numbers({"orientation", "orientation_confidence", "script_confidence"}));
  }

  expect_ok(gpuimg_ocr_languages(nullptr, nullptr, report), report);
  expect_report(report, texts({"languages", "tessdata_dir"}) + numbers({"total_ms"}));
}

void keys_of_a_buffer(void ** /*state*/) {
  const Report report;
  gpuimg_buffer *buffer = nullptr;
  expect_ok(gpuimg_buffer_create(nullptr, "cpu", 1, &buffer, report), report);
  gpuimg_buffer_destroy(buffer);
  expect_report(report, texts({"device_name"}) + numbers({"total_ms"}));
}

void keys_of_tuning(void ** /*state*/) {
  const TemporaryFolder cache;
  auto options = defaults(gpuimg_context_options_init);
  options.cache_dir = cache.path().c_str();
  auto tuning = defaults(gpuimg_tune_options_init);
  tuning.device = "cpu";
  const Report report;
  expect_ok(gpuimg_tune(make_context(options).get(), &tuning, report), report);
  expect_report(report, texts({"summary"}) + numbers({"total_ms"}));
}

void keys_of_the_device_list(void ** /*state*/) {
  auto options = defaults(gpuimg_context_options_init);
  options.probe = [](void *, const char *) { return "it is kept out"; };
  gpuimg_device_list *created = nullptr;
  assert_int_equal(gpuimg_device_list_create(make_context(options).get(), &created, nullptr), GPUIMG_OK);
  const Owned<gpuimg_device_list, gpuimg_device_list_destroy> list(created);
  const Json json = Json::parse(gpuimg_device_list_json(created));
  expect_keys(json, typed("array", {"devices", "unavailable"}));
  expect_keys(json.at("devices").at(0), texts({"id", "name", "backend", "driver", "note"}) +
                                            numbers({"memory_bytes"}) +
                                            typed("boolean", {"is_gpu", "has_f64"}));
  expect_keys(json.at("unavailable").at(0), texts({"backend", "why", "cure"}));
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(keys_of_canny_and_of_a_refusal),
                              cmocka_unit_test(keys_of_denoising),
                              cmocka_unit_test(keys_of_an_estimate),
                              cmocka_unit_test(keys_of_ocr),
                              cmocka_unit_test(keys_of_a_buffer),
                              cmocka_unit_test(keys_of_tuning),
                              cmocka_unit_test(keys_of_the_device_list)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
