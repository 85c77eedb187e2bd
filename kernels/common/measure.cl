// Moments of the finite samples. MEASURE_LANES threads share a row, and each takes every so many rows; the
// host merges their results. Sums are taken about a row's first sample, so that an offset does not cancel.
KERNEL void measure(GLOBAL const u8 *data, Strided view, wide shift, wide lowest, i32 is_log, i64 rows,
                    u32 threads, GLOBAL wide *results) {
  const u32 thread = GLOBAL_ID;
  if (thread >= threads) {
    return;
  }
  wide count = 0;
  wide mean = 0;
  wide deviations = 0;
  wide least = INFINITY;
  wide most = -INFINITY;
  for (i64 row = thread / MEASURE_LANES; row < rows; row += threads / MEASURE_LANES) {
    const i64 plane = row / view.height;
    const i64 start = sample_offset(view, 0, (i32)(row % view.height), (i32)(plane / view.colour_channels),
                                    (i32)(plane % view.colour_channels));
    wide finite = 0;
    wide origin = 0;
    wide sum = 0;
    wide squares = 0;
    for (i32 x = thread % MEASURE_LANES; x < view.width; x += MEASURE_LANES) {
      const wide sample =
          on_curve(read_sample(data + start + x * view.x_stride, view.type), shift, lowest, is_log);
      if (isfinite(sample)) {
        origin = finite == 0 ? sample : origin;
        finite += 1;
        sum += sample - origin;
        squares += (sample - origin) * (sample - origin);
        least = fmin(least, sample);
        most = fmax(most, sample);
      }
    }
    if (finite > 0) {
      const wide share = finite / (count + finite);
      const wide gap = origin + sum / finite - mean;
      deviations += fmax(squares - sum * sum / finite, (wide)0) + gap * (gap * count * share);
      mean += gap * share;
      count += finite;
    }
  }
  GLOBAL wide *result = results + thread * MOMENT_FIELDS;
  result[0] = count;
  result[1] = mean;
  result[2] = deviations;
  result[3] = least;
  result[4] = most;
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
