// How the two LSTM kernels lay out their work. Read as parameters.h is.
enum {
  PLAIN_SEQUENCES = 8,    // that a work-group takes
  TENSOR_SEQUENCES = 16,  // that a block takes
  TENSOR_CELLS = 8,       // in a tile of weights
  TENSOR_DEPTH = 32
};
