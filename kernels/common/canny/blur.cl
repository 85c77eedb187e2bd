// Canny's two blurs, as docs/internals/canny.md fixes them. A launch blurs down the columns and writes the
// result transposed, so two launches blur a frame. A thread makes BLUR_RUN samples of one column, and slides
// two windows outwards from them, so that it loads each sample once. Arithmetic instructions bound it.
//
// The result is a plane of floats for each channel of each frame, with rows of whole runs.

// The samples that a thread makes.
typedef struct {
  GLOBAL const u8 *column;
  i32 first;
  u32 result;  // the index of the run in the result
} BlurRun;

// The column is null for a thread that only fills the last work-group.
FUNCTION BlurRun own_run(GLOBAL const u8 *in, Strided view, i32 frames) {
  const u32 runs = ((u32)view.height + BLUR_RUN - 1) / BLUR_RUN;
  const Pixel at = own_pixel(view.width, runs);
  const i32 frame = (u32)at.z / view.colour_channels;
  BlurRun run;
  run.column =
      frame < frames ? in + sample_offset(view, at.x, 0, frame, at.z - frame * view.colour_channels) : 0;
  run.first = at.y * BLUR_RUN;
  run.result = ((u32)at.z * view.width + at.x) * runs + at.y;
  return run;
}

FUNCTION void store_run(GLOBAL float4 *planes, BlurRun run, const float *samples) {
  UNROLL for (i32 i = 0; i < BLUR_RUN; i += 4) {
    planes[run.result * (BLUR_RUN / 4) + i / 4] =
        FLOAT4(samples[i], samples[i + 1], samples[i + 2], samples[i + 3]);
  }
}

FUNCTION float real_sample(BlurRun run, Strided view, i32 y) {
  return *(GLOBAL const float *)(run.column + clamp_index(y, view.height) * view.y_stride);
}

// From floats. `table` is a Blur's, and its scales for these columns' rows start at `scales`.
KERNEL void blur_reals(GLOBAL const u8 *in, Strided view, i32 frames, GLOBAL const float *table, i32 radius,
                       i32 scales, GLOBAL float4 *planes) {
  const BlurRun run = own_run(in, view, frames);
  AWAIT_EARLIER_KERNELS;
  if (run.column == 0) {
    return;
  }
  float own[BLUR_RUN];
  float before[BLUR_RUN];
  float after[BLUR_RUN];
  float sums[BLUR_RUN];
  UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
    own[i] = before[i] = after[i] = real_sample(run, view, run.first + i);
    sums[i] = 0;
  }
  for (i32 k = 1; k <= radius; ++k) {
    UNROLL for (i32 i = 0; i < BLUR_RUN - 1; ++i) {
      before[BLUR_RUN - 1 - i] = before[BLUR_RUN - 2 - i];
      after[i] = after[i + 1];
    }
    before[0] = real_sample(run, view, run.first - k);
    after[BLUR_RUN - 1] = real_sample(run, view, run.first + BLUR_RUN - 1 + k);
    const float weight = table[k];
    const i32 first_with_before = k - run.first;
    const i32 first_without_after = view.height - k - run.first;
    UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
      if (i >= first_with_before) {
        sums[i] += MULTIPLY(weight, before[i] - own[i]);
      }
      if (i < first_without_after) {
        sums[i] += MULTIPLY(weight, after[i] - own[i]);
      }
    }
  }
  UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
    own[i] += MULTIPLY(table[scales + min(run.first + i, view.height - 1)], sums[i]);
  }
  store_run(planes, run, own);
}

// In 256ths, from a pixel or from the first launch's result. The frame is mirrored once at either end.
FUNCTION u32 fixed_sample(BlurRun run, Strided view, i32 y, bool from_pixels) {
  const i32 mirrored = min(max(y, -1 - y), view.height - 1 + (view.height - max(y, 0)));
  GLOBAL const u8 *at = run.column + max(mirrored, 0) * view.y_stride;
  return from_pixels ? (u32)*at << 8 : (u32)(*(GLOBAL const float *)at * 256.0f);
}

FUNCTION void blur_fixed(GLOBAL const u8 *in, Strided view, i32 frames, const FixedBlur *blur,
                         i32 fraction_bits, GLOBAL float4 *planes, bool from_pixels) {
  const BlurRun run = own_run(in, view, frames);
  AWAIT_EARLIER_KERNELS;
  if (run.column == 0) {
    return;
  }
  u32 before[BLUR_RUN];
  u32 after[BLUR_RUN];
  u32 sums[BLUR_RUN];
  UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
    before[i] = after[i] = fixed_sample(run, view, run.first + i, from_pixels);
    sums[i] = (after[i] * blur->weights[0]) >> 16;
  }
  UNROLL for (i32 k = 1; k <= MAX_FIXED_RADIUS; ++k) {
    if (k > blur->radius) {
      break;
    }
    UNROLL for (i32 i = 0; i < BLUR_RUN - 1; ++i) {
      before[BLUR_RUN - 1 - i] = before[BLUR_RUN - 2 - i];
      after[i] = after[i + 1];
    }
    before[0] = fixed_sample(run, view, run.first - k, from_pixels);
    after[BLUR_RUN - 1] = fixed_sample(run, view, run.first + BLUR_RUN - 1 + k, from_pixels);
    UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
      sums[i] += (((before[i] + after[i] + 1) >> 1) * blur->weights[k]) >> 16;
    }
  }
  float samples[BLUR_RUN];
  UNROLL for (i32 i = 0; i < BLUR_RUN; ++i) {
    samples[i] = (float)(sums[i] & (~0u << (8 - fraction_bits))) * (1.0f / 256);
  }
  store_run(planes, run, samples);
}

KERNEL void blur_pixels(GLOBAL const u8 *in, Strided view, i32 frames, FixedBlur blur, i32 fraction_bits,
                        GLOBAL float4 *planes) {
  blur_fixed(in, view, frames, &blur, fraction_bits, planes, true);
}

KERNEL void blur_half_blurred(GLOBAL const u8 *in, Strided view, i32 frames, FixedBlur blur,
                              i32 fraction_bits, GLOBAL float4 *planes) {
  blur_fixed(in, view, frames, &blur, fraction_bits, planes, false);
}
