/* Atomic words and spinning, for the thread pool. Without them every task runs on the caller. */
#ifndef SL_ATOMICS_H
#define SL_ATOMICS_H
#include <stdint.h>

#if defined(__GNUC__) && !defined(__wasm__)
#define SL_HAS_THREADS 1
#define sl_load(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define sl_store(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define sl_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_ACQ_REL)
#define sl_replace(word, old, new) __sync_bool_compare_and_swap(word, old, new)
#else
#define SL_HAS_THREADS 0
#define sl_load(word) (*(word))
#define sl_store(word, value) (*(word) = (value))
#define sl_add(word, value) (*(word) += (value))
#define sl_replace(word, old, new) (*(word) == (old) ? (*(word) = (new), 1) : 0)
#endif

#if SL_HAS_THREADS && defined(__x86_64__)
#define sl_pause() __builtin_ia32_pause()
#elif SL_HAS_THREADS && defined(__aarch64__)
#define sl_pause() __asm__ volatile("isb")
#else
#define sl_pause() ((void)0)
#endif

#if !SL_HAS_THREADS
#define sl_yield() ((void)0)
#elif defined(_WIN32)
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define sl_yield() SwitchToThread()
#else
#include <sched.h>
#define sl_yield() sched_yield()
#endif

#endif
