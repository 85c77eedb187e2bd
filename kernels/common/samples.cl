// Reading and writing the caller's samples, of any type and strides.

FUNCTION i64 sample_offset(Strided view, i32 x, i32 y, i32 z, i32 channel) {
  return view.offset + channel * view.channel_stride + x * view.x_stride + y * view.y_stride +
         z * view.z_stride;
}

// `wide` is double where the device has it, else float.
FUNCTION wide read_sample(GLOBAL const u8 *at, i32 type) {
  switch (type) {
    case SAMPLE_U8:
      return *at;
    case SAMPLE_I8:
      return *(GLOBAL const i8 *)at;
    case SAMPLE_U16:
      return *(GLOBAL const u16 *)at;
    case SAMPLE_I16:
      return *(GLOBAL const i16 *)at;
    case SAMPLE_U32:
      return *(GLOBAL const u32 *)at;
    case SAMPLE_I32:
      return *(GLOBAL const i32 *)at;
    case SAMPLE_F32:
      return *(GLOBAL const float *)at;
    default:
      return *(GLOBAL const wide *)at;
  }
}

// Integers are rounded, halves to even, and saturated; NaN becomes 0.
FUNCTION void write_sample(GLOBAL u8 *at, i32 type, wide value) {
  if (type == SAMPLE_F32) {
    *(GLOBAL float *)at = (float)value;
    return;
  }
  if (type == SAMPLE_F64) {
    *(GLOBAL wide *)at = value;
    return;
  }
  const wide number = isnan(value) ? (wide)0 : value;
  const i32 whole = ROUND_TO_I32(number);
  switch (type) {
    case SAMPLE_U8:
      *at = (u8)min(max(whole, 0), 255);
      break;
    case SAMPLE_I8:
      *(GLOBAL i8 *)at = (i8)min(max(whole, -128), 127);
      break;
    case SAMPLE_U16:
      *(GLOBAL u16 *)at = (u16)min(max(whole, 0), 65535);
      break;
    case SAMPLE_I16:
      *(GLOBAL i16 *)at = (i16)min(max(whole, -32768), 32767);
      break;
    case SAMPLE_U32:
      *(GLOBAL u32 *)at = ROUND_TO_U32(number);
      break;
    default:
      *(GLOBAL i32 *)at = whole;
  }
}

// Moments of the finite samples. MEASURE_LANES threads share a row, and each takes every so many rows; the
// host merges their results. Sums are taken about a row's first sample, so that an offset does not cancel.
KERNEL void measure(GLOBAL const u8 *data, Strided view, i64 rows, u32 threads, GLOBAL wide *results) {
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
      const wide sample = read_sample(data + start + x * view.x_stride, view.type);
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

// Carries the channel after the colours over. One thread a pixel.
KERNEL void copy_alpha(GLOBAL const u8 *in, Strided from, GLOBAL u8 *out, Strided to, i32 slices) {
  const u32 row = GLOBAL_ID / from.width;
  const i32 x = GLOBAL_ID % from.width;
  const i32 y = row % from.height;
  const i32 z = row / from.height;
  if (z < slices) {
    const wide alpha = read_sample(in + sample_offset(from, x, y, z, from.colour_channels), from.type);
    write_sample(out + sample_offset(to, x, y, z, from.colour_channels), to.type, alpha);
  }
}
