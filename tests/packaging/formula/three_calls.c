/* Runs the three calls on one device and checks their results.
 *
 *     three_calls DEVICE
 *
 * It leaves its page of striped text in the current directory, as striped.png.
 */
#include <gpuimg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 128, LEFT = 40, TOP = 48, DOT = 4, INK = 40, PAPER = 200, STRIPE = 30 };

typedef uint8_t page[HEIGHT][WIDTH];

static const char *const lettering[] = {
    "#...#..#####..#......#.......###.", /**/
    "#...#..#......#......#......#...#", /**/
    "#...#..#......#......#......#...#", /**/
    "#####..####...#......#......#...#", /**/
    "#...#..#......#......#......#...#", /**/
    "#...#..#......#......#......#...#", /**/
    "#...#..#####..#####..#####...###.",
};

static const char *device;
static gpuimg_report *report;

static void expect(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "three_calls on %s: expected %s\n", device, what);
    exit(1);
  }
}

static void check(gpuimg_status status) {
  if (status != GPUIMG_OK) {
    fprintf(stderr, "three_calls on %s: %s\n", device, gpuimg_report_message(report));
    exit(1);
  }
}

static gpuimg_image view_of(page pixels) {
  gpuimg_image view;
  gpuimg_image_init(&view, sizeof view, pixels, GPUIMG_U8, WIDTH, HEIGHT, 1);
  return view;
}

static void draw_text(page pixels) {
  memset(pixels, PAPER, sizeof(page));
  for (size_t y = 0; y < DOT * (sizeof lettering / sizeof *lettering); ++y) {
    for (size_t x = 0; x < DOT * strlen(lettering[0]); ++x) {
      pixels[TOP + y][LEFT + x] = lettering[y / DOT][x / DOT] == '#' ? INK : PAPER;
    }
  }
}

static void add_stripes(page clean, page striped) {
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) {
      striped[y][x] = (uint8_t)(clean[y][x] + (x * x % 7 < 2 ? STRIPE : -STRIPE));
    }
  }
}

/* Of the top row, which is blank paper but for the stripes. */
static int roughness(page pixels) {
  int sum = 0;
  for (int x = 1; x < WIDTH; ++x) {
    sum += abs(pixels[0][x] - pixels[0][x - 1]);
  }
  return sum;
}

static void check_denoise(page striped) {
  page denoised;
  const gpuimg_image in = view_of(striped);
  const gpuimg_image out = view_of(denoised);
  gpuimg_filter stripes;
  gpuimg_filter_init_gabor(&stripes, sizeof stripes, 20, 0.1, 1000, 0);
  gpuimg_denoise_options options;
  gpuimg_denoise_options_init(&options, sizeof options);
  options.device = device;
  options.filters = &stripes;
  options.filter_count = 1;
  check(gpuimg_denoise(NULL, &in, &out, &options, report));
  expect(10 * roughness(denoised) < roughness(striped), "nine tenths of the stripes to be gone");
  expect(denoised[0][LEFT] - denoised[TOP][LEFT] > (PAPER - INK) / 2, "the text to stay");
}

static void check_canny(page clean) {
  page edges;
  const gpuimg_image in = view_of(clean);
  const gpuimg_image out = view_of(edges);
  gpuimg_canny_options options;
  gpuimg_canny_options_init(&options, sizeof options);
  options.device = device;
  options.low = 50;
  options.high = 150;
  check(gpuimg_canny(NULL, &in, &out, &options, report));
  const uint8_t *row = edges[TOP + DOT];
  expect((const uint8_t *)memchr(row, 255, WIDTH) == row + LEFT - 1,
         "the first edge beside the first letter");
}

static void check_ocr(page clean) {
  const gpuimg_image in = view_of(clean);
  gpuimg_document *document = NULL;
  check(gpuimg_ocr(NULL, &in, 1, NULL, &document, report));
  expect(strstr(gpuimg_document_text(document), "HELLO") != NULL, "the text HELLO");
  gpuimg_document_destroy(document);
}

static void save(page pixels, const char *path) {
  const gpuimg_image image = view_of(pixels);
  gpuimg_writer *writer = NULL;
  check(gpuimg_writer_open(NULL, path, NULL, &writer, report));
  check(gpuimg_writer_write(writer, &image, report));
  check(gpuimg_writer_finish(writer, report));
  gpuimg_writer_close(writer);
}

int main(int argc, char **argv) {
  device = argc > 1 ? argv[1] : "cpu";
  report = gpuimg_report_create();
  page clean;
  page striped;
  draw_text(clean);
  add_stripes(clean, striped);
  check_denoise(striped);
  check_canny(clean);
  check_ocr(clean);
  save(striped, "striped.png");
  gpuimg_report_destroy(report);
  return 0;
}
