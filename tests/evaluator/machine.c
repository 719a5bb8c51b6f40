/* Runs lowered PTX, for several threads at a time. It shares no code with ptxrw: each operand is widened to
 * the number that it stands for, and the result is cut to size afterwards. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef __int128 Number;
typedef unsigned __int128 Bits;

enum { LANES = 64, MAX_STORES = 4096, MAX_BRANCHES = 10000, REWRITTEN_BRANCHES = 20 * MAX_BRANCHES };
/* The first registers of every program. */
enum { SLOT_THREAD, SLOT_TID };

typedef struct {
    uint64_t slot, mask, sign; /* `sign` is the top bit of a signed type, or 0 */
} Place;

typedef struct {
    uint64_t operation, bits, saturates;
    Place result, a, b, c;
} Instruction;

typedef struct {
    const Instruction *code;
    const uint64_t *initial;
    uint64_t (*registers)[LANES];
    size_t register_count;
} Program;

typedef struct {
    const uint64_t *inputs; /* all of memory, repeated without end */
    size_t input_mask;
    size_t block[3];
} Launch;

typedef struct {
    size_t finished, count;
    uint64_t stores[MAX_STORES][2]; /* address and value */
} Trace;

int machine_operation(const char *name);
const Trace *machine_trace(const Program *program, const Launch *launch, size_t thread);
/* The first thread whose stores differ, or `threads`, which is a multiple of LANES. */
size_t machine_compare(const Program *original, const Program *rewritten, const Launch *launch,
                       size_t threads);

static uint64_t scramble(uint64_t value) {
    value = (value ^ value >> 31 ^ 1) * 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
}

static Number magnitude(Number a) {
    return a < 0 ? -a : a;
}

static Number least(Number a, Number b) {
    return a < b ? a : b;
}

static Number greatest(Number a, Number b) {
    return a > b ? a : b;
}

static Number quotient(Number a, Number b) {
    uint64_t above = magnitude(a), below = magnitude(b);
    Number whole = (above | below) >> 32 ? above / below : (uint32_t)above / (uint32_t)below; /* quicker */
    return (a < 0) == (b < 0) ? whole : -whole;
}

static Number field(Number a, unsigned from, unsigned length, unsigned bits, bool is_signed) {
    uint64_t result = 0, bit = 0;
    for (unsigned i = 0; i < bits; i++) {
        if (i < length)
            bit = a >> least(from + i, bits) & 1;
        else if (!is_signed)
            bit = 0;
        result |= bit << i;
    }
    return result;
}

static Number reversed(Number a, unsigned bits) {
    uint64_t result = 0;
    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

static Number leading_zeros(uint64_t a, unsigned bits) {
    return a ? __builtin_clzll(a) - (64 - bits) : bits;
}

/* Dividing by zero gives all ones, so that nothing may be assumed of it. */
#define COMPUTED(X)                                                                                          \
    X(mov, A)                                                                                                \
    X(add, A + B)                                                                                            \
    X(sub, A - B)                                                                                            \
    X(neg, -A)                                                                                               \
    X(abs, magnitude(A))                                                                                     \
    X(mad, ((Bits)A * B) + C)                                                                                \
    X(mad_hi, ((Bits)A * B >> at.bits) + C)                                                                  \
    X(div, B ? quotient(A, B) : -1)                                                                          \
    X(rem, B ? A - (quotient(A, B) * B) : -1)                                                                \
    X(min, least(A, B))                                                                                      \
    X(max, greatest(A, B))                                                                                   \
    X(and, (A & B))                                                                                          \
    X(or, A | B)                                                                                             \
    X(xor, A ^ B)                                                                                            \
    X(not, ~A)                                                                                               \
    X(cnot, !A)                                                                                              \
    X(shl, (Bits)A << least(B, 64))                                                                          \
    X(shr, A >> least(B, 64))                                                                                \
    X(bfe, field(A, B & 255, C & 255, at.bits, at.a.sign))                                                   \
    X(popc, __builtin_popcountll(A))                                                                         \
    X(clz, leading_zeros(A, at.bits))                                                                        \
    X(brev, reversed(A, at.bits))                                                                            \
    X(selp, C ? A : B)                                                                                       \
    X(eq, A == B)                                                                                            \
    X(ne, A != B)                                                                                            \
    X(lt, A < B)                                                                                             \
    X(le, A <= B)                                                                                            \
    X(gt, A > B)                                                                                             \
    X(ge, A >= B)                                                                                            \
    X(scramble, scramble(scramble(A) + B))                                                                   \
    X(load, launch->inputs[(A + B) >> 3 & launch->input_mask] >> ((A + B) & 7) * 8)
#define OPERATIONS(X) COMPUTED(X) X(store, ) X(branch_if_equal, ) X(exit, )

#define AS_CONSTANT(name, value) DO_##name,
#define AS_STRING(name, value) #name,
enum { OPERATIONS(AS_CONSTANT) OPERATION_COUNT };

int machine_operation(const char *name) {
    static const char *const names[] = {OPERATIONS(AS_STRING)};
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (!strcmp(name, names[operation]))
            return operation;
    return -1;
}

static Number number_of(uint64_t value, Place place) {
    return (Number)((value & place.mask) ^ place.sign) - place.sign;
}

/* A result that is narrower than its register is extended, as its type says. */
static uint64_t fit(Number value, Place type, bool saturates) {
    if (saturates)
        value = greatest(-(Number)type.sign, least(value, type.mask - type.sign));
    return number_of(value, type);
}

/* The threads that stand at one step. */
typedef struct {
    size_t count;
    unsigned lanes[LANES];
} Group;

#define for_each_lane(group)                                                                                 \
    for (size_t i = 0, count = (group)->count, lane; i < count && (lane = (group)->lanes[i], true); i++)
#define A number_of(registers[at.a.slot][lane], at.a)
#define B number_of(registers[at.b.slot][lane], at.b)
#define C number_of(registers[at.c.slot][lane], at.c)

typedef void Step(Instruction at, uint64_t (*registers)[LANES], const Group *group, const Launch *launch);

#define AS_FUNCTION(name, value)                                                                             \
    static void do_##name(Instruction at, uint64_t(*restrict registers)[LANES], const Group *group,          \
                          const Launch *launch) {                                                            \
        (void)launch;                                                                                        \
        for_each_lane (group)                                                                                \
            registers[at.result.slot][lane] = fit(value, at.result, at.saturates);                           \
    }
#define AS_ENTRY(name, value) do_##name,
COMPUTED(AS_FUNCTION)
static Step *const steps[] = {COMPUTED(AS_ENTRY)};

static void store(Instruction at, uint64_t (*restrict registers)[LANES], const Group *group, Trace *traces) {
    for_each_lane (group) {
        Trace *trace = &traces[lane];
        if (trace->count < MAX_STORES) {
            trace->stores[trace->count][0] = A + B;
            trace->stores[trace->count++][1] = C;
        }
    }
}

/* The first eight threads are the corners of the block. */
static uint64_t thread_index(size_t thread, unsigned axis, size_t size) {
    if (thread < 8 || size == 1)
        return (thread >> axis & 1) * (size - 1);
    return (scramble(thread * 3 + axis) >> 32) * size >> 32;
}

static void start(const Program *program, const Launch *launch, size_t first, Trace *traces) {
    for (size_t slot = 0; slot < program->register_count; slot++) {
        uint64_t value = program->initial[slot];
        for (unsigned lane = 0; lane < LANES; lane++)
            program->registers[slot][lane] = value;
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        traces[lane].count = traces[lane].finished = 0;
        program->registers[SLOT_THREAD][lane] = first + lane;
        for (unsigned axis = 0; axis < 3; axis++)
            program->registers[SLOT_TID + axis][lane] = thread_index(first + lane, axis, launch->block[axis]);
    }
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

static void run(const Program *program, const Launch *launch, size_t first, size_t limit, Trace *traces) {
    uint64_t(*registers)[LANES] = program->registers;
    size_t next[LANES] = {0}, branches[LANES] = {0}, step;
    Group group;
    start(program, launch, first, traces);
    while ((step = gather(next, &group)) != STOPPED) {
        Instruction at = program->code[step];
        for (; at.operation <= DO_store; at = program->code[++step]) {
            if (at.operation == DO_store)
                store(at, registers, &group, traces);
            else
                steps[at.operation](at, registers, &group, launch);
        }
        for_each_lane (&group) {
            traces[lane].finished = at.operation == DO_exit;
            next[lane] = A == B ? (size_t)C : step + 1;
            if (traces[lane].finished || traces[lane].count == MAX_STORES || ++branches[lane] > limit)
                next[lane] = STOPPED;
        }
    }
}

static Trace expected[LANES], actual[LANES];

const Trace *machine_trace(const Program *program, const Launch *launch, size_t thread) {
    run(program, launch, thread, MAX_BRANCHES, actual);
    return actual;
}

/* Of a thread that runs too long, only the stores so far are compared. */
static bool agree(const Trace *original, const Trace *rewritten) {
    bool ends_alike = original->finished && original->count < MAX_STORES
                          ? rewritten->finished && rewritten->count == original->count
                          : rewritten->count >= original->count;
    return ends_alike &&
           !memcmp(original->stores, rewritten->stores, original->count * sizeof *original->stores);
}

size_t machine_compare(const Program *original, const Program *rewritten, const Launch *launch,
                       size_t threads) {
    for (size_t first = 0; first < threads; first += LANES) {
        run(original, launch, first, MAX_BRANCHES, expected);
        run(rewritten, launch, first, REWRITTEN_BRANCHES, actual);
        for (unsigned lane = 0; lane < LANES; lane++)
            if (!agree(&expected[lane], &actual[lane]))
                return first + lane;
    }
    return threads;
}
