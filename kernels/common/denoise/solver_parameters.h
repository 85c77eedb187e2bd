// What the host passes to the denoising kernels, under the rules of parameters.h.

// A batch of `planes` solves on their periodic grid; see GridAxis. In 2-D the depth is 1.
typedef struct {
  i32 width;
  i32 height;
  i32 depth;
  i32 planes;
  i32 left;
  i32 top;
  i32 front;
  i32 inside_width;
  i32 inside_height;
  i32 inside_depth;
  i32 pitch;   // of the rows of b
  i32 turned;  // the grid's rows are the image's columns
} SolveGrid;

enum {
  MOMENT_FIELDS = 5,  // count, mean, squared deviations, min, max
  STENCIL_ROWS = 4,   // that one thread walks down
  TURNED_STRIP = 8,   // columns; see pixel_in_strips
  COPIED_ROWS = 8,    // in which one thread loads or stores a pixel
};

// In local memory a line of complex numbers lies in chunks, each followed by an unused value, so that no step
// of its transform has threads meet in a bank.
enum { CHUNK_BITS = 4, CHUNK = 1 << CHUNK_BITS, CHUNK_PITCH = CHUNK + 1, RADIX_BITS = 8 };

// The most threads in a work-group of the fused kernels.
enum { ROW_THREADS = 640, COLUMN_THREADS = 1024 };

// The radices that have a butterfly, each as two factors, the largest first.
#define EACH_RADIX(X) \
  X(4, 4) X(3, 5) X(2, 7) X(4, 3) X(2, 5) X(3, 3) X(4, 2) X(7, 1) X(2, 3) X(5, 1) X(4, 1) X(3, 1) X(2, 1)

typedef struct {
  i32 chunks;   // at least 2
  u32 radices;  // the factors of `chunks`, the first in the lowest bits
  i32 pitch;    // from line to line
} LineShape;

// The fused steps cut a plane into `count` slabs of 2 * lines - 1 rows; the last may have fewer. The spectrum
// is stored by columns. In each, a slab has `lines` float4 of two rows: its own rows, and then the one below.
typedef struct {
  i32 count;
  i32 lines;     // at least 2
  u32 per_slab;  // 2^32 / lines, rounded up
  i32 kept;      // columns of the spectrum
  i32 pitch;     // from column to column
} Slabs;

// What fused_rows does: a step from r = b = 0, which it need not read; any other step; or only write b.
enum { ROWS_FIRST_STEP, ROWS_STEP, ROWS_NOISE };
