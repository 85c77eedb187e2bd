// Beads, nuclei and edges change along the streaks, which streaks hardly do. Left in the model, they would
// give a part of their light to the streak that runs through them.

FUNCTION lanes sample_near(ObjectSearch p, GLOBAL const float *plane, lanes own, i32 x, i32 y) {
  const lanes sample = y >= 0 && y < p.height ? load_within(plane + y * p.pitch, x, 0, p.width) : own;
  return IS_NUMBER(sample) ? sample : own;
}

// The larger of the slope and the curvature. NaN where the sample is.
FUNCTION lanes change_along(ObjectSearch p, GLOBAL const float *plane, i32 x, i32 y) {
  const lanes own = LOAD(plane + y * p.pitch + x);
  const lanes slope =
      sample_near(p, plane, own, x + p.dx, y + p.dy) - sample_near(p, plane, own, x - p.dx, y - p.dy);
  const lanes around = 0.5f * (sample_near(p, plane, own, x + p.far_x, y + p.far_y) +
                               sample_near(p, plane, own, x - p.far_x, y - p.far_y));
  return missing_with(own, fmax(fabs(slope), fabs(own - around)));
}

// On the logarithm, the least light nearby.
FUNCTION lanes unit_of_change(ObjectSearch p, GLOBAL const float *plane, i32 x, i32 y) {
  if (!p.is_log) {
    return LANES(1);
  }
  const lanes own = LOAD(plane + y * p.pitch + x);
  const lanes around = fmin(sample_near(p, plane, own, x + p.far_x, y + p.far_y),
                            sample_near(p, plane, own, x - p.far_x, y - p.far_y));
  return fmax(fmin(own, around) - p.dark, LANES(p.least));
}

LANE_KERNEL(measure_objects, ObjectSearch) {
  const i32 row = y * p.row_step + p.row_step / 2;
  STORE(to + y * p.pitch + x, change_along(p, from, x, row) / unit_of_change(p, from, x, row));
}

// It does not divide, so that every device hides the same pixels.
LANE_KERNEL(hide_objects, ObjectSearch) {
  const lanes own = LOAD(from + y * p.pitch + x);
  STORE(to + y * p.pitch + x,
        change_along(p, from, x, y) > p.most * unit_of_change(p, from, x, y) ? LANES(NAN) : own);
}
