// The shadow model of docs/internals/stripes.md, solved by ADMM on a grid of at most 128 rows. A step inverts
// its operator by a dense cosine transform along y, and a short filter along x for each cosine. The constants
// are the penalties of the splitting: 10 on Dx s, 100 on Dy s and 0.3 on s.

FUNCTION GLOBAL float *shadow_row(ShadowGrid p, GLOBAL float *work, i32 plane, i32 y) {
  return work + (i64)plane * p.plane + (i64)y * p.pitch;
}

FUNCTION lanes shadow_value(ShadowGrid p, GLOBAL float *work, i32 plane, i32 x, i32 y) {
  return load_within(shadow_row(p, work, plane, y), x, 0, p.width);
}

FUNCTION lanes light_at(ShadowGrid p, GLOBAL float *work, i32 x, i32 y) {
  const lanes sample = shadow_value(p, work, SHADOW_SAMPLES, x, y);
  return missing_with(sample, fmax(sample - p.dark, LANES(0)));
}

// The floor tames noise in the dark, but makes shadows on a dim ground look shallower, so it is kept low.
LANE_KERNEL(shadow_gradients, ShadowGrid) {
  const float least = 0.3f * p.floor;
  const lanes ratio = (light_at(p, from, x + 1, y) + least) / (light_at(p, from, x, y) + least);
  STORE(shadow_row(p, to, SHADOW_GRADIENT, y) + x, missing_with(ratio, log(fmax(ratio, LANES(1e-9f)))));
}

// How much the gradient changes along y, which a shadow's does not; and how much light there is.
LANE_KERNEL(shadow_busyness, ShadowGrid) {
  lanes busyness = LANES(0);
  lanes count = LANES(1e-6f);
  for (i32 row = y > 0 ? y - 1 : 0; row <= y + 1 && row + 1 < p.height; ++row) {
    for (i32 i = -2; i <= 2; ++i) {
      const lanes change = shadow_value(p, from, SHADOW_GRADIENT, x + i, row + 1) -
                           shadow_value(p, from, SHADOW_GRADIENT, x + i, row);
      busyness += or_zero(fabs(change));
      count += one_if_number(change);
    }
  }
  lanes light = LANES(0);
  for (i32 i = -4; i <= 4; ++i) {
    light += or_zero(light_at(p, from, x + i, y)) / 9.0f;
  }
  STORE(shadow_row(p, to, SHADOW_SPARE, y) + x, busyness / count);
  STORE(shadow_row(p, to, SHADOW_WEIGHT, y) + x,
        one_if_number(shadow_value(p, from, SHADOW_GRADIENT, x, y)) * light / (light + p.floor));
}

LANE_KERNEL(start_shadows, ShadowGrid) {
  GLOBAL float *weight = shadow_row(p, from, SHADOW_WEIGHT, y) + x;
  GLOBAL float *gradient = shadow_row(p, from, SHADOW_GRADIENT, y) + x;
  const lanes busyness = LOAD(shadow_row(p, from, SHADOW_SPARE, y) + x);
  STORE(weight, 0.1f * LOAD(weight) * (2.0f * p.usual) / (busyness + p.usual));
  STORE(gradient, or_zero(LOAD(gradient)));
  for (i32 plane = SHADOW_TX; plane <= SHADOW_TS; ++plane) {
    STORE(shadow_row(p, to, plane, y) + x, LANES(0));
  }
}

FUNCTION lanes dual_x(ShadowGrid p, GLOBAL float *work, lanes t, i32 x, i32 y) {
  const lanes weight = shadow_value(p, work, SHADOW_WEIGHT, x, y);
  return clipped(t - shadow_value(p, work, SHADOW_GRADIENT, x, y), -weight, weight);
}

FUNCTION lanes dual_y(ShadowGrid p, lanes t) {
  return clipped(t, LANES(-p.darken), LANES(p.lighten));
}

FUNCTION lanes dual_s(ShadowGrid p, lanes t) {
  return clipped(t, LANES(-0.05f), LANES(p.brighten));
}

LANE_KERNEL(shadow_sources, ShadowGrid) {
  const lanes tx = shadow_value(p, from, SHADOW_TX, x, y);
  const lanes left = shadow_value(p, from, SHADOW_TX, x - 1, y);
  const lanes ty = shadow_value(p, from, SHADOW_TY, x, y);
  const lanes above = y > 0 ? shadow_value(p, from, SHADOW_TY, x, y - 1) : LANES(0);
  const lanes ts = shadow_value(p, from, SHADOW_TS, x, y);
  const lanes across =
      or_zero(left - 2.0f * dual_x(p, from, left, x - 1, y)) - (tx - 2.0f * dual_x(p, from, tx, x, y));
  const lanes along = above - 2.0f * dual_y(p, above) - (ty - 2.0f * dual_y(p, ty));
  STORE(shadow_row(p, to, SHADOW_SPARE, y) + x, across + 10.0f * along + 0.03f * (ts - 2.0f * dual_s(p, ts)));
}

// From the spare plane to the field. A thread makes TRANSFORMED_ROWS rows, whose factors lie side by side.
LANE_KERNEL(transform_columns, ShadowGrid) {
  lanes sums[TRANSFORMED_ROWS];
  UNROLL for (i32 i = 0; i < TRANSFORMED_ROWS; ++i) {
    sums[i] = LANES(0);
  }
  GLOBAL const float *factors = from + p.cosines + (i64)y * p.height * TRANSFORMED_ROWS;
  UNROLL_BY_4 for (i32 row = 0; row < p.height; ++row) {
    const lanes value = LOAD(shadow_row(p, from, SHADOW_SPARE, row) + x);
    UNROLL for (i32 i = 0; i < TRANSFORMED_ROWS; ++i) {
      sums[i] += factors[row * TRANSFORMED_ROWS + i] * value;
    }
  }
  UNROLL for (i32 i = 0; i < TRANSFORMED_ROWS; ++i) {
    STORE(shadow_row(p, to, SHADOW_FIELD, y * TRANSFORMED_ROWS + i) + x, sums[i]);
  }
}

// From the field to the spare plane.
LANE_KERNEL(smooth_rows, ShadowGrid) {
  GLOBAL const float *taps = from + p.taps + (i64)y * (MOST_TAPS + 1);
  GLOBAL const float *row = shadow_row(p, from, SHADOW_FIELD, y);
  const i32 radius = (i32)taps[0];
  lanes sum = taps[1] * LOAD(row + x);
  for (i32 i = 1; i <= radius; ++i) {
    sum += taps[i + 1] * (load_mirrored(row, x - i, p.width) + load_mirrored(row, x + i, p.width));
  }
  STORE(shadow_row(p, to, SHADOW_SPARE, y) + x, sum);
}

// With a relaxation of 1.7.
LANE_KERNEL(advance_shadows, ShadowGrid) {
  const lanes s = shadow_value(p, from, SHADOW_FIELD, x, y);
  const lanes sx = or_zero(shadow_value(p, from, SHADOW_FIELD, x + 1, y) - s);
  const lanes sy = y + 1 < p.height ? shadow_value(p, from, SHADOW_FIELD, x, y + 1) - s : LANES(0);
  const lanes tx = shadow_value(p, from, SHADOW_TX, x, y);
  const lanes ty = shadow_value(p, from, SHADOW_TY, x, y);
  const lanes ts = shadow_value(p, from, SHADOW_TS, x, y);
  STORE(shadow_row(p, to, SHADOW_TX, y) + x, tx + 1.7f * (sx + dual_x(p, from, tx, x, y) - tx));
  STORE(shadow_row(p, to, SHADOW_TY, y) + x, ty + 1.7f * (sy + dual_y(p, ty) - ty));
  STORE(shadow_row(p, to, SHADOW_TS, y) + x, ts + 1.7f * (s + dual_s(p, ts) - ts));
}

// Where pixel `at` lies among `count` bins of `size` pixels.
FUNCTION float place_in_bins(i32 at, i32 size, i32 count) {
  const float place = ((float)at + 0.5f) / (float)size - 0.5f;
  return place < 0 ? 0 : place > (float)(count - 1) ? (float)(count - 1) : place;
}

FUNCTION float levelled(float value, float top, float grain) {
  const float depth = top - value > grain ? top - value : grain;
  return grain * grain / depth - depth;
}

POINT_KERNEL(stretch_shadows, ShadowLifting) {
  const float place = place_in_bins(x, p.across, p.width);
  const i32 left = (i32)place;
  const float top = from[p.levels + y];
  const float grain = from[p.levels + p.height + y] + 1e-9f;
  from += p.field + (i64)y * p.field_pitch;
  const float first = levelled(from[left], top, grain);
  const float second = levelled(from[left + 1 < p.width ? left + 1 : left], top, grain);
  to[p.stretched + (i64)y * p.stretched_pitch + x] = first + (place - (float)left) * (second - first);
}

LANE_KERNEL(lift_shadows, ShadowLifting) {
  const float down = place_in_bins(y, p.along, p.height);
  const float aside = (float)p.margin - p.slope * (float)(y - p.middle);
  const i32 top = (i32)down;
  const i32 left = (i32)aside;
  GLOBAL const float *upper = from + p.stretched + (i64)top * p.stretched_pitch + left + x;
  GLOBAL const float *lower = top + 1 < p.height ? upper + p.stretched_pitch : upper;
  const lanes above = LOAD(upper) + (aside - (float)left) * (LOAD(upper + 1) - LOAD(upper));
  const lanes below = LOAD(lower) + (aside - (float)left) * (LOAD(lower + 1) - LOAD(lower));
  const lanes s = fmin(above + (down - (float)top) * (below - above), LANES(0));
  const lanes sample = LOAD(to + y * p.pitch + x);
  STORE(to + y * p.pitch + x, sample + fmax(sample - p.dark, LANES(0)) * (exp(-s) - 1.0f));
}
