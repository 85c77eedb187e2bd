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
using i64 = int64_t;
using wide = double;

#define KERNEL __global__
#define TILE_KERNEL __global__ __launch_bounds__(TILE_UNITS, 5)
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define GROUP_SHARED __shared__
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")

#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)
#define GROUP_ID blockIdx.x
#define LOCAL_ID threadIdx.x
#define GROUP_SIZE blockDim.x
#define BARRIER __syncthreads()
// A block always has `count` threads.
#define FOR_EACH_IN_GROUP(index, count) if (const i32 index = threadIdx.x; true)

#define HAS_HALF_PAIRS
#define MULTIPLY(a, b) __fmul_rn(a, b)
#define REAL2(x, y) (real2{x, y})
#define INT4(x, y, z, w) (int4{x, y, z, w})
// sum plus the dot product of two words of four signed bytes.
#define DOT4(a, b, sum) __dp4a(a, b, sum)
#define LEADING_ZEROS(bits) __clz(bits)
#define ROUND_TO_I32(value) __double2int_rn(value)
#define ROUND_TO_U32(value) __double2uint_rn(value)

// For words that other threads change at the same time. In shared memory only atomics satisfy racecheck.
#define LOAD_SHARED(at) (__isShared(at) ? atomicCAS(at, 0, 0) : *static_cast<volatile u32 *>(at))
#define STORE_SHARED(at, value) atomicExch(at, value)
#define COMPARE_AND_SWAP(at, expected, value) atomicCAS(at, expected, value)
#define ATOMIC_OR(at, bits) atomicOr(at, bits)
#define ATOMIC_INCREMENT(at) atomicAdd(at, 1)
