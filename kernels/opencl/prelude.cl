// The words in which kernels/common is written, for OpenCL C 1.1. The host defines HAS_F64 where the device
// has doubles, REAL_IS_F64 for a solve in them, NVIDIA for that maker's compiler, and HAS_HALF_PAIRS for its
// cards that are fast at 16-bit floats, which all have int8 dot products too.

typedef uchar u8;
typedef char i8;
typedef ushort u16;
typedef short i16;
typedef uint u32;
typedef int i32;
typedef ulong u64;
typedef long i64;

#ifdef HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double wide;
#else
typedef float wide;
#endif

#ifdef REAL_IS_F64
typedef double real;
typedef double2 real2;
#else
typedef float real;
typedef float2 real2;
#endif

#define KERNEL __kernel
#define LARGE_TILE_KERNEL TILE_KERNEL
#define ROW_KERNEL __kernel
#define COLUMN_KERNEL __kernel
// 1.1 has no `static`, and a plain `inline` function has no body to link when it is not inlined.
#define FUNCTION __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define GROUP_SHARED __local
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")

#define GLOBAL_ID ((u32)get_global_id(0))
#ifdef WHOLE_LAUNCHES
#define GROUP_ID ((u32)get_group_id(0))
#else
// The host may cut a launch into pieces, and get_group_id counts within one.
#define GROUP_ID ((u32)get_group_id(0) + (u32)get_global_offset(0) / (u32)get_local_size(0))
#endif
#define LOCAL_ID ((i32)get_local_id(0))
#define GROUP_SIZE ((i32)get_local_size(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define GLOBAL_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// Local memory of the size that the launch names.
#define LAST_PARAMETER_LOCAL(type, name) , __local type *name
#define DECLARE_LOCAL(type, name)

#define REAL2(x, y) ((real2)((real)(x), (real)(y)))
#define INT4(x, y, z, w) ((int4)(x, y, z, w))
#define FLOAT2(x, y) ((float2)((float)(x), (float)(y)))
#define FLOAT4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
#define LOAD_ONCE(at) (*(at))
typedef i32 Caching;
#define KEEP_LITTLE() 0
#define KEEP_MUCH() 0
#define LOAD_WITH(caching, at) (*(at))
#define STORE_WITH(caching, at, value) (*(at) = (value))
#define PREFETCH(at, count) (void)(at)
#define QUICK_DIVIDE(a, b) ((a) / (b))
#define MUL_HI(a, b) mul_hi((u32)(a), (u32)(b))
#define INVERSE_ROOT(value) rsqrt(value)
#define AWAIT_EARLIER_KERNELS
#define LEADING_ZEROS(bits) clz((u32)(bits))
#define ROUND_TO_I32(value) convert_int_sat_rte(value)
#define ROUND_TO_U32(value) convert_uint_sat_rte(value)

#define COMPARE_AND_SWAP(at, expected, value) atomic_cmpxchg(at, expected, value)
#define ATOMIC_MIN(at, value) atomic_min(at, value)
#define ATOMIC_INCREMENT(at) atomic_inc(at)

// Of a value below 65536. 1.1 has no popcount.
FUNCTION u32 COUNT_BITS(u32 bits) {
#ifdef NVIDIA
  asm("popc.b32 %0, %0;" : "+r"(bits));
  return bits;
#else
  const u32 pairs = bits - ((bits >> 1) & 0x5555u);
  const u32 fours = (pairs & 0x3333u) + ((pairs >> 2) & 0x3333u);
  const u32 eights = (fours + (fours >> 4)) & 0x0f0fu;
  return (eights + (eights >> 8)) & 31u;
#endif
}

// sum plus the dot product of two words of four signed bytes.
FUNCTION i32 DOT4(i32 a, i32 b, i32 sum) {
#ifdef HAS_HALF_PAIRS
  asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
#else
  const int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
  return sum + products.x + products.y + products.z + products.w;
#endif
}

#ifdef NVIDIA
// Its assembler may fuse a product with a sum unless the product names its rounding.
FUNCTION float MULTIPLY(float a, float b) {
  float product;
  asm("mul.rn.f32 %0, %1, %2;" : "=f"(product) : "f"(a), "f"(b));
  return product;
}
#else
FUNCTION float MULTIPLY(float a, float b) {
  return a * b;
}
#endif

#ifdef NVIDIA
// As in CUDA: every card takes a whole tile's threads.
#define TILE_KERNEL __kernel __attribute__((reqd_work_group_size(TILE_UNITS, 1, 1)))
#define FOR_EACH_IN_GROUP(index, count) for (i32 index = get_local_id(0), once = 1; once; once = 0)
#define LARGE_FUNCTION FUNCTION
#else
#define TILE_KERNEL __kernel
// Inlined, these take compilers for CPUs minutes. They must not ask for the ids of their thread.
#define LARGE_FUNCTION __attribute__((noinline))
#define FOR_EACH_IN_GROUP(index, count) \
  for (i32 index = get_local_id(0); index < (count); index += get_local_size(0))
#endif

// Neighbouring threads that can exchange registers. All of a team must take part.
#ifdef HAS_HALF_PAIRS
#define TEAM_SIZE 32
FUNCTION float FROM_NEXT_IN_TEAM(float value) {
  asm volatile("shfl.sync.down.b32 %0, %0, 1, 31, 0xffffffff;" : "+f"(value));
  return value;
}
FUNCTION float FROM_PREVIOUS_IN_TEAM(float value) {
  asm volatile("shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+f"(value));
  return value;
}
#else
#define TEAM_SIZE 1
#define FROM_NEXT_IN_TEAM(value) (value)
#define FROM_PREVIOUS_IN_TEAM(value) (value)
#endif
