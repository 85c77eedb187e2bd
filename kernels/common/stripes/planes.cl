// Copies and means of a plane. They only add, in a fixed order, and multiply last, so the host gets the same
// bits from every device and decides alike.

FUNCTION lanes or_zero(lanes value) {
  return IS_NUMBER(value) ? value : LANES(0);
}

FUNCTION lanes one_if_number(lanes value) {
  return IS_NUMBER(value) ? LANES(1) : LANES(0);
}

FUNCTION lanes clipped(lanes value, lanes least, lanes most) {
  return fmin(fmax(value, least), most);
}

// `value`, or NaN where `sample` is.
FUNCTION lanes missing_with(lanes sample, lanes value) {
  return IS_NUMBER(sample) ? value : sample;
}

POINT_KERNEL(pick_samples, Picking) {
  from += p.from + x * p.from_x + y * p.from_y;
  float sum = from[0];
  for (i32 i = 1; i < p.count; ++i) {
    sum += from[i];
  }
  to[p.to + x * p.to_x + y * p.to_y] = sum * p.share;
}

// A thread takes TURNED_ROWS samples of row x.
POINT_KERNEL(turn_plane, Turning) {
  const i64 first = (i64)y * TURNED_ROWS;
  UNROLL for (i32 i = 0; i < TURNED_ROWS; ++i) {
    if (first + i < p.width) {
      to[(first + i) * p.to_pitch + x] = from[x * p.from_pitch + first + i];
    }
  }
}

FUNCTION lanes framed(Framing p, GLOBAL const float *plane, i32 x, i32 y) {
  return y >= p.top && y < p.bottom ? load_within(plane + y * p.pitch, x, p.left, p.right) : LANES(NAN);
}

// 0 if the samples 1, 2, 4 and 7 steps away all equal `own`; else positive or NaN.
FUNCTION lanes unevenness(Framing p, GLOBAL const float *plane, lanes own, i32 x, i32 y, i32 dx, i32 dy) {
  lanes sum = LANES(0);
  UNROLL for (i32 i = 0; i < 4; ++i) {
    const i32 steps = 1 + i * (i + 1) / 2;
    sum += fabs(framed(p, plane, x + steps * dx, y + steps * dy) - own);
  }
  return sum;
}

// Padding, no-data and saturated areas have one value along both axes. They show no stripes.
LANE_KERNEL(hide_flat_areas, Framing) {
  const lanes own = framed(p, from, x, y);
  const lanes zero = LANES(0);
  STORE(to + y * p.pitch + x,
        ((unevenness(p, from, own, x, y, -1, 0) == zero) | (unevenness(p, from, own, x, y, 1, 0) == zero)) &
                ((unevenness(p, from, own, x, y, 0, -1) == zero) |
                 (unevenness(p, from, own, x, y, 0, 1) == zero))
            ? LANES(NAN)
            : own);
}

// A mean needs three quarters of its samples.
LANE_KERNEL(gather_rows, Gathering) {
  lanes sum = LANES(0);
  lanes count = LANES(0);
  const i32 first = p.top + y * p.step;
  for (i32 row = first; row < first + p.count; ++row) {
    const i32 halves = (i32)((((i64)p.slope * (row - p.middle) >> (SLOPE_BITS - 2)) + 1) >> 1);
    GLOBAL const float *samples = from + row * p.pitch;
    const lanes both = load_within(samples, p.left + x + (halves >> 1), 0, p.width) +
                       load_within(samples, p.left + x + ((halves + 1) >> 1), 0, p.width);
    sum += or_zero(both);
    count += one_if_number(both);
  }
  const lanes share = count == LANES(p.count) ? LANES(p.share) : 0.5f / fmax(count, LANES(1));
  STORE(to + p.to + y * p.to_pitch + x, count >= LANES(0.75f * (float)p.count) ? sum * share : LANES(NAN));
}
