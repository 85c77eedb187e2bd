// What the host passes to the kernels that read lines of text. Read as parameters.h is.

enum {
  STRIP_KNOTS = 9,
  STRIP_CHUNK = 16,  // columns of the page that share one top edge
  SUBPIXELS = 256,   // the unit of `top`, and the sum of a pixel's weights along one axis
  PITCH_ONE = 4096,  // the unit of `pitch`
  POOL = 3,          // a step is this many columns, and a row of features this many rows
  FEATURES = 16,
  TAPS = 9,
  CELL_BLOCK = 16,  // every layer's width is padded to a multiple of this
  MAX_CELLS = 512,
  GATES = 4,  // candidate, input, forget, output
  BEST_LABELS = 3,
  LOGIT_ONE = 128,  // a logit is a base-2 logarithm in these units
  WEIGHT_ONE = 4096
};

// Pixels of a page: 8-bit grey, or bits that are set for black, the leftmost lowest.
typedef struct {
  i64 offset;  // of the first row, in bytes
  i32 row_bytes;
  i32 width;
  i32 height;
  i32 is_bilevel;
} Raster;

// A line of text on its page. Scaled, it is POOL * steps columns of the network's height.
typedef struct {
  i32 page;
  i32 left;
  i32 pitch;      // of the scaled pixels, in the page's
  i32 knot_step;  // in the page's pixels
  i32 top[STRIP_KNOTS];
  i32 inverted;
  i32 steps;
  i32 first_step;  // among the batch's
} Strip;

// What the network says of one step. A key is logit * 65536 + (65535 - label), so no two are equal.
typedef struct {
  // The highest keys, falling, without the blank's and those of masked labels. The highest masked key takes
  // the last place if it is higher than the one there.
  i32 best[BEST_LABELS];
  i32 blank_and_rest;  // the blank's logit * 65536, plus what all other labels weigh beside the likeliest
} Step;

// One layer of LSTM cells over many sequences.
typedef struct {
  i32 inputs;
  i32 cells;
  i32 depth;  // inputs + cells, padded as the weights are
  i32 sequences;
  // If not 0, the sequences are columns of this many rows, and only each one's last output is kept.
  // Otherwise they are the strips.
  i32 column_rows;
  i32 reversed;
  i32 resident_cells;  // whose weights are copied into local memory
  i32 row_stride;      // in bytes, of one sequence's inputs and outputs in local memory
} LstmLayer;
