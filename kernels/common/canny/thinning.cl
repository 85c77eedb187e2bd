// Steps 1 to 4 of Canny for grey 8-bit frames at aperture 3. A thread thins a block of 8 x 4 pixels from its
// own registers, recomputing the magnitudes on the block's rim, so that no barrier or local memory is needed.
// Arithmetic instructions bound it.

enum { RIM_WIDTH = BLOCK_WIDTH + 2, SOURCE_ROWS = BLOCK_HEIGHT + 4 };

FUNCTION i32 magnitude_of(i32 gx, i32 gy, bool l2) {
  return l2 ? gx * gx + gy * gy : (i32)abs(gx) + (i32)abs(gy);
}

// Whether the middle pixel is a maximum along its gradient. Ties break towards the left and top neighbour,
// as in OpenCV; the edge maps differ otherwise.
FUNCTION bool is_ridge(const i32 *up, const i32 *middle, const i32 *down, i32 gx, i32 gy) {
  const u32 run = abs(gx);
  const u32 rise = 32768u * (u32)abs(gy);
  const i32 sideways = max(middle[-1], middle[1] - 1);
  const i32 upright = max(up[0], down[0] - 1);
  const i32 diagonal = (gx ^ gy) < 0 ? max(up[1], down[-1]) : max(up[-1], down[1]);
  return middle[0] > (rise < 13573u * run ? sideways : rise > 79109u * run ? upright : diagonal);
}

// Pixels x - 4 to x + 11 of rows y - 2 to y + 5, four to a word, with the border replicated. The outer two
// on either side are not needed.
FUNCTION void load_block(GLOBAL const u8 *frame, i64 pitch, Tiling tiling, i32 x, i32 y, uint4 *rows) {
  const bool at_left = x == 0;
  const bool at_right = x + BLOCK_WIDTH == tiling.width;
  if ((((size_t)frame | (size_t)pitch) & 3) == 0 && (at_right || x + BLOCK_WIDTH + 4 <= tiling.width)) {
    UNROLL for (i32 j = 0; j < SOURCE_ROWS; ++j) {
      GLOBAL const u32 *at =
          (GLOBAL const u32 *)(frame + min(max(y - 2 + j, 0), tiling.height - 1) * pitch + x);
      rows[j].y = at[0];
      rows[j].z = at[1];
      rows[j].x = at[at_left ? 0 : -1];
      rows[j].w = at[at_right ? 1 : 2];
    }
    if (at_left || at_right) {
      UNROLL for (i32 j = 0; j < SOURCE_ROWS; ++j) {
        rows[j].x = at_left ? (rows[j].x & 0xffu) * 0x01010101u : rows[j].x;
        rows[j].w = at_right ? (rows[j].w >> 24) * 0x01010101u : rows[j].w;
      }
    }
    return;
  }
  UNROLL for (i32 j = 0; j < SOURCE_ROWS; ++j) {
    GLOBAL const u8 *row = frame + min(max(y - 2 + j, 0), tiling.height - 1) * pitch;
    u32 packed[4] = {0, 0, 0, 0};
    UNROLL for (i32 i = 2; i < 14; ++i) {
      packed[i / 4] |= (u32)row[min(max(x - 4 + i, 0), tiling.width - 1)] << (8 * (i % 4));
    }
    rows[j].x = packed[0];
    rows[j].y = packed[1];
    rows[j].z = packed[2];
    rows[j].w = packed[3];
  }
}

// The word that holds pixel i of the sixteen.
FUNCTION u32 word_of(uint4 words, i32 i) {
  return i < 4 ? words.x : i < 8 ? words.y : i < 12 ? words.z : words.w;
}

FUNCTION i32 pixel_of(uint4 words, i32 i) {
  return (word_of(words, i) >> (8 * (i % 4))) & 0xffu;
}

FUNCTION Block thin_block(const uint4 *pixels, Tiling tiling, i32 x, i32 y, bool l2) {
  i32 gx[BLOCK_HEIGHT + 2][RIM_WIDTH];
  i32 gy[BLOCK_HEIGHT + 2][RIM_WIDTH];
  i32 magnitude[BLOCK_HEIGHT + 2][RIM_WIDTH];
  Block block = empty_block();
  UNROLL for (i32 j = 0; j < BLOCK_HEIGHT + 2; ++j) {
    const bool row_inside = (u32)(y - 1 + j) < (u32)tiling.height;
    i32 smoothed[RIM_WIDTH + 2];
    i32 derived[RIM_WIDTH + 2];
    UNROLL for (i32 i = 0; i < RIM_WIDTH + 2; ++i) {
      const i32 up = pixel_of(pixels[j], i + 2);
      const i32 down = pixel_of(pixels[j + 2], i + 2);
      smoothed[i] = up + 2 * pixel_of(pixels[j + 1], i + 2) + down;
      derived[i] = down - up;
    }
    UNROLL for (i32 i = 0; i < RIM_WIDTH; ++i) {
      const bool inside = row_inside && (u32)(x - 1 + i) < (u32)tiling.width;
      gx[j][i] = smoothed[i + 2] - smoothed[i];
      gy[j][i] = derived[i] + 2 * derived[i + 1] + derived[i + 2];
      magnitude[j][i] = inside ? magnitude_of(gx[j][i], gy[j][i], l2) : 0;
    }
    if (j >= 2) {
      UNROLL for (i32 i = 1; i <= BLOCK_WIDTH; ++i) {
        const bool ridge = is_ridge(&magnitude[j - 2][i], &magnitude[j - 1][i], &magnitude[j][i],
                                    gx[j - 1][i], gy[j - 1][i]);
        const u32 bit = 1u << (8 * (j - 2) + i - 1);
        block.weak |= ridge && magnitude[j - 1][i] > tiling.low ? bit : 0;
        block.strong |= ridge && magnitude[j - 1][i] > tiling.high ? bit : 0;
      }
    }
  }
  return block;
}
