// The parts of a VSNR solve around the transforms, in the terms of DenoiseJob. `real` is the solve's
// precision. Plane p of a batch is channel (first + p) % colours of slice (first + p)
// / colours.

// u0 on the whole grid, and r = b = 0. One thread a grid point.
KERNEL void load_planes(GLOBAL const u8 *in, Strided from, i32 first, Grid grid, wide offset, wide scale,
                        GLOBAL real *u0, GLOBAL real2 *r, GLOBAL real *b) {
  const Pixel at = own_pixel(grid.width, grid.height);
  if (at.z >= grid.planes) {
    return;
  }
  const i64 source = sample_offset(
      from, clamp_index(at.x - grid.left, from.width), clamp_index(at.y - grid.top, from.height),
      (first + at.z) / from.colour_channels, (first + at.z) % from.colour_channels);
  u0[GLOBAL_ID] = (real)((read_sample(in + source, from.type) - offset) / scale);
  r[GLOBAL_ID] = REAL2(0, 0);
  b[((u32)at.z * grid.height + at.y) * 2 * grid.columns + at.x] = 0;
}

// out = in - scale * b. One thread a pixel.
KERNEL void store_planes(GLOBAL const u8 *in, Strided from, GLOBAL u8 *out, Strided to, i32 first, Grid grid,
                         wide scale, GLOBAL const real *b) {
  const Pixel at = own_pixel(from.width, from.height);
  if (at.z >= grid.planes) {
    return;
  }
  const i32 z = (first + at.z) / from.colour_channels;
  const i32 channel = (first + at.z) % from.colour_channels;
  const wide noise = b[((u32)at.z * grid.height + grid.top + at.y) * 2 * grid.columns + grid.left + at.x];
  const wide sample = read_sample(in + sample_offset(from, at.x, at.y, z, channel), from.type);
  write_sample(out + sample_offset(to, at.x, at.y, z, channel), to.type, sample - scale * noise);
}

// G / N. `spectrum` holds P, then |d_x|^2, then |d_y|^2. One thread a frequency.
KERNEL void fill_gain(GLOBAL const real *spectrum, Grid grid, real strength, real largest_power,
                      GLOBAL real *gain) {
  const u32 index = GLOBAL_ID;
  const u32 count = (u32)grid.columns * grid.height;
  if (index >= count) {
    return;
  }
  const real difference_2 =
      spectrum[count + index % grid.columns] + spectrum[count + grid.columns + index / grid.columns];
  const real power = fmin(strength * spectrum[index], largest_power);
  gain[index] = difference_2 > 0 ? power / (1 + power * difference_2) / ((real)grid.width * grid.height) : 0;
}

// One thread a frequency of each plane.
KERNEL void apply_gain(GLOBAL real2 *RESTRICT values, GLOBAL const real *RESTRICT gain, Grid grid) {
  const u32 index = GLOBAL_ID;
  const u32 count = (u32)grid.columns * grid.height;
  if (index < count * grid.planes) {
    const real factor = gain[index % count];
    const real2 value = values[index];
    values[index] = REAL2(value.x * factor, value.y * factor);
  }
}

typedef struct {
  real2 r;  // the next state
  real2 q;  // 2p - s
} Projection;

// One grid point, from its forward differences of u0 and b.
FUNCTION Projection project(real2 r, real2 du0, real2 db, bool inside, real beta, real relaxation) {
  const real sx = r.x - relaxation * db.x;
  const real sy = r.y - relaxation * db.y;
  const real tx = inside && isfinite(sx + du0.x) ? sx + du0.x : 0;
  const real ty = inside && isfinite(sy + du0.y) ? sy + du0.y : 0;
  const real shrink = rsqrt(fmax((real)1, beta * beta * (tx * tx + ty * ty)));
  const real px = tx * shrink;
  const real py = ty * shrink;
  Projection result;
  result.r = REAL2(sx + relaxation * (px - sx), sy + relaxation * (py - sy));
  result.q = REAL2(2 * px - sx, 2 * py - sy);
  return result;
}

FUNCTION real2 differences(GLOBAL const real *RESTRICT plane, u32 pitch, i32 x, i32 right, i32 y, i32 below) {
  const real here = plane[y * pitch + x];
  return REAL2(plane[y * pitch + right] - here, plane[below * pitch + x] - here);
}

FUNCTION Projection project_at(GLOBAL const real *RESTRICT u0, GLOBAL const real *RESTRICT b,
                               GLOBAL const real2 *RESTRICT r, Grid grid, i32 x, i32 right, i32 y, i32 below,
                               real beta, real relaxation) {
  const bool inside =
      (u32)(x - grid.left) < (u32)grid.inside_width && (u32)(y - grid.top) < (u32)grid.inside_height;
  return project(r[(u32)y * grid.width + x], differences(u0, grid.width, x, right, y, below),
                 differences(b, 2 * grid.columns, x, right, y, below), inside, beta, relaxation);
}

// All of a step between two transforms: from b and r to the next r and D^T (2p - s).
// A thread walks STENCIL_ROWS rows down one column. It recomputes its left and upper neighbours' projections
// from the cache rather than wait for them, which leaves the kernel bound by memory: seven reals a point.
KERNEL void stencil(GLOBAL const real *RESTRICT u0, GLOBAL const real *RESTRICT b,
                    GLOBAL const real2 *RESTRICT r, GLOBAL real2 *RESTRICT next_r,
                    GLOBAL real *RESTRICT divergence, Grid grid, real beta, real relaxation) {
  const u32 strips = (grid.height + STENCIL_ROWS - 1) / STENCIL_ROWS;
  const u32 strip = GLOBAL_ID / grid.width;
  const i32 x = GLOBAL_ID % grid.width;
  const u32 plane = strip / strips;
  if (plane >= (u32)grid.planes) {
    return;
  }
  const u32 pitch = 2 * grid.columns;
  const u32 rows_before = plane * grid.height;
  u0 += rows_before * grid.width;
  r += rows_before * grid.width;
  next_r += rows_before * grid.width;
  b += rows_before * pitch;
  divergence += rows_before * pitch;

  const i32 left = (x == 0 ? grid.width : x) - 1;
  const i32 right = x + 1 == grid.width ? 0 : x + 1;
  const i32 top = strip % strips * STENCIL_ROWS;
  i32 y = top;
  real qy_above =
      project_at(u0, b, r, grid, x, right, (y == 0 ? grid.height : y) - 1, y, beta, relaxation).q.y;
  UNROLL for (i32 i = 0; i < STENCIL_ROWS; ++i) {
    const i32 below = y + 1 == grid.height ? 0 : y + 1;
    const Projection here = project_at(u0, b, r, grid, x, right, y, below, beta, relaxation);
    const real qx_left = project_at(u0, b, r, grid, left, x, y, below, beta, relaxation).q.x;
    if (top + i < grid.height) {
      next_r[(u32)y * grid.width + x] = here.r;
      divergence[y * pitch + x] = (qx_left - here.q.x) + (qy_above - here.q.y);
    }
    qy_above = here.q.y;
    y = below;
  }
}
