// Steps 1 to 4 of Canny in integers, for all that thinning.cl leaves: any aperture, channels and strides, a
// mask, or the caller's 16-bit gradients. One thread a pixel; the loads of its neighbours bound the time.
// A gradient is a u32, with gx in its low half and gy in its high.

// Halves go to even.
FUNCTION i32 scale_down(i32 sum, i32 shift) {
  return shift == 0 ? sum : (sum + (1 << (shift - 1)) - 1 + ((sum >> shift) & 1)) >> shift;
}

FUNCTION u32 pack_gradient(i32 gx, i32 gy) {
  return ((u32)gx & 0xffffu) | ((u32)gy << 16);
}

// Of the first channel where it is steepest.
KERNEL void find_gradients(GLOBAL const u8 *in, Strided view, Taps taps, Tiling tiling,
                           GLOBAL u32 *gradients) {
  const Pixel at = own_pixel(view.width, view.height);
  if (at.z >= tiling.frames) {
    return;
  }
  i32 steepest = -1;
  u32 best = 0;
  for (i32 channel = 0; channel < view.colour_channels; ++channel) {
    i32 gx = 0;
    i32 gy = 0;
    UNROLL for (i32 j = 0; j < MAX_TAPS; ++j) {
      if (j <= 2 * taps.radius) {
        GLOBAL const u8 *row =
            in + sample_offset(view, 0, clamp_index(at.y + j - taps.radius, view.height), at.z, channel);
        i32 derived = 0;
        i32 smoothed = 0;
        UNROLL for (i32 i = 0; i < MAX_TAPS; ++i) {
          if (i <= 2 * taps.radius) {
            const i32 pixel = row[clamp_index(at.x + i - taps.radius, view.width) * view.x_stride];
            derived += taps.derivative[i] * pixel;
            smoothed += taps.smoothing[i] * pixel;
          }
        }
        gx += taps.smoothing[j] * derived;
        gy += taps.derivative[j] * smoothed;
      }
    }
    gx = scale_down(gx, taps.shift);
    gy = scale_down(gy, taps.shift);
    const i32 magnitude = magnitude_of(gx, gy, tiling.l2 != 0);
    if (magnitude > steepest) {
      steepest = magnitude;
      best = pack_gradient(gx, gy);
    }
  }
  gradients[GLOBAL_ID] = best;
}

// -32768 becomes -32767, so that the L2 magnitude fits.
KERNEL void take_gradients(GLOBAL const u8 *in, Strided view, Tiling tiling, GLOBAL u32 *gradients) {
  const Pixel at = own_pixel(view.width, view.height);
  if (at.z < tiling.frames) {
    const i32 gx = *(GLOBAL const i16 *)(in + sample_offset(view, at.x, at.y, at.z, 0));
    const i32 gy = *(GLOBAL const i16 *)(in + sample_offset(view, at.x, at.y, at.z, 1));
    gradients[GLOBAL_ID] = pack_gradient(max(gx, -32767), max(gy, -32767));
  }
}

// Writes each pixel's class.
KERNEL void thin_gradients(GLOBAL const u32 *RESTRICT gradients, Tiling tiling, GLOBAL const u8 *mask,
                           Strided mask_view, GLOBAL u8 *RESTRICT classes) {
  const Pixel at = own_pixel(tiling.width, tiling.height);
  if (at.z >= tiling.frames) {
    return;
  }
  i32 magnitude[9];
  UNROLL for (i32 i = 0; i < 9; ++i) {
    const u32 other = has_neighbour(at, tiling, i) ? gradients[neighbour_index(tiling, i)] : 0;
    magnitude[i] = magnitude_of((i16)other, (i32)other >> 16, tiling.l2 != 0);
  }
  const u32 own = gradients[GLOBAL_ID];
  const bool kept = is_ridge(magnitude + 1, magnitude + 4, magnitude + 7, (i16)own, (i32)own >> 16) &&
                    mask_allows(mask, mask_view, at);
  classes[GLOBAL_ID] = class_of(kept, magnitude[4] > tiling.low, magnitude[4] > tiling.high);
}
