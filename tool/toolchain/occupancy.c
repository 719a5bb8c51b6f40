#include "tool/toolchain/occupancy.h"

#include "ir/launch_bounds.h"
#include "tool/binary/bytes.h"

/* A multiprocessor's registers are in four equal banks, and a warp takes its own from one of them. */
enum { BANKS = 4, BANK_REGISTERS = 16384, WARP_REGISTER_UNIT = 256 };

typedef struct {
    uint16_t architecture, warps, blocks, shared_kib;
    uint16_t barriers; /* 0 if they set no limit */
} Multiprocessor;

static const Multiprocessor multiprocessors[] = {
    {50, 64, 32, 64, 0},    {52, 64, 32, 96, 0},    {53, 64, 32, 64, 0},    {60, 64, 32, 64, 0},
    {61, 64, 32, 96, 0},    {62, 64, 32, 64, 0},    {70, 64, 32, 96, 0},    {72, 64, 32, 96, 0},
    {75, 32, 16, 64, 0},    {80, 64, 32, 164, 0},   {86, 48, 16, 100, 0},   {87, 48, 16, 164, 0},
    {88, 48, 16, 100, 0},   {89, 48, 24, 100, 0},   {90, 64, 32, 228, 64},  {100, 64, 32, 228, 64},
    {101, 48, 24, 228, 24}, {103, 64, 32, 228, 64}, {110, 48, 24, 228, 24}, {120, 48, 24, 100, 24},
    {121, 48, 24, 100, 24},
};

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t warps_that_fit(uint32_t registers, uint32_t banks) {
    size_t each = round_up((size_t)(registers ? registers : 1) * WARP_THREADS, WARP_REGISTER_UNIT);
    return BANKS * (uint32_t)((size_t)BANK_REGISTERS * banks / BANKS / each);
}

static Dim3 block_of(const CubinFunction *kernel) {
    return (Dim3){{kernel->block[0], kernel->block[1], kernel->block[2]}};
}

uint32_t kernel_declared_threads(const CubinFunction *kernel) {
    uint64_t threads = block_threads(block_of(kernel));
    return threads < UINT32_MAX ? (uint32_t)threads : UINT32_MAX;
}

uint32_t kernel_max_threads(const CubinFunction *kernel, Target architecture) {
    bool has_half =
        architecture.number == 53 || architecture.number == 62; /* of the registers, for a block */
    uint32_t declared = kernel_declared_threads(kernel);
    uint32_t threads =
        least(MAX_BLOCK_THREADS, WARP_THREADS * warps_that_fit(kernel->registers, has_half ? 2 : BANKS));
    if (kernel->requires_block && (declared > threads || !block_within_limits(block_of(kernel))))
        return 0;
    return declared ? least(declared, threads) : threads;
}

/* How many blocks fit, whatever their size. */
static uint32_t block_limit(const CubinFunction *kernel, const Multiprocessor *multiprocessor) {
    bool is_recent = multiprocessor->architecture >= 80;
    size_t shared = round_up((size_t)kernel->shared + (is_recent ? 1024 : 0), is_recent ? 128 : 256);
    uint32_t blocks = multiprocessor->blocks;
    if (shared)
        blocks = least(blocks, (uint32_t)((size_t)multiprocessor->shared_kib * 1024 / shared));
    if (multiprocessor->barriers && kernel->barriers)
        blocks = least(blocks, multiprocessor->barriers / kernel->barriers);
    return blocks;
}

bool kernel_occupancy(const CubinFunction *kernel, Target architecture, uint32_t *percent) {
    const Multiprocessor *multiprocessor = multiprocessors;
    while (multiprocessor->architecture != architecture.number)
        if (++multiprocessor == multiprocessors + COUNT_OF(multiprocessors))
            return false;
    uint32_t room = least(multiprocessor->warps, warps_that_fit(kernel->registers, BANKS));
    uint32_t blocks = block_limit(kernel, multiprocessor);
    uint32_t largest = (kernel_max_threads(kernel, architecture) + WARP_THREADS - 1) / WARP_THREADS;
    uint32_t smallest = kernel_declared_threads(kernel) && largest ? largest : 1;
    uint32_t best = 0;
    for (uint32_t warps = smallest; warps <= largest; warps++) {
        uint32_t resident = warps * least(blocks, room / warps);
        best = resident > best ? resident : best;
    }
    *percent = 100 * best / multiprocessor->warps;
    return true;
}
