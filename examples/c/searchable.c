/* searchable OUT.pdf SCAN...: makes one searchable PDF of images, PDFs or folders of them. */
#include <gpuimg.h>
#include <stdio.h>
#include <unistd.h>

static int32_t show_progress(void *user_data, int64_t done, int64_t total) {
  (void)user_data;
  fprintf(stderr, "\r%d of %d pages", (int)done, (int)total);
  return 0; /* anything else cancels the call */
}

int main(int argc, char **argv) {
  if (argc < 3 || access(argv[1], F_OK) == 0) {
    fprintf(stderr, "usage: %s OUT.pdf SCAN..., where OUT.pdf does not exist yet\n", argv[0]);
    return 2;
  }
  gpuimg_ocr_output pdf;
  gpuimg_ocr_output_init(&pdf, sizeof pdf, GPUIMG_OUTPUT_PDF, argv[1]);
  gpuimg_ocr_options options;
  gpuimg_ocr_options_init(&options, sizeof options);
  options.outputs = &pdf;
  options.output_count = 1;
  options.progress = show_progress;

  gpuimg_report *report = gpuimg_report_create();
  gpuimg_reader *scans = NULL;
  gpuimg_status status =
      gpuimg_reader_open(NULL, (const char *const *)argv + 2, argc - 2, NULL, &scans, report);
  if (status == GPUIMG_OK) {
    status = gpuimg_ocr_file(NULL, scans, &options, NULL, report);
  }
  if (status == GPUIMG_OK) {
    fprintf(stderr, ", on %s\n", gpuimg_report_device(report));
  } else {
    fprintf(stderr, "\n%s\n", gpuimg_report_message(report));
  }
  gpuimg_reader_close(scans);
  gpuimg_report_destroy(report);
  return status == GPUIMG_OK ? 0 : 1;
}
