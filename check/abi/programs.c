#include "check/abi/programs.h"

#include "check/abi/party.h"

#include <stdlib.h>

/* Over all programs: the modules weighed for each, and the parties in it. */
enum { MAX_WORK = 1 << 24 };

typedef struct {
    size_t index, party_count;
    Target target;
    VECTOR(NameId) rivalries; /* its strong names that another module defines too */
    uint64_t programs;        /* those of the first 64 that hold it, as bits */
    bool is_placed;           /* some program holds it */
    bool had_turn;            /* for the present target */
    bool chosen;              /* for the present program */
} Input;

typedef struct {
    Arena *arena;
    Input *items; /* in the order of the summaries */
    size_t count;
    Input **newest_first;
    /* For each strong name: the module that has it in the present program. */
    const Input **holders;
    size_t name_count;
    Programs programs;
    size_t work;
    bool has_company; /* some program holds two modules that have parties */
} Inputs;

static int target_rank(Target target) {
    return target.number * 4 + (target.suffix == 'a' ? 2 : target.suffix == 'f');
}

static int compare_newest_first(const void *left, const void *right) {
    const Input *a = *(Input *const *)left, *b = *(Input *const *)right;
    int difference = target_rank(b->target) - target_rank(a->target);
    return difference ? difference : (a->index > b->index) - (a->index < b->index);
}

static Text hash_key(const uint64_t *hash) {
    return (Text){(const char *)hash, sizeof *hash};
}

static void find_rivalries(Inputs *inputs, Summary *const *summaries) {
    NameTable defined = {0}, contested = {0};
    for_each_item (input, inputs) {
        for_each_item (hash, &summaries[input->index]->strong_names) {
            size_t known = names_count(&defined);
            if (names_intern(inputs->arena, &defined, hash_key(hash)) <= known)
                names_intern(inputs->arena, &contested, hash_key(hash));
        }
    }
    for_each_item (input, inputs) {
        for_each_item (hash, &summaries[input->index]->strong_names) {
            NameId name = names_find(&contested, hash_key(hash));
            if (name)
                VECTOR_PUSH(inputs->arena, &input->rivalries, name);
        }
    }
    inputs->name_count = names_count(&contested) + 1;
    inputs->holders = ARENA_ARRAY(inputs->arena, const Input *, inputs->name_count);
}

/* Takes the module into the present program, unless it does not run there or a rival is in. */
static void consider(Inputs *inputs, Input *input, Target gpu) {
    bool has_variants = inputs->name_count > 1;
    input->chosen = has_variants ? target_runs_on(input->target, gpu) : input->target.number <= gpu.number;
    for (size_t i = 0; input->chosen && i < input->rivalries.count; i++)
        input->chosen = !inputs->holders[input->rivalries.items[i]];
    for (size_t i = 0; input->chosen && i < input->rivalries.count; i++)
        inputs->holders[input->rivalries.items[i]] = input;
}

/* The nearest come first; among equals, those that have not had their turn. */
static void choose(Inputs *inputs, Target gpu) {
    memset(inputs->holders, 0, inputs->name_count * sizeof *inputs->holders);
    inputs->work += inputs->count;
    for (size_t start = 0, end = 0; start < inputs->count; start = end) {
        Target target = inputs->newest_first[start]->target;
        for (; end < inputs->count && target_equals(inputs->newest_first[end]->target, target); end++)
            if (!inputs->newest_first[end]->had_turn)
                consider(inputs, inputs->newest_first[end], gpu);
        for (size_t i = start; i < end; i++)
            if (inputs->newest_first[i]->had_turn)
                consider(inputs, inputs->newest_first[i], gpu);
    }
}

static void add_program(Inputs *inputs) {
    size_t number = inputs->programs.all.count;
    Program program = {0};
    for_each_item (input, inputs) {
        if (!input->chosen || !input->party_count)
            continue;
        input->programs |= number < 64 ? (uint64_t)1 << number : 0;
        input->is_placed = true;
        inputs->work += input->party_count;
        VECTOR_PUSH(inputs->arena, &program, input->index);
    }
    inputs->has_company |= program.count > 1;
    VECTOR_PUSH(inputs->arena, &inputs->programs.all, program);
}

/* Records the chosen modules, unless one program holds them all. False if each has had its turn. */
static bool record(Inputs *inputs) {
    uint64_t common = UINT64_MAX;
    bool fresh = false;
    for_each_item (input, inputs) {
        common &= input->chosen && input->party_count ? input->programs : UINT64_MAX;
        fresh |= input->chosen && !input->had_turn;
        input->had_turn |= input->chosen;
    }
    if (fresh && !common)
        add_program(inputs);
    return fresh;
}

static void add_programs_for(Inputs *inputs, Target gpu) {
    for_each_item (input, inputs)
        input->had_turn = !input->party_count;
    for (bool fresh = true; fresh && inputs->work < MAX_WORK; fresh = record(inputs))
        choose(inputs, gpu);
}

Programs link_programs(Arena *arena, Summary *const *summaries, size_t count) {
    Inputs inputs = {.arena = arena,
                     .items = ARENA_ARRAY(arena, Input, count),
                     .newest_first = ARENA_ARRAY(arena, Input *, count + 1)};
    for (size_t i = 0; i < count; i++) {
        if (!summaries[i])
            continue;
        inputs.items[inputs.count] =
            (Input){.index = i, .party_count = summaries[i]->parties.count, .target = summaries[i]->target};
        inputs.newest_first[inputs.count] = &inputs.items[inputs.count];
        inputs.count++;
    }
    qsort(inputs.newest_first, inputs.count, sizeof *inputs.newest_first, compare_newest_first);
    find_rivalries(&inputs, summaries);
    for (size_t i = 0; i < inputs.count; i++)
        if (!i || !target_equals(inputs.newest_first[i]->target, inputs.newest_first[i - 1]->target))
            add_programs_for(&inputs, inputs.newest_first[i]->target);
    for_each_item (input, &inputs) {
        if (input->is_placed || !input->party_count)
            continue;
        VECTOR_PUSH(arena, &inputs.programs.all, (Program){&input->index, 1, 1});
        inputs.programs.cut_off += inputs.has_company;
    }
    return inputs.programs;
}
