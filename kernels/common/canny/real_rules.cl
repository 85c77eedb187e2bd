// The rules for one pixel of Canny in floats, as docs/internals/canny.md fixes them.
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

// These two take the 3 x 3 magnitudes, row by row.
// OpenCV's rule: the nearest of four directions.
FUNCTION bool is_nearest_ridge(const float *m, float gx, float gy) {
  const bool sideways = fabs(gy) < MULTIPLY(13573.0f / 32768, fabs(gx));
  const bool upright = fabs(gy) > MULTIPLY(79109.0f / 32768, fabs(gx));
  const bool falling = (gx < 0) == (gy < 0);
  const float before = sideways ? m[3] : upright ? m[1] : falling ? m[0] : m[2];
  const float after = sideways ? m[5] : upright ? m[7] : falling ? m[8] : m[6];
  return (m[4] > before) & ((m[4] > after) | ((sideways | upright) & (m[4] == after)));
}

// A number with the sign of a * b - c * d. The second fma gives what rounding added to the product.
FUNCTION float exact_excess(float a, float b, float c, float d) {
  const float product = MULTIPLY(c, d);
  return fma(a, b, -product) + fma(-c, d, product);
}

// Compares with the magnitudes interpolated where the gradient leaves the 3 x 3 pixels, without dividing.
FUNCTION bool is_interpolated_ridge(const float *m, float gx, float gy, bool exactly) {
  const bool sideways = fabs(gx) > fabs(gy);
  const bool falling = (gx < 0) == (gy < 0);
  const float major = sideways ? fabs(gx) : fabs(gy);
  const float minor = sideways ? fabs(gy) : fabs(gx);
  const float before = sideways ? m[3] : m[1];
  const float after = sideways ? m[5] : m[7];
  const float corner_before = falling ? m[0] : sideways ? m[6] : m[2];
  const float corner_after = falling ? m[8] : sideways ? m[2] : m[6];
  if (exactly) {
    return (exact_excess(major, m[4] - before, minor, corner_before - before) > 0) &
           (exact_excess(major, m[4] - after, minor, corner_after - after) >= 0);
  }
  return (MULTIPLY(major, m[4] - before) > MULTIPLY(minor, corner_before - before)) &
         (MULTIPLY(major, m[4] - after) >= MULTIPLY(minor, corner_after - after));
}

FUNCTION bool is_real_ridge(const float *m, float2 gradient, i32 rule) {
  return rule == NEAREST_RIDGE
             ? is_nearest_ridge(m, gradient.x, gradient.y)
             : is_interpolated_ridge(m, gradient.x, gradient.y, rule == EXACTLY_INTERPOLATED_RIDGE);
}
