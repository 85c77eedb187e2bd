// Between vectors and the words of bit planes. Include it inside Highway's namespace, with `hn` defined.

// Lane i gives bit i.
template <class D>
HWY_INLINE uint64_t bits_of(D d, hn::Mask<D> mask) {
  uint64_t bits = 0;  // filled from its low byte: all supported processors are little-endian
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t *>(&bits));
  return bits;
}

// The left mask's bits, and then the right one's.
template <class D>
HWY_INLINE uint64_t bits_of_both(D d, hn::Mask<D> left, hn::Mask<D> right) {
#if HWY_TARGET == HWY_AVX2
  // For 16-bit lanes Highway would use pext, which takes AMD's older processors dozens of cycles.
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    const __m256i bytes = _mm256_permute4x64_epi64(_mm256_packs_epi16(left.raw, right.raw), 0xd8);
    return static_cast<uint32_t>(_mm256_movemask_epi8(bytes));
  }
#endif
  return bits_of(d, left) | (bits_of(d, right) << hn::Lanes(d));
}

// Applies both thresholds to a row's ridges. is_ridge(x, magnitudes) tests the vector of pixels from x on,
// and is not called for a word that lies wholly under the low threshold.
template <class D, class T, class IsRidge>
HWY_INLINE void threshold_ridges(D d, const T *magnitudes, T low, T high, const ThinnedRow to,
                                 const IsRidge &is_ridge) {
  constexpr int64_t kBits = BitPlanes::kWordBits;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const auto lows = hn::Set(d, low);
  const auto highs = hn::Set(d, high);
  for (int64_t word = 0; word < to.words; ++word) {
    const int64_t first = word * kBits;
    to.prefetch(word);
    auto largest = hn::LoadU(d, magnitudes + first);
    for (int64_t i = lanes; i < kBits; i += lanes) {
      largest = hn::Max(largest, hn::LoadU(d, magnitudes + first + i));
    }
    uint64_t weak = 0;
    uint64_t strong = 0;
    if (!hn::AllFalse(d, hn::Gt(largest, lows))) {
      for (int64_t i = 0; i < kBits; i += 2 * lanes) {
        const auto left = hn::LoadU(d, magnitudes + first + i);
        const auto right = hn::LoadU(d, magnitudes + first + i + lanes);
        weak |= bits_of_both(d, hn::And(is_ridge(first + i, left), hn::Gt(left, lows)),
                             hn::And(is_ridge(first + i + lanes, right), hn::Gt(right, lows)))
                << i;
        strong |= bits_of_both(d, hn::Gt(left, highs), hn::Gt(right, highs)) << i;
      }
    }
    to.weak[word] = weak;
    to.strong[word] = weak & strong;
  }
}
