/* Tests a box against a tree node's eight entries along one axis, giving a bit for each overlap. */
#ifndef SL_TREE_H
#define SL_TREE_H

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
static inline unsigned sl_overlaps(const float *lows, const float *highs, float low, float high) {
    unsigned bits = 0;
    for (int k = 0; k < 8; k += 4) {
        __m128 below = _mm_cmple_ps(_mm_loadu_ps(lows + k), _mm_set1_ps(high));
        __m128 above = _mm_cmple_ps(_mm_set1_ps(low), _mm_loadu_ps(highs + k));
        bits |= (unsigned)_mm_movemask_ps(_mm_and_ps(below, above)) << k;
    }
    return bits;
}
#else
static inline unsigned sl_overlaps(const float *lows, const float *highs, float low, float high) {
    unsigned bits = 0;
    for (int k = 0; k < 8; k++) bits |= (unsigned)((lows[k] <= high) & (low <= highs[k])) << k;
    return bits;
}
#endif

#endif
