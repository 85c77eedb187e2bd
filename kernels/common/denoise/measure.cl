// As Moments.
typedef struct {
  wide count;
  wide mean;
  wide deviations;
  wide least;
  wide most;
} Moments;

FUNCTION Moments merged(Moments a, Moments b) {
  const wide share = b.count / fmax(a.count + b.count, (wide)1);
  const wide gap = b.mean - a.mean;
  const Moments both = {a.count + b.count, a.mean + gap * share,
                        a.deviations + b.deviations + gap * (gap * (a.count * share)), fmin(a.least, b.least),
                        fmax(a.most, b.most)};
  return both;
}

// Moments of the finite samples. Each of `parts` work-groups takes every so many rows; the host merges their
// results. Sums are taken about a row's first sample, so that an offset does not cancel.
TILE_KERNEL void measure(GLOBAL const u8 *data, Strided view, wide shift, wide lowest, i32 is_log, i64 rows,
                         u32 parts, GLOBAL Moments *results) {
  GROUP_SHARED Moments shares[TILE_UNITS];
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    Moments all = {0, 0, 0, INFINITY, -INFINITY};
    for (i64 row = GROUP_ID; row < rows; row += parts) {
      const i64 plane = row / view.height;
      const i64 start = sample_offset(view, 0, (i32)(row % view.height), (i32)(plane / view.colour_channels),
                                      (i32)(plane % view.colour_channels));
      Moments part = {0, 0, 0, INFINITY, -INFINITY};
      wide sum = 0;
      for (i32 x = unit; x < view.width; x += TILE_UNITS) {
        const wide sample =
            on_curve(read_sample(data + start + x * view.x_stride, view.type), shift, lowest, is_log);
        if (isfinite(sample)) {
          part.mean = part.count == 0 ? sample : part.mean;
          part.count += 1;
          sum += sample - part.mean;
          part.deviations += (sample - part.mean) * (sample - part.mean);
          part.least = fmin(part.least, sample);
          part.most = fmax(part.most, sample);
        }
      }
      if (part.count > 0) {
        part.mean += sum / part.count;
        part.deviations = fmax(part.deviations - sum * sum / part.count, (wide)0);
        all = merged(all, part);
      }
    }
    shares[unit] = all;
  }
  for (i32 half_count = TILE_UNITS / 2; half_count > 0; half_count /= 2) {
    BARRIER;
    for (i32 unit = LOCAL_ID; unit < half_count; unit += GROUP_SIZE) {
      shares[unit] = merged(shares[unit], shares[unit + half_count]);
    }
  }
  if (LOCAL_ID == 0) {
    results[GROUP_ID] = shares[0];
  }
}

// One thread a pixel.
KERNEL void copy_channel(GLOBAL const u8 *in, Strided from, GLOBAL u8 *out, Strided to, i32 channel,
                         i32 slices) {
  const Pixel at = own_pixel(from.width, from.height);
  if (at.z < slices) {
    const wide sample = read_sample(in + sample_offset(from, at.x, at.y, at.z, channel), from.type);
    write_sample(out + sample_offset(to, at.x, at.y, at.z, channel), to.type, sample);
  }
}
