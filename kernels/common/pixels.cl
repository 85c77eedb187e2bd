// Finding a thread's pixel. Launches are one-dimensional, so that any work-group size and any shape of image
// will do; the host keeps every index below 2^32.

typedef struct {
  i32 x;
  i32 y;
  i32 z;  // beyond the last slice for the threads that only fill the last work-group
} Pixel;

FUNCTION Pixel own_pixel(u32 width, u32 height) {
  const u32 row = GLOBAL_ID / width;
  Pixel at;
  at.x = GLOBAL_ID % width;
  at.y = row % height;
  at.z = row / height;
  return at;
}

FUNCTION i32 clamp_index(i32 index, i32 count) {
  return min(max(index, 0), count - 1);
}

FUNCTION i64 sample_offset(Strided view, i32 x, i32 y, i32 z, i32 channel) {
  return view.offset + channel * view.channel_stride + x * view.x_stride + y * view.y_stride +
         z * view.z_stride;
}

// Neighbour i counts through the 3 x 3 pixels around the thread's own, row by row.
FUNCTION bool has_neighbour(Pixel at, Tiling tiling, i32 i) {
  return (u32)(at.x + i % 3 - 1) < (u32)tiling.width && (u32)(at.y + i / 3 - 1) < (u32)tiling.height;
}

FUNCTION u32 neighbour_index(Tiling tiling, i32 i) {
  return GLOBAL_ID + (i / 3 - 1) * tiling.width + i % 3 - 1;
}

// A view without width stands for no mask.
FUNCTION bool mask_allows(GLOBAL const u8 *mask, Strided view, Pixel at) {
  return view.width == 0 || mask[sample_offset(view, at.x, at.y, 0, 0)] != 0;
}

// Bit 0 is set for a weak or strong pixel, and bit 1 for a strong one.
FUNCTION u8 class_of(bool kept, bool above_low, bool above_high) {
  return !kept ? 0 : above_high ? 3 : above_low ? 1 : 0;
}
