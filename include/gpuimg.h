/* gpuimg: stripe removal, Canny edges and OCR on the fastest device present.
 *
 *     gpuimg_image in, out;
 *     gpuimg_image_init(&in, sizeof in, pixels, GPUIMG_U8, width, height, 1);
 *     gpuimg_image_init(&out, sizeof out, edges, GPUIMG_U8, width, height, 1);
 *     gpuimg_status status = gpuimg_canny(NULL, &in, &out, NULL, NULL);
 *
 * Rules for the whole header:
 *   - A null context is the process-wide default, null options are the defaults, a null report is fine.
 *   - Every struct starts with struct_size and only grows at its end. Fill it with its initialiser, passing
 *     sizeof. Arrays of structs are stepped by the first element's struct_size.
 *   - Enum values never change, but more may come; they travel as int32_t. Text and paths are UTF-8.
 *   - A context may be used from many threads at once; so may a document or a device list. A report,
 *     reader or writer serves one thread at a time.
 *   - Strings and views that the library returns belong to the object they came from.
 */
#ifndef GPUIMG_H
#define GPUIMG_H

#include <stddef.h>
#include <stdint.h>

#define GPUIMG_VERSION_MAJOR 1
#define GPUIMG_VERSION_MINOR 1
#define GPUIMG_VERSION_PATCH 0

#if defined(__GNUC__)
#define GPUIMG_API __attribute__((visibility("default")))
#else
#define GPUIMG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpuimg_context gpuimg_context;
typedef struct gpuimg_report gpuimg_report;
typedef struct gpuimg_writer gpuimg_writer;

/* The version of the library that is loaded, as "MAJOR.MINOR.PATCH". */
GPUIMG_API const char *gpuimg_version(void);

/* ---- Statuses ---------------------------------------------------------------------------------------- */

typedef int32_t gpuimg_status;
enum {
  GPUIMG_OK = 0,
  GPUIMG_ERROR_ARGUMENT = 1,    /* an argument is wrong in itself */
  GPUIMG_ERROR_UNSUPPORTED = 2, /* a valid request that this library or device does not serve */
  GPUIMG_ERROR_NO_DEVICE = 3,   /* the device, its driver or its module is missing */
  GPUIMG_ERROR_DEVICE = 4,      /* the device or its driver failed */
  GPUIMG_ERROR_MEMORY = 5,      /* out of host or device memory */
  GPUIMG_ERROR_FILE = 6,        /* a file cannot be opened, read or written */
  GPUIMG_ERROR_FORMAT = 7,      /* a file is damaged, or of an unknown format */
  GPUIMG_ERROR_MODEL = 8,       /* an OCR language is missing or damaged */
  GPUIMG_ERROR_LIMIT = 9,       /* the job exceeds one of the context's limits */
  GPUIMG_ERROR_CANCELLED = 10,  /* a callback asked to stop */
  GPUIMG_ERROR_PARTIAL = 11,    /* some pages failed; the others are delivered, and the report lists these */
  GPUIMG_ERROR_INTERNAL = 12    /* a fault in gpuimg */
};

/* A few fixed words for a status. The report's message says more. */
GPUIMG_API const char *gpuimg_status_text(gpuimg_status status);

/* ---- Images ------------------------------------------------------------------------------------------ */

enum {
  GPUIMG_U8 = 1,
  GPUIMG_U16 = 2,
  GPUIMG_F32 = 3,
  GPUIMG_F64 = 4,
  GPUIMG_I8 = 5,
  GPUIMG_I16 = 6,
  GPUIMG_U32 = 7,
  GPUIMG_I32 = 8
};

enum {
  GPUIMG_MEMORY_HOST = 0,
  GPUIMG_MEMORY_CUDA = 1,  /* data is a device pointer of the primary context */
  GPUIMG_MEMORY_OPENCL = 2 /* data is a cl_mem buffer */
};

/* A view of samples that it does not own. Channel c of pixel (x, y) in slice z starts at byte
 *     offset + c * channel_stride + x * x_stride + y * y_stride + z * z_stride
 * of data. Strides may be negative. Samples must be aligned to their size and must not overlap each other.
 * A call's `out` may be its `in` when type and layout are the same; any other overlap is an error. */
typedef struct gpuimg_image {
  size_t struct_size;
  void *data;
  int64_t offset;
  int64_t width;
  int64_t height;
  int64_t depth; /* slices or frames; 1 for a single image */
  int64_t channel_stride;
  int64_t x_stride;
  int64_t y_stride;
  int64_t z_stride;
  int32_t channels;  /* where colour matters: 1 is grey, 3 is red, green, blue; one more with alpha */
  int32_t type;      /* GPUIMG_U8, ... */
  int32_t memory;    /* GPUIMG_MEMORY_... */
  int32_t has_alpha; /* the last channel is opacity, not premultiplied */
  double x_dpi;      /* pixels an inch; 0 when unknown */
  double y_dpi;
} gpuimg_image;

/* Describes one slice of packed, interleaved host memory. For a packed stack, set depth afterwards. */
GPUIMG_API void gpuimg_image_init(gpuimg_image *image, size_t struct_size, void *data, int32_t type,
                                  int64_t width, int64_t height, int32_t channels);

/* Told that `done` of `total` units of work are finished; returns non-zero to cancel the call.
 * Callbacks may come from any thread, but for one call never two at once. */
typedef int32_t (*gpuimg_progress_callback)(void *user_data, int64_t done, int64_t total);

/* ---- Edges ------------------------------------------------------------------------------------------- */

enum { GPUIMG_APERTURE_SCHARR = -1 };

/* Where the edge really lies, within 2 pixels of an edge pixel. The top left pixel's centre is (0, 0). */
typedef struct gpuimg_edge_point {
  uint32_t struct_size;
  int32_t reserved;
  double x;
  double y;
  double degrees;  /* of the gradient, towards the brighter side: 0 is right, 90 is down; -180 to 180 */
  double strength; /* the gradient's Euclidean length */
} gpuimg_edge_point;

/* Receives each frame in order, with a point for each of its edge pixels, row by row. The points last for the
 * callback. Their struct never grows, so points[i] is safe. Returns non-zero to cancel the call. */
typedef int32_t (*gpuimg_points_callback)(void *user_data, int64_t frame, const gpuimg_edge_point *points,
                                          size_t count);

/* The options of all three calls begin with these fields:
 *   device    "auto", "cpu", "cuda", "cuda:N", "opencl:N", or a list with commas to spread a stack over;
 *             null for the context's device.
 *   progress  and its user_data; may be null.
 * Denoise and Canny on device memory also take:
 *   stream    a cudaStream_t or cl_command_queue, read when use_stream is set (null is a valid CUDA stream).
 *             The work is then only enqueued on it, and the report has no timings. */
typedef struct gpuimg_canny_options {
  size_t struct_size;
  const char *device;
  gpuimg_progress_callback progress;
  void *user_data;
  void *stream;
  /* Edges lie, and join, only where this is not 0: one 8-bit plane of a frame's size, in the same kind of
   * memory as `in`. */
  const gpuimg_image *mask;
  gpuimg_points_callback on_points; /* for images in host memory */
  void *reserved;                   /* null */
  int32_t use_stream;
  /* Implied by a non-zero low or high. Without thresholds each frame gets its own, from its gradients; the
   * report has the first frame's. That waits for a stream, as `quantiles` does. */
  int32_t has_thresholds;
  double low; /* on the gradient's length, in the samples' units: a step of 1 gives 4 at aperture 3 */
  double high;
  int32_t aperture;  /* 3 (the default), 5, 7 or GPUIMG_APERTURE_SCHARR */
  int32_t l2;        /* the gradient's length is Euclidean, rather than |gx| + |gy| */
  int32_t quantiles; /* low and high are from 0 to 1: shares of each frame's gradient lengths */
  int32_t gradients; /* `in` has two channels, gx and gy; `aperture` is not used, and `sigma` must be 0 */
  double sigma;      /* of a Gaussian blur before the gradients, in pixels, up to 128; 0 for none */
} gpuimg_canny_options;

GPUIMG_API void gpuimg_canny_options_init(gpuimg_canny_options *options, size_t struct_size);

/* Finds edges in each frame of `in`, of any type and channels; alpha is ignored. `out` has the same size and
 * one 8-bit channel: 255 on an edge, 0 elsewhere. Every device gives the same edges, and for GPUIMG_U8 pixels
 * or GPUIMG_I16 gradients without `sigma` they are those of OpenCV's CPU code. */
GPUIMG_API gpuimg_status gpuimg_canny(gpuimg_context *context, const gpuimg_image *in,
                                      const gpuimg_image *out, const gpuimg_canny_options *options,
                                      gpuimg_report *report);

/* ---- Stripe removal ---------------------------------------------------------------------------------- */

enum {
  GPUIMG_FILTER_GABOR = 0,
  GPUIMG_FILTER_DIRAC = 1,
  GPUIMG_FILTER_GABOR3 = 2,
  /* The treatments, which an automatic call chooses from. Get one from a report or from
   * gpuimg_filter_init_treatment, and copy it whole: only `kind` and `degrees` mean what their names say. */
  GPUIMG_FILTER_LINES = 3,   /* each line has its own gain and offset */
  GPUIMG_FILTER_SHADOWS = 4, /* stripes that only darken */
  GPUIMG_FILTER_STREAKS = 5, /* stripes of any length and sign */
  GPUIMG_FILTER_MEND = 6     /* dead, hot and stuck rows and columns */
};

/* One pattern of noise. Gabor is an elongated Gaussian within one slice, and Gabor3 one that extends through
 * the slices of a volume. Dirac is white noise, and has only a level. */
typedef struct gpuimg_filter {
  uint32_t struct_size;
  int32_t kind;
  double level;   /* how much of this pattern to remove; 1 to 100 is usual */
  double sigma_x; /* in pixels. Vertical stripes have a small sigma_x and a large sigma_y. */
  double sigma_y;
  double degrees;       /* turns the pattern from the x axis towards the y axis, which points down */
  double frequency;     /* Gabor only: multiplies it by cos(frequency * x / sigma_x + phase); 0 */
  double phase_degrees; /* 0 */
  double sigma_z;       /* Gabor3 only, as are the next two */
  double x_degrees;     /* about the x axis, from y towards z; applied last */
  double y_degrees;     /* about the y axis, from z towards x; applied after `degrees` */
} gpuimg_filter;

GPUIMG_API void gpuimg_filter_init_gabor(gpuimg_filter *filter, size_t struct_size, double level,
                                         double sigma_x, double sigma_y, double degrees);
/* z_degrees is the field `degrees`. */
GPUIMG_API void gpuimg_filter_init_gabor3(gpuimg_filter *filter, size_t struct_size, double level,
                                          double sigma_x, double sigma_y, double sigma_z, double x_degrees,
                                          double y_degrees, double z_degrees);
GPUIMG_API void gpuimg_filter_init_dirac(gpuimg_filter *filter, size_t struct_size, double level);
/* `text` is as the flag --treat takes it, such as "lines,degrees=90,channel=2". */
GPUIMG_API gpuimg_status gpuimg_filter_init_treatment(gpuimg_filter *filter, size_t struct_size,
                                                      const char *text, gpuimg_report *report);

/* Which way stripes run. */
enum {
  GPUIMG_ALONG_UNKNOWN = 0,
  GPUIMG_ALONG_X = 1,
  GPUIMG_ALONG_Y = 2,      /* vertical */
  GPUIMG_ALONG_Z = 3,      /* through the slices, as in a stack of projections */
  GPUIMG_ALONG_DEGREES = 4 /* vertical, turned by along_degrees as a filter is by its degrees */
};

enum { GPUIMG_BOUNDARY_REFLECT = 0, GPUIMG_BOUNDARY_PERIODIC = 1 };
enum {
  GPUIMG_SCALING_DEFAULT = 0, /* NONE for psi, else RANGE */
  GPUIMG_SCALING_RANGE = 1,   /* solve with [range_min, range_max] mapped to [0, 1] */
  GPUIMG_SCALING_MAX = 2,     /* solve with the samples divided by range_max */
  GPUIMG_SCALING_NONE = 3
};
enum {
  GPUIMG_NOISE_DEFAULT = 0, /* estimated along with automatic filters; else ADDITIVE */
  GPUIMG_NOISE_ADDITIVE = 1,
  GPUIMG_NOISE_MULTIPLICATIVE = 2 /* solve on the logarithm, as --log does */
};

/* Where an image lies in a larger one, the whole. The solve is periodic, so an overlap that passes an edge of
 * the whole goes on at the opposite edge: x, y and z may be negative. */
typedef struct gpuimg_block {
  uint32_t struct_size;
  int32_t reserved; /* 0 */
  int64_t x;        /* of the first pixel */
  int64_t y;
  int64_t z;
  int64_t whole_width;
  int64_t whole_height;
  int64_t whole_depth;
} gpuimg_block;

/* Starts at (0, 0, 0). */
GPUIMG_API void gpuimg_block_init(gpuimg_block *block, size_t struct_size, int64_t whole_width,
                                  int64_t whole_height, int64_t whole_depth);

typedef struct gpuimg_denoise_options {
  size_t struct_size;
  const char *device;
  gpuimg_progress_callback progress;
  void *user_data;
  void *stream;
  /* The noise is given by one of psi, filters and noise_sample. With none, stripes are looked for, and
   * their treatments are reported as filters; a slice or channel without stripes stays as it is. */
  const gpuimg_image *psi; /* the kernel: one channel in host memory, used as given */
  const gpuimg_filter *filters;
  size_t filter_count;
  const gpuimg_image *noise_sample; /* the noise alone, in the input's units: one channel in host memory */
  /* `in`, in host memory, is a part of a whole and includes the overlap that gpuimg_denoise_estimate reports,
   * which is to be cut from `out`. Needs the whole's noise, range and rms. Not for files. */
  const gpuimg_block *block;
  /* For files and images in host memory. The caller finishes these writers. */
  gpuimg_writer *noise; /* gets each slice of in - out, as GPUIMG_F32 */
  gpuimg_writer
      *preview; /* gets one 8-bit picture: the middle slice before, after, its noise, its spectrum */
  int32_t use_stream;
  int32_t iterations; /* 30; with a tolerance, the most */
  int32_t boundary;   /* GPUIMG_BOUNDARY_... */
  int32_t scaling;    /* GPUIMG_SCALING_... */
  int32_t precision;  /* of the arithmetic: GPUIMG_F32 (the default) or GPUIMG_F64 */
  int32_t noise_kind; /* GPUIMG_NOISE_... */
  int32_t volume;    /* solve all slices together, in 3-D. Implied by a spacing, Gabor3 or a psi of slices. */
  int32_t reserved;  /* 0 */
  double beta;       /* 10 */
  double relaxation; /* 1.8; between 0 and 2. 1 is the published method. */
  double range_min;  /* of the samples. Both 0: measured on the whole input, and reported */
  double range_max;
  double rms; /* of the scaled input; weighs the filters. 0: measured on the whole input, and reported */
  double tolerance; /* each slice stops once an iteration changes it by less than this; 0 for never */
  double spacing_x; /* the size of a volume's voxels, in any one unit. All 0: the file's, or else cubes */
  double spacing_y;
  double spacing_z;
  /* For a call that gives no noise. Each of these says that there are stripes; the rest is fitted. */
  int32_t kind;  /* GPUIMG_FILTER_LINES, _SHADOWS or _STREAKS; 0 to choose */
  int32_t along; /* GPUIMG_ALONG_... */
  double along_degrees;
  int32_t clip;       /* keep the result within the input's range, or within the range given above */
  int32_t reserved_2; /* 0 */
} gpuimg_denoise_options;

GPUIMG_API void gpuimg_denoise_options_init(gpuimg_denoise_options *options, size_t struct_size);

/* Removes stationary noise from each slice and channel of `in`. `out` has the same size and channels,
 * and any type; integers are rounded and saturated. Alpha, NaN and infinite samples stay as they were.
 * What is in host memory and too large for the device or the memory limit is solved in overlapping blocks. */
GPUIMG_API gpuimg_status gpuimg_denoise(gpuimg_context *context, const gpuimg_image *in,
                                        const gpuimg_image *out, const gpuimg_denoise_options *options,
                                        gpuimg_report *report);

/* Fills `part`, which is packed host memory, with the samples from pixel (x, y, z) on. Returns non-zero to
 * cancel the call. */
typedef int32_t (*gpuimg_read_callback)(void *user_data, int64_t x, int64_t y, int64_t z,
                                        const gpuimg_image *part);

/* Measures and estimates what gpuimg_denoise would, and solves nothing. The report has the filters and the
 * numbers "range_min", "range_max", "rms", "samples" (how many were measured), "log" (0 or 1), "log_offset",
 * and "overlap_x", "overlap_y" and "overlap_z": the pixels that a block needs on each side, or the whole
 * size for an axis that must not be cut.
 * With `read`, which gets the options' user_data, `in` gives only the shape and type, and its data may be
 * null. If the options give the range and rms, only a few parts are read. */
GPUIMG_API gpuimg_status gpuimg_denoise_estimate(gpuimg_context *context, const gpuimg_image *in,
                                                 gpuimg_read_callback read,
                                                 const gpuimg_denoise_options *options,
                                                 gpuimg_report *report);

/* ---- Text -------------------------------------------------------------------------------------------- */

typedef struct gpuimg_document gpuimg_document;

enum { GPUIMG_ENGINE_AUTO = 0, GPUIMG_ENGINE_TESSERACT = 1, GPUIMG_ENGINE_FAST = 2 };

/* Receives each page in order as soon as it is read, as a document of that one page, valid during the
 * callback. A page that failed is empty and has an error. Returns non-zero to cancel the call.
 * It and the progress callback may call this library, but not on the call's report, reader or writers. */
typedef int32_t (*gpuimg_page_callback)(void *user_data, int64_t page, const gpuimg_document *document);

/* The same for failed pages only, before any output holds them. A page callback would cost more, since all of
 * each page must be read for it, with boxes. */
typedef int32_t (*gpuimg_failure_callback)(void *user_data, int64_t page, const char *message);

enum {
  GPUIMG_OUTPUT_TEXT = 0, /* the first four are laid out as Tesseract 5's */
  GPUIMG_OUTPUT_HOCR = 1,
  GPUIMG_OUTPUT_TSV = 2,
  GPUIMG_OUTPUT_ALTO = 3,
  GPUIMG_OUTPUT_PDF = 4,           /* the pages as they came, with invisible text on the words */
  GPUIMG_OUTPUT_TEXT_ONLY_PDF = 5, /* the invisible text alone, to be laid on the pages by another program */
  GPUIMG_OUTPUT_PREVIEW = 6,       /* an image file of the pages, with lines, roles and cells drawn */
  GPUIMG_OUTPUT_MARKDOWN = 7,      /* headings, paragraphs, lists and tables, without headers and footers */
  GPUIMG_OUTPUT_JSON = 8,          /* the whole document, with boxes and confidences */
  GPUIMG_OUTPUT_PAGE_XML = 9       /* holds one page, so give each page an output of its own */
};

/* Takes the next bytes of an output. Returns non-zero to cancel the call. */
typedef int32_t (*gpuimg_write_callback)(void *user_data, const void *bytes, size_t count);

/* Something to write while pages are read. Give either `path` or `write`; a preview needs a path, whose
 * extension names its format. A file appears whole, or not at all if none of its pages could be read.
 * An output that fails costs the others nothing: the report lists it as a failure of its first page. */
typedef struct gpuimg_ocr_output {
  size_t struct_size;
  const char *path;
  gpuimg_write_callback write;
  void *user_data;
  int64_t first_page; /* it takes only these pages of the call's input, from 0 */
  int64_t page_count; /* 0 for all from first_page on */
  int32_t format;     /* GPUIMG_OUTPUT_... */
  int32_t reserved;   /* 0 */
} gpuimg_ocr_output;

GPUIMG_API void gpuimg_ocr_output_init(gpuimg_ocr_output *output, size_t struct_size, int32_t format,
                                       const char *path);

typedef struct gpuimg_ocr_options {
  size_t struct_size;
  const char *device;
  gpuimg_progress_callback progress;
  void *user_data;
  gpuimg_page_callback on_page;
  const char *language;         /* as Tesseract's -l; null for "eng" */
  const char *tessdata_dir;     /* null for TESSDATA_PREFIX, or else Tesseract's own folder */
  const char *pages;            /* such as "1-5,8,11-", counting from 1; null for all */
  const char *const *variables; /* Tesseract variables, each "NAME=VALUE" */
  size_t variable_count;
  int32_t engine;    /* GPUIMG_ENGINE_... */
  int32_t page_mode; /* as Tesseract's --psm, but not 2, and 0 only for the language "osd"; 3 */
  double dpi;        /* 1 or more overrides the pages' own resolution; 0 keeps it */
  const gpuimg_ocr_output *outputs;
  size_t output_count;
  int32_t redo;        /* replace the invisible text that an earlier OCR left in a PDF; 0 keeps it */
  int32_t stock_model; /* read with the language's file as it is; 0 uses a tuned model if there is one */
  gpuimg_failure_callback on_failure;
} gpuimg_ocr_options;

GPUIMG_API void gpuimg_ocr_options_init(gpuimg_ocr_options *options, size_t struct_size);

/* Reads the text of `pages`, which are in host memory; each slice of an image is a page. *document is set on
 * GPUIMG_OK and GPUIMG_ERROR_PARTIAL, and is null otherwise. `document` may be null when on_page or an output
 * is given: then no page is kept. Pages are grey or RGB, of any type; alpha is laid on white. If every page
 * fails, the status is the first one's. */
GPUIMG_API gpuimg_status gpuimg_ocr(gpuimg_context *context, const gpuimg_image *pages, size_t page_count,
                                    const gpuimg_ocr_options *options, gpuimg_document **document,
                                    gpuimg_report *report);

/* Looks for languages where the option `tessdata_dir` would. The report's text "languages" has their names in
 * order, joined by '+', and "tessdata_dir" has the folder. */
GPUIMG_API gpuimg_status gpuimg_ocr_languages(gpuimg_context *context, const char *tessdata_dir,
                                              gpuimg_report *report);

enum {
  GPUIMG_LEVEL_PAGE = 0,
  GPUIMG_LEVEL_BLOCK = 1,
  GPUIMG_LEVEL_PARAGRAPH = 2,
  GPUIMG_LEVEL_LINE = 3,
  GPUIMG_LEVEL_WORD = 4
};

enum {
  GPUIMG_ROLE_NONE = 0, /* of a page */
  GPUIMG_ROLE_PARAGRAPH = 1,
  GPUIMG_ROLE_HEADING = 2,
  GPUIMG_ROLE_LIST_ITEM = 3,
  GPUIMG_ROLE_TABLE = 4,
  GPUIMG_ROLE_CAPTION = 5,
  GPUIMG_ROLE_HEADER = 6, /* a running header or page number above the page's text */
  GPUIMG_ROLE_FOOTER = 7, /* the same below it */
  GPUIMG_ROLE_PICTURE = 8
};

enum {
  GPUIMG_DIRECTION_LEFT_TO_RIGHT = 0,
  GPUIMG_DIRECTION_RIGHT_TO_LEFT = 1,
  GPUIMG_DIRECTION_TOP_TO_BOTTOM = 2
};

/* A page, block, paragraph, line or word. Each level is numbered from 0 through the whole document, in
 * reading order. */
typedef struct gpuimg_element {
  size_t struct_size;
  const char *text;   /* only a page's ends with a newline */
  const char *error;  /* why a page failed; else null */
  const char *source; /* the file that a page came from; else null */
  int64_t page;       /* the place of its page in the call's input, from 0 */
  int64_t parent;     /* in the level above; -1 for a page */
  int64_t first_child;
  int64_t child_count;
  int64_t left; /* the box, in the input's pixels */
  int64_t top;
  int64_t width;
  int64_t height;
  double confidence; /* 0 to 100; above a word, the mean of the words */
  double x_dpi;      /* of its page; 0 when unknown */
  double y_dpi;
  /* The next seven are 0 except for a line, and in the input's pixels. The baseline runs from start to end
   * the way that left to right runs on the upright page, so it shows how the page is turned and skewed. */
  double start_x;
  double start_y;
  double end_x;
  double end_y;
  double x_height;
  double ascent;  /* above the x-height */
  double descent; /* below the baseline */
  /* Above a word, the next three are those of most of the words; a word has its line's direction. */
  int64_t region;       /* the gpuimg_region that holds it; -1 for a page */
  int32_t role;         /* that region's */
  int32_t direction;    /* GPUIMG_DIRECTION_... */
  int64_t cell;         /* the gpuimg_cell that holds a word; else -1 */
  const char *language; /* of a word, such as "eng"; else null */
} gpuimg_element;

/* A part of a page that has one role. Each word is in one region. Regions are numbered from 0 through the
 * whole document, in reading order. They need not follow the blocks: a table may take lines from several. */
typedef struct gpuimg_region {
  size_t struct_size;
  /* On one line, with broken words joined. A table has a line for each row, and tabs between its columns. */
  const char *text;
  int64_t parent; /* its page, as an element's index */
  int64_t left;   /* the box, in the input's pixels */
  int64_t top;
  int64_t width;
  int64_t height;
  double confidence; /* the mean of its words; 0 without any */
  int32_t role;      /* GPUIMG_ROLE_... */
  int32_t level;     /* of a heading, from 1 to 6; of a list item, its depth from 1; else 0 */
  /* The rest is 0 except for a table. Its cells cover each place of the grid once, row by row. */
  int64_t first_cell;
  int64_t cell_count;
  int64_t row_count;
  int64_t column_count;
  int64_t header_row_count; /* the first rows, which name the columns */
} gpuimg_region;

/* Cells are numbered from 0 through the whole document. */
typedef struct gpuimg_cell {
  size_t struct_size;
  const char *text; /* on one line; "" if the cell is empty */
  int64_t region;   /* its table */
  int64_t left;     /* the box, in the input's pixels */
  int64_t top;
  int64_t width;
  int64_t height;
  double confidence; /* the mean of its words; 0 without any */
  int64_t row;       /* the first that it covers, from 0 */
  int64_t column;    /* the same, from the left */
  int64_t row_span;  /* at least 1 */
  int64_t column_span;
} gpuimg_cell;

/* All the text, with a form feed between pages. */
GPUIMG_API const char *gpuimg_document_text(const gpuimg_document *document);
/* Sets *text to the document in any GPUIMG_OUTPUT_ format but the PDFs and the preview. */
GPUIMG_API gpuimg_status gpuimg_document_format(const gpuimg_document *document, int32_t format,
                                                const char **text, gpuimg_report *report);
/* The same for one page, by its index as an element. PAGE XML holds no more. */
GPUIMG_API gpuimg_status gpuimg_document_format_page(const gpuimg_document *document, int64_t index,
                                                     int32_t format, const char **text,
                                                     gpuimg_report *report);
GPUIMG_API int64_t gpuimg_document_count(const gpuimg_document *document, int32_t level);
GPUIMG_API gpuimg_status gpuimg_document_element(const gpuimg_document *document, int32_t level,
                                                 int64_t index, gpuimg_element *element, size_t struct_size);
GPUIMG_API int64_t gpuimg_document_region_count(const gpuimg_document *document);
GPUIMG_API gpuimg_status gpuimg_document_region(const gpuimg_document *document, int64_t index,
                                                gpuimg_region *region, size_t struct_size);
GPUIMG_API gpuimg_status gpuimg_document_cell(const gpuimg_document *document, int64_t index,
                                              gpuimg_cell *cell, size_t struct_size);
GPUIMG_API void gpuimg_document_destroy(gpuimg_document *document);

/* ---- Reports ----------------------------------------------------------------------------------------- */

/* A report tells what the last call that was given it did. Its strings last until it is used again.
 * Getters accept null, and give "" or 0 for what does not apply. Create gives null when out of memory. */
GPUIMG_API gpuimg_report *gpuimg_report_create(void);
GPUIMG_API void gpuimg_report_destroy(gpuimg_report *report);

GPUIMG_API const char *gpuimg_report_message(const gpuimg_report *report); /* the error's cause and cure */
GPUIMG_API const char *gpuimg_report_device(const gpuimg_report *report);  /* what ran: "cuda:0" */
GPUIMG_API const char *gpuimg_report_reason(const gpuimg_report *report);  /* why it ran there */

/* Any top-level text or number of the JSON form, by key: "engine", "compute_ms", "rms", ...
 * gpuimg_report_number returns 1 and sets *value if the report has that number, else returns 0. */
GPUIMG_API const char *gpuimg_report_text(const gpuimg_report *report, const char *key);
GPUIMG_API int32_t gpuimg_report_number(const gpuimg_report *report, const char *key, double *value);

/* Things that the user should hear of although the call went on, such as depth lost to a file format. */
GPUIMG_API int64_t gpuimg_report_warning_count(const gpuimg_report *report);
GPUIMG_API const char *gpuimg_report_warning(const gpuimg_report *report, int64_t index);

/* The pages behind GPUIMG_ERROR_PARTIAL. Returns the message, and sets *page (from 0) unless that is null. */
GPUIMG_API int64_t gpuimg_report_failure_count(const gpuimg_report *report);
GPUIMG_API const char *gpuimg_report_failure(const gpuimg_report *report, int64_t index, int64_t *page);

/* The filters that denoising used, given or estimated. The text "filters" has them as flags. */
GPUIMG_API int64_t gpuimg_report_filter_count(const gpuimg_report *report);
GPUIMG_API gpuimg_status gpuimg_report_filter(const gpuimg_report *report, int64_t index,
                                              gpuimg_filter *filter, size_t struct_size);
/* A filter that is a treatment, as gpuimg_filter_init_treatment takes it; "" for any other. */
GPUIMG_API const char *gpuimg_report_treatment(const gpuimg_report *report, int64_t index);

GPUIMG_API const char *gpuimg_report_json(gpuimg_report *report);

/* ---- Files ------------------------------------------------------------------------------------------- */

typedef struct gpuimg_reader gpuimg_reader;
typedef struct gpuimg_file_list gpuimg_file_list;

typedef struct gpuimg_reader_options {
  uint32_t struct_size;
  int32_t grey; /* deliver one channel: colour becomes luma, and alpha is dropped */
  /* A text file stands for the files that it names, one a line. Leave this 0 for other people's files: a list
   * can name any file that the program may read. */
  int32_t follow_lists;
  int32_t reserved; /* 0 */
} gpuimg_reader_options;

GPUIMG_API void gpuimg_reader_options_init(gpuimg_reader_options *options, size_t struct_size);

/* Opens the pages of one or more files as one sequence. Formats are told by content. A folder stands for its
 * images, in natural order; "-" is standard input, which like any pipe is read to its end. Among several
 * files, one that cannot be opened counts as one page, whose reading fails with the cause. */
GPUIMG_API gpuimg_status gpuimg_reader_open(gpuimg_context *context, const char *const *paths,
                                            size_t path_count, const gpuimg_reader_options *options,
                                            gpuimg_reader **reader, gpuimg_report *report);
/* Opens one file's content, which is copied and is never taken for a list. `name` stands for it in messages,
 * and may be null. */
GPUIMG_API gpuimg_status gpuimg_reader_open_memory(gpuimg_context *context, const void *bytes, size_t count,
                                                   const char *name, const gpuimg_reader_options *options,
                                                   gpuimg_reader **reader, gpuimg_report *report);
GPUIMG_API int64_t gpuimg_reader_page_count(const gpuimg_reader *reader);
/* The index in `paths` of the file, folder or list that holds a page; -1 if there is no such page. */
GPUIMG_API int64_t gpuimg_reader_page_file(const gpuimg_reader *reader, int64_t page);
/* The file that holds a page, also within a folder or a list; null if there is no such page. */
GPUIMG_API const char *gpuimg_reader_page_path(const gpuimg_reader *reader, int64_t page);
/* Decodes a page (from 0) and describes it in *image. The samples may be changed, and last until the next
 * read or the close. */
GPUIMG_API gpuimg_status gpuimg_reader_read(gpuimg_reader *reader, int64_t page, gpuimg_image *image,
                                            size_t struct_size, gpuimg_report *report);
GPUIMG_API void gpuimg_reader_close(gpuimg_reader *reader);

/* How a reader's pages make up a stack, by the file's ImageJ, OME or MRC metadata. Slice z of channel c at
 * time t is page c * channel_step + z * slice_step + t * frame_step. Without metadata every page is a slice.
 */
typedef struct gpuimg_stack_info {
  uint32_t struct_size;
  int32_t has_unit; /* the spacings are in micrometres; else only their ratios mean something */
  int64_t channels; /* those that are pages of their own. These three multiply to the page count. */
  int64_t slices;
  int64_t frames;
  int64_t channel_step;
  int64_t slice_step;
  int64_t frame_step;
  double x_spacing; /* from one voxel to the next; 0 when unknown */
  double y_spacing;
  double z_spacing;
} gpuimg_stack_info;

GPUIMG_API gpuimg_status gpuimg_reader_stack_info(const gpuimg_reader *reader, gpuimg_stack_info *info,
                                                  size_t struct_size);

/* The files that a reader would open for the same arguments, in its order: folders and lists are replaced by
 * what they hold. A pipe is listed as it was named, and is not read. */
GPUIMG_API gpuimg_status gpuimg_file_list_create(gpuimg_context *context, const char *const *paths,
                                                 size_t path_count, const gpuimg_reader_options *options,
                                                 gpuimg_file_list **list, gpuimg_report *report);
GPUIMG_API int64_t gpuimg_file_list_count(const gpuimg_file_list *list);
GPUIMG_API const char *gpuimg_file_list_path(const gpuimg_file_list *list, int64_t index); /* or null */
GPUIMG_API void gpuimg_file_list_destroy(gpuimg_file_list *list);

typedef struct gpuimg_writer_options {
  uint32_t struct_size;
  int32_t jpeg_quality; /* 1 to 100; 95 */
  int64_t page_count;   /* how many pages will come, if known: a format that cannot hold them is refused */
} gpuimg_writer_options;

GPUIMG_API void gpuimg_writer_options_init(gpuimg_writer_options *options, size_t struct_size);

/* Starts a file in the format of the path's extension. It appears, whole, at gpuimg_writer_finish; closing
 * without that leaves the path as it was. A folder, or a path that ends with "/", gets a file for each page.
 */
GPUIMG_API gpuimg_status gpuimg_writer_open(gpuimg_context *context, const char *path,
                                            const gpuimg_writer_options *options, gpuimg_writer **writer,
                                            gpuimg_report *report);
/* Starts a file in memory. `extension` names its format: "png", "tif", "ome.tif", ... */
GPUIMG_API gpuimg_status gpuimg_writer_open_memory(gpuimg_context *context, const char *extension,
                                                   const gpuimg_writer_options *options,
                                                   gpuimg_writer **writer, gpuimg_report *report);
/* The content of a file in memory, from gpuimg_writer_finish until the close. Sets *count. Else null. */
GPUIMG_API const void *gpuimg_writer_bytes(const gpuimg_writer *writer, size_t *count);
/* Before the first page: the pages to come are made from the reader's, one for one, and keep its axes, voxel
 * spacing and ImageJ, OME or MRC metadata, and in a folder its files' names. The _file calls do this
 * themselves. */
GPUIMG_API gpuimg_status gpuimg_writer_copy_metadata(gpuimg_writer *writer, const gpuimg_reader *reader,
                                                     gpuimg_report *report);
/* Adds each slice of `image`, which is in host memory, as a page. */
GPUIMG_API gpuimg_status gpuimg_writer_write(gpuimg_writer *writer, const gpuimg_image *image,
                                             gpuimg_report *report);
GPUIMG_API gpuimg_status gpuimg_writer_finish(gpuimg_writer *writer, gpuimg_report *report);
GPUIMG_API void gpuimg_writer_close(gpuimg_writer *writer);

/* The three calls over all pages of a reader, holding only a few pages in memory. The caller finishes the
 * writer. gpuimg_denoise_file scales the stack as a whole, and keeps the pages' type and resolution. */
GPUIMG_API gpuimg_status gpuimg_denoise_file(gpuimg_context *context, gpuimg_reader *reader,
                                             gpuimg_writer *writer, const gpuimg_denoise_options *options,
                                             gpuimg_report *report);
GPUIMG_API gpuimg_status gpuimg_canny_file(gpuimg_context *context, gpuimg_reader *reader,
                                           gpuimg_writer *writer, const gpuimg_canny_options *options,
                                           gpuimg_report *report);
GPUIMG_API gpuimg_status gpuimg_ocr_file(gpuimg_context *context, gpuimg_reader *reader,
                                         const gpuimg_ocr_options *options, gpuimg_document **document,
                                         gpuimg_report *report);

/* ---- Contexts and devices ---------------------------------------------------------------------------- */

enum { GPUIMG_LOG_WARNING = 1, GPUIMG_LOG_INFO = 2 };
typedef void (*gpuimg_log_callback)(void *user_data, int32_t level, const char *message);

/* Asked once before the context loads a GPU backend ("cuda", "opencl"). Returns null to go ahead, or else
 * why not; the text is copied. A driver that crashes when it is loaded takes the process with it, so the
 * command line uses this to try the driver in a child process first. */
typedef const char *(*gpuimg_probe_callback)(void *user_data, const char *backend);

typedef struct gpuimg_context_options {
  size_t struct_size;
  const char *device;    /* null for GPUIMG_DEVICE, or else "auto" */
  const char *cache_dir; /* null for GPUIMG_CACHE_DIR, or else the user's cache folder */
  gpuimg_log_callback log;
  gpuimg_probe_callback probe;
  void *user_data;      /* for both callbacks */
  int64_t memory_limit; /* bytes of working memory for one call, on host or device; 0 for what there is */
  int32_t threads;      /* the most CPU threads to use; 0 for every core */
  /* What a file may ask for; beyond these is GPUIMG_ERROR_LIMIT. 0 stands for the value given here. */
  int32_t nesting_limit;   /* how deep a PDF's objects may lie within each other; 100 */
  int64_t pixel_limit;     /* of one page; 2^32 */
  int64_t page_limit;      /* of one reader; 1,000,000 */
  double child_time_limit; /* seconds that another program may take to render one PDF page; 120 */
} gpuimg_context_options;

GPUIMG_API void gpuimg_context_options_init(gpuimg_context_options *options, size_t struct_size);

/* A context keeps plans, models and buffers between calls. It must outlive its readers and writers. */
GPUIMG_API gpuimg_status gpuimg_context_create(const gpuimg_context_options *options,
                                               gpuimg_context **context, gpuimg_report *report);
GPUIMG_API void gpuimg_context_destroy(gpuimg_context *context);

typedef struct gpuimg_buffer gpuimg_buffer;

/* Host memory that is pinned for a device, which then copies it at the bus's speed; describe it as
 * GPUIMG_MEMORY_HOST. `device` is as in the calls' options. With "auto" it is the first GPU, which this
 * wakes; for the CPU the memory is ordinary. The report names the device. A buffer may outlive its context.
 */
GPUIMG_API gpuimg_status gpuimg_buffer_create(gpuimg_context *context, const char *device, int64_t bytes,
                                              gpuimg_buffer **buffer, gpuimg_report *report);
/* Uninitialised, and aligned to 64 bytes. */
GPUIMG_API void *gpuimg_buffer_data(const gpuimg_buffer *buffer);
GPUIMG_API void gpuimg_buffer_destroy(gpuimg_buffer *buffer);

typedef struct gpuimg_device_list gpuimg_device_list;

typedef struct gpuimg_device_info {
  size_t struct_size;
  const char *id; /* what `device` options take: "cpu", "cuda:0" */
  const char *name;
  const char *backend;
  const char *driver;
  const char *note; /* "" or something to know about this device */
  int64_t memory_bytes;
  int32_t is_gpu;
  int32_t has_f64;
} gpuimg_device_info;

/* A backend, or a part of one, that cannot be used. */
typedef struct gpuimg_unavailable_info {
  size_t struct_size;
  const char *backend;
  const char *why;
  const char *cure;
} gpuimg_unavailable_info;

/* Loads every backend and asks its driver for devices. */
GPUIMG_API gpuimg_status gpuimg_device_list_create(gpuimg_context *context, gpuimg_device_list **list,
                                                   gpuimg_report *report);
GPUIMG_API int64_t gpuimg_device_list_count(const gpuimg_device_list *list);
GPUIMG_API gpuimg_status gpuimg_device_list_get(const gpuimg_device_list *list, int64_t index,
                                                gpuimg_device_info *info, size_t struct_size);
GPUIMG_API int64_t gpuimg_device_list_unavailable_count(const gpuimg_device_list *list);
GPUIMG_API gpuimg_status gpuimg_device_list_unavailable(const gpuimg_device_list *list, int64_t index,
                                                        gpuimg_unavailable_info *info, size_t struct_size);
GPUIMG_API const char *gpuimg_device_list_json(const gpuimg_device_list *list);
GPUIMG_API void gpuimg_device_list_destroy(gpuimg_device_list *list);

typedef struct gpuimg_tune_options {
  size_t struct_size;
  const char *device; /* the devices to measure; null or "auto" for all */
  gpuimg_progress_callback progress;
  void *user_data;
} gpuimg_tune_options;

GPUIMG_API void gpuimg_tune_options_init(gpuimg_tune_options *options, size_t struct_size);

/* Checks and measures devices, and saves the profiles by which "auto" chooses. The report's "summary" has a
 * line for each. A device that fails gets no profile: that is a warning, or an error if it was named. */
GPUIMG_API gpuimg_status gpuimg_tune(gpuimg_context *context, const gpuimg_tune_options *options,
                                     gpuimg_report *report);

#ifdef __cplusplus
}
#endif

#endif
