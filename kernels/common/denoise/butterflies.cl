// Discrete Fourier transforms of 2 to 16 complex numbers in registers. Every size and index here is a
// constant once these functions are inlined, so that no loop, table or branch remains.

enum { MAX_RADIX = 16 };

FUNCTION float2 plus(float2 a, float2 b) {
  return FLOAT2(a.x + b.x, a.y + b.y);
}

FUNCTION float2 minus(float2 a, float2 b) {
  return FLOAT2(a.x - b.x, a.y - b.y);
}

FUNCTION float2 times(float2 a, float2 b) {
  return FLOAT2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

FUNCTION float2 times_i(float2 a) {
  return FLOAT2(-a.y, a.x);
}

// exp(-2 pi i k / n), for the few fractions that the butterflies need. 5040 is a multiple of every n.
FUNCTION float2 unit_root(i32 k, i32 n) {
  const bool mirrored = 2 * (k % n) > n;
  const float sign = mirrored ? 1.0f : -1.0f;
  switch ((mirrored ? n - k % n : k % n) * (5040 / n)) {
    case 5040 / 3:
      return FLOAT2(-0.5f, sign * 0.866025403784f);
    case 5040 / 5:
      return FLOAT2(0.309016994375f, sign * 0.951056516295f);
    case 5040 / 5 * 2:
      return FLOAT2(-0.809016994375f, sign * 0.587785252292f);
    case 5040 / 7:
      return FLOAT2(0.623489801859f, sign * 0.781831482468f);
    case 5040 / 7 * 2:
      return FLOAT2(-0.222520933956f, sign * 0.974927912182f);
    case 5040 / 7 * 3:
      return FLOAT2(-0.900968867902f, sign * 0.433883739118f);
    case 5040 / 9:
      return FLOAT2(0.766044443119f, sign * 0.642787609687f);
    case 5040 / 9 * 2:
      return FLOAT2(0.173648177667f, sign * 0.984807753012f);
    case 5040 / 9 * 4:
      return FLOAT2(-0.939692620786f, sign * 0.342020143326f);
    case 5040 / 16:
      return FLOAT2(0.923879532511f, sign * 0.382683432365f);
    case 5040 / 16 * 2:
      return FLOAT2(0.707106781187f, sign * 0.707106781187f);
    case 5040 / 16 * 3:
      return FLOAT2(0.382683432365f, sign * 0.923879532511f);
    case 5040 / 16 * 6:
      return FLOAT2(-0.707106781187f, sign * 0.707106781187f);
    default:  // 7 / 16
      return FLOAT2(-0.923879532511f, sign * 0.382683432365f);
  }
}

FUNCTION float2 turned(float2 value, i32 k, i32 n) {
  return k == 0 ? value : 4 * k == n ? FLOAT2(value.y, -value.x) : times(value, unit_root(k, n));
}

FUNCTION void odd_dft(float2 *v, i32 stride, i32 n) {
  const float2 first = v[0];
  float2 sums[4];
  float2 gaps[4];
  UNROLL for (i32 j = 1; j <= n / 2; ++j) {
    sums[j] = plus(v[j * stride], v[(n - j) * stride]);
    gaps[j] = minus(v[j * stride], v[(n - j) * stride]);
    v[0] = plus(v[0], sums[j]);
  }
  UNROLL for (i32 k = 1; k <= n / 2; ++k) {
    float2 even = first;
    float2 odd = FLOAT2(-0.0f, -0.0f);  // which, unlike +0, the compiler may drop from a sum
    UNROLL for (i32 j = 1; j <= n / 2; ++j) {
      const float2 root = unit_root(j * k, n);
      even = FLOAT2(even.x + root.x * sums[j].x, even.y + root.x * sums[j].y);
      odd = FLOAT2(odd.x + root.y * gaps[j].x, odd.y + root.y * gaps[j].y);
    }
    v[k * stride] = plus(even, times_i(odd));
    v[(n - k) * stride] = minus(even, times_i(odd));
  }
}

// n is 1, 2, 3, 4, 5 or 7.
FUNCTION void small_dft(float2 *v, i32 stride, i32 n) {
  if (n == 2) {
    const float2 gap = minus(v[0], v[stride]);
    v[0] = plus(v[0], v[stride]);
    v[stride] = gap;
  } else if (n == 4) {
    const float2 even_sum = plus(v[0], v[2 * stride]);
    const float2 even_gap = minus(v[0], v[2 * stride]);
    const float2 odd_sum = plus(v[stride], v[3 * stride]);
    const float2 odd_gap = times_i(minus(v[stride], v[3 * stride]));
    v[0] = plus(even_sum, odd_sum);
    v[stride] = minus(even_gap, odd_gap);
    v[2 * stride] = minus(even_sum, odd_sum);
    v[3 * stride] = plus(even_gap, odd_gap);
  } else if (n > 1) {
    odd_dft(v, stride, n);
  }
}

// Of a * b values, in natural order. Factors without a common divisor need no turning between their steps.
FUNCTION void dft(float2 *v, i32 a, i32 b) {
  const bool coprime = a % b != 0;
  float2 w[MAX_RADIX];
  UNROLL for (i32 j = 0; j < b; ++j) {
    UNROLL for (i32 i = 0; i < a; ++i) {
      w[i * b + j] = v[coprime ? (b * i + a * j) % (a * b) : i * b + j];
    }
    small_dft(w + j, b, a);
  }
  UNROLL for (i32 i = 0; i < a; ++i) {
    UNROLL for (i32 j = 0; j < b; ++j) {
      w[i * b + j] = turned(w[i * b + j], coprime ? 0 : i * j, a * b);
    }
    small_dft(w + i * b, 1, b);
  }
  UNROLL for (i32 k = 0; k < a * b; ++k) {
    v[k] = w[k % a * b + (coprime ? k % b : k / a)];
  }
}

// Of 16 values, all 0 but the first and the last.
FUNCTION void dft_of_ends(float2 first, float2 last, float2 *v) {
  UNROLL for (i32 k = 0; k < 4; ++k) {
    const float2 term = turned(last, (16 - k) % 16, 16);
    v[k] = plus(first, term);
    v[k + 4] = plus(first, times_i(term));
    v[k + 8] = minus(first, term);
    v[k + 12] = minus(first, times_i(term));
  }
}
