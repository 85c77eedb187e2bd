// Reading and writing the caller's samples, of any type and strides.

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

// As SampleCurve.
FUNCTION wide on_curve(wide sample, wide shift, wide least, i32 is_log) {
  if (!is_log || !isfinite(sample)) {
    return sample;
  }
  return sample + shift > 0 ? log(fmax(sample + shift, least)) : (wide)INFINITY;
}

// As Limit.
FUNCTION wide limited(wide value, wide least, wide most) {
  return isfinite(value) ? fmin(fmax(value, least), most) : value;
}
