/* Vectors must stay in registers, so a header's helpers are inlined even at -O0. */
#ifndef SL_INLINE
#ifdef __GNUC__
#define SL_INLINE static inline __attribute__((always_inline))
#else
#define SL_INLINE static __forceinline
#endif
#endif
