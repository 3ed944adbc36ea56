"""XXH3-64, Yann Collet's hash. It gives the same answer in either byte order."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from sparklight.simd import SELECTED


cdef extern from "sparklight/_state/stripes.h" nogil:
    ctypedef void (*Stripes "sl_stripes")(uint64_t*, const uint8_t*, const uint8_t*, size_t) noexcept
    const bint SL_BIG_ENDIAN
    Stripes sl_stripes_128, sl_stripes_256
    uint64_t fold_product "sl_fold_product"(uint64_t a, uint64_t b)

cdef enum:
    SECRET_SIZE = 192
    SECRET_WORDS = 24
    STRIPE = 64
    STRIPES_A_BLOCK = 16

cdef const uint64_t P32_1 = 0x9E3779B1U
cdef const uint64_t P32_2 = 0x85EBCA77U
cdef const uint64_t P32_3 = 0xC2B2AE3DU

cdef extern from * nogil:  # Cython would write these in decimal and drop their suffix.
    const uint64_t P64_1 "0x9E3779B185EBCA87ULL"
    const uint64_t P64_2 "0xC2B2AE3D27D4EB4FULL"
    const uint64_t P64_3 "0x165667B19E3779F9ULL"
    const uint64_t P64_4 "0x85EBCA77C2B2AE63ULL"
    const uint64_t P64_5 "0x27D4EB2F165667C5ULL"

cdef bytes secret_bytes = bytes.fromhex(
    "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
    "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
    "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
    "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
    "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
    "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e"
)
cdef const uint8_t* SECRET = secret_bytes


cdef inline uint32_t swap32(uint32_t x) noexcept nogil:
    return x << 24 | (x & 0xFF00U) << 8 | (x >> 8 & 0xFF00U) | x >> 24


cdef inline uint64_t swap64(uint64_t x) noexcept nogil:
    return <uint64_t>swap32(<uint32_t>x) << 32 | swap32(<uint32_t>(x >> 32))


cdef inline uint64_t read32(const uint8_t* at) noexcept nogil:
    cdef uint32_t word
    memcpy(&word, at, 4)
    return swap32(word) if SL_BIG_ENDIAN else word


cdef inline uint64_t read64(const uint8_t* at) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, at, 8)
    return swap64(word) if SL_BIG_ENDIAN else word


cdef inline uint64_t rotate(uint64_t x, int bits) noexcept nogil:
    return x << bits | x >> (64 - bits)


cdef inline uint64_t avalanche(uint64_t x) noexcept nogil:
    x = (x ^ x >> 37) * 0x165667919E3779F9ULL
    return x ^ x >> 32


cdef inline uint64_t short_avalanche(uint64_t x) noexcept nogil:
    x = (x ^ x >> 33) * P64_2
    x = (x ^ x >> 29) * P64_3
    return x ^ x >> 32


cdef uint64_t hash_short(const uint8_t* data, size_t size, uint64_t seed) noexcept nogil:
    """Up to 16 bytes."""
    cdef uint64_t low, high, x
    if size > 8:
        low = read64(data) ^ ((read64(SECRET + 24) ^ read64(SECRET + 32)) + seed)
        high = read64(data + size - 8) ^ ((read64(SECRET + 40) ^ read64(SECRET + 48)) - seed)
        return avalanche(size + swap64(low) + high + fold_product(low, high))
    if size >= 4:
        seed ^= <uint64_t>swap32(<uint32_t>seed) << 32
        x = (read32(data + size - 4) + (read32(data) << 32)) ^ ((read64(SECRET + 8) ^ read64(SECRET + 16)) - seed)
        x = (x ^ rotate(x, 49) ^ rotate(x, 24)) * 0x9FB21C651E98DF25ULL
        x = (x ^ ((x >> 35) + size)) * 0x9FB21C651E98DF25ULL
        return x ^ x >> 28
    if size:
        x = <uint64_t>data[0] << 16 | <uint64_t>data[size >> 1] << 24 | data[size - 1] | size << 8
        return short_avalanche(x ^ ((read32(SECRET) ^ read32(SECRET + 4)) + seed))
    return short_avalanche(seed ^ read64(SECRET + 56) ^ read64(SECRET + 64))


cdef inline uint64_t mix16(const uint8_t* data, const uint8_t* secret, uint64_t seed) noexcept nogil:
    return fold_product(read64(data) ^ (read64(secret) + seed), read64(data + 8) ^ (read64(secret + 8) - seed))


cdef uint64_t hash_medium(const uint8_t* data, size_t size, uint64_t seed) noexcept nogil:
    """From 17 to 240 bytes."""
    cdef uint64_t total = size * P64_1
    cdef size_t i
    if size <= 128:
        for i in range((size + 31) // 32):
            total += mix16(data + 16 * i, SECRET + 32 * i, seed)
            total += mix16(data + size - 16 * (i + 1), SECRET + 32 * i + 16, seed)
        return avalanche(total)
    for i in range(8):
        total += mix16(data + 16 * i, SECRET + 16 * i, seed)
    total = avalanche(total)
    for i in range(8, size // 16):
        total += mix16(data + 16 * i, SECRET + 16 * (i - 8) + 3, seed)
    return avalanche(total + mix16(data + size - 16, SECRET + 119, seed))


cdef void scalar_stripes(uint64_t* sums, const uint8_t* data, const uint8_t* secret, size_t count) noexcept nogil:
    cdef uint64_t word, keyed
    cdef size_t i, k
    for i in range(count):
        for k in range(8):
            word = read64(data + STRIPE * i + 8 * k)
            keyed = word ^ read64(secret + 8 * (i + k))
            sums[k ^ 1] += word
            sums[k] += <uint32_t>keyed * (keyed >> 32)


cdef Stripes add_stripes = scalar_stripes
if SELECTED != "scalar" and sl_stripes_128 != NULL:
    add_stripes = sl_stripes_256 if SELECTED.startswith("avx") else sl_stripes_128


cdef uint64_t hash_long(const uint8_t* data, size_t size, const uint8_t* secret) noexcept nogil:
    cdef uint64_t[8] sums = [P32_3, P64_1, P64_2, P64_3, P64_4, P32_2, P64_5, P32_1]
    cdef size_t stripes = (size - 1) // STRIPE, done = 0, k
    while stripes - done >= STRIPES_A_BLOCK:
        add_stripes(sums, data + STRIPE * done, secret, STRIPES_A_BLOCK)
        for k in range(8):
            sums[k] = (sums[k] ^ sums[k] >> 47 ^ read64(secret + SECRET_SIZE - STRIPE + 8 * k)) * P32_1
        done += STRIPES_A_BLOCK
    add_stripes(sums, data + STRIPE * done, secret, stripes - done)
    add_stripes(sums, data + size - STRIPE, secret + SECRET_SIZE - STRIPE - 7, 1)

    cdef uint64_t total = size * P64_1
    for k in range(0, 8, 2):
        total += fold_product(sums[k] ^ read64(secret + 11 + 8 * k), sums[k + 1] ^ read64(secret + 19 + 8 * k))
    return avalanche(total)


cdef uint64_t xxh3(const void* data, size_t size, uint64_t seed) noexcept nogil:
    cdef uint64_t[SECRET_WORDS] seeded
    cdef uint64_t word
    cdef int k
    if size <= 16:
        return hash_short(<const uint8_t*>data, size, seed)
    if size <= 240:
        return hash_medium(<const uint8_t*>data, size, seed)
    if seed == 0:
        return hash_long(<const uint8_t*>data, size, SECRET)
    for k in range(SECRET_WORDS):
        word = read64(SECRET + 8 * k) + (0 - seed if k & 1 else seed)
        seeded[k] = swap64(word) if SL_BIG_ENDIAN else word
    return hash_long(<const uint8_t*>data, size, <const uint8_t*>seeded)


def hash_bytes(data, uint64_t seed=0):
    """The XXH3-64 of a contiguous buffer."""
    cdef Py_buffer view
    PyObject_GetBuffer(data, &view, PyBUF_SIMPLE)
    cdef uint64_t result = xxh3(view.buf, view.len, seed)
    PyBuffer_Release(&view)
    return result
