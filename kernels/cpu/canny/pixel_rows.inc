// Include this inside Highway's namespace, so that the compiler vectorises it for each target.

template <int kShift, class Step, class To>
HWY_INLINE void copy_by_steps(const uint8_t *from, Step step, int64_t count, To *HWY_RESTRICT to) {
  for (int64_t x = 0; x < count; ++x) {
    to[x] = static_cast<To>(from[x * step] << kShift);
  }
}

// A row of an 8-bit channel, times 2^kShift. Only constant steps get vectors.
template <int kShift, class To>
void copy_pixels(const uint8_t *from, int64_t step, int64_t count, To *to) {
  if (step == 1) {
    copy_by_steps<kShift>(from, std::integral_constant<int64_t, 1>(), count, to);
  } else if (step == 3) {
    copy_by_steps<kShift>(from, std::integral_constant<int64_t, 3>(), count, to);
  } else {
    copy_by_steps<kShift>(from, step, count, to);
  }
}
