// Column-major images, as MATLAB's are, take a path of their own.
#include "support/calls.hpp"

using namespace testing;

namespace {

// The same samples twice: interleaved by rows, and planar by columns.
struct Twins {
  explicit Twins(const Shape &shape)
      : rows(shape), columns({shape.height, shape.width, shape.depth * shape.channels, 1, shape.type}) {}

  [[nodiscard]] Place in_columns(const Place &place) const {
    return {place.y, place.x, place.z * rows.shape().channels + place.c};
  }

  void fill(const std::function<double()> &value) {
    rows.fill([&](const Place &) { return value(); });
    rows.for_each([&](const Place &place) { columns.set(in_columns(place), rows.get(place)); });
  }

  gpuimg_image image(bool by_columns) {
    gpuimg_image image = rows.image();
    if (by_columns) {
      const gpuimg_image stored = columns.image();
      image.data = stored.data;
      image.offset = stored.offset;
      image.x_stride = stored.y_stride;
      image.y_stride = stored.x_stride;
      image.channel_stride = stored.z_stride;
    }
    return image;
  }

  TestImage rows;
  TestImage columns;
};

void canny_finds_the_same_edges_by_rows_and_by_columns(void ** /*state*/) {
  int64_t found = 0;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const Shape shape{random.between(15, 150), random.pick({16, 17, 100, 203, 450}), random.pick({1, 1, 2}),
                      random.pick({1, 1, 3}),
                      random.pick<int32_t>({GPUIMG_U8, GPUIMG_U8, GPUIMG_U16, GPUIMG_F32, GPUIMG_F64})};
    Twins in(shape);
    Twins mask({shape.width, shape.height});
    Twins out({shape.width, shape.height, shape.depth});
    in.fill([&] { return random.real(0, 255); });
    mask.fill([&] { return random.one_in(9) ? 0 : 1; });
    auto options = defaults(gpuimg_canny_options_init);
    options.device = "cpu";
    options.aperture = random.pick({3, 5, 7});
    options.sigma = random.pick({0.0, 0.0, 0.6, 3.0});
    options.has_thresholds = 1;
    options.low = 1;
    options.high = 20;
    const bool has_mask = random.one_in(2);
    for (const bool by_columns : {false, true}) {
      const gpuimg_image from = in.image(by_columns);
      const gpuimg_image to = out.image(by_columns);
      const gpuimg_image allowed = mask.image(by_columns);
      options.mask = has_mask ? &allowed : nullptr;
      const Report report;
      expect_ok(gpuimg_canny(nullptr, &from, &to, &options, report), report);
    }
    out.rows.for_each([&](const Place &place) {
      assert_true(out.rows.get(place) == out.columns.get(out.in_columns(place)));
      found += out.rows.get(place) != 0 ? 1 : 0;
    });
    assert_true(out.columns.guards_intact());
  }
  assert_true(found > 10000);
}

}  // namespace

int main() {
  const CMUnitTest tests[] = {cmocka_unit_test(canny_finds_the_same_edges_by_rows_and_by_columns)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
