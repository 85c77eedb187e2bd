// Steps 1 to 4 of Canny. A thread thins a block of 8 x 4 pixels from its own registers, recomputing the
// magnitudes on the block's rim, so that no barrier or local memory is needed. Integer instructions bound it.

enum { BLOCK_WIDTH = 8, BLOCK_HEIGHT = 4, RIM_WIDTH = BLOCK_WIDTH + 2 };

FUNCTION i32 magnitude_of(i32 gx, i32 gy, bool l2) {
  return l2 ? gx * gx + gy * gy : (i32)abs(gx) + (i32)abs(gy);
}

// Halves go to even.
FUNCTION i32 scale_down(i32 sum, i32 shift) {
  return shift == 0 ? sum : (sum + (1 << (shift - 1)) - 1 + ((sum >> shift) & 1)) >> shift;
}

// The gradient at any aperture, of the first channel where it is steepest: gx in the low half of the result,
// gy in the high. One thread a pixel. Grey frames at aperture 3 do without this pass.
KERNEL void find_gradients(GLOBAL const u8 *in, Strided view, Taps taps, Tiling tiling,
                           GLOBAL u32 *gradients) {
  const u32 row = GLOBAL_ID / view.width;
  const i32 x = GLOBAL_ID % view.width;
  const i32 y = row % view.height;
  const i32 z = row / view.height;
  if (z >= tiling.frames) {
    return;
  }
  i32 steepest = -1;
  u32 best = 0;
  for (i32 channel = 0; channel < view.colour_channels; ++channel) {
    i32 gx = 0;
    i32 gy = 0;
    for (i32 j = 0; j <= 2 * taps.radius; ++j) {
      const i32 source_y = min(max(y + j - taps.radius, 0), view.height - 1);
      GLOBAL const u8 *source =
          in + view.offset + channel * view.channel_stride + source_y * view.y_stride + z * view.z_stride;
      i32 derived = 0;
      i32 smoothed = 0;
      for (i32 i = 0; i <= 2 * taps.radius; ++i) {
        const i32 pixel = source[min(max(x + i - taps.radius, 0), view.width - 1) * view.x_stride];
        derived += taps.derivative[i] * pixel;
        smoothed += taps.smoothing[i] * pixel;
      }
      gx += taps.smoothing[j] * derived;
      gy += taps.derivative[j] * smoothed;
    }
    gx = scale_down(gx, taps.shift);
    gy = scale_down(gy, taps.shift);
    const i32 magnitude = magnitude_of(gx, gy, tiling.l2 != 0);
    if (magnitude > steepest) {
      steepest = magnitude;
      best = ((u32)gx & 0xffffu) | ((u32)gy << 16);
    }
  }
  gradients[GLOBAL_ID] = best;
}

// Pixels x - 4 to x + 11 of a row, four to a word, with the border replicated. The outer two on either side
// are not needed. `whole` says that words are aligned and that each lies wholly inside the row or outside.
FUNCTION uint4 load_pixels(GLOBAL const u8 *RESTRICT row, i32 x, i32 width, bool whole) {
  uint4 words;
  if (whole) {
    GLOBAL const u32 *RESTRICT at = (GLOBAL const u32 *)(row + x);
    const u32 before = at[x > 0 ? -1 : 0];
    const u32 after = at[x + BLOCK_WIDTH < width ? 2 : 1];
    words.y = at[0];
    words.z = at[1];
    words.x = x > 0 ? before : (before & 0xffu) * 0x01010101u;
    words.w = x + BLOCK_WIDTH < width ? after : (after >> 24) * 0x01010101u;
    return words;
  }
  u32 packed[4] = {0, 0, 0, 0};
  UNROLL for (i32 i = 2; i < 14; ++i) {
    packed[i / 4] |= (u32)row[min(max(x - 4 + i, 0), width - 1)] << (8 * (i % 4));
  }
  words.x = packed[0];
  words.y = packed[1];
  words.z = packed[2];
  words.w = packed[3];
  return words;
}

// Pixel i of the sixteen.
FUNCTION i32 pixel_of(uint4 words, i32 i) {
  const u32 word = i < 4 ? words.x : i < 8 ? words.y : i < 12 ? words.z : words.w;
  return (word >> (8 * (i % 4))) & 0xffu;
}

// Whether the middle pixel is a maximum along its gradient. Ties break towards the left and top neighbour,
// as in OpenCV; the edge maps differ otherwise.
FUNCTION bool is_ridge(const i32 *up, const i32 *middle, const i32 *down, i32 gx, i32 gy) {
  const i32 run = abs(gx);
  const i32 rise = 32768 * (i32)abs(gy);
  const i32 sideways = max(middle[-1], middle[1] - 1);
  const i32 upright = max(up[0], down[0] - 1);
  const i32 diagonal = (gx ^ gy) < 0 ? max(up[1], down[-1]) : max(up[-1], down[1]);
  return middle[0] > (rise < 13573 * run ? sideways : rise > 79109 * run ? upright : diagonal);
}

// Thins the block at (x, y) of a frame of pixels (aperture 3), or of gradients from find_gradients.
// Returns a byte a row: the weak pixels, the strong ones included, in .x, and the strong ones in .y.
FUNCTION uint2 thin_block(GLOBAL const u8 *RESTRICT frame, i64 pitch, Tiling tiling, i32 x, i32 y,
                          bool from_gradients, bool l2, bool whole) {
  uint4 pixels[BLOCK_HEIGHT + 4];
  if (!from_gradients) {
    UNROLL for (i32 j = 0; j < BLOCK_HEIGHT + 4; ++j) {
      pixels[j] =
          load_pixels(frame + min(max(y - 2 + j, 0), tiling.height - 1) * pitch, x, tiling.width, whole);
    }
  }
  i32 gx[BLOCK_HEIGHT + 2][RIM_WIDTH];
  i32 gy[BLOCK_HEIGHT + 2][RIM_WIDTH];
  i32 magnitude[BLOCK_HEIGHT + 2][RIM_WIDTH];
  uint2 bits;
  bits.x = 0;
  bits.y = 0;
  UNROLL for (i32 j = 0; j < BLOCK_HEIGHT + 2; ++j) {
    const bool row_inside = (u32)(y - 1 + j) < (u32)tiling.height;
    i32 smoothed[RIM_WIDTH + 2];
    i32 derived[RIM_WIDTH + 2];
    if (!from_gradients) {
      UNROLL for (i32 i = 0; i < RIM_WIDTH + 2; ++i) {
        const i32 up = pixel_of(pixels[j], i + 2);
        const i32 down = pixel_of(pixels[j + 2], i + 2);
        smoothed[i] = up + 2 * pixel_of(pixels[j + 1], i + 2) + down;
        derived[i] = down - up;
      }
    }
    UNROLL for (i32 i = 0; i < RIM_WIDTH; ++i) {
      const bool inside = row_inside && (u32)(x - 1 + i) < (u32)tiling.width;
      if (from_gradients) {
        const u32 both = inside ? ((GLOBAL const u32 *)(frame + (y - 1 + j) * pitch))[x - 1 + i] : 0;
        gx[j][i] = (i16)both;
        gy[j][i] = (i32)both >> 16;
      } else {
        gx[j][i] = smoothed[i + 2] - smoothed[i];
        gy[j][i] = derived[i] + 2 * derived[i + 1] + derived[i + 2];
      }
      magnitude[j][i] = inside ? magnitude_of(gx[j][i], gy[j][i], l2) : 0;
    }
    if (j >= 2) {
      UNROLL for (i32 i = 1; i <= BLOCK_WIDTH; ++i) {
        const bool ridge = is_ridge(&magnitude[j - 2][i], &magnitude[j - 1][i], &magnitude[j][i],
                                    gx[j - 1][i], gy[j - 1][i]);
        const u32 bit = 1u << (8 * (j - 2) + i - 1);
        bits.x |= ridge && magnitude[j - 1][i] > tiling.low ? bit : 0;
        bits.y |= ridge && magnitude[j - 1][i] > tiling.high ? bit : 0;
      }
    }
  }
  return bits;
}
