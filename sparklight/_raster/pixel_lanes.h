/* SL_WIDTH pixels at a time. A pixel is the number 0xAABBGGRR, whose bytes in memory are always R, G, B, A.
   A "pair" is a word that holds two 16-bit numbers. */
#ifndef SL_PIXEL_LANES_H
#define SL_PIXEL_LANES_H

#include <stdint.h>
#include <string.h>

#include "sparklight/_state/portable.h"

#if SL_WIDTH == 1

typedef uint32_t sl_words;
typedef float sl_reals;

static inline sl_words px_load(const uint32_t *from) {
    const uint8_t *b = (const uint8_t *)from;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}
static inline void px_store(uint32_t *to, sl_words v) {
    const uint8_t b[4] = {(uint8_t)v, (uint8_t)(v >> 8), (uint8_t)(v >> 16), (uint8_t)(v >> 24)};
    memcpy(to, b, 4);
}
static inline sl_words px_gather(const uint32_t *from, const sl_words *index) { return px_load(from + *index); }
static inline sl_words px_words(uint32_t x) { return x; }
static inline sl_reals px_reals(float x) { return x; }
static inline sl_words px_lane_numbers(void) { return 0; }
static inline sl_words px_is_less(sl_words a, sl_words b) { return a < b ? 0xFFFFFFFFu : 0; }
static inline sl_words px_truncate(sl_reals x) { return (uint32_t)(int32_t)x; }
static inline sl_reals px_to_reals(sl_words x) { return (float)(int32_t)x; }
static inline sl_reals px_max(sl_reals a, sl_reals b) { return a > b ? a : b; }
static inline sl_reals px_min(sl_reals a, sl_reals b) { return a < b ? a : b; }
static inline sl_words px_multiply_pairs(sl_words a, sl_words b) {
    return (a & 0xFFFF) * (b & 0xFFFF) | (a >> 16) * (b >> 16) << 16;
}

#else

typedef uint32_t sl_words __attribute__((vector_size(4 * SL_WIDTH)));
typedef int32_t sl_signed_words __attribute__((vector_size(4 * SL_WIDTH)));
typedef uint16_t sl_half_words __attribute__((vector_size(4 * SL_WIDTH)));
typedef float sl_reals __attribute__((vector_size(4 * SL_WIDTH)));

#if SL_WIDTH == 8
#define PX_EACH_LANE(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)}
#else
#define PX_EACH_LANE(F) {F(0), F(1), F(2), F(3)}
#endif
#define PX_SAME(lane) x
#define PX_NUMBER(lane) lane
#define PX_FETCH(lane) from[((const uint32_t *)index)[lane]]

static inline sl_words px_load(const uint32_t *from) { sl_words v; memcpy(&v, from, sizeof v); return v; }
static inline void px_store(uint32_t *to, sl_words v) { memcpy(to, &v, sizeof v); }
static inline sl_words px_words(uint32_t x) { return (sl_words)PX_EACH_LANE(PX_SAME); }
static inline sl_reals px_reals(float x) { return (sl_reals)PX_EACH_LANE(PX_SAME); }
static inline sl_words px_lane_numbers(void) { return (sl_words)PX_EACH_LANE(PX_NUMBER); }
static inline sl_words px_is_less(sl_words a, sl_words b) { return (sl_words)((sl_signed_words)a < (sl_signed_words)b); }
static inline sl_words px_truncate(sl_reals x) { return (sl_words)__builtin_convertvector(x, sl_signed_words); }
static inline sl_reals px_to_reals(sl_words x) { return __builtin_convertvector((sl_signed_words)x, sl_reals); }
static inline sl_words px_multiply_pairs(sl_words a, sl_words b) { return (sl_words)((sl_half_words)a * (sl_half_words)b); }

/* On every path, max and min give `b` when `a` is NaN. */
#if SL_WIDTH == 8
#include <immintrin.h>
static inline sl_reals px_max(sl_reals a, sl_reals b) { return _mm256_max_ps(a, b); }
static inline sl_reals px_min(sl_reals a, sl_reals b) { return _mm256_min_ps(a, b); }
#elif defined(__SSE2__)
#include <emmintrin.h>
static inline sl_reals px_max(sl_reals a, sl_reals b) { return _mm_max_ps(a, b); }
static inline sl_reals px_min(sl_reals a, sl_reals b) { return _mm_min_ps(a, b); }
#else
static inline sl_reals px_pick(sl_words mask, sl_reals a, sl_reals b) {
    return (sl_reals)((mask & (sl_words)a) | (~mask & (sl_words)b));
}
static inline sl_reals px_max(sl_reals a, sl_reals b) { return px_pick((sl_words)(a > b), a, b); }
static inline sl_reals px_min(sl_reals a, sl_reals b) { return px_pick((sl_words)(a < b), a, b); }
#endif

static inline sl_words px_gather(const uint32_t *from, const sl_words *index) {
#if SL_WIDTH == 8
    /* Broadcasts and blends, since the gather instruction is slower on AMD's Zen. */
#define PX_FETCH_TWO(lane) \
    _mm256_blend_epi32(_mm256_set1_epi32(PX_FETCH(lane)), _mm256_set1_epi32(PX_FETCH(lane + 1)), 0xAA)
    const __m256i low = _mm256_blend_epi32(PX_FETCH_TWO(0), PX_FETCH_TWO(2), 0xCC);
    const __m256i high = _mm256_blend_epi32(PX_FETCH_TWO(4), PX_FETCH_TWO(6), 0xCC);
    return (sl_words)_mm256_blend_epi32(low, high, 0xF0);
#else
    return (sl_words)PX_EACH_LANE(PX_FETCH);
#endif
}

#endif

/* Each half of a pair, at most 255 * 255, divided by 255 and rounded to the nearest. */
static inline sl_words px_pairs_over_255(sl_words x) {
    x += 0x00800080u;
#if SL_WIDTH == 8
    return (sl_words)_mm256_mulhi_epu16((__m256i)x, _mm256_set1_epi16(257));
#elif SL_WIDTH == 4 && defined(__SSE2__)
    return (sl_words)_mm_mulhi_epu16((__m128i)x, _mm_set1_epi16(257));
#else
    return (x + (x >> 8 & 0x00FF00FFu)) >> 8 & 0x00FF00FFu;
#endif
}

#endif
