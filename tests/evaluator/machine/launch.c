/* Runs a launch. Blocks run in turn, and each thread of a block up to its next barrier, so the order of all
 * effects is the same however the code is laid out. */
#include "memory.h"
#include "operations.h"

#include <stdlib.h>
#include <string.h>

#define BUFFER_SPACING (1ull << 40)

typedef enum { RUNNING, ENDED, TRAPPED, UNFINISHED } State;

typedef struct {
    uint64_t thread, address, bytes, value;
} Effect;

typedef struct {
    Memory global, parameters, block; /* the last holds shared and local memory */
    uint64_t seed, launches;
} Device;

typedef struct {
    uint64_t grid[3], block[3];
    const uint64_t *blocks, *threads; /* the numbers of those that run */
    size_t block_count, thread_count, step_limit, effect_limit;
    Effect *effects;
    uint64_t (*print)(uint64_t format, uint64_t arguments);
    size_t effect_count, stores, steps, divisions, reach; /* results, as in device.py */
} Launch;

typedef struct {
    uint64_t *registers;
    size_t number, next; /* `number` counts over the whole grid */
    State state;
} Thread;

int machine_operation(const char *name);
Device *device_new(uint64_t seed);
void device_free(Device *device);
void device_write(Device *device, uint64_t address, const uint8_t *bytes, size_t size);
void device_read(Device *device, uint64_t address, uint8_t *bytes, size_t size);
State device_launch(Device *device, const Program *program, Launch *launch);

#define AS_STRING(name, value) #name,

int machine_operation(const char *name) {
    static const char *const names[] = {OPERATIONS(AS_STRING)};
    for (int operation = 0; operation < OPERATION_COUNT; operation++)
        if (!strcmp(name, names[operation]))
            return operation;
    return -1;
}

static void *allocate(size_t count, size_t size) {
    void *allocated = calloc(count, size);
    if (!allocated)
        abort();
    return allocated;
}

Device *device_new(uint64_t seed) {
    Device *device = allocate(1, sizeof *device);
    device->seed = seed;
    return device;
}

void device_free(Device *device) {
    memory_clear(&device->global);
    memory_clear(&device->parameters);
    free(device);
}

static Memory *memory_at(Device *device, uint64_t address) {
    uint64_t space = address >> SPACE_SHIFT;
    if (space == SPACE_SHARED || space == SPACE_LOCAL)
        return &device->block;
    return space == SPACE_PARAM ? &device->parameters : &device->global;
}

void device_write(Device *device, uint64_t address, const uint8_t *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        memory_store(memory_at(device, address), address + index, 1, bytes[index]);
}

void device_read(Device *device, uint64_t address, uint8_t *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        bytes[index] = memory_load(memory_at(device, address), address + index, 1, 0);
}

/* What was never written reads as a modest number of the type that is asked for, so that loops over it end.
 * A module's variables start as zero. */
static uint64_t blank(const Device *device, const Instruction *at, uint64_t address) {
    uint64_t hash = scramble(scramble(address) + device->seed);
    if (address >> SPACE_SHIFT == SPACE_VARIABLES)
        return 0;
    if (at->mode & MODE_FLOAT)
        return float_from_hash(hash, at->bits);
    return hash >> (at->bits < 32 ? 32 : 58);
}

static bool is_in_buffer(uint64_t address) {
    return address >> SPACE_SHIFT < SPACE_VARIABLES || address >> SPACE_SHIFT > SPACE_EFFECTS;
}

static void note_reach(Launch *launch, uint64_t address, unsigned bytes) {
    if (is_in_buffer(address))
        launch->reach = greatest(launch->reach, address % BUFFER_SPACING + bytes);
}

static uint64_t load(Device *device, Launch *launch, const Thread *thread, const Instruction *at,
                     uint64_t address) {
    note_reach(launch, address, at->bits / 8);
    return memory_load(memory_at(device, address), own_address(address, thread->number & 0xffff),
                       at->bits / 8, blank(device, at, address));
}

static void store(Device *device, Launch *launch, Effect effect) {
    uint64_t space = effect.address >> SPACE_SHIFT;
    if (space != SPACE_EFFECTS)
        memory_store(memory_at(device, effect.address), own_address(effect.address, effect.thread & 0xffff),
                     effect.bytes, effect.value);
    note_reach(launch, effect.address, effect.bytes);
    if (is_in_buffer(effect.address))
        launch->stores = scramble(scramble(launch->stores + effect.address) + effect.value);
    if (space != SPACE_LOCAL && launch->effect_count++ < launch->effect_limit)
        launch->effects[launch->effect_count - 1] = effect;
}

#define A number_of(registers[at->a.slot], at->a)
#define B number_of(registers[at->b.slot], at->b)
#define C number_of(registers[at->c.slot], at->c)
#define D number_of(registers[at->d.slot], at->d)
#define AS_FUNCTION(name, value)                                                                             \
    static uint64_t do_##name(const Instruction *at, const uint64_t *registers) {                            \
        return fit(value, at);                                                                               \
    }
#define AS_ENTRY(name, value) do_##name,
COMPUTED(AS_FUNCTION)
static uint64_t (*const steps[])(const Instruction *, const uint64_t *) = {COMPUTED(AS_ENTRY)};

static State run_to_barrier(Device *device, const Program *program, Launch *launch, Thread *thread) {
    uint64_t *registers = thread->registers;
    while (launch->steps++ < launch->step_limit && launch->effect_count <= launch->effect_limit) {
        program->visited[thread->next] = true;
        const Instruction *at = &program->code[thread->next++];
        launch->divisions += at->operation == DO_div || at->operation == DO_rem;
        if (at->operation < DO_load)
            registers[at->result.slot] = steps[at->operation](at, registers);
        else if (at->operation == DO_load)
            registers[at->result.slot] = number_of(load(device, launch, thread, at, ADDRESS), at->result);
        else if (at->operation == DO_store)
            store(device, launch, (Effect){thread->number, ADDRESS, at->bits / 8, D & at->d.mask});
        else if (at->operation == DO_branch_if_equal)
            thread->next = A == B ? (size_t)C : thread->next;
        else if (at->operation == DO_print)
            registers[at->result.slot] = launch->print(own_address(A, thread->number & 0xffff),
                                                       own_address(B, thread->number & 0xffff));
        else if (at->operation == DO_barrier)
            return RUNNING;
        else
            return at->operation == DO_trap ? TRAPPED : ENDED;
    }
    return UNFINISHED;
}

static void set_position(uint64_t *index, uint64_t *size, const uint64_t sizes[3], uint64_t number) {
    for (unsigned axis = 0; axis < 3; number /= sizes[axis++]) {
        size[axis] = sizes[axis];
        index[axis] = number % sizes[axis];
    }
}

static Thread start(const Program *program, const Launch *launch, uint64_t *registers, size_t block,
                    size_t thread) {
    memcpy(registers, program->initial, program->register_count * sizeof *registers);
    set_position(&registers[SLOT_TID], &registers[SLOT_NTID], launch->block, thread);
    set_position(&registers[SLOT_CTAID], &registers[SLOT_NCTAID], launch->grid, block);
    registers[SLOT_LANE] = thread % 32;
    registers[SLOT_WARP] = thread / 32;
    return (Thread){registers, block << 16 | thread, 0, RUNNING};
}

static State run_block(Device *device, const Program *program, Launch *launch, Thread *threads) {
    for (size_t running = launch->thread_count; running;) {
        for (Thread *thread = threads; thread < threads + launch->thread_count; thread++) {
            if (thread->state != RUNNING)
                continue;
            thread->state = run_to_barrier(device, program, launch, thread);
            if (thread->state > ENDED)
                return thread->state;
            running -= thread->state == ENDED;
        }
    }
    return ENDED;
}

State device_launch(Device *device, const Program *program, Launch *launch) {
    uint64_t *registers = allocate(launch->thread_count * program->register_count, sizeof *registers);
    Thread *threads = allocate(launch->thread_count, sizeof *threads);
    State state = ENDED;
    device->launches++;
    for (size_t block = 0; block < launch->block_count && state == ENDED; block++) {
        for (size_t index = 0; index < launch->thread_count; index++) {
            threads[index] = start(program, launch, registers + index * program->register_count,
                                   launch->blocks[block], launch->threads[index]);
            threads[index].registers[SLOT_LAUNCH] = device->launches;
        }
        state = run_block(device, program, launch, threads);
        memory_clear(&device->block);
    }
    free(threads);
    free(registers);
    return launch->effect_count > launch->effect_limit ? UNFINISHED : state;
}
