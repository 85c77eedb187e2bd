#include "bridge.h"

#include "_cgo_export.h"

void bridge_cancel(bridge_watch *watch) {
  __atomic_store_n(&watch->is_cancelled, 1, __ATOMIC_RELAXED);
}

static int32_t is_cancelled(const bridge_watch *watch) {
  return __atomic_load_n(&watch->is_cancelled, __ATOMIC_RELAXED);
}

int32_t bridge_progress(void *watch, int64_t done, int64_t total) {
  const bridge_watch *state = watch;
  return is_cancelled(state) || (state->has_progress && gpuimgGoProgress(state->callbacks, done, total));
}

int32_t bridge_points(void *watch, int64_t frame, const gpuimg_edge_point *points, size_t count) {
  const bridge_watch *state = watch;
  return is_cancelled(state) || gpuimgGoPoints(state->callbacks, frame, (gpuimg_edge_point *)points, count);
}

int32_t bridge_read(void *watch, int64_t x, int64_t y, int64_t z, const gpuimg_image *part) {
  const bridge_watch *state = watch;
  return is_cancelled(state) || gpuimgGoRead(state->callbacks, x, y, z, (gpuimg_image *)part);
}

int32_t bridge_bytes(void *sink, const void *bytes, size_t count) {
  const bridge_sink *to = sink;
  return is_cancelled(to->watch) || gpuimgGoBytes(to->watch->callbacks, to->index, (void *)bytes, count);
}

int32_t bridge_page(void *watch, int64_t page, const gpuimg_document *document) {
  const bridge_watch *state = watch;
  (void)page;
  return is_cancelled(state) || gpuimgGoPage(state->callbacks, (gpuimg_document *)document);
}

int32_t bridge_failure(void *watch, int64_t page, const char *message) {
  const bridge_watch *state = watch;
  return is_cancelled(state) || gpuimgGoFailure(state->callbacks, page, (char *)message);
}

void bridge_log(void *handle, int32_t level, const char *message) {
  gpuimgGoLog((uintptr_t)handle, level, (char *)message);
}

const char *bridge_probe(void *handle, const char *backend) {
  return gpuimgGoProbe((uintptr_t)handle, (char *)backend);
}

void bridge_store(void **field, uintptr_t address) {
  *field = (void *)address;
}

static gpuimg_image with_data(const gpuimg_image *image, char *data) {
  gpuimg_image whole = *image;
  if (data != NULL) {
    whole.data = data;
  }
  return whole;
}

/* The result points at `mask`, which this fills. */
static gpuimg_canny_options with_mask(const gpuimg_canny_options *options, gpuimg_image *mask, char *data) {
  gpuimg_canny_options whole = *options;
  if (options->mask != NULL) {
    *mask = with_data(options->mask, data);
    whole.mask = mask;
  }
  return whole;
}

gpuimg_status bridge_canny(gpuimg_context *context, const gpuimg_image *in, char *in_data,
                           const gpuimg_image *out, char *out_data, const gpuimg_canny_options *options,
                           char *mask_data, gpuimg_report *report) {
  const gpuimg_image from = with_data(in, in_data);
  const gpuimg_image to = with_data(out, out_data);
  gpuimg_image mask;
  const gpuimg_canny_options whole = with_mask(options, &mask, mask_data);
  return gpuimg_canny(context, &from, &to, &whole, report);
}

gpuimg_status bridge_canny_file(gpuimg_context *context, gpuimg_reader *reader, gpuimg_writer *writer,
                                const gpuimg_canny_options *options, char *mask_data, gpuimg_report *report) {
  gpuimg_image mask;
  const gpuimg_canny_options whole = with_mask(options, &mask, mask_data);
  return gpuimg_canny_file(context, reader, writer, &whole, report);
}

gpuimg_status bridge_denoise(gpuimg_context *context, const gpuimg_image *in, char *in_data,
                             const gpuimg_image *out, char *out_data, const gpuimg_denoise_options *options,
                             gpuimg_report *report) {
  const gpuimg_image from = with_data(in, in_data);
  const gpuimg_image to = with_data(out, out_data);
  return gpuimg_denoise(context, &from, &to, options, report);
}

gpuimg_status bridge_estimate(gpuimg_context *context, const gpuimg_image *in, char *data,
                              const gpuimg_denoise_options *options, gpuimg_report *report) {
  const gpuimg_image whole = with_data(in, data);
  return gpuimg_denoise_estimate(context, &whole, NULL, options, report);
}

gpuimg_status bridge_open_bytes(gpuimg_context *context, const char *bytes, size_t count, const char *name,
                                const gpuimg_reader_options *options, gpuimg_reader **reader,
                                gpuimg_report *report) {
  return gpuimg_reader_open_memory(context, bytes, count, name, options, reader, report);
}

gpuimg_status bridge_write(gpuimg_writer *writer, const gpuimg_image *image, char *data,
                           gpuimg_report *report) {
  const gpuimg_image whole = with_data(image, data);
  return gpuimg_writer_write(writer, &whole, report);
}

gpuimg_status bridge_ocr_image(gpuimg_context *context, const gpuimg_image *image, char *data,
                               const gpuimg_ocr_options *options, gpuimg_document **document,
                               gpuimg_report *report) {
  const gpuimg_image whole = with_data(image, data);
  return gpuimg_ocr(context, &whole, 1, options, document, report);
}
