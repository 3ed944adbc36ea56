/* SL_WIDTH floats that act as one. Each lane computes exactly what a lone float would, on every path. */
#ifndef SL_WIDE_H
#define SL_WIDE_H
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "sparklight/_dmath/inline.h"

#ifndef SL_WIDTH
#define SL_WIDTH 1
#endif

#if SL_WIDTH == 1
typedef float sl_wide;
typedef int32_t sl_mask;
#define sl_splat(x) ((float)(x))
#define sl_select(mask, a, b) ((mask) ? (a) : (b))
#define sl_sqrt(a) sqrtf(a)
#define sl_abs(a) fabsf(a)
#define sl_bits(mask) ((uint32_t)(mask))
#else
typedef float sl_wide __attribute__((vector_size(4 * SL_WIDTH)));
typedef int32_t sl_mask __attribute__((vector_size(4 * SL_WIDTH)));
typedef float sl_four __attribute__((vector_size(16), aligned(4)));
#define sl_splat(x) ((float)(x) - (sl_wide){0}) /* Subtracting +0 changes nothing, not even a −0. */
#define sl_abs(a) ((sl_wide)((sl_mask)(a) & 0x7fffffff))
#endif

#define sl_less(a, b) ((a) < (b))

#if SL_WIDTH == 16 && defined(__AVX512F__)
#include <immintrin.h>
#define SL_X86(name) _mm512_##name
#define sl_bits(mask) ((uint32_t)_mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask)))
#elif SL_WIDTH == 8 && defined(__AVX2__)
#include <immintrin.h>
#define SL_X86(name) _mm256_##name
#define sl_bits(mask) ((uint32_t)_mm256_movemask_ps((__m256)(mask)))
#elif SL_WIDTH == 4 && defined(__SSE2__)
#include <emmintrin.h>
#define SL_X86(name) _mm_##name
#define sl_bits(mask) ((uint32_t)_mm_movemask_ps((__m128)(mask)))
#endif

#if SL_WIDTH > 1
SL_INLINE sl_wide sl_select(sl_mask mask, sl_wide a, sl_wide b) {
#if SL_WIDTH == 8 && defined(SL_X86)
    return _mm256_blendv_ps(b, a, (__m256)mask);
#else
    return (sl_wide)(((sl_mask)a & mask) | ((sl_mask)b & ~mask));
#endif
}
#endif

#ifdef SL_X86
/* These instructions are compare-and-select, signed zeros and NaN included. */
#define sl_min(a, b) SL_X86(min_ps)(a, b)
#define sl_max(a, b) SL_X86(max_ps)(a, b)
#define sl_sqrt(a) SL_X86(sqrt_ps)(a)
#else
SL_INLINE sl_wide sl_min(sl_wide a, sl_wide b) { return sl_select(a < b, a, b); }
SL_INLINE sl_wide sl_max(sl_wide a, sl_wide b) { return sl_select(a > b, a, b); }
#if SL_WIDTH > 1
SL_INLINE sl_wide sl_sqrt(sl_wide a) {
    for (int i = 0; i < SL_WIDTH; i++) a[i] = sqrtf(a[i]);
    return a;
}
SL_INLINE uint32_t sl_bits(sl_mask mask) {
    uint32_t bits = 0;
    for (int i = 0; i < SL_WIDTH; i++) bits |= (uint32_t)(mask[i] & 1) << i;
    return bits;
}
#endif
#endif

/* Rows of four floats, turned so that each lane holds one row. */
typedef struct { sl_wide x, y, z, w; } sl_quad;

/* Lane i's row is `scale` × `indices[i × stride]` bytes past `base`. */
#define SL_ROW(i) ((char *)base + (size_t)indices[(i) * stride] * scale)

#if SL_WIDTH == 1
SL_INLINE sl_quad sl_gather(const void *base, const uint32_t *indices, int stride, size_t scale) {
    sl_quad rows;
    memcpy(&rows, SL_ROW(0), 16);
    return rows;
}
SL_INLINE void sl_scatter(void *base, const uint32_t *indices, int stride, size_t scale, sl_quad rows) {
    memcpy(SL_ROW(0), &rows, 16);
}
#else
/* A shuffle that does the same in each group of four lanes. Picks 0 to 3 are from a, and 4 to 7 from b. */
#define SL_PICK(group, pick) (4 * (group) + ((pick) & 3) + ((pick) >> 2) * SL_WIDTH)
#define SL_GROUP(g, p, q, r, s) SL_PICK(g, p), SL_PICK(g, q), SL_PICK(g, r), SL_PICK(g, s)
#if SL_WIDTH == 4
#define SL_PICKS(...) SL_GROUP(0, __VA_ARGS__)
#elif SL_WIDTH == 8
#define SL_PICKS(...) SL_GROUP(0, __VA_ARGS__), SL_GROUP(1, __VA_ARGS__)
#else
#define SL_PICKS(...) \
    SL_GROUP(0, __VA_ARGS__), SL_GROUP(1, __VA_ARGS__), SL_GROUP(2, __VA_ARGS__), SL_GROUP(3, __VA_ARGS__)
#endif
#ifdef __clang__
#define SL_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, SL_PICKS(__VA_ARGS__))
#else
#define SL_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (sl_mask){SL_PICKS(__VA_ARGS__)})
#endif

SL_INLINE sl_quad sl_transpose(sl_quad in) {
    sl_wide a = SL_SHUFFLE(in.x, in.y, 0, 4, 1, 5), b = SL_SHUFFLE(in.z, in.w, 0, 4, 1, 5);
    sl_wide c = SL_SHUFFLE(in.x, in.y, 2, 6, 3, 7), d = SL_SHUFFLE(in.z, in.w, 2, 6, 3, 7);
    return (sl_quad){SL_SHUFFLE(a, b, 0, 1, 4, 5), SL_SHUFFLE(a, b, 2, 3, 6, 7),
                     SL_SHUFFLE(c, d, 0, 1, 4, 5), SL_SHUFFLE(c, d, 2, 3, 6, 7)};
}

#define SL_FOUR(i) (*(sl_four *)SL_ROW(i))

/* Rows k, k + 4, and so on, side by side. */
SL_INLINE sl_wide sl_load_rows(const void *base, const uint32_t *indices, int stride, size_t scale, int k) {
#if SL_WIDTH == 8 && defined(SL_X86)
    return _mm256_insertf128_ps(_mm256_castps128_ps256(SL_FOUR(k)), SL_FOUR(k + 4), 1);
#elif SL_WIDTH == 16 && defined(SL_X86)
    __m512 half = _mm512_insertf32x4(_mm512_castps128_ps512(SL_FOUR(k)), SL_FOUR(k + 4), 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(half, SL_FOUR(k + 8), 2), SL_FOUR(k + 12), 3);
#else
    sl_wide rows;
    for (int g = 0; g < SL_WIDTH / 4; g++) memcpy((char *)&rows + 16 * g, SL_ROW(k + 4 * g), 16);
    return rows;
#endif
}

SL_INLINE void sl_store_rows(void *base, const uint32_t *indices, int stride, size_t scale, int k, sl_wide rows) {
#if SL_WIDTH == 8 && defined(SL_X86)
    SL_FOUR(k) = _mm256_castps256_ps128(rows);
    SL_FOUR(k + 4) = _mm256_extractf128_ps(rows, 1);
#elif SL_WIDTH == 16 && defined(SL_X86)
    SL_FOUR(k) = _mm512_castps512_ps128(rows);
    SL_FOUR(k + 4) = _mm512_extractf32x4_ps(rows, 1);
    SL_FOUR(k + 8) = _mm512_extractf32x4_ps(rows, 2);
    SL_FOUR(k + 12) = _mm512_extractf32x4_ps(rows, 3);
#else
    for (int g = 0; g < SL_WIDTH / 4; g++) memcpy(SL_ROW(k + 4 * g), (char *)&rows + 16 * g, 16);
#endif
}

SL_INLINE sl_quad sl_gather(const void *base, const uint32_t *indices, int stride, size_t scale) {
    return sl_transpose((sl_quad){
        sl_load_rows(base, indices, stride, scale, 0), sl_load_rows(base, indices, stride, scale, 1),
        sl_load_rows(base, indices, stride, scale, 2), sl_load_rows(base, indices, stride, scale, 3)});
}

SL_INLINE void sl_scatter(void *base, const uint32_t *indices, int stride, size_t scale, sl_quad lanes) {
    sl_quad rows = sl_transpose(lanes);
    sl_store_rows(base, indices, stride, scale, 0, rows.x);
    sl_store_rows(base, indices, stride, scale, 1, rows.y);
    sl_store_rows(base, indices, stride, scale, 2, rows.z);
    sl_store_rows(base, indices, stride, scale, 3, rows.w);
}
#endif

#endif
