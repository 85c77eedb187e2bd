// Transforms of a few lines in local memory, in place, by a work-group of any size; see LineShape.
// A convolution needs no order among its frequencies, so nothing is ever reordered: one way decimates in
// frequency, and the way back in time. Both have the forward sign, so the way back gives the inverse
// transform of the conjugates, conjugated.

FUNCTION float reciprocal(i32 divisor) {
  return QUICK_DIVIDE(1.0f, (float)divisor);
}

// value / divisor, for values below 2^16. Dividing integers would take ten times as long.
FUNCTION i32 quotient(i32 value, float one_over_divisor) {
  return (i32)(((float)value + 0.5f) * one_over_divisor);
}

FUNCTION i32 line_place(i32 index) {
  return index + (index >> CHUNK_BITS);
}

FUNCTION i32 line_gap(LineShape shape) {
  return shape.pitch - shape.chunks * CHUNK_PITCH;
}

// The frequency that comes to lie first in a chunk. Those after it are shape.chunks apart.
FUNCTION i32 first_frequency(LineShape shape, i32 chunk) {
  i32 frequency = 0;
  i32 weight = 1;
  for (u32 radices = shape.radices; radices != 0; radices >>= RADIX_BITS) {
    const i32 radix = radices % (1 << RADIX_BITS);
    frequency += chunk / (shape.chunks / (weight * radix)) % radix * weight;
    weight *= radix;
  }
  return frequency;
}

// v[k] *= root^k. Products cost less than loads here, and no chain of them is longer than four.
FUNCTION void twiddle(float2 *v, i32 radix, float2 root) {
  float2 powers[MAX_RADIX];
  powers[1] = root;
  UNROLL for (i32 k = 1; k < radix; ++k) {
    if (k > 1) {
      powers[k] = k <= 4       ? times(powers[k / 2], powers[k - k / 2])
                  : k % 4 == 0 ? times(powers[k - 4], powers[4])
                               : times(powers[k - k % 4], powers[k % 4]);
    }
    v[k] = times(v[k], powers[k]);
  }
}

typedef struct {
  LOCAL float2 *values;
  GLOBAL const float2 *roots;
  LineShape shape;
  i32 count;
} Lines;

// Butterflies whose values lie `stride` chunks apart. A row is CHUNK of them, side by side.
typedef struct {
  i32 stride;
  i32 butterflies;  // of all lines
  float per_stride;
  float per_line;  // one over its rows
} Pass;

// Of radix a * b. Neighbouring threads take neighbouring values.
FUNCTION void radix_pass(Lines lines, u32 thread, u32 threads, Pass pass, i32 a, i32 b, bool back) {
  const i32 radix = a * b;
  const i32 stride = pass.stride;
  for (i32 item = thread; item < pass.butterflies; item += threads) {
    const i32 row = item >> CHUNK_BITS;
    const i32 before = quotient(row, pass.per_stride) * stride;
    const i32 gaps = quotient(row, pass.per_line) * line_gap(lines.shape);
    const float2 root = lines.roots[(stride - before) * CHUNK + item];
    LOCAL float2 *at = lines.values + (before * (radix - 1) * CHUNK_PITCH + row + item + gaps);
    float2 v[MAX_RADIX];
    UNROLL for (i32 k = 0; k < radix; ++k) {
      v[k] = at[k * stride * CHUNK_PITCH];
    }
    if (back) {
      twiddle(v, radix, root);
    }
    dft(v, a, b);
    if (!back) {
      twiddle(v, radix, root);
    }
    UNROLL for (i32 k = 0; k < radix; ++k) {
      at[k * stride * CHUNK_PITCH] = v[k];
    }
  }
}

#define RADIX_CASE(a, b)                                  \
  case (a) * (b):                                         \
    radix_pass(lines, thread, threads, pass, a, b, back); \
    break;

LARGE_FUNCTION void any_pass(Lines lines, u32 thread, u32 threads, i32 radix, i32 stride, bool back) {
  const i32 rows_in_line = quotient(lines.shape.chunks, reciprocal(radix));
  const Pass pass = {stride, lines.count * rows_in_line * CHUNK, reciprocal(stride),
                     reciprocal(rows_in_line)};
  switch (radix) { EACH_RADIX(RADIX_CASE) }
}

// All of the way to the frequencies but the last step, which transforms each chunk.
FUNCTION void split_into_chunks(Lines lines) {
  i32 stride = lines.shape.chunks;
  for (u32 radices = lines.shape.radices; radices != 0; radices >>= RADIX_BITS) {
    const i32 radix = radices % (1 << RADIX_BITS);
    stride = quotient(stride, reciprocal(radix));
    any_pass(lines, LOCAL_ID, GROUP_SIZE, radix, stride, false);
    BARRIER;
  }
}

// All of the way back but the first step.
FUNCTION void join_chunks(Lines lines) {
  i32 stride = 1;
  for (i32 shift = (31 - LEADING_ZEROS(lines.shape.radices)) / RADIX_BITS * RADIX_BITS; shift >= 0;
       shift -= RADIX_BITS) {
    const i32 radix = (lines.shape.radices >> shift) % (1 << RADIX_BITS);
    any_pass(lines, LOCAL_ID, GROUP_SIZE, radix, stride, true);
    stride *= radix;
    BARRIER;
  }
}

// Which frequencies of a chunk count. In a narrow band, they are only the first and the last.
enum { WHOLE_CHUNKS, FROM_CHUNK_ENDS, TO_CHUNK_ENDS };

FUNCTION void transform_chunks(Lines lines, i32 band) {
  const float per_line = reciprocal(lines.shape.chunks);
  for (i32 chunk = LOCAL_ID; chunk < lines.count * lines.shape.chunks; chunk += GROUP_SIZE) {
    LOCAL float2 *at = lines.values + chunk * CHUNK_PITCH + quotient(chunk, per_line) * line_gap(lines.shape);
    float2 v[CHUNK];
    if (band == FROM_CHUNK_ENDS) {
      dft_of_ends(at[0], at[CHUNK - 1], v);
    } else {
      UNROLL for (i32 k = 0; k < CHUNK; ++k) {
        v[k] = at[k];
      }
      dft(v, 4, 4);
    }
    UNROLL for (i32 k = 0; k < CHUNK; ++k) {
      if (band != TO_CHUNK_ENDS || k == 0 || k == CHUNK - 1) {
        at[k] = v[k];
      }
    }
  }
  BARRIER;
}

FUNCTION void clear_all(Lines lines) {
  for (i32 i = LOCAL_ID; i < lines.count * lines.shape.pitch; i += GROUP_SIZE) {
    lines.values[i] = FLOAT2(0, 0);
  }
}
