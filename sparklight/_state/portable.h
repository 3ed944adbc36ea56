/* Compiler built-ins that Cython cannot say. */
#ifndef SL_PORTABLE_H
#define SL_PORTABLE_H
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define SL_BIG_ENDIAN 1
#else
#define SL_BIG_ENDIAN 0
#endif

#ifdef __GNUC__
#define sl_lowest_bit(bits) __builtin_ctzll(bits)
#define sl_prefetch(address) __builtin_prefetch(address)
#define sl_share_byte(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define sl_peek_byte(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#else
static __inline int sl_lowest_bit(uint64_t bits) {
    int index = 0;
    while (!(bits >> index & 1)) index++;
    return index;
}
#define sl_prefetch(address) ((void)0)
#define sl_share_byte(address, value) (*(volatile uint8_t *)(address) = (value))
#define sl_peek_byte(address) (*(volatile uint8_t *)(address))
#endif

/* Large blocks bypass malloc, whose holes stay resident, and the largest ask for huge pages. */
#ifdef __linux__
#include <sys/mman.h>
#define SL_MAPS_PAGES 1
static inline void *sl_map_pages(size_t size, int are_huge) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    if (are_huge) madvise(pages, size, MADV_HUGEPAGE);
    return pages;
}
#define sl_unmap_pages(pages, size) munmap(pages, size)
#else
#define SL_MAPS_PAGES 0
#define sl_map_pages(size, are_huge) NULL
#define sl_unmap_pages(pages, size) ((void)0)
#endif

#endif
