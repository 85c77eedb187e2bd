// How Canny's kernels cut a frame into tiles. This is read as C++, CUDA and OpenCL C.

enum {
  TILE_WIDTH = 64,
  TILE_HEIGHT = 64,
  // A unit is 16 x 2 pixels in one word, with the upper row in the low half. A tile has TILE_UNITS of them.
  UNIT_WIDTH = 16,
  UNIT_HEIGHT = 2,
  UNITS_ACROSS = TILE_WIDTH / UNIT_WIDTH,
  // A cell is two neighbouring pixels along a side of the tile. These number the first cell of each side.
  TOP_CELLS = 0,
  BOTTOM_CELLS = TILE_WIDTH / 2,
  LEFT_CELLS = TILE_WIDTH,
  RIGHT_CELLS = TILE_WIDTH + TILE_HEIGHT / 2,
  TILE_CELLS = TILE_UNITS  // so a thread has one unit and one cell
};

// The samples that one thread blurs.
enum { BLUR_RUN = 8 };

// How thinning in floats decides. The last is for samples that are multiples of 2^-5, and rounds no product.
enum { NEAREST_RIDGE, INTERPOLATED_RIDGE, EXACTLY_INTERPOLATED_RIDGE };
