// Highway 1.0 has no int8 dot product, so these are intrinsics. Every one is exact.
#include "kernels/cpu/ocr/int8_products.hpp"

#include <hwy/base.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#if defined(__aarch64__) && defined(__linux__) && !defined(__ARM_FEATURE_DOTPROD) && !defined(__clang__)
#define GPUIMG_ASKS_FOR_DOTPROD
#include <sys/auxv.h>
#endif
#endif

#define GPUIMG_UNROLL _Pragma("GCC unroll 8")

namespace gpuimg::cpu {

struct PackedWeights::Kernel {
  int tile_outputs;
  int group;
  int weight_bytes;
  int offset;  // added to every value, where the instruction wants them unsigned
  void (*multiply)(const void *weights, const int32_t *bias, int depth, const void *values, int rows,
                   int32_t *sums);
  void (*stage)(const int8_t *values, int64_t count, void *staged);
};

namespace {

template <class T>
HWY_INLINE T bytes_at(const void *at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class ValueType, class WeightType, int Lanes, int Group, int Vectors, int Rows>
struct Shape {
  using Value = ValueType;
  using Weight = WeightType;
  static constexpr int kLanes = Lanes;
  static constexpr int kGroup = Group;
  static constexpr int kVectors = Vectors;
  static constexpr int kRows = Rows;
};

// NOLINTBEGIN(portability-simd-intrinsics,readability-duplicate-include)
#if defined(__x86_64__)

// The sums are in assembly because GCC 12 copies each one to another register and back around the intrinsic.
HWY_PUSH_ATTRIBUTES("avx512f,avx512bw,avx512vnni")
namespace avx512_vnni {
struct Isa : Shape<uint8_t, int8_t, 16, 4, 4, 6> {
  using Sums = __m512i;
  using Operand = __m512i;
  static Sums load_sums(const int32_t *at) { return _mm512_loadu_si512(at); }
  static Operand load(const Weight *at) { return _mm512_load_si512(at); }
  static Operand broadcast(const Value *at) { return _mm512_set1_epi32(bytes_at<int32_t>(at)); }
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(values), "v"(weights));
  }
  static void store(Sums sums, int32_t *at) { _mm512_storeu_si512(at, sums); }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace avx512_vnni
HWY_POP_ATTRIBUTES

HWY_PUSH_ATTRIBUTES("avx2")
struct Avx2Vectors {
  using Sums = __m256i;
  using Operand = __m256i;
  static Sums load(const void *at) { return _mm256_loadu_si256(static_cast<const __m256i *>(at)); }
  static Sums load_sums(const int32_t *at) { return load(at); }
  static Operand broadcast(const void *at) { return _mm256_set1_epi32(bytes_at<int32_t>(at)); }
  static void store(Sums sums, int32_t *at) { _mm256_storeu_si256(reinterpret_cast<__m256i *>(at), sums); }
};

namespace avx_vnni {
struct Isa : Shape<uint8_t, int8_t, 8, 4, 2, 6>, Avx2Vectors {
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(values), "x"(weights));
  }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace avx_vnni

// In 16 bits: the 8-bit product saturates, and working around that takes as many multiplications.
namespace avx2 {
struct Isa : Shape<int16_t, int16_t, 8, 2, 2, 6>, Avx2Vectors {
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    asm("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16(values, weights)));
  }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace avx2
HWY_POP_ATTRIBUTES

namespace baseline {
struct Isa : Shape<int16_t, int16_t, 4, 2, 4, 2> {
  using Sums = __m128i;
  using Operand = __m128i;
  static Sums load(const void *at) { return _mm_loadu_si128(static_cast<const __m128i *>(at)); }
  static Sums load_sums(const int32_t *at) { return load(at); }
  static Operand broadcast(const Value *at) { return _mm_set1_epi32(bytes_at<int32_t>(at)); }
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    sums = _mm_add_epi32(sums, _mm_madd_epi16(values, weights));
  }
  static void store(Sums sums, int32_t *at) { _mm_storeu_si128(reinterpret_cast<__m128i *>(at), sums); }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace baseline

bool has_avx_vnni() {
  constexpr unsigned kAvxVnni = 1U << 4;
  unsigned features = 0;
  unsigned other = 0;
  return __get_cpuid_count(7, 1, &features, &other, &other, &other) != 0 && (features & kAvxVnni) != 0;
}

// Highway says what the system allows.
const PackedWeights::Kernel &best_kernel() {
  const int64_t targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0 && __builtin_cpu_supports("avx512vnni")) {
    return avx512_vnni::kKernel;
  }
  if ((targets & HWY_AVX2) != 0) {
    return has_avx_vnni() ? avx_vnni::kKernel : avx2::kKernel;
  }
  return baseline::kKernel;
}

#elif defined(__ARM_NEON)

struct NeonSums {
  using Sums = int32x4_t;
  static Sums load_sums(const int32_t *at) { return vld1q_s32(at); }
  static void store(Sums sums, int32_t *at) { vst1q_s32(at, sums); }
};

#if defined(GPUIMG_ASKS_FOR_DOTPROD) || defined(__ARM_FEATURE_DOTPROD)
#if defined(GPUIMG_ASKS_FOR_DOTPROD)
HWY_PUSH_ATTRIBUTES("arch=armv8.2-a+dotprod")
#endif
namespace dotprod {
struct Isa : Shape<int8_t, int8_t, 4, 4, 4, 6>, NeonSums {
  using Operand = int8x16_t;
  static Operand load(const Weight *at) { return vld1q_s8(at); }
  static Operand broadcast(const Value *at) {
    return vreinterpretq_s8_s32(vdupq_n_s32(bytes_at<int32_t>(at)));
  }
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    sums = vdotq_s32(sums, values, weights);
  }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace dotprod
#if defined(GPUIMG_ASKS_FOR_DOTPROD)
HWY_POP_ATTRIBUTES
#endif
#endif

namespace baseline {
struct Isa : Shape<int8_t, int8_t, 4, 2, 4, 2>, NeonSums {
  using Operand = int8x8_t;
  static Operand load(const Weight *at) { return vld1_s8(at); }
  static Operand broadcast(const Value *at) { return vreinterpret_s8_s16(vdup_n_s16(bytes_at<int16_t>(at))); }
  static void add_dot(Sums &sums, Operand values, Operand weights) {
    sums = vpadalq_s16(sums, vmull_s8(values, weights));
  }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace baseline

const PackedWeights::Kernel &best_kernel() {
#if defined(GPUIMG_ASKS_FOR_DOTPROD)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0 ? dotprod::kKernel : baseline::kKernel;
#elif defined(__ARM_FEATURE_DOTPROD)
  return (hwy::SupportedTargets() & HWY_NEON) != 0 ? dotprod::kKernel : baseline::kKernel;
#else
  return baseline::kKernel;
#endif
}

#else

namespace baseline {
struct Isa : Shape<int8_t, int8_t, 1, 1, 4, 2> {
  using Sums = int32_t;
  using Operand = int32_t;
  static Sums load_sums(const int32_t *at) { return *at; }
  static Operand load(const Weight *at) { return *at; }
  static Operand broadcast(const Value *at) { return *at; }
  static void add_dot(Sums &sums, Operand value, Operand weight) { sums += value * weight; }
  static void store(Sums sums, int32_t *at) { *at = sums; }
};
#include "kernels/cpu/ocr/int8_tiles.inc"
}  // namespace baseline

const PackedWeights::Kernel &best_kernel() {
  return baseline::kKernel;
}

#endif
// NOLINTEND(portability-simd-intrinsics,readability-duplicate-include)

}  // namespace

// Tile by tile, then group by group along the depth, then output by output.
PackedWeights::PackedWeights(const int8_t *weights, const int32_t *bias, int depth, const int *sources,
                             int outputs)
    : kernel_(best_kernel()),
      depth_(depth),
      bias_(memory_.reserve<int32_t>(int64_t{outputs} * (1 + depth * kernel_.weight_bytes / 4))),
      weights_(reinterpret_cast<std::byte *>(bias_ + outputs)) {
  const int tile = kernel_.tile_outputs;
  const int group = kernel_.group;
  const bool is_widened = kernel_.weight_bytes > 1;
  const std::vector<int8_t> zeros(depth);
  for (int output = 0; output < outputs; ++output) {
    const int64_t source = sources[output];
    const int8_t *row = source < 0 ? zeros.data() : weights + source * depth;
    bias_[output] = (source < 0 ? 0 : bias[source]) - kernel_.offset * std::accumulate(row, row + depth, 0);
    std::byte *to = weights_ + (int64_t{output / tile} * tile * depth + int64_t{output % tile} * group) *
                                   kernel_.weight_bytes;
    const int64_t stride = int64_t{tile} * group * kernel_.weight_bytes;
    for (int k = 0; k < depth; k += group, to += stride) {
      if (is_widened) {
        std::copy_n(row + k, group, reinterpret_cast<int16_t *>(to));
      } else if (group == sizeof(int32_t)) {
        std::memcpy(to, row + k, sizeof(int32_t));  // one instruction, where the size is known
      } else {
        std::memcpy(to, row + k, group);
      }
    }
  }
}

const void *PackedWeights::stage(const int8_t *values, int rows, Buffer &staged) const {
  const int64_t count = int64_t{rows} * depth_;
  void *target = staged.reserve(count * kernel_.weight_bytes);
  kernel_.stage(values, count, target);
  return target;
}

void PackedWeights::multiply(int panel, const void *staged, int rows, int32_t *sums) const {
  const int64_t first = int64_t{panel} * kPanel;
  kernel_.multiply(weights_ + first * depth_ * kernel_.weight_bytes, bias_ + first, depth_, staged, rows,
                   sums);
}

}  // namespace gpuimg::cpu
