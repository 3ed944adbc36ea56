/* Doubles side by side: half as many as a SIMD path has floats. Every wide path has fused multiply-add. */
#ifndef SL_DOUBLES_H
#define SL_DOUBLES_H
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "sparklight/_dmath/inline.h"

#if SL_WIDTH == 1
#define SL_DOUBLES 1
typedef double sl_doubles;
typedef uint64_t sl_words;
#define sl_splat(x) ((double)(x))
#define sl_mask(condition) ((uint64_t)0 - (condition))
#else
#define SL_DOUBLES (SL_WIDTH / 2)
typedef double sl_doubles __attribute__((vector_size(8 * SL_DOUBLES)));
typedef uint64_t sl_words __attribute__((vector_size(8 * SL_DOUBLES)));
#define sl_splat(x) ((double)(x) - (sl_doubles){0})
#define sl_mask(condition) ((sl_words)(condition))
#endif

typedef union { sl_doubles doubles; sl_words words; double each[SL_DOUBLES]; uint64_t word[SL_DOUBLES]; } sl_lanes;
typedef struct { sl_doubles a, b, c, d; } sl_row;

SL_INLINE sl_words sl_words_of(sl_doubles a) { sl_lanes both; both.doubles = a; return both.words; }
SL_INLINE sl_doubles sl_doubles_of(sl_words a) { sl_lanes both; both.words = a; return both.doubles; }
SL_INLINE double sl_lane(sl_doubles a, int i) { sl_lanes both; both.doubles = a; return both.each[i]; }
SL_INLINE sl_doubles sl_load(const double *from) { sl_doubles a; memcpy(&a, from, sizeof a); return a; }
SL_INLINE void sl_store(double *to, sl_doubles a) { memcpy(to, &a, sizeof a); }
#define sl_less(a, b) sl_mask((a) < (b))
#define sl_equal(a, b) sl_mask((a) == (b))

SL_INLINE sl_doubles sl_select(sl_words mask, sl_doubles a, sl_doubles b) {
    return sl_doubles_of((sl_words_of(a) & mask) | (sl_words_of(b) & ~mask));
}

#if SL_DOUBLES == 8 && defined(__AVX512F__)
#include <immintrin.h>
#define sl_mul_add(a, b, c) _mm512_fmadd_pd(a, b, c)
#define sl_sqrt(a) _mm512_sqrt_pd(a)
#define sl_has_nan(a) (_mm512_cmp_pd_mask(a, a, _CMP_UNORD_Q) != 0)
#define SL_TWO_ROWS(i, j) _mm512_insertf64x4(_mm512_castpd256_pd512(SL_ROW(i)), SL_ROW(j), 1)
#define SL_ROW(i) _mm256_loadu_pd(table + 4 * at.word[i])
SL_INLINE sl_row sl_rows(const double *table, sl_words indices) {
    sl_lanes at = {.words = indices};
    __m512d p = SL_TWO_ROWS(0, 2), q = SL_TWO_ROWS(1, 3), r = SL_TWO_ROWS(4, 6), s = SL_TWO_ROWS(5, 7);
    __m512d ac = _mm512_unpacklo_pd(p, q), bd = _mm512_unpackhi_pd(p, q);
    __m512d later_ac = _mm512_unpacklo_pd(r, s), later_bd = _mm512_unpackhi_pd(r, s);
    return (sl_row){_mm512_shuffle_f64x2(ac, later_ac, 0x88), _mm512_shuffle_f64x2(bd, later_bd, 0x88),
                    _mm512_shuffle_f64x2(ac, later_ac, 0xdd), _mm512_shuffle_f64x2(bd, later_bd, 0xdd)};
}
#elif SL_DOUBLES == 4 && defined(__FMA__)
#include <immintrin.h>
#define sl_mul_add(a, b, c) _mm256_fmadd_pd(a, b, c)
#define sl_sqrt(a) _mm256_sqrt_pd(a)
#define sl_has_nan(a) (_mm256_movemask_pd(_mm256_cmp_pd(a, a, _CMP_UNORD_Q)) != 0)
#define SL_HALF(i, half) _mm_loadu_pd(table + 4 * at.word[i] + 2 * (half))
#define SL_HALVES(i, half) _mm256_insertf128_pd(_mm256_castpd128_pd256(SL_HALF(i, half)), SL_HALF(i + 2, half), 1)
SL_INLINE sl_row sl_rows(const double *table, sl_words indices) {
    sl_lanes at = {.words = indices};
    __m256d p = SL_HALVES(0, 0), q = SL_HALVES(1, 0), r = SL_HALVES(0, 1), s = SL_HALVES(1, 1);
    return (sl_row){_mm256_unpacklo_pd(p, q), _mm256_unpackhi_pd(p, q), _mm256_unpacklo_pd(r, s), _mm256_unpackhi_pd(r, s)};
}
#elif SL_DOUBLES == 2 && defined(__aarch64__)
#include <arm_neon.h>
#define sl_mul_add(a, b, c) vfmaq_f64(c, a, b)
#define sl_sqrt(a) vsqrtq_f64(a)
SL_INLINE int sl_has_nan(sl_doubles a) { return (a[0] != a[0]) | (a[1] != a[1]); }
SL_INLINE sl_row sl_rows(const double *table, sl_words indices) {
    const double *p = table + 4 * indices[0], *q = table + 4 * indices[1];
    return (sl_row){{p[0], q[0]}, {p[1], q[1]}, {p[2], q[2]}, {p[3], q[3]}};
}
#elif SL_DOUBLES == 1
#define sl_mul_add(a, b, c) ((a) * (b) + (c))
#define sl_sqrt(a) sqrt(a)
#define sl_has_nan(a) ((a) != (a))
SL_INLINE sl_row sl_rows(const double *table, sl_words index) {
    sl_row row;
    memcpy(&row, table + 4 * index, sizeof row);
    return row;
}
#else /* A width without its instructions, which lets any processor check it. */
#define SL_EACH_LANE for (int i = 0; i < SL_DOUBLES; i++)
SL_INLINE sl_doubles sl_mul_add(sl_doubles a, sl_doubles b, sl_doubles c) {
    SL_EACH_LANE a[i] = fma(a[i], b[i], c[i]);
    return a;
}
SL_INLINE sl_doubles sl_sqrt(sl_doubles a) { SL_EACH_LANE a[i] = sqrt(a[i]); return a; }
SL_INLINE int sl_has_nan(sl_doubles a) { SL_EACH_LANE if (a[i] != a[i]) return 1; return 0; }
SL_INLINE sl_row sl_rows(const double *table, sl_words indices) {
    sl_row row;
    SL_EACH_LANE {
        const double *own = table + 4 * indices[i];
        row.a[i] = own[0], row.b[i] = own[1], row.c[i] = own[2], row.d[i] = own[3];
    }
    return row;
}
#endif

#endif
