// Inputs that come in parts: blocks, estimates through a callback, and files through the command.
#include "denoise/faults.hpp"

#include "cli/shell.hpp"

namespace {

using namespace testing;

Context limited_to(int64_t bytes) {
  auto options = defaults(gpuimg_context_options_init);
  options.memory_limit = bytes;
  return make_context(options);
}

Picture striped_scene(int64_t width, int64_t height, int64_t depth, const Stripes &shape) {
  const Picture truth = scene(width, height, depth);
  return truth + stripes_for(truth, shape);
}

void expect_seamless(const Picture &blocked, const Picture &whole, const Report &report) {
  expect_between(
      largest_difference(blocked, whole) / (report.number("range_max") - report.number("range_min")), 0, 0.01,
      "the difference over the range");
}

std::vector<Page> pages_of(const Picture &picture) {
  std::vector<Page> pages;
  pages.reserve(picture.depth);
  for (int64_t z = 0; z < picture.depth; ++z) {
    pages.push_back({GPUIMG_F32, picture.width, picture.height, 1,
                     bytes_of(picture.part({0, 0, z}, picture.width, picture.height).values)});
  }
  return pages;
}

Picture read_stack(const std::string &path) {
  const Reader reader = open_reader({path});
  const Page first = read_page(reader, 0);
  Picture picture(first.width, first.height, gpuimg_reader_page_count(reader.get()));
  for (int64_t z = 0; z < picture.depth; ++z) {
    const std::vector<float> values = read_page(reader, z).values<float>();
    std::copy(values.begin(), values.end(), &picture.at(0, 0, z));
  }
  return picture;
}

void blocks_leave_no_seams_in_place_or_not(void ** /*state*/) {
  const Picture striped = striped_scene(720, 640, 1, {0.7, 15, 25});
  const Context context = limited_to(9 << 20);
  for (const int32_t boundary : {GPUIMG_BOUNDARY_REFLECT, GPUIMG_BOUNDARY_PERIODIC}) {
    Denoiser denoiser{gabor(2, 0.7, 15, 25)};
    denoiser.options.boundary = boundary;
    const Picture whole = denoiser(striped);
    const Picture blocked = denoiser(striped, context.get());
    expect_between(denoiser.report.number("blocks"), 4, 100, "the blocks");
    expect_seamless(blocked, whole, denoiser.report);
    const Picture copy = striped;
    expect_ok(denoiser.attempt(copy, copy, context.get()), denoiser.report);
    assert_true(copy.values == blocked.values);
  }
}

void stripes_of_full_length_are_never_cut_across(void ** /*state*/) {
  const Picture wide = striped_scene(2000, 100, 1, {0.5, 1000});
  Denoiser denoiser{gabor(10, 0.1, 1000)};
  const Context context = limited_to(4 << 20);
  const Picture whole = denoiser(wide);
  expect_seamless(denoiser(wide, context.get()), whole, denoiser.report);
  expect_between(denoiser.report.number("blocks"), 3, 100, "the blocks");
  const Picture tall = scene(100, 2000);
  expect_error(denoiser.attempt(tall, tall, context.get()), denoiser.report, GPUIMG_ERROR_LIMIT,
               "the smallest block that leaves no seams needs");
}

void a_volume_in_blocks_is_as_the_whole(void ** /*state*/) {
  const Picture striped = striped_scene(16, 16, 840, {0.7, 10, 0, 0.05, 3});
  Denoiser denoiser{gpuimg_filter{}};
  gpuimg_filter_init_gabor3(denoiser.filters.data(), sizeof(gpuimg_filter), 3, 0.7, 10, 3, 0, 0, 0);
  denoiser.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  const Picture whole = denoiser(striped);
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(striped));
  shell.run(
      "denoise a.tif b.tif --gabor3 3,0.7,10,3,0,0,0 --boundary periodic --memory-limit 7M --device cpu "
      "--report r.json");
  assert_true(shell.json("r.json")["blocks"] >= 3);
  expect_seamless(read_stack(shell / "b.tif"), whole, denoiser.report);
}

// The whole solve would take more address space than the command is given.
void running_out_of_memory_leads_to_blocks(void ** /*state*/) {
  // A sanitizer or an emulator cannot even start under such a limit.
  const auto limited = [](const std::string &folder, const char *arguments) {
    const std::string line = "ulimit -v 300000 && cd '" + folder + "' && '" GPUIMG_COMMAND "' " + arguments;
    return std::system(line.c_str());  // NOLINT(cert-env33-c, concurrency-mt-unsafe)
  };
  if (!std::filesystem::exists("/proc/self") || limited("/", "--version >/dev/null 2>&1") != 0) {
    skip();
  }
  const Shell shell;
  write_pages(shell / "a.tif", {random_page(GPUIMG_U8, 4000, 4000)});
  assert_int_equal(limited(shell / "",
                           "denoise a.tif b.tif --gabor 2,0.7,9,0 --iterations 2 --device cpu --threads 1 "
                           "--report r.json --quiet"),
                   0);
  assert_true(shell.json("r.json")["blocks"] >= 2);
}

int32_t read_part(void *picture, int64_t x, int64_t y, int64_t z, const gpuimg_image *part) {
  const Picture cut =
      static_cast<const Picture *>(picture)->part({x, y, z}, part->width, part->height, part->depth);
  std::copy(cut.values.begin(), cut.values.end(), static_cast<float *>(part->data));
  return 0;
}

void an_estimate_lets_the_caller_cut_blocks(void ** /*state*/) {
  Picture striped = striped_scene(900, 96, 2, {0.7, 30});
  Denoiser automatic;
  const Picture whole = automatic(striped);
  const std::string flags = automatic.report.text("filters");

  gpuimg_image shape = striped.image();
  shape.data = nullptr;
  automatic.options.user_data = &striped;
  const Report &report = automatic.report;
  expect_ok(gpuimg_denoise_estimate(nullptr, &shape, read_part, &automatic.options, report), report);
  assert_string_equal(gpuimg_report_text(report, "filters"), flags.c_str());
  assert_true(report.number("samples") == 900 * 96 * 2 && report.number("overlap_y") == 96 &&
              report.number("overlap_z") == 0);

  const auto overlap = static_cast<int64_t>(report.number("overlap_x"));
  gpuimg_block block;
  gpuimg_block_init(&block, sizeof block, 900, 96, 2);
  Denoiser worker;
  worker.options.block = &block;
  expect_error(worker.attempt(striped, striped), worker.report, GPUIMG_ERROR_ARGUMENT,
               "the filters of the whole");
  worker.filters = automatic.reported_filters();
  expect_error(worker.attempt(striped, striped), worker.report, GPUIMG_ERROR_ARGUMENT,
               "the range and rms of the whole");
  worker.options.range_min = report.number("range_min");
  worker.options.range_max = report.number("range_max");
  worker.options.rms = report.number("rms");
  for (const auto &[first, width] : {std::pair{0, 200}, {200, 200}, {700, 200}, {10, 880}}) {
    block.x = first - overlap;
    const Picture solved = worker(striped.part({block.x}, width + 2 * overlap, 96, 2));
    expect_seamless(solved.part({overlap}, width, 96, 2), whole.part({first}, width, 96, 2), report);
  }
  const auto refuse = [](void *, int64_t, int64_t, int64_t, const gpuimg_image *) { return 1; };
  expect_error(gpuimg_denoise_estimate(nullptr, &shape, refuse, nullptr, report), report,
               GPUIMG_ERROR_CANCELLED, "read callback");
}

// Several batches, the last of them partial, with slices that differ in brightness.
void a_streamed_stack_is_solved_as_one_in_memory(void ** /*state*/) {
  Picture striped = striped_scene(40, 32, 150, {0.7, 20});
  std::for_each(&striped.at(0, 0, 100), &striped.at(0, 0, 120), [](float &value) { value *= 3; });
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(striped));
  Denoiser denoiser{gabor(5, 0.7, 20)};
  denoiser.options.iterations = 9;
  denoiser.options.tolerance = 2e-3;
  const Picture expected = denoiser(striped);
  for (const char *flags : {"b.tif --threads 1", "b.tif --noise n.npy --preview p.png --memory-limit 2M"}) {
    shell.run(std::string("denoise --gabor 5,0.7,20,0 --iterations 9 --tolerance 2e-3 --device cpu a.tif ") +
              flags);
    expect_between(largest_difference(read_stack(shell / "b.tif"), expected), 0, 1e-6, "the difference");
  }
  expect_between(largest_difference(read_stack(shell / "n.npy") + expected, striped), 0, 1e-6,
                 "the noise's error");
  const Page preview = read_page(shell / "p.png");
  assert_true(preview.type == GPUIMG_U8 && preview.height == 32 && preview.width == 4 * 40 + 3 * 8);
  const auto brightest_in_row = [](const auto *row) { return std::max_element(row, row + 40) - row; };
  assert_int_equal(brightest_in_row(&preview.bytes[5 * preview.width]),
                   brightest_in_row(&striped.at(0, 5, 75)));
}

void a_mosaic_goes_through_in_blocks_between_smaller_pages(void ** /*state*/) {
  const Picture mosaic = striped_scene(700, 900, 1, {0.7, 10});
  const Page small = pages_of(mosaic.part({}, 50, 40)).front();
  const Shell shell;
  write_pages(shell / "a.tif", {small, pages_of(mosaic).front(), small});
  const std::string command = "denoise --gabor 2,0.7,10,0 --iterations 15 --device cpu a.tif ";
  shell.run(command + "whole.tif");
  shell.run(command + "blocked.tif --memory-limit 5M --noise n.tif --preview p.png");
  const auto picture_of = [&](const char *name, int64_t index) {
    const Page page = read_page(open_reader({shell / name}), index);
    Picture picture(page.width, page.height);
    picture.values = page.values<float>();
    return picture;
  };
  assert_true(picture_of("blocked.tif", 2).values == picture_of("whole.tif", 2).values);
  expect_between(largest_difference(picture_of("blocked.tif", 1), picture_of("whole.tif", 1)), 1e-9, 0.01,
                 "the difference");
  expect_between(largest_difference(picture_of("blocked.tif", 1) + picture_of("n.tif", 1), mosaic), 0, 1e-6,
                 "the noise's error");
  assert_int_equal(read_page(shell / "p.png").height, 900);
  shell.run(command + "volume.tif --volume", 2, "page 2 differs from the first page");
  assert_false(shell.has("volume.tif"));
}

// An ImageJ hyperstack of 32-bit floats, in one strip for each page.
std::string hyperstack(const Picture &pages, const std::string &description) {
  std::string file("II*\0\0\0\0\0", 8);
  const auto put = [&](auto value) { file.append(reinterpret_cast<const char *>(&value), sizeof value); };
  const auto rational = static_cast<uint32_t>(file.size());
  put(uint32_t{4});  // pixels for each unit
  put(uint32_t{1});
  const auto text = static_cast<uint32_t>(file.size());
  file.append(description).append(2 - description.size() % 2, '\0');
  const auto samples = static_cast<uint32_t>(file.size());
  file.append(reinterpret_cast<const char *>(pages.values.data()), pages.values.size() * sizeof(float));
  const auto first = static_cast<uint32_t>(file.size());
  std::memcpy(&file[4], &first, sizeof first);
  const auto width = static_cast<uint32_t>(pages.width);
  const auto height = static_cast<uint32_t>(pages.height);
  for (uint32_t page = 0; page < pages.depth; ++page) {
    const std::vector<std::array<uint32_t, 4>> tags = {
        {256, 4, 1, width},
        {257, 4, 1, height},
        {258, 3, 1, 32},
        {262, 3, 1, 1},
        {270, 2, static_cast<uint32_t>(description.size() + 1), text},
        {273, 4, 1, samples + page * width * height * 4},
        {278, 4, 1, height},
        {279, 4, 1, width * height * 4},
        {282, 5, 1, rational},
        {283, 5, 1, rational},
        {296, 3, 1, 1},
        {339, 3, 1, 3}};
    put(static_cast<uint16_t>(tags.size()));
    for (const auto &[tag, type, count, value] : tags) {
      put(tag | type << 16);
      put(count);
      put(value);
    }
    put(static_cast<uint32_t>(page + 1 < pages.depth ? file.size() + 4 : 0));
  }
  return file;
}

void each_channel_and_time_is_a_volume_with_the_spacing_of_the_file(void ** /*state*/) {
  const Picture pages = striped_scene(20, 16, 20, {0.7, 10});
  const Shell shell;
  write_file(shell / "a.tif", hyperstack(pages,
                                         "ImageJ=1.53\nimages=20\nchannels=2\nslices=5\nframes=2\n"
                                         "hyperstack=true\nunit=micron\nspacing=0.75\n"));
  shell.run(
      "denoise a.tif b.tif --volume --gabor 5,0.7,10,0 --boundary periodic --range 0,1 --rms 0.5 --device "
      "cpu");
  expect_contains(read_file(shell / "b.tif"), "spacing=0.75");
  const Picture result = read_stack(shell / "b.tif");
  Denoiser denoiser{gabor(5, 0.7, 10)};
  gpuimg_denoise_options &options = denoiser.options;
  options.boundary = GPUIMG_BOUNDARY_PERIODIC;
  options.volume = 1;
  options.range_max = options.spacing_x = options.spacing_y = 1;
  options.spacing_z = 3;
  options.rms = 0.5;
  for (const int64_t first : {0, 1, 10, 11}) {
    const auto volume_of = [&](const Picture &all) {
      Picture volume(20, 16, 5);
      for (int64_t z = 0; z < volume.depth; ++z) {
        std::copy_n(all.part({0, 0, first + 2 * z}, 20, 16).values.begin(), 20 * 16, &volume.at(0, 0, z));
      }
      return volume;
    };
    expect_between(largest_difference(volume_of(result), denoiser(volume_of(pages))), 0, 1e-6,
                   "the difference");
  }
}

void the_flags_for_patterns_reach_the_library(void ** /*state*/) {
  const Picture striped = striped_scene(32, 24, 4, {0.7, 10});
  const Picture pattern = stripes_for(Picture(12, 16, 2), {0.7, 10}, 5);
  const gpuimg_image image = pattern.image();
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(striped));
  write_pages(shell / "pattern.tif", pages_of(pattern));
  const auto expect_same = [&](const std::string &flags, Denoiser &denoiser) {
    shell.run("denoise a.tif b.tif --boundary periodic --device cpu " + flags);
    denoiser.options.boundary = GPUIMG_BOUNDARY_PERIODIC;
    expect_between(largest_difference(read_stack(shell / "b.tif"), denoiser(striped)), 0, 1e-6,
                   flags.c_str());
  };
  Denoiser wavy{gabor(5, 2, 10, 3)};
  wavy.filters[0].frequency = 1.5;
  wavy.filters[0].phase_degrees = 30;
  wavy.options.noise_kind = GPUIMG_NOISE_MULTIPLICATIVE;
  expect_same("--gabor 5,2,10,3,1.5,30 --log", wavy);
  Denoiser turned{gpuimg_filter{}};
  gpuimg_filter_init_gabor3(turned.filters.data(), sizeof(gpuimg_filter), 5, 1, 8, 2, 10, 20, 30);
  turned.options.spacing_x = 1;
  turned.options.spacing_y = 2;
  turned.options.spacing_z = 3;
  expect_same("--gabor3 5,1,8,2,10,20,30 --spacing 1,2,3", turned);
  Denoiser kernel;
  kernel.options.psi = &image;
  expect_same("--psi pattern.tif", kernel);
  Denoiser sampled;
  sampled.options.noise_sample = &image;
  expect_same("--noise-sample pattern.tif", sampled);

  shell.run("denoise a.tif b.tif --spacing 1,0,1", 2, "must be positive");
  shell.run("denoise a.tif b.tif --gabor 1,2,3,4,5", 2, "LAMBDA,PHI");
  shell.run("denoise a.tif b.tif --tolerance=-1", 2, "the tolerance is -1");
  shell.run("denoise a.tif b.tif --noise a.tif", 2, "would replace a.tif");
  shell.run("denoise a.tif b.tif --noise n.tif --preview n.tif", 2, "would replace n.tif");
}

void every_kind_goes_in_blocks(void ** /*state*/) {
  const Picture truth = scene(2400, 160);
  const Context context = limited_to(12 << 20);
  for (const Picture &striped :
       {with_lines(truth, 0.1, 0.03), with_shadows(truth), truth + stripes_for(truth, {0.7, 30})}) {
    Denoiser automatic;
    const Picture whole = automatic(striped);
    const Picture blocked = automatic(striped, context.get());
    expect_between(automatic.report.number("blocks"), 2, 100, "the blocks");
    expect_between(psnr(blocked, truth) - psnr(whole, truth), -0.3, kAny, "the change in dB");
    expect_between(psnr(blocked, whole), 50, kAny, "the PSNR against the whole");
  }
}

void projections_go_along_z_in_a_few_rows_at_a_time(void ** /*state*/) {
  const Picture lined = with_lines(scene(96, 100, 40), 0.1, 0);
  Denoiser denoiser;
  denoiser.options.along = GPUIMG_ALONG_Z;
  const Picture whole = denoiser(lined);
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(lined));
  shell.run("denoise a.tif b.tif --along z --device cpu --memory-limit 2M --report r.json");
  assert_true(shell.json("r.json")["blocks"] >= 2);
  assert_true(read_stack(shell / "b.tif").values == whole.values && whole.values != lined.values);
}

void the_closing_line_has_flags_that_repeat_the_run(void ** /*state*/) {
  Picture striped = with_lines(scene(160, 120, 5), 0.1, 0.03);
  for (int64_t y = 0; y < striped.height; ++y) {
    striped.at(70, y, 3) = 0;
  }
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(striped));
  const Outcome first =
      shell.run("denoise a.tif b.tif --preview p.png --report r.json", 0, "removed lines (vertical, score ");
  const std::string flags = shell.json("r.json")["filters"];
  expect_contains(first.err, "; mended ");
  expect_contains(first.err, flags);
  shell.run("denoise a.tif c.tif " + flags);
  assert_true(read_file(shell / "b.tif") == read_file(shell / "c.tif"));
  expect_between(largest_difference(read_stack(shell / "b.tif"), Denoiser()(striped)), 0, 1e-4,
                 "the difference");
}

void the_command_says_when_it_finds_no_stripes(void ** /*state*/) {
  const Picture clean = scene(100, 80, 2);
  const Shell shell;
  write_pages(shell / "a.tif", pages_of(clean));
  shell.run("denoise a.tif b.tif", 0, "no stripes found (strongest: ");
  assert_true(read_stack(shell / "b.tif").values == clean.values);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(blocks_leave_no_seams_in_place_or_not),
      cmocka_unit_test(stripes_of_full_length_are_never_cut_across),
      cmocka_unit_test(a_volume_in_blocks_is_as_the_whole),
      cmocka_unit_test(running_out_of_memory_leads_to_blocks),
      cmocka_unit_test(an_estimate_lets_the_caller_cut_blocks),
      cmocka_unit_test(a_streamed_stack_is_solved_as_one_in_memory),
      cmocka_unit_test(a_mosaic_goes_through_in_blocks_between_smaller_pages),
      cmocka_unit_test(each_channel_and_time_is_a_volume_with_the_spacing_of_the_file),
      cmocka_unit_test(the_flags_for_patterns_reach_the_library),
      cmocka_unit_test(every_kind_goes_in_blocks),
      cmocka_unit_test(projections_go_along_z_in_a_few_rows_at_a_time),
      cmocka_unit_test(the_closing_line_has_flags_that_repeat_the_run),
      cmocka_unit_test(the_command_says_when_it_finds_no_stripes)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
