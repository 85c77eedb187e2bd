// thin_block for the L1 magnitude on NVIDIA's cards, two pixels an instruction. Gradients and magnitudes are
// integers below 2048, which 16-bit floats hold exactly, and those run on a wider pipe than integers do.
// A u32 here is two such floats, for a pixel and its right neighbour. PTX serves both CUDA and OpenCL.
#ifdef HAS_HALF_PAIRS

#define DEFINE_PAIR_OPERATION(name, instruction)                     \
  FUNCTION u32 name(u32 a, u32 b) {                                  \
    u32 result;                                                      \
    asm(instruction " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result;                                                   \
  }

DEFINE_PAIR_OPERATION(pair_add, "add.rn.f16x2")
DEFINE_PAIR_OPERATION(pair_subtract, "sub.rn.f16x2")
// All ones in each half where a > b.
DEFINE_PAIR_OPERATION(pair_above, "set.gt.u32.f16x2")

FUNCTION u32 pair_multiply_add(u32 a, u32 b, u32 c) {
  u32 result;
  asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

FUNCTION u32 pair_abs(u32 a) {
  u32 result;
  asm("abs.f16x2 %0, %1;" : "=r"(result) : "r"(a));
  return result;
}

// Each hexadecimal digit of `order` picks a byte of a (0 to 3) or b (4 to 7); 8 more spreads that byte's
// sign.
FUNCTION u32 permute(u32 a, u32 b, u32 order) {
  u32 result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(order));
  return result;
}

FUNCTION u32 pair_between(u32 left, u32 right) {
  return permute(left, right, 0x5432);
}

FUNCTION u32 blend(u32 mask, u32 chosen, u32 other) {
  return (chosen & mask) | (other & ~mask);
}

enum {
  PAIRS = BLOCK_WIDTH / 2,
  PAIR_ONE = 0x3c003c00,
  PAIR_TWO = 0x40004000,
  // 53 / 128 + 5 / 32768 = 13573 / 32768, OpenCV's tangent of 22.5 degrees.
  PAIR_TAN_HIGH = 0x36a036a0,
  PAIR_TAN_LOW = 0x09000900
};

FUNCTION u32 pair_of_threshold(i32 threshold) {
  u16 bits;
  asm("cvt.rn.f16.s32 %0, %1;" : "=h"(bits) : "r"(min(threshold, 2048)));
  return bits * 0x00010001u;
}

// run * tan + rest, with the exact sign: the first sum is exact wherever it is small enough to matter.
FUNCTION u32 beyond_tangent(u32 run, u32 rest) {
  return pair_multiply_add(run, PAIR_TAN_LOW, pair_multiply_add(run, PAIR_TAN_HIGH, rest));
}

// As is_ridge. Each row is three pairs: those that start one pixel to the left, here, and one to the right.
FUNCTION u32 pair_is_ridge(const u32 *up, const u32 *middle, const u32 *down, u32 gx, u32 gy) {
  const u32 run = pair_abs(gx);
  const u32 minus_rise = pair_subtract(0, pair_abs(gy));
  const u32 sideways = pair_above(beyond_tangent(run, minus_rise), 0);
  const u32 upright = pair_above(0, beyond_tangent(run, pair_multiply_add(run, PAIR_TWO, minus_rise)));
  const u32 opposite_signs = permute(gx ^ gy, 0, 0xbb99);
  const u32 before = blend(sideways, middle[0], blend(upright, up[1], blend(opposite_signs, up[2], up[0])));
  const u32 after =
      blend(sideways, middle[2], blend(upright, down[1], blend(opposite_signs, down[0], down[2])));
  const u32 may_tie = (sideways | upright) & PAIR_ONE;
  return pair_above(middle[1], before) & pair_above(pair_add(middle[1], may_tie), after);
}

// Two rows of bits, with the even pixels in the low half and the odd ones in the high, into sixteen bits.
FUNCTION u32 fold_rows(u32 upper, u32 lower) {
  return permute(upper, lower, 0x5410) | permute(upper, lower, 0x7632);
}

FUNCTION Block thin_block_l1(const uint4 *pixels, Tiling tiling, i32 x, i32 y) {
  // 1024 + pixel, from column x - 2 on. Every use takes a difference, which cancels the 1024.
  u32 value[SOURCE_ROWS][PAIRS + 2];
  UNROLL for (i32 j = 0; j < SOURCE_ROWS; ++j) {
    UNROLL for (i32 k = 0; k < PAIRS + 2; ++k) {
      value[j][k] = permute(word_of(pixels[j], 2 * k + 2), 0x64, k % 2 == 0 ? 0x4342 : 0x4140);
    }
  }
  // The gradients' pairs start at column x - 1.
  u32 inside[PAIRS + 1];
  UNROLL for (i32 k = 0; k <= PAIRS; ++k) {
    inside[k] = ((u32)(x - 1 + 2 * k) < (u32)tiling.width ? 0xffffu : 0u) |
                (x + 2 * k < tiling.width ? 0xffff0000u : 0u);
  }
  const u32 low = pair_of_threshold(tiling.low);
  const u32 high = pair_of_threshold(tiling.high);
  u32 gx[BLOCK_HEIGHT + 2][PAIRS + 1];
  u32 gy[BLOCK_HEIGHT + 2][PAIRS + 1];
  u32 magnitude[BLOCK_HEIGHT + 2][2 * PAIRS + 1];  // a pair for every starting column
  u32 weak[2] = {0, 0};
  u32 strong[2] = {0, 0};
  UNROLL for (i32 j = 0; j < BLOCK_HEIGHT + 2; ++j) {
    const u32 row_inside = (u32)(y - 1 + j) < (u32)tiling.height ? ~0u : 0u;
    UNROLL for (i32 k = 0; k <= PAIRS; ++k) {
      const u32 outer = pair_add(pair_subtract(value[j][k + 1], value[j][k]),
                                 pair_subtract(value[j + 2][k + 1], value[j + 2][k]));
      gx[j][k] = pair_multiply_add(pair_subtract(value[j + 1][k + 1], value[j + 1][k]), PAIR_TWO, outer);
      const u32 left = pair_subtract(value[j + 2][k], value[j][k]);
      const u32 right = pair_subtract(value[j + 2][k + 1], value[j][k + 1]);
      gy[j][k] = pair_multiply_add(pair_between(left, right), PAIR_TWO, pair_add(left, right));
      magnitude[j][2 * k] = pair_add(pair_abs(gx[j][k]), pair_abs(gy[j][k])) & inside[k] & row_inside;
    }
    UNROLL for (i32 k = 0; k < PAIRS; ++k) {
      magnitude[j][2 * k + 1] = pair_between(magnitude[j][2 * k], magnitude[j][2 * k + 2]);
      if (j >= 2) {
        const u32 *middle = &magnitude[j - 1][2 * k];
        const u32 ridge = pair_is_ridge(&magnitude[j - 2][2 * k], middle, &magnitude[j][2 * k],
                                        pair_between(gx[j - 1][k], gx[j - 1][k + 1]),
                                        pair_between(gy[j - 1][k], gy[j - 1][k + 1]));
        const u32 bits = ridge & (0x00020001u << (8 * (j % 2) + 2 * k));
        weak[j / 4] |= bits & pair_above(middle[1], low);
        strong[j / 4] |= bits & pair_above(middle[1], high);
      }
    }
  }
  Block block;
  block.weak = fold_rows(weak[0], weak[1]);
  block.strong = fold_rows(strong[0], strong[1]);
  return block;
}

#else

FUNCTION Block thin_block_l1(const uint4 *pixels, Tiling tiling, i32 x, i32 y) {
  return thin_block(pixels, tiling, x, y, false);
}

#endif
