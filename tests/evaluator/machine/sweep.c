/* Runs many lone threads, several at a time, which is quick enough to try every value of 16 bits. */
#include "memory.h"
#include "operations.h"

#include <string.h>

enum { LANES = 64, MAX_STORES = 50000, MAX_BRANCHES = 100000, REWRITTEN_BRANCHES = 20 * MAX_BRANCHES };

typedef struct {
    const uint64_t *inputs; /* all of memory, repeated without end */
    size_t input_mask;
    size_t block[3];
    uint64_t (*registers)[LANES]; /* room for those of either program */
} Sweep;

typedef struct {
    size_t finished, count;
    uint64_t stores[MAX_STORES][2]; /* address and value */
} Trace;

const Trace *sweep_trace(const Program *program, const Sweep *sweep, size_t thread);
/* The first thread whose stores differ or whose original does not end, or `threads`, a multiple of LANES. */
size_t sweep_compare(const Program *original, const Program *rewritten, const Sweep *sweep, size_t threads);

/* The threads that stand at one step. */
typedef struct {
    size_t count;
    unsigned lanes[LANES];
} Group;

#define for_each_lane(group)                                                                                 \
    for (size_t i = 0, count = (group)->count, lane; i < count && (lane = (group)->lanes[i], true); i++)
#define A number_of(registers[at->a.slot][lane], at->a)
#define B number_of(registers[at->b.slot][lane], at->b)
#define C number_of(registers[at->c.slot][lane], at->c)
#define D number_of(registers[at->d.slot][lane], at->d)

typedef void Step(const Instruction *at, uint64_t (*registers)[LANES], const Group *group);

#define AS_FUNCTION(name, value)                                                                             \
    static void do_##name(const Instruction *restrict at, uint64_t(*restrict registers)[LANES],              \
                          const Group *group) {                                                              \
        for_each_lane (group)                                                                                \
            registers[at->result.slot][lane] = fit(value, at);                                               \
    }
#define AS_ENTRY(name, value) do_##name,
COMPUTED(AS_FUNCTION)
static Step *const steps[] = {COMPUTED(AS_ENTRY)};

static Memory local;

/* An argument of 64 bits is a pointer to the start of memory. A narrower one differs between threads. */
static uint64_t input(const Sweep *sweep, uint64_t address, unsigned bits, uint64_t thread) {
    if (address >> SPACE_SHIFT == SPACE_PARAM) {
        uint64_t index = address >> 16 & 0xffff;
        if (bits == 64)
            return (index + 1) << 40;
        address = 8 * (thread * (2 * index + 1) + index + (address & 0xffff));
    }
    return sweep->inputs[address >> 3 & sweep->input_mask] >> (address & 7) * 8;
}

static void load(const Instruction *restrict at, const Sweep *sweep, const Group *group) {
    uint64_t(*restrict registers)[LANES] = sweep->registers;
    for_each_lane (group) {
        uint64_t address = ADDRESS, value = input(sweep, address, at->bits, registers[SLOT_CTAID][lane]);
        if (address >> SPACE_SHIFT == SPACE_LOCAL)
            value = memory_load(&local, own_address(address, lane), at->bits / 8, 0);
        registers[at->result.slot][lane] = number_of(value, at->result);
    }
}

static void store(const Instruction *restrict at, uint64_t (*restrict registers)[LANES], const Group *group,
                  Trace *traces) {
    for_each_lane (group) {
        Trace *trace = &traces[lane];
        uint64_t address = ADDRESS;
        if (address >> SPACE_SHIFT == SPACE_LOCAL) {
            memory_store(&local, own_address(address, lane), at->bits / 8, D);
        } else if (trace->count < MAX_STORES) {
            trace->stores[trace->count][0] = address;
            trace->stores[trace->count++][1] = D;
        }
    }
}

/* The first eight threads are the corners of the block. */
static uint64_t thread_index(size_t thread, unsigned axis, size_t size) {
    if (thread < 8 || size == 1)
        return (thread >> axis & 1) * (size - 1);
    return (scramble(thread * 3 + axis) >> 32) * size >> 32;
}

static void start(const Program *program, const Sweep *sweep, size_t first, Trace *traces) {
    uint64_t(*restrict registers)[LANES] = sweep->registers;
    for (size_t slot = 0; slot < program->register_count; slot++) {
        uint64_t value = slot - SLOT_NTID < 3 ? sweep->block[slot - SLOT_NTID] : program->initial[slot];
        for (unsigned lane = 0; lane < LANES; lane++)
            registers[slot][lane] = value;
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        traces[lane].count = traces[lane].finished = 0;
        registers[SLOT_CTAID][lane] = first + lane;
        for (unsigned axis = 0; axis < 3; axis++)
            registers[SLOT_TID + axis][lane] = thread_index(first + lane, axis, sweep->block[axis]);
    }
    memory_clear(&local);
}

#define STOPPED SIZE_MAX

/* Gathers the threads that are furthest behind, and returns their step. */
static size_t gather(const size_t next[LANES], Group *group) {
    size_t step = STOPPED;
    for (unsigned lane = 0; lane < LANES; lane++)
        step = next[lane] < step ? next[lane] : step;
    group->count = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        if (next[lane] == step)
            group->lanes[group->count++] = lane;
    return step;
}

static void run(const Program *program, const Sweep *sweep, size_t first, size_t limit, Trace *traces) {
    uint64_t(*registers)[LANES] = sweep->registers;
    size_t next[LANES] = {0}, branches[LANES] = {0}, step;
    Group group;
    start(program, sweep, first, traces);
    while ((step = gather(next, &group)) != STOPPED) {
        const Instruction *at = &program->code[step];
        for (; at->operation <= DO_store; at = &program->code[++step]) {
            if (at->operation == DO_store)
                store(at, registers, &group, traces);
            else if (at->operation == DO_load)
                load(at, sweep, &group);
            else
                steps[at->operation](at, registers, &group);
        }
        for_each_lane (&group) {
            traces[lane].finished = at->operation >= DO_trap && traces[lane].count < MAX_STORES;
            next[lane] = at->operation == DO_branch_if_equal && A == B ? (size_t)C : step + 1;
            if (traces[lane].finished || traces[lane].count == MAX_STORES || ++branches[lane] > limit)
                next[lane] = STOPPED;
        }
    }
}

static Trace expected[LANES], actual[LANES];

const Trace *sweep_trace(const Program *program, const Sweep *sweep, size_t thread) {
    run(program, sweep, thread, MAX_BRANCHES, actual);
    return actual;
}

static bool agree(const Trace *original, const Trace *rewritten) {
    return original->finished && rewritten->finished && rewritten->count == original->count &&
           !memcmp(original->stores, rewritten->stores, original->count * sizeof *original->stores);
}

size_t sweep_compare(const Program *original, const Program *rewritten, const Sweep *sweep, size_t threads) {
    for (size_t first = 0; first < threads; first += LANES) {
        run(original, sweep, first, MAX_BRANCHES, expected);
        run(rewritten, sweep, first, REWRITTEN_BRANCHES, actual);
        for (unsigned lane = 0; lane < LANES; lane++)
            if (!agree(&expected[lane], &actual[lane]))
                return first + lane;
    }
    return threads;
}
