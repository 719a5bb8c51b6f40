#include "tool/verify/shipped.h"

#include "tool/binary/entry.h"
#include "tool/binary/sources.h"
#include "tool/system/parallel.h"
#include "tool/verify/launch.h"

#include <stdatomic.h>

typedef enum { ENTRY_OPEN, ENTRY_JUDGED, ENTRY_IN_OTHER_SHARD } EntryState;

struct Shipped {
    Batch *batch;
    uint8_t **states; /* for each input that has a container, and each of its entries */
    const Budget *budget;
    Share shard;
    size_t first_job; /* of those for cubins */
    bool *selected;
    atomic_bool lacks_memory;
};

static uint8_t *state_of(const Shipped *shipped, const Input *input, const Entry *entry) {
    return &shipped
                ->states[input - shipped->batch->inputs.files.items][entry - input->container->entries.items];
}

static const Entry *entry_of(const Unit *unit) {
    return &unit->input->container->entries.items[unit->entry];
}

Shipped *shipped_begin(Batch *batch) {
    Shipped *shipped = ARENA_NEW(batch->arena, Shipped);
    *shipped =
        (Shipped){.batch = batch, .states = ARENA_ARRAY(batch->arena, uint8_t *, batch->inputs.files.count)};
    for_each_item (input, &batch->inputs.files)
        if (input->container)
            shipped->states[input - batch->inputs.files.items] =
                ARENA_ARRAY(batch->arena, uint8_t, input->container->entries.count + 1);
    for_each_item (unit, &batch->units)
        if (unit->input->container && !batch_selects(batch, (size_t)(unit - batch->units.items)))
            *state_of(shipped, unit->input, entry_of(unit)) = ENTRY_IN_OTHER_SHARD;
    return shipped;
}

typedef struct {
    const char *problem; /* or NULL */
    Cubin cubin;
    Usage usage;
    const Entry *source; /* the PTX that it seems to have come from, or NULL */
} Reading;

static Reading read_cubin(Arena *arena, const Container *container, const Entry *entry) {
    Reading reading = {0};
    Text bytes;
    CubinFunctions functions;
    if ((reading.problem = entry_contents(arena, entry, &bytes)) ||
        (reading.problem = cubin_inspect(arena, bytes, &reading.cubin)) ||
        (reading.problem = cubin_figures(arena, bytes, entry->target, &functions)))
        return reading;
    reading.usage = usage_of_cubin(arena, &functions, entry->target);
    Sources sources = cubin_sources(container, entry, &reading.cubin);
    reading.source = sources.count && !text_is(reading.cubin.tool, "nvlink") ? sources.items[0] : NULL;
    return reading;
}

Offsprings shipped_offspring(Job *job) {
    const Container *container = job->unit->input->container;
    Offsprings found = {0};
    if (!container)
        return found;
    Arena *scratch = arena_child(job->arena);
    for_each_entry (entry, container, &container->bundles.items[entry_of(job->unit)->bundle]) {
        if (entry->kind != ENTRY_CUBIN)
            continue;
        Reading reading = read_cubin(scratch, container, entry);
        if (reading.source == entry_of(job->unit))
            VECTOR_PUSH(job->arena, &found, (Offspring){entry, usage_copy(job->arena, &reading.usage)});
        arena_release(scratch);
    }
    return found;
}

static uint64_t stack_of_callees(const Usage *usage) {
    uint64_t sum = 0;
    for_each_item (function, usage)
        sum += function->is_kernel ? 0 : function->figures[FIGURE_STACK];
    return sum;
}

/* A cubin counts the stack of a kernel's callees with its own, and ptxas may list theirs apart. */
static bool has_same_figures(const FunctionUsage *shipped, const FunctionUsage *assembled, uint64_t callees) {
    static const Figure compared[] = {FIGURE_REGISTERS, FIGURE_SHARED, FIGURE_INSTRUCTIONS, FIGURE_OCCUPANCY,
                                      FIGURE_MAX_THREADS};
    for (size_t i = 0; i < COUNT_OF(compared); i++)
        if (shipped->figures[compared[i]] != assembled->figures[compared[i]])
            return false;
    return shipped->figures[FIGURE_STACK] <= assembled->figures[FIGURE_STACK] + callees;
}

/* Another release of ptxas, or flags that nothing records, give other code than was shipped. A kernel that
 * the module has and the trial lacks is in another shard. */
static bool has_same_kernels(const Job *job, const Usage *shipped, const Usage *assembled) {
    uint64_t callees = stack_of_callees(assembled);
    for_each_item (function, shipped) {
        const FunctionUsage *other = usage_find(assembled, function->name);
        if (other ? !has_same_figures(function, other, callees)
                  : function->is_kernel && !function_named(job, function->name))
            return false;
    }
    return true;
}

void shipped_account_for(Shipped *shipped, const Job *job, const Offspring *cubin, const Trial *trial) {
    if (trial->outcome == ASSEMBLY_ACCEPTED &&
        (job->changed || has_same_kernels(job, &cubin->usage, &trial->usage)))
        *state_of(shipped, job->unit->input, cubin->entry) = ENTRY_JUDGED;
}

typedef struct {
    Shipped *shipped;
    Job *job;
} Hearing;

/* A cubin goes with its PTX. The others are dealt out in turn. */
static bool is_in_shard(const Shipped *shipped, const Job *job, const Entry *source) {
    const Unit *unit = job->unit;
    if (source)
        return *state_of(shipped, unit->input, source) != ENTRY_IN_OTHER_SHARD;
    size_t turn = (size_t)(unit->input - shipped->batch->inputs.files.items) + entry_of(unit)->number;
    return !shipped->shard.count || turn % shipped->shard.count == shipped->shard.index;
}

static void judge_cubin(void *context) {
    const Hearing *hearing = context;
    Job *job = hearing->job;
    Reading reading = read_cubin(job->arena, job->unit->input->container, entry_of(job->unit));
    hearing->shipped->selected[job->index] = is_in_shard(hearing->shipped, job, reading.source);
    if (reading.problem) {
        diagnose_container(&job->diagnostics, job->unit->name, reading.problem);
        return;
    }
    Verified *verified = job->result = ARENA_NEW(&job->kept, Verified);
    Version release = reading.cubin.release;
    Trial trial = {.architecture = job->target,
                   .relocatable = reading.cubin.is_relocatable,
                   .source = SOURCE_CUBIN,
                   .release = release ? arena_format(&job->kept, "%u.%u", VERSION_ARG(release)) : NULL,
                   .usage = usage_copy(&job->kept, &reading.usage)};
    launch_check(job, &trial);
    budget_check(hearing->shipped->budget, job, &trial);
    VECTOR_PUSH(&job->kept, &verified->trials, trial);
}

static void hear(void *context, size_t index) {
    Shipped *shipped = context;
    Job *job = &shipped->batch->jobs[shipped->first_job + index];
    Arena arena = {0};
    job->arena = job->kept.parent = &arena; /* so that a failure in either unwinds to here */
    if (!arena_try(&arena, judge_cubin, &(Hearing){shipped, job}))
        shipped->lacks_memory = true;
    job->arena = NULL;
    job->kept.parent = shipped->batch->arena;
    arena_release(&arena);
}

static void add_units(const Shipped *shipped, Units *units, Input *input) {
    Arena *arena = shipped->batch->arena;
    const Container *container = input->container;
    for_each_item (entry, &container->entries)
        if (entry->kind == ENTRY_CUBIN && *state_of(shipped, input, entry) == ENTRY_OPEN)
            VECTOR_PUSH(
                arena, units,
                (Unit){.name = container->kind == FILE_CUBIN
                                   ? container->name
                                   : arena_format(arena, "%s.cubin", entry_name(arena, container, entry)),
                       .input = input,
                       .entry = (size_t)(entry - container->entries.items)});
}

static void extend_batch(Shipped *shipped, Units units) {
    Batch *batch = shipped->batch;
    Job *jobs = ARENA_ARRAY(batch->arena, Job, units.count);
    shipped->selected = ARENA_ARRAY(batch->arena, bool, units.count);
    shipped->first_job = batch->units.count;
    for (size_t i = 0; i < units.count; i++) {
        bool is_old = i < shipped->first_job;
        jobs[i] = is_old ? batch->jobs[i]
                         : (Job){.index = i,
                                 .diagnostics.policy = &batch->options.policy,
                                 .target = entry_of(&units.items[i])->target};
        jobs[i].unit = &units.items[i];
        /* An arena cannot move, so the old one stays, and is freed with the new. */
        jobs[i].kept = (Arena){.parent = batch->arena, .children = is_old ? &batch->jobs[i].kept : NULL};
        jobs[i].diagnostics.arena = &jobs[i].kept;
        shipped->selected[i] = !is_old || batch_selects(batch, i);
    }
    batch->units = units;
    batch->jobs = jobs;
    batch->selected = shipped->selected;
}

/* Link-time IR has no figures until it is linked. */
static const char *code_without_figures(const Container *container, const Member *member) {
    if (member->hidden_code && member->bundles.first == member->bundles.end)
        return member->hidden_code;
    for (size_t i = member->bundles.first; i < member->bundles.end; i++) {
        bool has_code = false, has_other = false;
        for_each_entry (entry, container, &container->bundles.items[i])
            *(entry->kind == ENTRY_PTX || entry->kind == ENTRY_CUBIN ? &has_code : &has_other) = true;
        if (has_other && !has_code)
            return "link-time IR";
    }
    return NULL;
}

static void refuse_unmeasured(Batch *batch, const Container *container) {
    for_each_item (member, &container->members) {
        const char *form = code_without_figures(container, member);
        if (form)
            diagnose(batch->diagnostics, DIAGNOSTIC_UNCHECKED,
                     IN_FILE(member_name(batch->arena, container, member)),
                     "its device code is in %s, which has no figures to hold to a budget; verify the linked "
                     "program",
                     form);
    }
}

void shipped_refuse_without_ptx(Batch *batch, const char *option) {
    for_each_item (input, &batch->inputs.files) {
        if (!input->container)
            continue;
        bool has_ptx = false, has_cubin = false;
        for_each_item (entry, &input->container->entries) {
            has_ptx |= entry->kind == ENTRY_PTX;
            has_cubin |= entry->kind == ENTRY_CUBIN;
        }
        if (has_cubin && !has_ptx)
            diagnose(batch->diagnostics, DIAGNOSTIC_UNCHECKED, IN_FILE(input->name),
                     "%s works on PTX, and this file holds only cubins; verify it without that option",
                     option);
    }
}

void shipped_judge_rest(Shipped *shipped, const Budget *budget, Share shard) {
    Batch *batch = shipped->batch;
    shipped->budget = budget;
    shipped->shard = shard;
    bool has_limits = budget_limits_anything(batch->arena, budget);
    Units units = {0};
    for_each_item (unit, &batch->units)
        VECTOR_PUSH(batch->arena, &units, *unit);
    for_each_item (input, &batch->inputs.files) {
        if (input->container)
            add_units(shipped, &units, input);
        if (input->container && has_limits)
            refuse_unmeasured(batch, input->container);
    }
    if (units.count == batch->units.count)
        return;
    extend_batch(shipped, units);
    parallel_for(units.count - shipped->first_job, batch->threads, hear, NULL, shipped);
    if (shipped->lacks_memory)
        arena_fail(batch->arena);
    for (size_t i = shipped->first_job; i < units.count; i++)
        if (batch_selects(batch, i))
            batch->observer->diagnostics(batch->observer, &batch->jobs[i].diagnostics);
}
