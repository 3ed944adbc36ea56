/* XXH3's inner loop, which compilers do not vectorise by themselves, and its wide multiply. */
#ifndef SL_STRIPES_H
#define SL_STRIPES_H
#include <stddef.h>
#include <stdint.h>

#include "portable.h"

typedef void (*sl_stripes)(uint64_t *sums, const uint8_t *data, const uint8_t *secret, size_t count);

static inline uint64_t sl_fold_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = (a0 * b0 >> 32) + (uint32_t)(a1 * b0) + a0 * b1;
    return (a * b) ^ (a1 * b1 + (a1 * b0 >> 32) + (middle >> 32));
#endif
}

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define SL_STRIPE_LOOP(vector, mm, si)                                                          \
    enum { PARTS = 64 / sizeof(vector) };                                                       \
    vector sum[PARTS];                                                                          \
    for (int k = 0; k < PARTS; k++) sum[k] = mm##_loadu_##si((const vector *)sums + k);         \
    for (size_t i = 0; i < count; i++) {                                                        \
        _Pragma("GCC unroll 4") for (int k = 0; k < PARTS; k++) {                               \
            vector words = mm##_loadu_##si((const vector *)(data + 64 * i) + k);                \
            vector keyed = words ^ mm##_loadu_##si((const vector *)(secret + 8 * i) + k);       \
            vector product = mm##_mul_epu32(keyed, mm##_srli_epi64(keyed, 32));                 \
            sum[k] = mm##_add_epi64(sum[k], mm##_add_epi64(product, mm##_shuffle_epi32(words, 0x4e))); \
        }                                                                                       \
    }                                                                                           \
    for (int k = 0; k < PARTS; k++) mm##_storeu_##si((vector *)sums + k, sum[k]);

static void sl_stripes_128(uint64_t *sums, const uint8_t *data, const uint8_t *secret, size_t count) {
    SL_STRIPE_LOOP(__m128i, _mm, si128)
}

__attribute__((target("avx2")))
static void sl_stripes_256(uint64_t *sums, const uint8_t *data, const uint8_t *secret, size_t count) {
    SL_STRIPE_LOOP(__m256i, _mm256, si256)
}
#elif defined(__GNUC__) && defined(__aarch64__) && !SL_BIG_ENDIAN
#include <arm_neon.h>
static void sl_stripes_128(uint64_t *sums, const uint8_t *data, const uint8_t *secret, size_t count) {
    uint64x2_t sum[4];
    for (int k = 0; k < 4; k++) sum[k] = vld1q_u64(sums + 2 * k);
    for (size_t i = 0; i < count; i++) {
        _Pragma("GCC unroll 4") for (int k = 0; k < 4; k++) {
            uint64x2_t words = vreinterpretq_u64_u8(vld1q_u8(data + 64 * i + 16 * k));
            uint64x2_t keyed = words ^ vreinterpretq_u64_u8(vld1q_u8(secret + 8 * i + 16 * k));
            sum[k] += vmlal_u32(vextq_u64(words, words, 1), vmovn_u64(keyed), vshrn_n_u64(keyed, 32));
        }
    }
    for (int k = 0; k < 4; k++) vst1q_u64(sums + 2 * k, sum[k]);
}
#define sl_stripes_256 NULL
#else
#define sl_stripes_128 NULL
#define sl_stripes_256 NULL
#endif

#endif
