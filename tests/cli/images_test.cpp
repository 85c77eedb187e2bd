#include "cli/edges.hpp"

namespace testing {
namespace {

// As a share of the range of `wanted`.
double largest_error(const Page &page, const Page &wanted) {
  assert_true(page.type == GPUIMG_F32 && wanted.type == GPUIMG_F32 &&
              page.bytes.size() == wanted.bytes.size());
  const std::vector<float> a = page.values<float>();
  const std::vector<float> b = wanted.values<float>();
  float error = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    assert_false(std::isnan(a[i]));
    error = std::max(error, std::abs(a[i] - b[i]));
  }
  const auto [low, high] = std::minmax_element(b.begin(), b.end());
  return error / (*high - *low);
}

Page striped_page() {
  constexpr int kSide = 64;
  const Page noise = random_page(GPUIMG_U8, kSide, 1);
  std::vector<float> values(size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    values[i] = static_cast<float>(noise.bytes[i % kSide]) / 100 + (i < kSide * kSide / 2 ? -3.0F : 1.0F);
  }
  return {GPUIMG_F32, kSide, kSide, 1, bytes_of(values)};
}

void a_lower_jpeg_quality_gives_a_smaller_file(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 50, 40)});
  for (const std::string command : {"canny", "denoise"}) {
    shell.run(command + " a.png usual.jpg");
    shell.run(command + " a.png low.jpg --jpeg-quality 20");
    assert_true(read_file(shell / "low.jpg").size() < read_file(shell / "usual.jpg").size());
  }
}

void canny_flags_reach_the_library(void **) {
  const Shell shell;
  write_pages(shell / "a.png", {random_page(GPUIMG_U8, 50, 40, 3)});
  gpuimg_canny_options options = thresholds(0, 0);
  const Outcome outcome = shell.run("canny a.png b.png --low 0 --high 0 --device cpu", 0, "on cpu");
  assert_int_equal(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1);
  assert_true(read_page(shell / "b.png") == library_edges(read_page(shell / "a.png", true), options));

  options.low = 1500;
  options.high = 2500;
  options.aperture = GPUIMG_APERTURE_SCHARR;
  options.l2 = 1;
  assert_true(shell.run("canny a.png b.tif --low 1500 --high 2500 --aperture scharr --l2 --color --quiet")
                  .err.empty());
  assert_true(read_page(shell / "b.tif") == library_edges(read_page(shell / "a.png"), options));
}

void blur_quantiles_mask_and_points_reach_the_library(void **) {
  const Shell shell;
  const std::vector<Page> pages = random_frames(2, GPUIMG_U16, 50, 40);
  const Page mask = random_mask(50, 40);
  write_pages(shell / "a.tif", pages);
  write_pages(shell / "m.png", {mask});
  const gpuimg_image view = mask.image();
  gpuimg_canny_options options = thresholds(0.4, 0.7);
  options.quantiles = 1;
  options.sigma = 1.5;
  options.mask = &view;
  const std::string command = "canny a.tif b.tif --low 0.4 --high 0.7 --quantiles --sigma 1.5 --mask m.png";
  shell.run(command + " --points p.csv", 0, "chose thresholds for each frame");
  assert_true(read_page(open_reader({shell / "b.tif"}), 1) == library_edges(pages[1], options));
  assert_true(parse_points(read_file(shell / "p.csv")) == library_points(pages, options));
  assert_true(shell.run(command + " --points -").out == read_file(shell / "p.csv"));

  shell.run("canny a.tif c.png --points q.csv", 1, "PNG holds one page");
  shell.run("canny a.tif c.tif --points no/q.csv", 1, "no/q.csv");
  shell.run("canny a.tif c.tif --mask a.tif", 2, "--mask takes a single image");
  shell.run("canny a.tif c.tif --mask m.png --points m.png", 2, "--points would replace m.png");
  write_pages(shell / "m.png", {random_mask(40, 50)});
  shell.run("canny a.tif c.tif --mask m.png --points q.csv", 2, "mask");
  assert_int_equal(shell.count(), 4);
}

void two_channels_are_taken_as_gradients(void **) {
  const Shell shell;
  const Page gradients = random_page(GPUIMG_I16, 50, 40, 2);
  write_pages(shell / "a.tif", {gradients});
  gpuimg_canny_options options = thresholds(20000, 50000);
  options.gradients = 1;
  shell.run("canny a.tif b.png --gradients --low 20000 --high 50000");
  assert_true(read_page(shell / "b.png") == library_edges(gradients, options));
  shell.run("canny b.png c.png --gradients", 2, "channel");
}

void chosen_thresholds_are_printed_exactly(void **) {
  const Shell shell;
  write_pages(shell / "bytes.tif", {random_page(GPUIMG_U8, 50, 40)});
  write_pages(shell / "floats.tif", {striped_page()});
  for (const std::string input :
       {"bytes.tif --l2", "bytes.tif --aperture 7", "floats.tif --sigma 1.3 --l2"}) {
    for (const char *choice : {"", " --quantiles --low 0.55 --high 0.9"}) {
      const std::string command = "canny " + input;
      const std::string line = shell.run(command + " b.tif --report r.json" + choice, 0, "; chose --low").err;
      shell.run(command + " c.tif --report s.json" + line.substr(line.rfind("chose") + 5));
      assert_true(read_page(shell / "b.tif") == read_page(shell / "c.tif"));
      for (const char *key : {"low", "high"}) {
        assert_true(shell.json("r.json")[key] == shell.json("s.json")[key]);
      }
    }
  }
}

void denoise_flags_reach_the_library(void **) {
  const Shell shell;
  const Page page = striped_page();
  write_pages(shell / "a.tif", {page});
  shell.run(
      "denoise --gabor 5,0.5,20,-3 a.tif --gabor 2,1,9,0 b.tif --dirac 0.5 --iterations 7 --beta 4 "
      "--relaxation 1.2 "
      "--boundary periodic --scaling max --range -5,5 --rms 0.3 --precision f64 --device cpu --threads 1 "
      "--memory-limit 1.5GiB");
  std::array<gpuimg_filter, 3> filters{};
  gpuimg_filter_init_gabor(filters.data(), sizeof filters[0], 5, 0.5, 20, -3);
  gpuimg_filter_init_gabor(&filters[1], sizeof filters[0], 2, 1, 9, 0);
  gpuimg_filter_init_dirac(&filters[2], sizeof filters[0], 0.5);
  const gpuimg_denoise_options options{.struct_size = sizeof options,
                                       .device = "cpu",
                                       .filters = filters.data(),
                                       .filter_count = filters.size(),
                                       .iterations = 7,
                                       .boundary = GPUIMG_BOUNDARY_PERIODIC,
                                       .scaling = GPUIMG_SCALING_MAX,
                                       .precision = GPUIMG_F64,
                                       .beta = 4,
                                       .relaxation = 1.2,
                                       .range_min = -5,
                                       .range_max = 5,
                                       .rms = 0.3};
  const gpuimg_image image = page.image();
  const Report report;
  expect_ok(gpuimg_denoise(nullptr, &image, &image, &options, report), report);
  assert_true(largest_error(read_page(shell / "b.tif"), page) < 1e-7);
}

void the_settings_that_were_chosen_repeat_the_run(void **) {
  const Shell shell;
  write_pages(shell / "canny.tif", {random_page(GPUIMG_U8, 50, 40)});
  write_pages(shell / "denoise.tif", {striped_page()});
  for (const std::string command : {"canny canny.tif", "denoise denoise.tif"}) {
    const std::string line = shell.run(command + " b.tif", 0, "; chose --").err;
    shell.run(command + " c.tif " + line.substr(line.rfind("chose") + 5));
    assert_true(read_page(shell / "b.tif") == read_page(shell / "c.tif"));
  }
}

void reference_cases_match_on_every_device(void **) {
  const std::string root = data_path("vsnr/");
  const Shell shell;
  const nlohmann::json cases = nlohmann::json::parse(read_file(root + "cases.json"));
  const nlohmann::json list = nlohmann::json::parse(shell.run("devices --json").out);
  std::filesystem::copy(root, shell / "");
  assert_false(cases["cases"].empty() || list["devices"].empty());
  for (const nlohmann::json &device : list["devices"]) {
    for (const nlohmann::json &each : cases["cases"]) {
      std::ostringstream arguments;
      arguments << "denoise " << each["name"] << "_in.tif b.tif --report r.json --device " << device["id"]
                << ' ' << each["flags"].get<std::string>() << ' ' << cases["common_flags"].get<std::string>();
      shell.run(arguments.str());
      assert_true(shell.json("r.json")["device"] == device["id"]);
      const Page wanted = read_page(root + each["name"].get<std::string>() + "_out.tif");
      assert_true(largest_error(read_page(shell / "b.tif"), wanted) <=
                  cases["tolerance_of_range"].get<double>());
    }
  }
}

void a_stack_keeps_its_pages_type_and_resolution_in_place(void **) {
  const Shell shell;
  Page page = random_page(GPUIMG_U16, 20, 10);
  page.x_dpi = page.y_dpi = 600;
  write_pages(shell / "a.tif", {page, page, page});
  shell.run("denoise a.tif a.tif --gabor 10,0.5,50,0");
  const Reader reader = open_reader({shell / "a.tif"});
  assert_int_equal(gpuimg_reader_page_count(reader.get()), 3);
  const Page result = read_page(reader, 2);
  assert_true(result.type == GPUIMG_U16 && result.x_dpi == 600 && result.bytes != page.bytes);
  assert_int_equal(shell.count(), 1);
}

void lost_depth_is_told_even_when_quiet(void **) {
  const Shell shell;
  write_pages(shell / "a.tif", {striped_page()});
  shell.run("denoise a.tif b.png --dirac 1 --quiet", 0, "warning: b.png: PNG cannot hold 32-bit float");
}

void odd_names_are_files(void **) {
  const Shell shell;
  write_pages(shell / "-a.png", {random_page(GPUIMG_U8, 16, 16)});
  shell.run("canny -- -a.png --b.png");
  shell.run("canny ./-a.png --report -r.json -- -c.png");
  std::filesystem::copy(shell / "-a.png", shell / "ocr");
  shell.run("canny ocr --out-dir -d");
  assert_true(shell.has("--b.png") && shell.has("-c.png") && shell.has("-r.json") && shell.has("-d/ocr.tif"));
}

void shards_and_skipping_finish_a_job(void **) {
  const Shell shell;
  for (const char *name : {"a.png", "b.tif", "c.jpg"}) {
    write_pages(shell / name, {random_page(GPUIMG_U8, 16, 16)});
  }
  shell.run("canny a.png b.tif c.jpg --out-dir d/e --shard 1/2");
  assert_true(shell.has("d/e/b.tif") && shell.count("d/e") == 1);
  write_file(shell / "d/e/b.tif", "done");
  shell.run("canny a.png b.tif c.jpg --out-dir d/e --skip-existing", 0, "2 files (1 more skipped)");
  assert_true(shell.has("d/e/a.png") && shell.has("d/e/c.png") && read_file(shell / "d/e/b.tif") == "done");
  shell.run("canny a.png b.tif c.jpg --out-dir d/e --skip-existing", 0, "0 files");
}

void a_bad_image_costs_only_itself(void **) {
  const Shell shell;
  write_file(shell / "a.png", "not an image");
  write_pages(shell / "b.png", {random_page(GPUIMG_U8, 16, 16)});
  shell.run("canny a.png b.png --out-dir d --report r.json", 1, "a.png: is not a TIFF");
  assert_true(shell.has("d/b.png") && shell.count("d") == 1);
  const nlohmann::json report = shell.json("r.json");
  assert_true(report["status"] == GPUIMG_ERROR_PARTIAL && report["device"] == report["files"][1]["device"]);
  assert_true(report["files"][0]["status"] == GPUIMG_ERROR_FORMAT &&
              report["files"][1]["output"] == "d/b.png");
}

void ctrl_c_keeps_the_old_output_and_leaves_nothing_else(void **) {
  const Shell shell;
  write_pages(shell / "a.tif", std::vector<Page>(500, striped_page()));
  write_file(shell / "b.tif", "old");
  const Outcome outcome = shell.interrupt("denoise a.tif b.tif --dirac 1 --iterations 10000 --device cpu");
  assert_int_equal(outcome.status, 1);
  expect_contains(outcome.err, "interrupted");
  assert_true(read_file(shell / "b.tif") == "old" && shell.count() == 2);
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_lower_jpeg_quality_gives_a_smaller_file),
      cmocka_unit_test(canny_flags_reach_the_library),
      cmocka_unit_test(blur_quantiles_mask_and_points_reach_the_library),
      cmocka_unit_test(two_channels_are_taken_as_gradients),
      cmocka_unit_test(chosen_thresholds_are_printed_exactly),
      cmocka_unit_test(denoise_flags_reach_the_library),
      cmocka_unit_test(the_settings_that_were_chosen_repeat_the_run),
      cmocka_unit_test(reference_cases_match_on_every_device),
      cmocka_unit_test(a_stack_keeps_its_pages_type_and_resolution_in_place),
      cmocka_unit_test(lost_depth_is_told_even_when_quiet),
      cmocka_unit_test(odd_names_are_files),
      cmocka_unit_test(shards_and_skipping_finish_a_job),
      cmocka_unit_test(a_bad_image_costs_only_itself),
      cmocka_unit_test(ctrl_c_keeps_the_old_output_and_leaves_nothing_else),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
