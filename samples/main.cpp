// gpuimg_samples make                writes the demo's inputs into the current directory
// gpuimg_samples show-disk IN OUT    turns a noisy or denoised disk into a picture, and tells how clean it is
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "disk.hpp"
#include "scene.hpp"
#include "typeset_page.hpp"

namespace {

constexpr const char *kPageText = R"(The Keeper's Log, 14 March

The fog came in at six and did not lift until noon. We
sounded the horn every ninety seconds, trimmed the wick
twice, and counted 23 vessels passing to the north.

Supplies are low: four casks of oil, one sack of flour,
and no coffee at all. If the tender does not come by
Friday, we shall row across and fetch them ourselves.
)";

template <class T>
using Owned = std::unique_ptr<T, void (*)(T *)>;

Owned<gpuimg_report> make_report() {
  return {gpuimg_report_create(), gpuimg_report_destroy};
}

void check(gpuimg_status status, const Owned<gpuimg_report> &report) {
  if (status != GPUIMG_OK) {
    throw std::runtime_error(gpuimg_report_message(report.get()));
  }
}

void save(const char *path, const gpuimg_image &image) {
  const auto report = make_report();
  gpuimg_writer *writer = nullptr;
  check(gpuimg_writer_open(nullptr, path, nullptr, &writer, report.get()), report);
  const Owned<gpuimg_writer> owner(writer, gpuimg_writer_close);
  check(gpuimg_writer_write(writer, &image, report.get()), report);
  check(gpuimg_writer_finish(writer, report.get()), report);
}

void save(const char *path, void *data, int32_t type, int width, int height, int channels = 1) {
  gpuimg_image image;
  gpuimg_image_init(&image, sizeof image, data, type, width, height, channels);
  save(path, image);
}

void make_inputs() {
  using namespace samples;
  save("disk.tif", noisy_disk().data(), GPUIMG_F32, kDiskSide, kDiskSide);
  save("disk-kernel.tif", disk_kernel().data(), GPUIMG_F32, kStreakLength, 1);
  save("scene-before.png", render_scene(1920, 1080).data(), GPUIMG_U8, 1920, 1080, 3);
  save("page-before.png", typeset(kPageText, 1680).image());
}

// Both disks get the same grey scale, from -0.5 to 1.5, so that they can be compared.
void show_disk(const char *in, const char *out) {
  using samples::kDiskSide;
  const auto report = make_report();
  gpuimg_reader *reader = nullptr;
  check(gpuimg_reader_open(nullptr, &in, 1, nullptr, &reader, report.get()), report);
  const Owned<gpuimg_reader> owner(reader, gpuimg_reader_close);
  gpuimg_image disk;
  check(gpuimg_reader_read(reader, 0, &disk, sizeof disk, report.get()), report);
  if (disk.type != GPUIMG_F32 || disk.channels != 1 || disk.width != kDiskSide || disk.height != kDiskSide) {
    throw std::runtime_error(std::string(in) + " is not the sample disk");
  }
  const auto *values = static_cast<const float *>(disk.data);
  std::vector<uint8_t> greys(size_t{kDiskSide} * kDiskSide);
  std::transform(values, values + greys.size(), greys.begin(), [](float value) {
    return static_cast<uint8_t>(255 * std::clamp(value / 2 + 0.25F, 0.F, 1.F));
  });
  save(out, greys.data(), GPUIMG_U8, kDiskSide, kDiskSide);
  std::printf("%s: signal-to-noise ratio %.1f dB\n", out, samples::disk_snr(values));
}

}  // namespace

int main(int argc, char **argv) {
  try {
    const std::string action = argc > 1 ? argv[1] : "";
    if (action == "make" && argc == 2) {
      make_inputs();
    } else if (action == "show-disk" && argc == 4) {
      show_disk(argv[2], argv[3]);
    } else {
      std::fputs("usage: gpuimg_samples make | show-disk IN OUT\n", stderr);
      return 2;
    }
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "gpuimg_samples: %s\n", error.what());
    return 1;
  }
}
