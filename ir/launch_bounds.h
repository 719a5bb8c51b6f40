/* The block sizes that a GPU can launch. ptxas does not check them. */
#ifndef IR_LAUNCH_BOUNDS_H
#define IR_LAUNCH_BOUNDS_H

#include "tree/constant.h"

enum { MAX_BLOCK_THREADS = 1024, MAX_BLOCK_DEPTH = 64, WARP_THREADS = 32, MAX_THREAD_REGISTERS = 255 };

/* It saturates. */
static inline uint64_t block_threads(Dim3 block) {
    uint64_t threads = 1;
    for (size_t i = 0; i < COUNT_OF(block.size); i++)
        if (__builtin_mul_overflow(threads, block.size[i], &threads))
            return UINT64_MAX;
    return threads;
}

static inline bool block_within_limits(Dim3 block) {
    return block_threads(block) <= MAX_BLOCK_THREADS && block.size[2] <= MAX_BLOCK_DEPTH;
}

/* The most registers that each of so many threads, at least 1, can have. Each quarter of a multiprocessor has
 * 512 for a lane, shares them among its warps, and hands them out by 8. */
static inline unsigned block_register_limit(uint64_t threads) {
    uint64_t warps_in_a_quarter = (threads - 1) / WARP_THREADS / 4 + 1;
    unsigned limit = (unsigned)(512 / warps_in_a_quarter / 8 * 8);
    return limit < MAX_THREAD_REGISTERS ? limit : MAX_THREAD_REGISTERS;
}

#endif
