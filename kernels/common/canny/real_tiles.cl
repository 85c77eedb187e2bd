// The first launch of hysteresis for grey frames of floats at aperture 3. As in thinning.cl, a thread thins a
// block of 8 x 4 pixels from its own registers. Arithmetic instructions bound it.

enum { REAL_SPAN = BLOCK_WIDTH + 4 };

// Samples x - 2 to x + 9 of row y, with the border replicated.
FUNCTION void load_reals(GLOBAL const u8 *frame, i64 pitch, Tiling tiling, i32 x, i32 y, float *samples) {
  GLOBAL const float *row = (GLOBAL const float *)(frame + clamp_index(y, tiling.height) * pitch);
  if (((size_t)row & 15) == 0 && x > 0 && x + BLOCK_WIDTH + 2 <= tiling.width) {
    const float2 before = *(GLOBAL const float2 *)(row + x - 2);
    const float4 left = *(GLOBAL const float4 *)(row + x);
    const float4 right = *(GLOBAL const float4 *)(row + x + 4);
    const float2 after = *(GLOBAL const float2 *)(row + x + 8);
    const float all[REAL_SPAN] = {before.x, before.y, left.x,  left.y,  left.z,  left.w,
                                  right.x,  right.y,  right.z, right.w, after.x, after.y};
    UNROLL for (i32 i = 0; i < REAL_SPAN; ++i) {
      samples[i] = all[i];
    }
    return;
  }
  UNROLL for (i32 i = 0; i < REAL_SPAN; ++i) {
    samples[i] = row[clamp_index(x - 2 + i, tiling.width)];
  }
}

// The gradients from column x - 1 to x + 8, from three rows of load_reals.
FUNCTION void sobel_reals(const float *up, const float *middle, const float *down, bool is_bounded,
                          float2 *gradients) {
  float smoothed[REAL_SPAN];
  float derived[REAL_SPAN];
  UNROLL for (i32 i = 0; i < REAL_SPAN; ++i) {
    smoothed[i] = up[i] + MULTIPLY(2.0f, middle[i]) + down[i];
    derived[i] = down[i] - up[i];
  }
  UNROLL for (i32 i = 0; i < REAL_SPAN - 2; ++i) {
    const float gx = smoothed[i + 2] - smoothed[i];
    const float gy = derived[i] + MULTIPLY(2.0f, derived[i + 1]) + derived[i + 2];
    gradients[i] = is_bounded ? FLOAT2(gx, gy) : usable_gradient(gx, gy);
  }
}

FUNCTION Block thin_reals(GLOBAL const u8 *frame, i64 pitch, Tiling tiling, Pixel at, float low, float high,
                          i32 rule) {
  float rows[BLOCK_HEIGHT + 4][REAL_SPAN];
  float2 gradients[BLOCK_HEIGHT + 2][REAL_SPAN - 2];
  float magnitudes[BLOCK_HEIGHT + 2][REAL_SPAN - 2];
  Block block = empty_block();
  UNROLL for (i32 j = 0; j < 2; ++j) {
    load_reals(frame, pitch, tiling, at.x, at.y - 2 + j, rows[j]);
  }
  UNROLL for (i32 j = 0; j < BLOCK_HEIGHT + 2; ++j) {
    load_reals(frame, pitch, tiling, at.x, at.y + j, rows[j + 2]);
    sobel_reals(rows[j], rows[j + 1], rows[j + 2], rule == EXACTLY_INTERPOLATED_RIDGE, gradients[j]);
    UNROLL for (i32 i = 0; i < REAL_SPAN - 2; ++i) {
      const bool inside = (u32)(at.y - 1 + j) < (u32)tiling.height && (u32)(at.x - 1 + i) < (u32)tiling.width;
      magnitudes[j][i] = inside ? magnitude_at(gradients[j][i], tiling) : 0.0f;
    }
    UNROLL for (i32 i = 0; i < (j >= 2 ? BLOCK_WIDTH : 0); ++i) {
      float m[9];
      UNROLL for (i32 k = 0; k < 9; ++k) {
        m[k] = magnitudes[j - 2 + k / 3][i + k % 3];
      }
      const bool ridge = is_real_ridge(m, gradients[j - 1][i + 1], rule);
      const u32 bit = 1u << (8 * (j - 2) + i);
      block.weak |= ridge && m[4] > low ? bit : 0;
      block.strong |= ridge && m[4] > high ? bit : 0;
    }
  }
  return block;
}

FUNCTION void thin_real_tile(LOCAL Tile *tile, GLOBAL const u8 *in, Strided view, Tiling tiling, i32 unit,
                             float low, float high, i32 rule) {
  const Pixel at = block_of(tiling, unit);
  Block block = empty_block();
  AWAIT_EARLIER_KERNELS;
  if (is_inside(tiling, at)) {
    block = thin_reals(in + view.offset + at.z * view.z_stride, view.y_stride, tiling, at, low, high, rule);
  }
  store_block(tile, unit, block);
}

LARGE_TILE_KERNEL void label_reals(GLOBAL const u8 *in, Strided view, Tiling tiling, float low, float high,
                                   GLOBAL uint4 *records, GLOBAL u32 *cells, GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    thin_real_tile(&tile, in, view, tiling, unit, low, high, NEAREST_RIDGE);
  }
  label_tile(&tile, records, cells, parents);
}

LARGE_TILE_KERNEL void label_blurred_reals(GLOBAL const u8 *in, Strided view, Tiling tiling, float low,
                                           float high, GLOBAL uint4 *records, GLOBAL u32 *cells,
                                           GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    thin_real_tile(&tile, in, view, tiling, unit, low, high, INTERPOLATED_RIDGE);
  }
  label_tile(&tile, records, cells, parents);
}

LARGE_TILE_KERNEL void label_blurred_pixels(GLOBAL const u8 *in, Strided view, Tiling tiling, float low,
                                            float high, GLOBAL uint4 *records, GLOBAL u32 *cells,
                                            GLOBAL u32 *parents) {
  GROUP_SHARED Tile tile;
  tiling.l2 = 0;  // as it is anyway; this tells the compiler
  FOR_EACH_IN_GROUP(unit, TILE_UNITS) {
    thin_real_tile(&tile, in, view, tiling, unit, low, high, EXACTLY_INTERPOLATED_RIDGE);
  }
  label_tile(&tile, records, cells, parents);
}
