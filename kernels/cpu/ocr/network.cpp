// What kernels/common/lstm_cell.cl and labels.cl compute, operation for operation; it is compiled without
// contraction. tanh is one long chain, so four are interleaved. Bound by float instructions.
#include "kernels/cpu/ocr/network.hpp"

#include "kernels/cpu/ocr/line_rules.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/ocr/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gpuimg::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, CELL_BLOCK>;
using Integers = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;

template <class... Each>
struct Tanh {
  static HWY_INLINE void finish(Each &...x, Each... a, Each... root) {
    const Floats d;
    for (const float term : {TANH_T3, TANH_T2, TANH_T1, 1.0F}) {
      ((root = hn::Add(hn::Mul(a, root), hn::Set(d, term))), ...);
    }
    ((root = hn::Mul(root, root)), ...);
    ((root = hn::Mul(root, root)), ...);
    ((x = hn::CopySignToAbs(hn::Sub(hn::Set(d, 1), hn::Mul(root, root)), x)), ...);
  }
};

template <class... Each>
HWY_INLINE void apply_tanh(Each &...x) {
  const Floats d;
  Tanh<Each...>::finish(x..., hn::Min(hn::Abs(x), hn::Set(d, TANH_REACH))...,
                        (static_cast<void>(x), hn::Set(d, TANH_T4))...);
}

HWY_INLINE V scaled_sums(const int32_t *sums, const float *scales) {
  const Floats d;
  return hn::Mul(hn::ConvertTo(d, hn::Load(Integers(), sums)), hn::LoadU(d, scales));
}

HWY_INLINE V clamped(V values, float largest) {
  const Floats d;
  return hn::Min(hn::Max(values, hn::Set(d, -largest)), hn::Set(d, largest));
}

HWY_INLINE void store_product(V a, const float *b, int8_t *output) {
  const hn::Rebind<int8_t, Floats> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::Mul(hn::Load(Floats(), b), a))), bytes, output);
}

// outputs = tanh(values) * gains, rounded, for a whole number of four rows.
HWY_INLINE void squash(const float *values, const float *gains, int rows, int8_t *outputs) {
  const Floats d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  for (int64_t at = 0; at < int64_t{rows} * CELL_BLOCK; at += 4 * lanes) {
    V first = hn::Load(d, values + at);
    V second = hn::Load(d, values + at + lanes);
    V third = hn::Load(d, values + at + 2 * lanes);
    V fourth = hn::Load(d, values + at + 3 * lanes);
    apply_tanh(first, second, third, fourth);
    store_product(first, gains + at, outputs + at);
    store_product(second, gains + at + lanes, outputs + at + lanes);
    store_product(third, gains + at + 2 * lanes, outputs + at + 2 * lanes);
    store_product(fourth, gains + at + 3 * lanes, outputs + at + 3 * lanes);
  }
}

// The rows that squash() reads past the last.
HWY_INLINE void clear_spare_rows(float *values, size_t rows) {
  const Floats d;
  for (size_t at = rows * CELL_BLOCK; at % (size_t{4} * CELL_BLOCK) != 0; at += hn::Lanes(d)) {
    hn::Store(hn::Zero(d), d, values + at);
  }
}

// The largest of the convolutions at a pool's three rows, in one of its columns.
HWY_INLINE V pool_column(const FeatureWeights &weights, int64_t feature, const float *patch, int64_t stride) {
  const Floats d;
  V top = hn::Zero(d);
  V middle = top;
  V bottom = top;
  for (int64_t tap = 0; tap < TAPS; ++tap) {
    const V weight = hn::Load(d, weights.taps[tap] + feature);
    const float *pixel = patch + tap / 3 * stride + tap % 3;
    top = hn::MulAdd(hn::Set(d, pixel[0]), weight, top);
    middle = hn::MulAdd(hn::Set(d, pixel[1]), weight, middle);
    bottom = hn::MulAdd(hn::Set(d, pixel[2]), weight, bottom);
  }
  return hn::Max(hn::Max(top, middle), bottom);
}

void find_features(const FeatureWeights &weights, const float *patch, int64_t stride, int count,
                   int8_t *features) {
  static_assert(int{FEATURES} == CELL_BLOCK);
  const Floats d;
  alignas(64) float pooled[kMaxRows * FEATURES];
  alignas(64) float gains[kMaxRows * FEATURES];
  for (int64_t step = 0; step < count; ++step, patch += POOL * stride) {
    for (int64_t feature = 0; feature < FEATURES; feature += static_cast<int64_t>(hn::Lanes(d))) {
      const V most = hn::Max(hn::Max(pool_column(weights, feature, patch, stride),
                                     pool_column(weights, feature, patch + stride, stride)),
                             pool_column(weights, feature, patch + 2 * stride, stride));
      const V sum = hn::Add(most, hn::Load(d, weights.bias + feature));
      hn::Store(hn::Mul(sum, hn::Load(d, weights.scales + feature)), d, pooled + step * FEATURES + feature);
      hn::Store(hn::Set(d, LARGEST_OUTPUT), d, gains + step * FEATURES + feature);
    }
  }
  clear_spare_rows(pooled, count);
  clear_spare_rows(gains, count);
  squash(pooled, gains, count, features);
}

void update_cells(const int32_t *sums, const float *scales, int rows, float *states, int8_t *outputs) {
  constexpr int64_t kBlock = CELL_BLOCK;
  const Floats d;
  const V one = hn::Set(d, 1);
  alignas(64) float gains[kMaxRows * kBlock];
  for (int64_t row = 0; row < rows; ++row, sums += GATES * kBlock) {
    for (int64_t cell = 0; cell < kBlock; cell += static_cast<int64_t>(hn::Lanes(d))) {
      V candidate = scaled_sums(sums + cell, scales + cell);
      V input = scaled_sums(sums + kBlock + cell, scales + kBlock + cell);
      V forget = scaled_sums(sums + 2 * kBlock + cell, scales + 2 * kBlock + cell);
      V output = scaled_sums(sums + 3 * kBlock + cell, scales + 3 * kBlock + cell);
      apply_tanh(candidate, input, forget, output);
      const int64_t at = row * kBlock + cell;
      const V added = hn::Mul(hn::Add(input, one), candidate);
      const V kept = hn::Mul(hn::Add(forget, one), hn::Load(d, states + at));
      hn::Store(clamped(hn::Mul(hn::Add(added, kept), hn::Set(d, 0.5F)), LARGEST_STATE), d, states + at);
      hn::Store(hn::Mul(hn::Add(output, one), hn::Set(d, LARGEST_OUTPUT / 2)), d, gains + at);
    }
  }
  clear_spare_rows(gains, rows);
  squash(states, gains, rows, outputs);
}

HWY_INLINE int32_t highest_key(const int32_t *keys, int labels) {
  int32_t highest = INT32_MIN;
  for (int label = 0; label < labels; ++label) {
    highest = std::max(highest, keys[label]);
  }
  return highest;
}

HWY_INLINE int32_t highest_key_below(const int32_t *keys, int labels, int32_t limit) {
  const Integers d;
  const auto lowest = hn::Set(d, INT32_MIN);
  auto highest = lowest;
  for (int64_t label = 0; label < labels; label += static_cast<int64_t>(hn::Lanes(d))) {
    const auto key = hn::Load(d, keys + label);
    highest = hn::Max(highest, hn::IfThenElse(hn::Lt(key, hn::Set(d, limit)), key, lowest));
  }
  return hn::GetLane(hn::MaxOfLanes(d, highest));
}

// Makes them the lowest keys, and returns the highest that they had.
HWY_INLINE int32_t take_masked_keys(int32_t *keys, const int32_t *masked, int labels) {
  const Integers d;
  const auto lowest = hn::Set(d, INT32_MIN);
  auto highest = lowest;
  for (int64_t label = 0; label < labels; label += static_cast<int64_t>(hn::Lanes(d))) {
    const auto key = hn::Load(d, keys + label);
    const auto is_allowed = hn::Eq(hn::LoadU(d, masked + label), hn::Zero(d));
    highest = hn::Max(highest, hn::IfThenElse(is_allowed, lowest, key));
    hn::Store(hn::IfThenElse(is_allowed, key, lowest), d, keys + label);
  }
  return hn::GetLane(hn::MaxOfLanes(d, highest));
}

Step pick_labels(int32_t *sums, const float *scales, const int32_t *masked, int labels, int blank) {
  const Integers d;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  int32_t *keys = sums;
  for (int label = 0; label < labels; label += lanes) {
    const auto logit = hn::NearestInt(clamped(scaled_sums(sums + label, scales + label), LARGEST_LOGIT));
    hn::Store(hn::Add(hn::ShiftLeft<16>(logit), hn::Sub(hn::Set(d, 65535 - label), hn::Iota(d, 0))), d,
              keys + label);
  }
  const int32_t blank_logit = keys[blank] >> 16;
  keys[blank] = INT32_MIN;
  int32_t first = highest_key(keys, labels);
  const int32_t top = std::max(blank_logit, first >> 16);
  int32_t weights = -rough_weight(top - (INT32_MIN >> 16));
  for (int label = 0; label < labels; ++label) {
    weights += rough_weight(top - (keys[label] >> 16));
  }
  int32_t first_masked = INT32_MIN;
  if (masked != nullptr) {
    first_masked = take_masked_keys(keys, masked, labels);
    first = highest_key(keys, labels);
  }
  const int32_t second = highest_key_below(keys, labels, first);
  const int32_t third = std::max(highest_key_below(keys, labels, second), first_masked);
  return make_step(first, second, third, blank_logit, top, weights);
}

}  // namespace
}  // namespace gpuimg::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gpuimg::cpu {

HWY_EXPORT(find_features);
HWY_EXPORT(update_cells);
HWY_EXPORT(pick_labels);

void find_features(const FeatureWeights &weights, const float *patch, int64_t stride, int count,
                   int8_t *features) {
  HWY_DYNAMIC_DISPATCH(find_features)(weights, patch, stride, count, features);
}

void update_cells(const int32_t *sums, const float *scales, int rows, float *states, int8_t *outputs) {
  HWY_DYNAMIC_DISPATCH(update_cells)(sums, scales, rows, states, outputs);
}

Step pick_labels(int32_t *sums, const float *scales, const int32_t *masked, int labels, int blank) {
  return HWY_DYNAMIC_DISPATCH(pick_labels)(sums, scales, masked, labels, blank);
}

}  // namespace gpuimg::cpu
#endif
