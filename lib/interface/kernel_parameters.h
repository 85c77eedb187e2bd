// What the host passes to the GPU kernels. This is read as C++, CUDA and OpenCL C, after a prelude that
// defines i32, u32 and i64. No struct has padding, so all three lay them out alike.

// A View. `type` is a GPUIMG_ sample type.
typedef struct {
  i64 offset;
  i64 channel_stride;
  i64 x_stride;
  i64 y_stride;
  i64 z_stride;
  i32 width;
  i32 height;
  i32 colour_channels;
  i32 type;
} Strided;

enum { SAMPLE_U8 = 1, SAMPLE_U16, SAMPLE_F32, SAMPLE_F64, SAMPLE_I8, SAMPLE_I16, SAMPLE_U32, SAMPLE_I32 };

enum { MAX_TAPS = 7 };

// A CannyJob's correlation.
typedef struct {
  i32 radius;
  i32 shift;
  i32 derivative[MAX_TAPS];
  i32 smoothing[MAX_TAPS];
} Taps;

enum { MAX_FIXED_RADIUS = 16 };

// A Gaussian for 8-bit pixels, in fixed point. weights[k] multiplies the mean of the two samples at distance
// k. The weights sum to 65536.
typedef struct {
  i32 radius;
  i32 fraction_bits;  // of a blurred sample, where the gradients are taken in integers
  u32 weights[MAX_FIXED_RADIUS + 1];
} FixedBlur;

// columns x rows cells of x_step x y_step pixels, with one sample in each.
typedef struct {
  i32 columns;
  i32 rows;
  i32 x_step;
  i32 y_step;
} Lattice;

// A batch of frames cut into tiles, and a CannyJob's thresholds.
typedef struct {
  i32 width;
  i32 height;
  i32 frames;
  i32 tiles_across;
  i32 tiles_down;
  i32 low;
  i32 high;
  i32 l2;
} Tiling;

// The work-group size of a TILE_KERNEL.
enum { TILE_UNITS = 128 };
