// Deep pages whose range a few faulty pixels stretch.
#include "support/test_image.hpp"

#include "ocr/ocr_call.hpp"

namespace testing {
namespace {

template <class T>
void expect_readable(int32_t type, double ink, double paper, const std::vector<T> &faults) {
  const samples::Page page = page_of(kOneLine);
  Random random(1);
  std::vector<T> pixels;
  for (const uint8_t pixel : page.pixels) {
    pixels.push_back(static_cast<T>((pixel == 0 ? ink : paper) + (paper - ink) * random.real(-0.03, 0.03)));
  }
  for (int i = 0; i < 60; ++i) {
    pixels[random.between(0, std::ssize(pixels) - 1)] = faults[i % faults.size()];
  }
  for (int y = 5; y < 8; ++y) {
    std::fill_n(&pixels[y * page.width + 20], 3, faults[0]);
  }
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, pixels.data(), type, page.width, page.height, 1);
  expect_text(OcrCall().read({image}), kOneLine);
}

void hot_pixels_do_not_blank_a_page(void **) {
  expect_readable<uint16_t>(GPUIMG_U16, 600, 3500, {65535});
  expect_readable<uint16_t>(GPUIMG_U16, 200, 700, {30000, 20000});
}

void nor_do_wild_values_of_either_sign(void **) {
  expect_readable<float>(GPUIMG_F32, 0.1, 0.9, {1e6F, -9999});
}

}  // namespace
}  // namespace testing

int main() {
  using namespace testing;
  const CMUnitTest tests[] = {
      cmocka_unit_test(hot_pixels_do_not_blank_a_page),
      cmocka_unit_test(nor_do_wild_values_of_either_sign),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
