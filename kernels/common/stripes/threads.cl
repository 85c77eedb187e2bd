// How a GPU runs the kernels of this folder: `lanes` is one float, and each thread has its own x and y.
// kernels/cpu/denoise/stripes.cpp has the same words for the CPU, where `lanes` is a vector along x.
// A POINT_KERNEL has single floats everywhere.

typedef float lanes;

#define LANE_KERNEL(name, Parameters)                                                              \
  FUNCTION void name##_at(Parameters p, i32 x, i32 y, GLOBAL float *from, GLOBAL float *to);       \
  KERNEL void name(Parameters p, u32 columns, u32 threads, GLOBAL float *from, GLOBAL float *to) { \
    if (GLOBAL_ID < threads) {                                                                     \
      name##_at(p, GLOBAL_ID % columns, GLOBAL_ID / columns, from, to);                            \
    }                                                                                              \
  }                                                                                                \
  FUNCTION void name##_at(Parameters p, i32 x, i32 y, GLOBAL float *from, GLOBAL float *to)
#define POINT_KERNEL LANE_KERNEL

#define LANES(value) ((float)(value))
#define LOAD(at) (*(at))
#define STORE(at, value) (*(at) = (value))
#define IS_NUMBER(value) (!isnan(value))

// NaN outside [first, end).
FUNCTION lanes load_within(GLOBAL const float *row, i32 x, i32 first, i32 end) {
  return x >= first && x < end ? row[x] : NAN;
}

// x is less than `width` beyond either end.
FUNCTION lanes load_mirrored(GLOBAL const float *row, i32 x, i32 width) {
  return row[x < 0 ? -1 - x : x >= width ? 2 * width - 1 - x : x];
}

FUNCTION float cosine(float angle) {
  return cos(angle);
}
