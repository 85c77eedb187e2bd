// Between the caller's samples and the grids of a batch of solves, in the terms of DenoiseJob. Solve p of a
// batch is channel (first + p) % colours of slice, or volume, (first + p) / colours.

// A thread's first pixel; it also takes those that lie multiples of row_step(height) below. Threads run along
// strips of columns: where one array is the other turned, narrow strips let them use whole sectors of both.
FUNCTION i32 row_step(i32 height) {
  return (height + COPIED_ROWS - 1) / COPIED_ROWS;
}

FUNCTION Pixel pixel_in_strips(u32 width, u32 height, bool turned) {
  const u32 strip = turned ? TURNED_STRIP : width;
  const u32 strips = (width + strip - 1) / strip;
  const Pixel in_strip = own_pixel(strip, row_step(height));
  Pixel at;
  at.x = in_strip.z % strips * strip + in_strip.x;
  at.y = in_strip.y;
  at.z = in_strip.z / strips;
  return at;
}

// u0 on the whole grid.
KERNEL void load_planes(GLOBAL const u8 *in, Strided from, i32 slices_each, i32 first, SolveGrid grid,
                        wide shift, wide lowest, i32 is_log, wide offset, wide scale, GLOBAL real *u0) {
  const Pixel at = pixel_in_strips(grid.width, grid.height, grid.turned);
  if (at.z >= grid.planes * grid.depth) {
    return;
  }
  const i32 solve = first + at.z / grid.depth;
  const i32 z = solve / from.colour_channels + clamp_index(at.z % grid.depth - grid.front, slices_each);
  const i32 along = clamp_index(at.x - grid.left, grid.turned ? from.height : from.width);
  in +=
      sample_offset(from, grid.turned ? 0 : along, grid.turned ? along : 0, z, solve % from.colour_channels);
  wide samples[COPIED_ROWS];
  UNROLL for (i32 i = 0; i < COPIED_ROWS; ++i) {
    const i32 across =
        clamp_index(at.y + i * row_step(grid.height) - grid.top, grid.turned ? from.width : from.height);
    samples[i] = read_sample(in + across * (grid.turned ? from.x_stride : from.y_stride), from.type);
  }
  UNROLL for (i32 i = 0; i < COPIED_ROWS; ++i) {
    const i32 y = at.y + i * row_step(grid.height);
    if (y < grid.height) {
      u0[((u32)at.z * grid.height + y) * grid.width + at.x] =
          (real)((on_curve(samples[i], shift, lowest, is_log) - offset) / scale);
    }
  }
}

// As SampleCurve::lessen.
FUNCTION wide lessened(wide sample, wide noise, wide shift, i32 is_log) {
  if (!is_log) {
    return sample - noise;
  }
  return isfinite(sample) && sample + shift > 0 ? sample + (sample + shift) * expm1(-noise) : sample;
}

// The results of `count` solves of the batch, from `plane` on.
KERNEL void store_planes(GLOBAL const u8 *in, Strided from, GLOBAL u8 *out, Strided to, i32 slices_each,
                         i32 first, i32 plane, i32 count, SolveGrid grid, wide shift, i32 is_log, wide scale,
                         wide least, wide most, GLOBAL const real *b) {
  const Pixel at = pixel_in_strips(from.width, from.height, grid.turned);
  if (at.z >= count * slices_each || at.x >= from.width) {
    return;
  }
  plane += at.z / slices_each;
  const i32 z = (first + plane) / from.colour_channels + at.z % slices_each;
  const i32 channel = (first + plane) % from.colour_channels;
  const u32 layer = plane * grid.depth + grid.front + at.z % slices_each;
  b += (layer * grid.height + grid.top + (grid.turned ? at.x : 0)) * grid.pitch + grid.left +
       (grid.turned ? 0 : at.x);
  in += sample_offset(from, at.x, 0, z, channel);
  out += sample_offset(to, at.x, 0, z, channel);
  wide samples[COPIED_ROWS];
  real noise[COPIED_ROWS];
  UNROLL for (i32 i = 0; i < COPIED_ROWS; ++i) {
    const i32 below = at.y + i * row_step(from.height);
    const i32 y = below < from.height ? below : at.y;  // in place, other threads' pixels are not to be read
    noise[i] = b[(u32)y * (grid.turned ? 1 : grid.pitch)];
    samples[i] = read_sample(in + y * from.y_stride, from.type);
  }
  UNROLL for (i32 i = 0; i < COPIED_ROWS; ++i) {
    const i32 y = at.y + i * row_step(from.height);
    if (y < from.height) {
      write_sample(out + y * to.y_stride, to.type,
                   limited(lessened(samples[i], scale * noise[i], shift, is_log), least, most));
    }
  }
}

// One thread for each 16 bytes.
KERNEL void clear_buffer(GLOBAL float4 *buffer, u32 count) {
  if (GLOBAL_ID < count) {
    buffer[GLOBAL_ID] = FLOAT4(0, 0, 0, 0);
  }
}

// Sums the squared changes of b over the pixels, which span width x height x depth of the grid, and keeps b
// in `tested`. Each solve has `parts` work-groups, which take rows in turn.
TILE_KERNEL void sum_changes(GLOBAL const real *RESTRICT b, GLOBAL real *RESTRICT tested, SolveGrid grid,
                             i32 width, i32 height, i32 depth, i32 parts, GLOBAL wide *sums) {
  GROUP_SHARED wide squares[TILE_UNITS];
  const u32 plane = GROUP_ID / parts;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    real sum = 0;
    for (i32 row = GROUP_ID % parts; row < height * depth; row += parts) {
      const u32 layer = plane * grid.depth + grid.front + row / height;
      const u32 from = (layer * grid.height + grid.top + row % height) * grid.pitch + grid.left;
      const u32 to = (plane * height * depth + row) * width;
      for (i32 x = unit; x < width; x += TILE_UNITS) {
        const real change = b[from + x] - tested[to + x];
        tested[to + x] = b[from + x];
        sum += change * change;
      }
    }
    squares[unit] = sum;
  }
  BARRIER;
  if (LOCAL_ID == 0) {
    wide sum = 0;
    for (i32 unit = 0; unit < TILE_UNITS; ++unit) {
      sum += squares[unit];
    }
    sums[GROUP_ID] = sum;
  }
}
