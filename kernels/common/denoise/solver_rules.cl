// The formulas of DenoiseJob at one point and at one frequency. `real` is the solve's precision.

// In 2-D, z is never read.
typedef struct {
  real x;
  real y;
  real z;
} Vector;

FUNCTION Vector vector(real x, real y, real z) {
  const Vector result = {x, y, z};
  return result;
}

typedef struct {
  Vector r;  // the next state
  Vector q;  // 2p - s
} Projection;

FUNCTION i32 next_index(i32 index, i32 count) {
  return index + 1 == count ? 0 : index + 1;
}

FUNCTION i32 previous_index(i32 index, i32 count) {
  return (index == 0 ? count : index) - 1;
}

FUNCTION real finite_or_zero(real value) {
  return isfinite(value) ? value : 0;
}

// `pad` is 1 where the point counts in the total variation, and else infinite.
FUNCTION Projection project(Vector r, Vector du0, Vector db, real pad, bool volume, real beta,
                            real relaxation) {
  const Vector s = vector(r.x - relaxation * db.x, r.y - relaxation * db.y, r.z - relaxation * db.z);
  const Vector t =
      vector(finite_or_zero(s.x + du0.x), finite_or_zero(s.y + du0.y), finite_or_zero(s.z + du0.z));
  const real planar_2 = t.x * t.x + t.y * t.y;
  const real excess_2 = beta * beta * (volume ? planar_2 + t.z * t.z : planar_2);
  const real shrink = INVERSE_ROOT(fmax(pad, excess_2));
  const Vector step = vector(t.x * shrink - s.x, t.y * shrink - s.y, t.z * shrink - s.z);
  Projection result;
  result.r = vector(s.x + relaxation * step.x, s.y + relaxation * step.y, s.z + relaxation * step.z);
  result.q = vector(t.x * shrink + step.x, t.y * shrink + step.y, t.z * shrink + step.z);
  return result;
}

// G. `spectrum` holds P over a half spectrum of the given size, then |d_x|^2, |d_y|^2 and |d_z|^2.
FUNCTION real gain_at(GLOBAL const real *spectrum, u32 columns, u32 rows, u32 depth, u32 x, u32 y, u32 z,
                      real strength, real largest_power) {
  GLOBAL const real *differences_2 = spectrum + columns * rows * depth;
  const real difference_2 = differences_2[x] + differences_2[columns + y] + differences_2[columns + rows + z];
  const real power = fmin(strength * spectrum[(z * rows + y) * columns + x], largest_power);
  return difference_2 > 0 ? power / (1 + power * difference_2) : 0;
}
