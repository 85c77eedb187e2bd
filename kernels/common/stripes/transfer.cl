// Between the caller's samples and a plane of floats, as Workbench::load and store. One thread a pixel.

FUNCTION float in_units(wide sample, wide offset, wide scale, wide farthest) {
  const wide value = (sample - offset) * scale;
  return fabs(value) <= farthest ? (float)value : NAN;
}

KERNEL void load_plane(GLOBAL const u8 *in, Strided from, wide offset, wide scale, wide farthest,
                       GLOBAL float *plane, i64 pitch) {
  const Pixel at = own_pixel(from.width, from.height);
  if (at.z == 0) {
    const wide sample = read_sample(in + sample_offset(from, at.x, at.y, 0, 0), from.type);
    plane[at.y * pitch + at.x] = in_units(sample, offset, scale, farthest);
  }
}

KERNEL void store_plane(GLOBAL const float *plane, i64 pitch, wide offset, wide scale, wide farthest,
                        wide least, wide most, GLOBAL const u8 *in, Strided from, GLOBAL u8 *out,
                        Strided to) {
  const Pixel at = own_pixel(from.width, from.height);
  if (at.z == 0) {
    const wide sample = read_sample(in + sample_offset(from, at.x, at.y, 0, 0), from.type);
    const float value = plane[at.y * pitch + at.x];
    const bool stays = isnan(value) || value == in_units(sample, offset, scale, farthest);
    write_sample(out + sample_offset(to, at.x, at.y, 0, 0), to.type,
                 limited(stays ? sample : offset + value / scale, least, most));
  }
}
