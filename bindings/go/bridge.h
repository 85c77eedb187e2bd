/* Go may pass C a pointer to its samples, but may not store one in a struct that C reads. These functions
 * take each such pointer as an argument, and complete the structs on the C stack. */
#ifndef GPUIMG_GO_BRIDGE_H
#define GPUIMG_GO_BRIDGE_H

#include <gpuimg.h>
#include <stdlib.h>

/* A call's user_data, in C memory. Cancellation is read from here, without entering Go. */
typedef struct bridge_watch {
  uintptr_t callbacks; /* a cgo.Handle */
  int32_t has_progress;
  int32_t is_cancelled;
} bridge_watch;

/* An OCR output's user_data: which of the call's io.Writers takes its bytes. */
typedef struct bridge_sink {
  bridge_watch *watch;
  size_t index;
} bridge_sink;

void bridge_cancel(bridge_watch *watch);
int32_t bridge_progress(void *watch, int64_t done, int64_t total);
int32_t bridge_points(void *watch, int64_t frame, const gpuimg_edge_point *points, size_t count);
int32_t bridge_read(void *watch, int64_t x, int64_t y, int64_t z, const gpuimg_image *part);
int32_t bridge_bytes(void *sink, const void *bytes, size_t count);
int32_t bridge_page(void *watch, int64_t page, const gpuimg_document *document);
int32_t bridge_failure(void *watch, int64_t page, const char *message);
void bridge_log(void *handle, int32_t level, const char *message);
const char *bridge_probe(void *handle, const char *backend);

/* Device addresses and streams travel as integers, which Go's collector leaves alone. */
void bridge_store(void **field, uintptr_t address);

/* A non-null `*_data` takes the place of its image's data. Were it a void pointer, cgo would refuse samples
 * that share an allocation with Go pointers, as an array in a struct may. */
gpuimg_status bridge_canny(gpuimg_context *context, const gpuimg_image *in, char *in_data,
                           const gpuimg_image *out, char *out_data, const gpuimg_canny_options *options,
                           char *mask_data, gpuimg_report *report);
gpuimg_status bridge_canny_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                const gpuimg_canny_options *options, char *mask_data, gpuimg_report *report);
gpuimg_status bridge_denoise(gpuimg_context *context, const gpuimg_image *in, char *in_data,
                             const gpuimg_image *out, char *out_data, const gpuimg_denoise_options *options,
                             gpuimg_report *report);
gpuimg_status bridge_estimate(gpuimg_context *context, const gpuimg_image *in, char *data,
                              const gpuimg_denoise_options *options, gpuimg_report *report);
gpuimg_status bridge_open_bytes(gpuimg_context *context, const char *bytes, size_t count, const char *name,
                                const gpuimg_reader_options *options, gpuimg_reader **reader,
                                gpuimg_report *report);
gpuimg_status bridge_write(gpuimg_writer *writer, const gpuimg_image *image, char *data,
                           gpuimg_report *report);
gpuimg_status bridge_ocr_image(gpuimg_context *context, const gpuimg_image *image, char *data,
                               const gpuimg_ocr_options *options, gpuimg_document **document,
                               gpuimg_report *report);

#endif
