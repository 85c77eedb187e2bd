// The integer arithmetic that turns a strip of a page into the network's input, and its constants. Read as
// C++, CUDA and OpenCL C, with FUNCTION defined, after line_parameters.h.

// tanh(a) is 1 - (1 + a (T1 + a (T2 + a (T3 + a T4))))^8 within 3.2e-4, with a cut off at TANH_REACH. That
// needs neither a table nor a division, so every device gets the same bits, and quickly.
#define TANH_REACH 4.5f
#define TANH_T1 (-0.12393126f)
#define TANH_T2 (-0.062849459f)
#define TANH_T3 0.025796386f
#define TANH_T4 (-0.0029709671f)
#define LARGEST_STATE 100.0f
#define LARGEST_OUTPUT 127.0f
#define LARGEST_LOGIT 32767.0f

FUNCTION i32 within(i32 value, i32 least, i32 most) {
  return value < least ? least : value > most ? most : value;
}

// A scaled pixel is the mean of a square of the page that is at least one pixel wide. That averages areas
// when a line shrinks, and interpolates linearly when it grows.
typedef struct {
  i32 pitch;
  i32 length;   // in subpixels
  i32 inverse;  // SUBPIXELS / length, times 65536
} Footprint;

FUNCTION Footprint footprint_of(i32 pitch) {
  Footprint footprint;
  footprint.pitch = pitch;
  footprint.length = pitch < PITCH_ONE ? SUBPIXELS : pitch / (PITCH_ONE / SUBPIXELS);
  footprint.inverse = (SUBPIXELS << 16) / footprint.length;
  return footprint;
}

// In subpixels from the strip's edge.
FUNCTION i32 footprint_start(Footprint footprint, i32 index) {
  return (i32)((i64)(2 * index + 1) * footprint.pitch / (2 * PITCH_ONE / SUBPIXELS)) - footprint.length / 2;
}

FUNCTION i32 first_pixel(i32 start) {
  return start >> 8;
}

FUNCTION i32 last_pixel(Footprint footprint, i32 start) {
  return (start + footprint.length - 1) >> 8;
}

// The weight of all pixels up to and including `pixel`, which is at least the first.
FUNCTION i32 weight_through(Footprint footprint, i32 start, i32 pixel) {
  const i32 covered = (pixel + 1) * SUBPIXELS - start;
  return covered >= footprint.length ? SUBPIXELS : (covered * footprint.inverse) >> 16;
}

FUNCTION i32 weighted_mean(i32 sum) {
  return (sum + SUBPIXELS / 2) >> 8;
}

FUNCTION i32 chunk_of(i32 column) {
  return column >> 4;
}

// The strip's top edge over one chunk of the page's columns, to a quarter of a pixel.
FUNCTION i32 chunk_top(GLOBAL const Strip *strip, i32 chunk) {
  const i32 last = (STRIP_KNOTS - 1) * strip->knot_step - 1;
  const i32 middle = within(chunk * STRIP_CHUNK + STRIP_CHUNK / 2 - strip->left, 0, last);
  const i32 place = (i32)(((u32)middle << 10) / (u32)strip->knot_step);
  const i32 from = strip->top[place >> 10];
  const i32 rise = (i32)(((i64)(strip->top[(place >> 10) + 1] - from) * (place & 1023)) >> 10);
  return (from + rise + SUBPIXELS / 8) & ~(SUBPIXELS / 4 - 1);
}

// 1 for a local minimum, 2 for a local maximum, else 0. The ends of a plateau count.
FUNCTION i32 kind_of_extreme(i32 before, i32 value, i32 after) {
  if (value == before && value == after) {
    return 0;
  }
  return value <= before && value <= after ? 1 : value >= before && value >= after ? 2 : 0;
}

// The least grey that `quarters` of those counted do not exceed; `fallback` if none was counted.
FUNCTION i32 quartile(LOCAL const i32 *counts, i32 quarters, i32 fallback) {
  i32 total = 0;
  for (i32 grey = 0; grey < 256; ++grey) {
    total += counts[grey];
  }
  i32 seen = 0;
  for (i32 grey = 0; grey < 256 && total > 0; ++grey) {
    seen += counts[grey];
    if (4 * seen >= quarters * total) {
      return grey;
    }
  }
  return fallback;
}

typedef struct {
  i32 black;
  i32 gain;  // times 4096
} Levels;

// From the counts of the middle row's minima, followed by those of its maxima.
FUNCTION Levels levels_of(LOCAL const i32 *extremes) {
  Levels levels;
  levels.black = quartile(extremes, 1, 0);
  const i32 range = quartile(extremes + 256, 3, 255) - levels.black;
  levels.gain = (256 << 12) / (range > 0 ? range : 2);
  return levels;
}

// Black becomes -127 and white 127.
FUNCTION i32 normalised(i32 grey, Levels levels) {
  return within((((grey - levels.black) * levels.gain + 2048) >> 12) - 128, -127, 127);
}

// The networks were trained with noise around each line. x and y count from -1.
FUNCTION i32 border_noise(i32 x, i32 y) {
  u32 bits = (u32)(x + 1) * 0x9E3779B1u + (u32)(y + 1) * 0x85EBCA77u;
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
  return (i32)(((bits >> 16) * 255u) >> 16) - 127;
}

FUNCTION i32 label_key(i32 logit, i32 label) {
  return logit * 65536 + (65535 - label);
}

// Nearly 2^-gap, in WEIGHT_ONEs: exact at whole powers, straight between them. A sum of these does not depend
// on its order.
FUNCTION i32 rough_weight(i32 gap) {
  return ((2 * LOGIT_ONE - (gap & (LOGIT_ONE - 1))) * (WEIGHT_ONE / LOGIT_ONE / 2)) >>
         within(gap >> 7, 0, 31);
}

// `weights` is the sum of the rough weights of all labels but the blank, beside the logit `top`.
FUNCTION Step make_step(i32 first, i32 second, i32 third, i32 blank_logit, i32 top, i32 weights) {
  const i32 rest = weights - rough_weight(top - (first >> 16)) - rough_weight(top - (second >> 16)) -
                   rough_weight(top - (third >> 16));
  Step step;
  step.best[0] = first;
  step.best[1] = second;
  step.best[2] = third;
  step.blank_and_rest = blank_logit * 65536 + within(rest, 0, 65535);
  return step;
}
