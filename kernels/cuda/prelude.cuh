// The words in which kernels/common is written, for CUDA.
#pragma once

#include <cmath>
#include <cstdint>

using u8 = uint8_t;
using i8 = int8_t;
using u16 = uint16_t;
using i16 = int16_t;
using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;
using wide = double;

#define KERNEL __global__
#define TILE_KERNEL __global__ __launch_bounds__(TILE_UNITS, 5)
// Its threads get more registers.
#define LARGE_TILE_KERNEL __global__ __launch_bounds__(TILE_UNITS, 4)
#define ROW_KERNEL __global__ __launch_bounds__(ROW_THREADS)
#define COLUMN_KERNEL __global__ __launch_bounds__(COLUMN_THREADS)
#define FUNCTION __device__ __forceinline__
#define LARGE_FUNCTION FUNCTION
#define GLOBAL
#define LOCAL
#define GROUP_SHARED __shared__
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")

#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define GROUP_ID blockIdx.x
#define LOCAL_ID threadIdx.x
#define GROUP_SIZE blockDim.x
#define BARRIER __syncthreads()
#define GLOBAL_BARRIER __syncthreads()
// A block always has `count` threads.
#define FOR_EACH_IN_GROUP(index, count) if (const i32 index = threadIdx.x; true)

// Neighbouring threads that can exchange registers. All of a team must take part.
#define TEAM_SIZE 32
#define FROM_NEXT_IN_TEAM(value) __shfl_down_sync(~0u, value, 1)
#define FROM_PREVIOUS_IN_TEAM(value) __shfl_up_sync(~0u, value, 1)

// A kernel launched with Launch::starts_early must pass this before it touches what other kernels use.
#if __CUDA_ARCH__ >= 900
#define AWAIT_EARLIER_KERNELS \
  asm volatile("griddepcontrol.wait;\ngriddepcontrol.launch_dependents;" : : : "memory")
#else
#define AWAIT_EARLIER_KERNELS
#endif

// Local memory of the size that the launch names.
#define LAST_PARAMETER_LOCAL(type, name)
#define DECLARE_LOCAL(type, name)           \
  extern __shared__ float4 launch_memory[]; \
  type *const name = reinterpret_cast<type *>(launch_memory)

#define HAS_HALF_PAIRS
#define MULTIPLY(a, b) __fmul_rn(a, b)
#define REAL2(x, y) (real2{x, y})
#define INT4(x, y, z, w) (int4{x, y, z, w})
// sum plus the dot product of two words of four signed bytes.
#define DOT4(a, b, sum) __dp4a(a, b, sum)
#define FLOAT2(x, y) make_float2(x, y)
#define FLOAT4(x, y, z, w) make_float4(x, y, z, w)
// For data that should be the first to leave the cache.
#define LOAD_ONCE(at) __ldcs(at)
// Within three units in the last place.
#define QUICK_DIVIDE(a, b) __fdividef(a, b)
#define MUL_HI(a, b) __umulhi(a, b)
#define LEADING_ZEROS(bits) __clz(bits)
// Of a value below 65536.
#define COUNT_BITS(bits) __popc(bits)
#define ROUND_TO_I32(value) __double2int_rn(value)
#define ROUND_TO_U32(value) __double2uint_rn(value)

#define COMPARE_AND_SWAP(at, expected, value) atomicCAS(at, expected, value)
#define ATOMIC_MIN(at, value) atomicMin(at, value)
#define ATOMIC_INCREMENT(at) atomicAdd(at, 1)

// Of a value that is not subnormal, which saves testing for that.
FUNCTION float INVERSE_ROOT(float value) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

FUNCTION double INVERSE_ROOT(double value) {
  return rsqrt(value);
}

// Data that is swept again and again, but overflows the cache, would all be evicted before its next use. So
// an access says what is to leave first, and the rest then stays.
using Caching = uint64_t;

#if __CUDA_ARCH__ >= 800
#define DEFINE_CACHING(name, priorities, share)                                        \
  FUNCTION Caching name() {                                                            \
    Caching caching;                                                                   \
    asm("createpolicy.fractional." priorities ".b64 %0, " #share ";" : "=l"(caching)); \
    return caching;                                                                    \
  }

FUNCTION float4 LOAD_WITH(Caching caching, const float4 *at) {
  float4 v;
  asm volatile("ld.global.L2::cache_hint.v4.f32 {%0, %1, %2, %3}, [%4], %5;"
               : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w)
               : "l"(at), "l"(caching));
  return v;
}

FUNCTION void STORE_WITH(Caching caching, float4 *at, float4 v) {
  asm volatile("st.global.L2::cache_hint.v4.f32 [%4], {%0, %1, %2, %3}, %5;"
               :
               : "f"(v.x), "f"(v.y), "f"(v.z), "f"(v.w), "l"(at), "l"(caching));
}
#else
#define DEFINE_CACHING(name, priorities, share) \
  FUNCTION Caching name() {                     \
    return 0;                                   \
  }
#define LOAD_WITH(caching, at) (*(at))
#define STORE_WITH(caching, at, value) (*(at) = (value))
#endif

DEFINE_CACHING(KEEP_NONE, "L2::evict_first", 1.0)
DEFINE_CACHING(KEEP_LITTLE, "L2::evict_normal.L2::evict_first", 0.125)
DEFINE_CACHING(KEEP_MUCH, "L2::evict_normal.L2::evict_first", 0.625)
DEFINE_CACHING(KEEP_ALL, "L2::evict_last", 1.0)

// Sends for values that will soon be read once.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12
FUNCTION void PREFETCH(const float4 *at, u32 count) {
  asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;"
               :
               : "l"(at), "r"(count * 16), "l"(KEEP_NONE())
               : "memory");
}
#else
#define PREFETCH(at, count) static_cast<void>(at)
#endif
