// The parts of a step around an FFT library's transforms.

// G / N. One thread a frequency.
KERNEL void fill_gain(GLOBAL const real *spectrum, SolveGrid grid, real strength, real largest_power,
                      GLOBAL real *gain) {
  const Pixel at = own_pixel(grid.pitch / 2, grid.height);
  if (at.z < grid.depth) {
    gain[GLOBAL_ID] = gain_at(spectrum, grid.pitch / 2, grid.height, grid.depth, at.x, at.y, at.z, strength,
                              largest_power) /
                      ((real)grid.width * grid.height * grid.depth);
  }
}

// Makes the table that gain_at reads, one thread an entry. `ridge` holds the squared differences, and then
// the height and centre of each crest of a NoiseRidge.
KERNEL void spread_ridge(GLOBAL const real *RESTRICT ridge, u32 width, u32 rows, i32 turned, u32 aliases,
                         real sharpness, real reach, GLOBAL real *RESTRICT spectrum) {
  const u32 index = GLOBAL_ID;
  const u32 columns = width / 2 + 1;
  const u32 differences = columns + rows + 1;
  if (index >= columns * rows) {
    if (index - columns * rows < differences) {
      spectrum[index] = ridge[index - columns * rows];
    }
    return;
  }
  const u32 x = index % columns;
  const u32 y = index / columns;
  GLOBAL const real *crests = ridge + differences + 2 * aliases * (turned ? y : x);
  real power = 0;
  for (u32 alias = 0; alias < aliases; ++alias) {
    const real apart = fabs((real)(turned ? x : y) - crests[2 * alias + 1]);
    const real away = sharpness * fmin(apart, (real)(turned ? width : rows) - apart);
    power += away <= reach ? crests[2 * alias] * exp(-away * away) : 0;
  }
  spectrum[index] = power;
}

// One thread a frequency of each solve.
KERNEL void apply_gain(GLOBAL real2 *RESTRICT values, GLOBAL const real *RESTRICT gain, SolveGrid grid) {
  const u32 index = GLOBAL_ID;
  const u32 count = (u32)grid.pitch / 2 * grid.height * grid.depth;
  if (index < count * grid.planes) {
    const real factor = gain[index % count];
    const real2 value = values[index];
    values[index] = REAL2(value.x * factor, value.y * factor);
  }
}

// One solve's state and constants. The components of r lie `points` apart.
typedef struct {
  GLOBAL const real *u0;
  GLOBAL const real *b;
  GLOBAL const real *r;
  u32 points;
  SolveGrid grid;
  Vector weights;  // 1 / h
  real beta;
  real relaxation;
} Field;

FUNCTION Vector differences(GLOBAL const real *values, u32 pitch, Field field, bool volume, i32 x, i32 y,
                            i32 z) {
  const SolveGrid grid = field.grid;
  const u32 row = z * grid.height + y;
  const real here = values[row * pitch + x];
  const real right = values[row * pitch + next_index(x, grid.width)];
  const real below = values[(z * grid.height + next_index(y, grid.height)) * pitch + x];
  const real behind = volume ? values[(next_index(z, grid.depth) * grid.height + y) * pitch + x] : here;
  return vector(field.weights.x * (right - here), field.weights.y * (below - here),
                field.weights.z * (behind - here));
}

FUNCTION Projection project_at(Field field, bool volume, i32 x, i32 y, i32 z) {
  const SolveGrid grid = field.grid;
  const bool inside = (u32)(x - grid.left) < (u32)grid.inside_width &&
                      (u32)(y - grid.top) < (u32)grid.inside_height &&
                      (u32)(z - grid.front) < (u32)grid.inside_depth;
  const u32 at = ((u32)z * grid.height + y) * grid.width + x;
  return project(vector(field.r[at], field.r[field.points + at], volume ? field.r[2 * field.points + at] : 0),
                 differences(field.u0, grid.width, field, volume, x, y, z),
                 differences(field.b, grid.pitch, field, volume, x, y, z), inside ? 1 : INFINITY, volume,
                 field.beta, field.relaxation);
}

// All of a step between two transforms: from b and r to the next r and D^T (2p - s).
// A thread walks STENCIL_ROWS rows down one column. It recomputes its neighbours' projections from the cache
// rather than wait for them, which leaves the kernel bound by memory: seven reals a point, and nine in 3-D.
FUNCTION void walk_column(Field field, bool volume, GLOBAL real *RESTRICT next_r,
                          GLOBAL real *RESTRICT divergence) {
  const SolveGrid grid = field.grid;
  const Pixel at = own_pixel(grid.width, (grid.height + STENCIL_ROWS - 1) / STENCIL_ROWS);
  const u32 plane = volume ? at.z / grid.depth : at.z;
  if (plane >= (u32)grid.planes) {
    return;
  }
  const u32 rows_before = plane * grid.depth * grid.height;
  field.u0 += rows_before * grid.width;
  field.r += rows_before * grid.width;
  next_r += rows_before * grid.width;
  field.b += rows_before * grid.pitch;
  divergence += rows_before * grid.pitch;

  const i32 z = volume ? at.z % grid.depth : 0;
  i32 y = at.y * STENCIL_ROWS;
  real q_above = project_at(field, volume, at.x, previous_index(y, grid.height), z).q.y;
  UNROLL for (i32 i = 0; i < STENCIL_ROWS; ++i) {
    const Projection here = project_at(field, volume, at.x, y, z);
    const real q_left = project_at(field, volume, previous_index(at.x, grid.width), y, z).q.x;
    real sum = field.weights.x * (q_left - here.q.x) + field.weights.y * (q_above - here.q.y);
    if (volume) {
      sum +=
          field.weights.z * (project_at(field, true, at.x, y, previous_index(z, grid.depth)).q.z - here.q.z);
    }
    if (at.y * STENCIL_ROWS + i < grid.height) {
      const u32 row = z * grid.height + y;
      divergence[row * grid.pitch + at.x] = sum;
      next_r[row * grid.width + at.x] = here.r.x;
      next_r[field.points + row * grid.width + at.x] = here.r.y;
      if (volume) {
        next_r[2 * field.points + row * grid.width + at.x] = here.r.z;
      }
    }
    q_above = here.q.y;
    y = next_index(y, grid.height);
  }
}

#define STENCIL_KERNEL(name, volume)                                                                \
  KERNEL void name(GLOBAL const real *RESTRICT u0, GLOBAL const real *RESTRICT b,                   \
                   GLOBAL const real *RESTRICT r, GLOBAL real *RESTRICT next_r,                     \
                   GLOBAL real *RESTRICT divergence, SolveGrid grid, real x_weight, real y_weight,  \
                   real z_weight, real beta, real relaxation) {                                     \
    const u32 points = (u32)grid.planes * grid.depth * grid.height * grid.width;                    \
    const Field field = {u0, b, r, points, grid, {x_weight, y_weight, z_weight}, beta, relaxation}; \
    walk_column(field, volume, next_r, divergence);                                                 \
  }

STENCIL_KERNEL(plane_stencil, false)
STENCIL_KERNEL(volume_stencil, true)
