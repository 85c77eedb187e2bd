// Steps 1 to 4 of Canny in floats, as docs/internals/canny.md fixes them: every sum in its order, and no
// product fused with a sum (hence MULTIPLY), so that all devices get the same bits. These kernels serve what
// real_tiles.cl leaves, with one thread a pixel. Cached loads bound them.

FUNCTION float read_float(GLOBAL const u8 *in, Strided view, i64 offset) {
  return view.type == SAMPLE_F32 ? *(GLOBAL const float *)(in + offset)
                                 : (float)read_sample(in + offset, view.type);
}

FUNCTION float magnitude_at(float2 gradient, Tiling tiling) {
  return real_magnitude(gradient.x, gradient.y, tiling.l2 != 0);
}

FUNCTION float2 usable_gradient(float gx, float gy) {
  float2 gradient;
  gradient.x = usable_component(gx, gy);
  gradient.y = usable_component(gy, gx);
  return gradient;
}

// Down the columns first, then along the row. The derivative's taps are taken in pairs, from the outside in.
FUNCTION float2 correlate(GLOBAL const u8 *in, Strided view, Taps taps, Pixel at, i32 channel, i32 radius) {
  float smoothed[MAX_TAPS];
  float gy = 0;
  UNROLL for (i32 i = 0; i <= 2 * radius; ++i) {
    float column[MAX_TAPS];
    smoothed[i] = 0;
    UNROLL for (i32 j = 0; j <= 2 * radius; ++j) {
      column[j] = read_float(in, view,
                             sample_offset(view, clamp_index(at.x + i - radius, view.width),
                                           clamp_index(at.y + j - radius, view.height), at.z, channel));
      smoothed[i] += MULTIPLY((float)taps.smoothing[j], column[j]);
    }
    float derived = 0;
    UNROLL for (i32 j = 0; j < radius; ++j) {
      derived += MULTIPLY((float)taps.derivative[2 * radius - j], column[2 * radius - j] - column[j]);
    }
    gy += MULTIPLY((float)taps.smoothing[i], derived);
  }
  float gx = 0;
  UNROLL for (i32 i = 0; i < radius; ++i) {
    gx += MULTIPLY((float)taps.derivative[2 * radius - i], smoothed[2 * radius - i] - smoothed[i]);
  }
  return usable_gradient(gx, gy);
}

// Of the first channel where it is steepest, from float samples.
KERNEL void find_real_gradients(GLOBAL const u8 *in, Strided view, Taps taps, Tiling tiling,
                                GLOBAL float2 *gradients) {
  const Pixel at = own_pixel(view.width, view.height);
  if (at.z >= tiling.frames) {
    return;
  }
  view.type = SAMPLE_F32;  // as it is anyway; this tells the compiler
  float2 best = usable_gradient(0, 0);
  for (i32 channel = 0; channel < view.colour_channels; ++channel) {
    const float2 gradient = taps.radius == 1   ? correlate(in, view, taps, at, channel, 1)
                            : taps.radius == 2 ? correlate(in, view, taps, at, channel, 2)
                                               : correlate(in, view, taps, at, channel, 3);
    if (magnitude_at(gradient, tiling) > magnitude_at(best, tiling)) {
      best = gradient;
    }
  }
  gradients[GLOBAL_ID] = best;
}

// Converts to packed float planes.
KERNEL void take_samples(GLOBAL const u8 *in, Strided view, i32 frames, GLOBAL float *planes) {
  const Pixel at = own_pixel(view.width, view.height);
  if (at.z < frames * view.colour_channels) {
    planes[GLOBAL_ID] = read_float(
        in, view, sample_offset(view, at.x, at.y, at.z / view.colour_channels, at.z % view.colour_channels));
  }
}

KERNEL void take_real_gradients(GLOBAL const u8 *in, Strided view, Tiling tiling, GLOBAL float2 *gradients) {
  const Pixel at = own_pixel(view.width, view.height);
  if (at.z < tiling.frames) {
    gradients[GLOBAL_ID] = usable_gradient(read_float(in, view, sample_offset(view, at.x, at.y, at.z, 0)),
                                           read_float(in, view, sample_offset(view, at.x, at.y, at.z, 1)));
  }
}

// Writes each pixel's class. `m` holds the 3 x 3 magnitudes, row by row.
KERNEL void thin_real_gradients(GLOBAL const float2 *RESTRICT gradients, Tiling tiling, float low, float high,
                                i32 rule, GLOBAL const u8 *mask, Strided mask_view,
                                GLOBAL u8 *RESTRICT classes) {
  const Pixel at = own_pixel(tiling.width, tiling.height);
  if (at.z >= tiling.frames) {
    return;
  }
  float m[9];
  UNROLL for (i32 i = 0; i < 9; ++i) {
    m[i] = has_neighbour(at, tiling, i) ? magnitude_at(gradients[neighbour_index(tiling, i)], tiling) : 0.0f;
  }
  const bool ridge = is_real_ridge(m, gradients[GLOBAL_ID], rule);
  classes[GLOBAL_ID] = class_of(ridge && mask_allows(mask, mask_view, at), m[4] > low, m[4] > high);
}

// The magnitudes on a Lattice of one frame; -1 outside the mask.
KERNEL void sample_magnitudes(GLOBAL const float2 *gradients, Tiling tiling, Lattice lattice,
                              GLOBAL const u8 *mask, Strided mask_view, GLOBAL float *magnitudes) {
  Pixel at = own_pixel(lattice.columns, lattice.rows);
  if (at.z == 0) {
    at.x = lattice_column(lattice, at.x, at.y);
    at.y = lattice_row(lattice, at.y);
    const float magnitude = magnitude_at(gradients[(u32)at.y * tiling.width + at.x], tiling);
    magnitudes[GLOBAL_ID] = mask_allows(mask, mask_view, at) ? magnitude : -1.0f;
  }
}
