// Lines to draw, and a check that the fast engine reads a page without any error.
#pragma once

#include <array>
#include <string>

#include "ocr/colour_page.hpp"
#include "ocr/error_rate.hpp"

#include "ocr/ocr_call.hpp"

namespace testing {

constexpr int kPitch = DrawnPage::kLinePitch;

constexpr std::array<const char *, 6> kLines{
    "The harbour was quiet before dawn\n",    "Seven boats returned from the north\n",
    "People hurried down the steep street\n", "Nobody had slept during the storm\n",
    "The market opened early on Monday\n",    "Fresh herring arrived that morning\n"};

inline std::string all_lines() {
  std::string text;
  for (const char *line : kLines) {
    text += line;
  }
  return text;
}

struct FastCall : OcrCall {
  explicit FastCall(int32_t page_mode = 3) : OcrCall(GPUIMG_ENGINE_FAST) {
    options.device = "cpu";
    options.page_mode = page_mode;
  }
};

// Whatever the white space between its words.
template <class Page>
void expect_read(Page page, const std::string &truth) {
  FastCall call;
  const std::string text = call.read({page.image()});
  if (count_errors(truth, text) > 0) {
    fail_msg("read:\n%s\nwanted:\n%s", text.c_str(), truth.c_str());
  }
  assert_true(call.report.number("unread_lines") == 0);
}

}  // namespace testing
