// How Canny's kernels cut a frame into tiles. This is read as C++, CUDA and OpenCL C.

enum {
  TILE_WORDS = 4,  // of 32 pixels
  TILE_WIDTH = 32 * TILE_WORDS,
  TILE_HEIGHT = 32,
  WORD_NODES = 17,  // a word holds at most 16 runs; one more keeps its neighbours in other memory banks
  TILE_NODES = WORD_NODES * TILE_UNITS,
  TILE_SEAM = TILE_WIDTH + TILE_HEIGHT,  // pixels along a tile's top and left
  WRITE_PIXELS = 16                      // that one thread writes
};
