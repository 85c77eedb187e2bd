// gpuimg_samples make                 writes the demo's inputs into the current directory
// gpuimg_samples sheet OUT IMAGE...   sets pictures side by side in two rows, as a JPEG
#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <stdexcept>

#include "scene.hpp"
#include "tissue.hpp"
#include "typeset_page.hpp"

namespace {

constexpr int kPageWidth = 1500;
constexpr const char *kLog = R"(The fog came in at six and did not lift until noon.
We sounded the horn every ninety seconds, and
counted 23 vessels passing to the north. Supplies
are low, as the table shows.
)";
constexpr std::array kColumns = {"Supply\nLamp oil\nFlour\nCoffee\nCandles", "Unit\ncask\nsack\ntin\nbox",
                                 "Used\n14\n6\n12\n35", "Left\n4\n1\n0\n18"};

template <class T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

Owned<PIX> owned(PIX *picture) {
  if (picture == nullptr) {
    throw std::runtime_error("a picture could not be read or made");
  }
  return {picture, [](PIX *doomed) { pixDestroy(&doomed); }};
}

void save(const char *path, const gpuimg_image &image) {
  const Owned<gpuimg_report> report(gpuimg_report_create(), gpuimg_report_destroy);
  const auto check = [&](gpuimg_status status) {
    if (status != GPUIMG_OK) {
      throw std::runtime_error(gpuimg_report_message(report.get()));
    }
  };
  gpuimg_writer *writer = nullptr;
  check(gpuimg_writer_open(nullptr, path, nullptr, &writer, report.get()));
  const Owned<gpuimg_writer> owner(writer, gpuimg_writer_close);
  check(gpuimg_writer_write(writer, &image, report.get()));
  check(gpuimg_writer_finish(writer, report.get()));
}

void save(const char *path, std::vector<uint8_t> pixels, int width, int height, int channels) {
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, pixels.data(), GPUIMG_U8, width, height, channels);
  save(path, image);
}

// A paragraph, and under it a ruled table.
samples::Page page_with_a_table() {
  constexpr int kPitch = samples::Page::kLinePitch;
  constexpr int kTableLine = 6;
  constexpr int kColumnWidth = 320;
  samples::Page page = samples::typeset(kLog + std::string(9, '\n'), kPageWidth);
  for (size_t column = 0; column < kColumns.size(); ++column) {
    const samples::Page cells =
        samples::typeset(std::string(kTableLine, '\n') + kColumns.at(column), kPageWidth);
    const auto target = page.pixels.begin() + static_cast<ptrdiff_t>(column) * kColumnWidth;
    std::transform(cells.pixels.begin(), cells.pixels.end(), target, target,
                   [](uint8_t a, uint8_t b) { return std::min(a, b); });
  }
  for (const int row : {0, 1, 5}) {
    const int64_t y = samples::Page::kMargin + (kTableLine + row) * kPitch - 52;
    for (const int64_t line : {y, y + 1}) {
      std::fill_n(page.pixels.begin() + line * kPageWidth + 80, 1200, 0);
    }
  }
  return page;
}

void make_inputs() {
  save("cells.png", samples::render_tissue(800, 600), 800, 600, 1);
  save("scene.png", samples::render_scene(1200, 900), 1200, 900, 3);
  save("page.png", page_with_a_table().image());
}

void make_sheet(const char *path, std::span<char *> inputs) {
  constexpr int kWidth = 400;
  constexpr int kHeight = 300;
  constexpr int kGap = 8;
  constexpr int kQuality = 85;
  const auto columns = static_cast<int>(inputs.size() + 1) / 2;
  const auto sheet = owned(pixCreate(columns * (kWidth + kGap) + kGap, 2 * (kHeight + kGap) + kGap, 32));
  pixSetAllGray(sheet.get(), 200);
  for (int i = 0; i < std::ssize(inputs); ++i) {
    const auto colour = owned(pixConvertTo32(owned(pixRead(inputs[i])).get()));
    pixRasterop(sheet.get(), kGap + i % columns * (kWidth + kGap), kGap + i / columns * (kHeight + kGap),
                kWidth, kHeight, PIX_SRC, owned(pixScaleToSize(colour.get(), kWidth, kHeight)).get(), 0, 0);
  }
  if (pixWriteJpeg(path, sheet.get(), kQuality, 0) != 0) {
    throw std::runtime_error(std::string(path) + " could not be written");
  }
}

}  // namespace

int main(int argc, char **argv) {
  try {
    const std::string action = argc > 1 ? argv[1] : "";
    if (action == "make" && argc == 2) {
      make_inputs();
    } else if (action == "sheet" && argc > 3) {
      make_sheet(argv[2], std::span(argv + 3, argv + argc));
    } else {
      std::fputs("usage: gpuimg_samples make | sheet OUT IMAGE...\n", stderr);
      return 2;
    }
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "gpuimg_samples: %s\n", error.what());
    return 1;
  }
}
