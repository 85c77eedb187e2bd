/* A program with declarations of its own, as from a header whose options were shorter. Each struct ends where
 * an inaccessible page begins, so that a read or a write past it is a crash. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for MAP_ANON */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  size_t struct_size;
  void *data;
  int64_t sizes_and_strides[8];
  int32_t kinds[4];
  double dpi[2];
} image;

typedef struct {
  size_t struct_size;
  const char *device;
  void *unused[6];
  int32_t use_stream;
  int32_t has_thresholds;
  double low;
  double high;
} canny_options;

typedef struct {
  size_t struct_size;
  const char *device;
  void *unused[3];
  const image *psi;
} denoise_options;

typedef struct {
  size_t struct_size;
  const char *device;
} context_options, ocr_options;

typedef struct {
  size_t struct_size;
  const char *text;
} element;

void gpuimg_image_init(image *, size_t, void *, int32_t, int64_t, int64_t, int32_t);
void gpuimg_canny_options_init(canny_options *, size_t);
void gpuimg_denoise_options_init(denoise_options *, size_t);
int32_t gpuimg_canny(void *, const image *, const image *, const canny_options *, void *);
int32_t gpuimg_denoise(void *, const image *, const image *, const denoise_options *, void *);
void gpuimg_context_options_init(context_options *, size_t);
int32_t gpuimg_context_create(const context_options *, void **, void *);
void gpuimg_context_destroy(void *);
void gpuimg_ocr_options_init(ocr_options *, size_t);
int32_t gpuimg_ocr(void *, const image *, size_t, const ocr_options *, void **, void *);
int32_t gpuimg_document_element(const void *, int32_t, int64_t, element *, size_t);
void gpuimg_document_destroy(void *);

enum { SIDE = 8, U8 = 1, F32 = 3, PAGE = 0 };

static void *before_a_wall(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  return pages + page - size;
}

static image *image_of(void *data, int32_t type) {
  image *made = before_a_wall(sizeof *made);
  gpuimg_image_init(made, sizeof *made, data, type, SIDE, SIDE, 1);
  return made;
}

static int finds_the_edge_of_a_step(void) {
  uint8_t pixels[SIDE * SIDE];
  uint8_t edges[SIDE * SIDE];
  canny_options *options = before_a_wall(sizeof *options);
  gpuimg_canny_options_init(options, sizeof *options);
  options->low = 50;
  options->high = 150;
  for (int i = 0; i < SIDE * SIDE; ++i) {
    pixels[i] = i % SIDE < SIDE / 2 ? 0 : 200;
  }
  return gpuimg_canny(NULL, image_of(pixels, U8), image_of(edges, U8), options, NULL) == 0 &&
         edges[SIDE + 2] == 0 && edges[SIDE + 3] == 255;
}

static int removes_a_stripe(void) {
  float pixels[SIDE * SIDE];
  float stripe[SIDE * SIDE];
  denoise_options *options = before_a_wall(sizeof *options);
  gpuimg_denoise_options_init(options, sizeof *options);
  options->psi = image_of(stripe, F32);
  for (int i = 0; i < SIDE * SIDE; ++i) {
    stripe[i] = i % SIDE == 0 ? 1.0F : 0.0F;
    pixels[i] = i % SIDE == 3 ? 1.0F : 0.0F;
  }
  return gpuimg_denoise(NULL, image_of(pixels, F32), image_of(pixels, F32), options, NULL) == 0 &&
         pixels[SIDE + 3] - pixels[SIDE + 2] < 0.5F;
}

static int reads_a_blank_page_in_a_context(void) {
  uint8_t pixels[SIDE * SIDE] = {0};
  context_options *settings = before_a_wall(sizeof *settings);
  ocr_options *options = before_a_wall(sizeof *options);
  element *page = before_a_wall(sizeof *page);
  void *context = NULL;
  void *document = NULL;
  gpuimg_context_options_init(settings, sizeof *settings);
  gpuimg_ocr_options_init(options, sizeof *options);
  settings->device = "cpu";
  const int works = gpuimg_context_create(settings, &context, NULL) == 0 &&
                    gpuimg_ocr(context, image_of(pixels, U8), 1, options, &document, NULL) == 0 &&
                    gpuimg_document_element(document, PAGE, 0, page, sizeof *page) == 0 && page->text[0] == 0;
  gpuimg_document_destroy(document);
  gpuimg_context_destroy(context);
  return works;
}

int main(void) {
  const int canny = finds_the_edge_of_a_step();
  const int denoise = removes_a_stripe();
  const int ocr = reads_a_blank_page_in_a_context();
  printf("1 if it works: canny %d, denoise %d, ocr %d\n", canny, denoise, ocr);
  return canny && denoise && ocr ? 0 : 1;
}
