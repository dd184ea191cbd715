// What every generated kernel starts with. It compiles as HIP, with no headers, and as host C++.
// Each helper gives a defined result where the bare operator would not.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
#define VECTOR(T, N) typedef T T##x##N __attribute__((ext_vector_type(N)));
VECTOR(f16, 2) VECTOR(f16, 4) VECTOR(f32, 2) VECTOR(f32, 4)
VECTOR(u16, 2) VECTOR(i16, 2) VECTOR(u8, 4) VECTOR(u32, 2)

#ifdef __HIP__
#define DEVICE __attribute__((device))
#define KERNEL(name) extern "C" __attribute__((global)) void name(const Inputs* __restrict in, u64* __restrict out)
#define THREAD __builtin_amdgcn_workitem_id_x()
#define SHARED __attribute__((shared))
#define PHASE(number, statement)                        \
  statement;                                            \
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
  __builtin_amdgcn_s_barrier();                         \
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup")
#else
// The host has no barriers. It runs all threads once for each phase, and lets only that phase
// write to shared memory, so that each run finds what the phases before it left.
static u32 THREAD, phase;
#define DEVICE
#define KERNEL(name) void name(const Inputs* in, u64* out)
#define SHARED static
#define PHASE(number, statement) if (phase == number) statement
#endif

#define HELPER static inline DEVICE
#define CALLED static DEVICE __attribute__((noinline))
#define ANY template <class T>

// These steer around mistakes of clang 19, which docs/differential.md lists.
ANY HELPER T opaque(T a) {
#ifdef __HIP__
  asm("" : "+v"(a));
#endif
  return a;
}
ANY HELPER T unfolded(T a) { return a; }
#ifdef __gfx803__
HELPER u32 unfolded(u32 a) { return opaque(a); }
HELPER u32x2 unfolded(u32x2 a) { return opaque(a); }
#endif
ANY HELPER T saturatedSum(T a, T b) { return __builtin_elementwise_add_sat(unfolded(a), unfolded(b)); }
ANY HELPER T saturatedDifference(T a, T b) { return __builtin_elementwise_sub_sat(unfolded(a), unfolded(b)); }
ANY HELPER T difference(T a, T b) { return opaque(a) - b; }
ANY HELPER T converted(T a) { return a; }
HELPER f16 converted(f16 a) { return a + (f16)0; }
HELPER f16x2 converted(f16x2 a) { return a + (f16)0; }
HELPER f16x4 converted(f16x4 a) { return a + (f16)0; }
ANY HELPER T chosen(T a) {
  if constexpr (__is_floating_point(T)) return opaque(a);
  else return a;
}
ANY HELPER T lesser(T a, T b) { return a < b ? chosen(a) : b; }
ANY HELPER T greater(T a, T b) { return a > b ? chosen(a) : b; }

ANY HELPER T quotient(T a, T b) { return b == 0 || (b == (T)-1 && b < 0) ? a : (T)(a / b); }
ANY HELPER T remainder_(T a, T b) { return b == 0 || (b == (T)-1 && b < 0) ? a : (T)(a % b); }
ANY HELPER T distance(T a, T b) { return a > b ? (T)((u64)a - (u64)b) : (T)((u64)b - (u64)a); }
ANY HELPER bool sumOverflows(T a, T b) { return __builtin_add_overflow(a, b, &a); }
ANY HELPER bool productOverflows(T a, T b) { return __builtin_mul_overflow(a, b, &a); }
ANY CALLED T through(const T* pointer, u32 index) { return pointer[index]; }

// The sign and payload of a NaN, and which zero is the smaller, differ between machines.
ANY HELPER T quiet(T a) { return a == a ? a : (T)__builtin_nanf(""); }
ANY HELPER T minimum(T a, T b) { return __builtin_elementwise_min(a, b) + (T)0; }
ANY HELPER T maximum(T a, T b) { return __builtin_elementwise_max(a, b) + (T)0; }
ANY HELPER T fused(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
#ifndef __HIP__
// The host would go through float, and round twice.
HELPER f16 fused(f16 a, f16 b, f16 c) { return (f16)((f64)a * (f64)b + (f64)c); }
HELPER f16x2 fused(f16x2 a, f16x2 b, f16x2 c) { return {fused(a[0], b[0], c[0]), fused(a[1], b[1], c[1])}; }
HELPER f16x4 fused(f16x4 a, f16x4 b, f16x4 c) {
  a.lo = fused(a.lo, b.lo, c.lo);
  a.hi = fused(a.hi, b.hi, c.hi);
  return a;
}
#endif

template <class T, class F> HELPER T truncated(F a) {
  constexpr bool isSigned = (T)-1 < 0;
  constexpr f32 limit = (f32)(1ull << (8 * sizeof(T) - 1)) * (isSigned ? 1 : 2);
  return a > (isSigned ? -limit : -1.0f) && a < limit ? (T)a : (T)7;
}

ANY HELPER T bits(T a) { return a; }
HELPER u16 bits(f16 a) { return __builtin_bit_cast(u16, quiet(a)); }
HELPER u32 bits(f32 a) { return __builtin_bit_cast(u32, quiet(a)); }
HELPER u64 bits(f64 a) { return __builtin_bit_cast(u64, quiet(a)); }

// Each result has a row of the output to itself.
ANY HELPER void store(u64* row, u32 thread, T value) { ((T*)row)[thread] = value; }
#define RESULT(row, value) store(out + row * THREADS, t, bits(value))
