// Between planes as FftShape lays them out and whole complex ones, without padding. One thread a point of the
// complex planes; `rows` counts those of all planes.

KERNEL void widen_reals(GLOBAL real *planes, GLOBAL real2 *whole, u32 width, u32 height, u32 depth,
                        u32 rows) {
  const u32 row = GLOBAL_ID / width;
  if (row < rows) {
    whole[GLOBAL_ID] = REAL2(planes[row * 2 * (width / 2 + 1) + GLOBAL_ID % width], 0);
  }
}

KERNEL void keep_reals(GLOBAL real *planes, GLOBAL real2 *whole, u32 width, u32 height, u32 depth, u32 rows) {
  const u32 row = GLOBAL_ID / width;
  if (row < rows) {
    planes[row * 2 * (width / 2 + 1) + GLOBAL_ID % width] = whole[GLOBAL_ID].x;
  }
}

KERNEL void keep_half(GLOBAL real2 *planes, GLOBAL real2 *whole, u32 width, u32 height, u32 depth, u32 rows) {
  const u32 row = GLOBAL_ID / width;
  const u32 x = GLOBAL_ID % width;
  if (row < rows && x <= width / 2) {
    planes[row * (width / 2 + 1) + x] = whole[GLOBAL_ID];
  }
}

// The missing half is the conjugate of the opposite frequencies.
KERNEL void widen_half(GLOBAL real2 *planes, GLOBAL real2 *whole, u32 width, u32 height, u32 depth,
                       u32 rows) {
  const u32 row = GLOBAL_ID / width;
  const u32 x = GLOBAL_ID % width;
  const u32 y = row % height;
  if (row >= rows) {
    return;
  }
  if (x <= width / 2) {
    whole[GLOBAL_ID] = planes[row * (width / 2 + 1) + x];
    return;
  }
  const u32 z = row / height % depth;
  const u32 opposite_row = row - y - z * height + (depth - z) % depth * height + (height - y) % height;
  const real2 opposite = planes[opposite_row * (width / 2 + 1) + width - x];
  whole[GLOBAL_ID] = REAL2(opposite.x, -opposite.y);
}
