// No options, on the real micrographs of GPUIMG_TEST_DATA.
#include <nlohmann/json.hpp>
#include <numeric>

#include "denoise/faults.hpp"
#include "io/files.hpp"

namespace {

using namespace testing;

Picture read_micrograph(const std::string &name) {
  const Reader reader = open_reader({data_path("micrographs/") + name});
  std::vector<Picture> slices;
  for (int64_t z = 0; z < gpuimg_reader_page_count(reader.get()); ++z) {
    const Page page = read_page(reader, z);
    Picture &slice = slices.emplace_back(page.width, page.height);
    if (page.type == GPUIMG_U8) {
      std::ranges::copy(page.values<uint8_t>(), slice.values.begin());
    } else if (page.type == GPUIMG_U16) {
      std::ranges::copy(page.values<uint16_t>(), slice.values.begin());
    } else if (page.type == GPUIMG_U32) {
      std::ranges::copy(page.values<uint32_t>(), slice.values.begin());
    } else {
      assert_int_equal(page.type, GPUIMG_F32);
      slice.values = page.values<float>();
    }
  }
  return stack_of(slices);
}

// The peak is the truth's range.
double score(const Picture &result, const Picture &truth) {
  const auto [least, most] = std::ranges::minmax(truth.values);
  const auto scaled = [&, range = most - least](const Picture &picture) {
    return changed(picture, [&](double value, const Place &) { return value / range; });
  };
  return psnr(scaled(result), scaled(truth));
}

void clean_micrographs_stay_above_45_db(void ** /*state*/) {
  for (const auto &entry : std::filesystem::directory_iterator(data_path("micrographs/clean"))) {
    const Picture clean = read_micrograph("clean/" + entry.path().filename().string());
    expect_between(score(Denoiser()(clean), clean), 45, kAny, entry.path().c_str());
  }
}

void pairs_improve_and_beat_the_tuned_peers(void ** /*state*/) {
  const nlohmann::json cases =
      nlohmann::json::parse(read_file(data_path("micrographs/pairs/cases.json")))["cases"];
  std::vector<double> leads;
  for (const auto &[name, known] : cases.items()) {
    const double reached = score(Denoiser()(read_micrograph("pairs/" + name + "_in.tif")),
                                 read_micrograph("pairs/" + name + "_truth.tif"));
    expect_between(reached, known["input"], kAny, name.c_str());
    leads.push_back(reached - known["peer"].get<double>());
  }
  assert_true(std::ranges::count_if(leads, [](double lead) { return lead <= 0; }) <= 1);
  expect_between(std::reduce(leads.begin(), leads.end()) / static_cast<double>(leads.size()), 3.5, kAny,
                 "the mean lead");
}

void faulty_columns_go_and_a_tube_stays(void ** /*state*/) {
  for (const std::string name : {"dead_columns", "stuck_columns", "sino_tube"}) {
    const Picture in = read_micrograph("hard/" + name + "_in.tif");
    const Picture truth = read_micrograph("hard/" + name + "_truth.tif");
    expect_between(score(Denoiser()(in), truth), name == "sino_tube" ? score(in, truth) - 1 : 38, kAny,
                   name.c_str());
  }
}

void a_shaded_border_improves(void ** /*state*/) {
  const Picture in = read_micrograph("hard/shading_at_border_in.tif");
  const auto border = [](const Picture &picture) { return picture.part({-16}, 32, picture.height); };
  expect_between(gain_in_db(border(Denoiser()(in)), border(in),
                            border(read_micrograph("hard/shading_at_border_truth.tif"))),
                 1, kAny, "the gain in dB");
}

void both_halves_of_a_stack_are_treated(void ** /*state*/) {
  const Picture in = read_micrograph("hard/dual_halves.tif");
  const Picture result = Denoiser()(in);
  for (const int64_t z : {int64_t{0}, in.depth - 1}) {
    Denoiser again;
    again.estimate(slice_of(in, z));
    const double before = again.report.number("score");
    again.estimate(slice_of(result, z));
    expect_between(again.report.number("score") / before, 0, 0.5, "the score that is left");
  }
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(clean_micrographs_stay_above_45_db),
                              cmocka_unit_test(pairs_improve_and_beat_the_tuned_peers),
                              cmocka_unit_test(faulty_columns_go_and_a_tube_stays),
                              cmocka_unit_test(a_shaded_border_improves),
                              cmocka_unit_test(both_halves_of_a_stack_are_treated)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
