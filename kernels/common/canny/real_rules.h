// The rules of Canny in floats that the CPU and the GPUs take from this one text. It is read as C++, CUDA and
// OpenCL C, with FUNCTION and MULTIPLY defined, after parameters.h.
#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#endif

// Within these bounds no later product overflows or is subnormal, which some devices would flush.
FUNCTION float usable_component(float component, float other) {
  const float largest = 0x1p40f;
  const float smallest = 0x1p-30f;
  const float size = fabs(component);
  const float other_size = fabs(other);
  return ((size <= largest) & (other_size <= largest) & (size >= smallest)) ? component : 0.0f;
}

FUNCTION float real_magnitude(float gx, float gy, bool l2) {
  return l2 ? MULTIPLY(gx, gx) + MULTIPLY(gy, gy) : fabs(gx) + fabs(gy);
}

// These two take the 3 x 3 magnitudes, row by row, and have no branch, so that a compiler can vectorise them.
// OpenCV's rule: the nearest of four directions.
FUNCTION bool is_nearest_ridge(const float *m, float gx, float gy) {
  const bool sideways = fabs(gy) < MULTIPLY(13573.0f / 32768, fabs(gx));
  const bool upright = fabs(gy) > MULTIPLY(79109.0f / 32768, fabs(gx));
  const bool falling = (gx < 0) == (gy < 0);
  const float before = sideways ? m[3] : upright ? m[1] : falling ? m[0] : m[2];
  const float after = sideways ? m[5] : upright ? m[7] : falling ? m[8] : m[6];
  return (m[4] > before) & ((m[4] > after) | ((sideways | upright) & (m[4] == after)));
}

// Compares with the magnitudes interpolated where the gradient leaves the 3 x 3 pixels, without dividing.
FUNCTION bool is_interpolated_ridge(const float *m, float gx, float gy) {
  const bool sideways = fabs(gx) > fabs(gy);
  const bool falling = (gx < 0) == (gy < 0);
  const float major = sideways ? fabs(gx) : fabs(gy);
  const float minor = sideways ? fabs(gy) : fabs(gx);
  const float before = sideways ? m[3] : m[1];
  const float after = sideways ? m[5] : m[7];
  const float corner_before = falling ? m[0] : sideways ? m[6] : m[2];
  const float corner_after = falling ? m[8] : sideways ? m[2] : m[6];
  return (MULTIPLY(major, m[4] - before) > MULTIPLY(minor, corner_before - before)) &
         (MULTIPLY(major, m[4] - after) >= MULTIPLY(minor, corner_after - after));
}

// A lattice's points lie in the middle of its cells' rows, and wander within the cells' columns, so that no
// pattern of the image can hide between them.
FUNCTION i32 lattice_row(Lattice lattice, i32 row) {
  return row * lattice.y_step + lattice.y_step / 2;
}

FUNCTION i32 lattice_column(Lattice lattice, i32 column, i32 row) {
  return column * lattice.x_step + (column + row) % lattice.x_step;
}
