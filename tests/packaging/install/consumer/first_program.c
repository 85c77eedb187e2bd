#include <gpuimg.h>
#include <stdio.h>

int main(void) {
  uint8_t step[8] = {0, 0, 0, 0, 200, 200, 200, 200}, edges[8] = {0};
  gpuimg_image in, out;
  gpuimg_image_init(&in, sizeof in, step, GPUIMG_U8, 8, 1, 1);
  gpuimg_image_init(&out, sizeof out, edges, GPUIMG_U8, 8, 1, 1);
  gpuimg_canny_options options;
  gpuimg_canny_options_init(&options, sizeof options);
  options.high = 100;
  const gpuimg_status status = gpuimg_canny(NULL, &in, &out, &options, NULL);
  printf("%d %d %d\n", edges[2], edges[3], edges[4]);
  return status;
}
