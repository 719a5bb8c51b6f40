#include "tool/tune/versions.h"

#include "ir/launch_bounds.h"
#include "tool/tune/shape_text.h"

/* "Clearly fewer" is a tenth, and no fewer than LEAST_SAVING. A division that is simplified counts as
 * DIVISION_COST instructions, since a copy whose loops were unrolled may be longer and yet run fewer. */
enum { LEAST_SAVING = 8, DIVISION_COST = 15 };

typedef struct {
    Subject *subject;
    const Bench *bench;
    Arena *arena;
    unsigned ceiling;  /* the most registers that cost it nothing */
    const char *cap;   /* to try before the ceiling */
    const char *rules; /* for the versions kept so far */
} Chooser;

static KernelTrial try_rules(const Chooser *chooser, const char *rules, const char *cap) {
    Subject *subject = chooser->subject;
    if (cap)
        rules = arena_format(chooser->arena, "%s.entry %s .maxnreg %s\n", rules, subject->pattern, cap);
    KernelTrial trial = kernel_trial(chooser->arena, chooser->bench, &subject->sites, rules);
    if (trial.fault && (trial.kind == DIAGNOSTIC_SYSTEM || trial.kind == DIAGNOSTIC_USAGE))
        subject->failure = trial;
    return trial;
}

/* A cap that the kernel has stays. Beside versions it may have come from the contract that this one is to
 * replace, so it is written again. */
static const char *first_cap(const Chooser *chooser) {
    const Subject *subject = chooser->subject;
    for_each_item (site, &subject->sites)
        if ((*site)->had_versions && subject->before.cap)
            return arena_format(chooser->arena, "%u", (unsigned)subject->before.cap);
    return subject->before.cap ? NULL : "none";
}

static double saving(const KernelCost *before, const KernelCost *copy) {
    double instructions = before->kernel.figures[FIGURE_INSTRUCTIONS];
    double fewer = instructions - copy->kernel.figures[FIGURE_INSTRUCTIONS];
    double divisions =
        DIVISION_COST * ((double)copy->divisions_simplified - (double)before->divisions_simplified);
    if (divisions > 0)
        return fewer > divisions ? fewer : divisions;
    return fewer >= LEAST_SAVING && 10 * fewer >= instructions ? fewer : 0;
}

static const char *flaw_of_copy(const Chooser *chooser, Proposal *version, const char *rule) {
    const KernelTrial *before = &chooser->subject->before;
    KernelTrial copy = try_rules(chooser, arena_format(chooser->arena, "%s .only\n", rule), chooser->cap);
    if (copy.fault)
        return arena_format(chooser->arena, "a version is refused (%s)", copy.fault);
    version->copy = copy.costs.items[0];
    for (size_t i = 0; i < copy.costs.count; i++)
        if (saving(&before->costs.items[i], &copy.costs.items[i]) <= 0)
            return "a version would gain too little";
    return NULL;
}

static bool costs_occupancy(const Chooser *chooser, const KernelTrial *trial) {
    for (size_t i = 0; i < trial->costs.count; i++) {
        uint32_t registers = trial->costs.items[i].kernel.figures[FIGURE_REGISTERS];
        if (registers > chooser->ceiling &&
            registers > chooser->subject->before.costs.items[i].kernel.figures[FIGURE_REGISTERS])
            return true;
    }
    return false;
}

static bool spills_more(const Chooser *chooser, const KernelTrial *trial) {
    for (size_t i = 0; i < trial->costs.count; i++)
        if (trial->costs.items[i].spill_bytes > chooser->subject->before.costs.items[i].spill_bytes)
            return true;
    return false;
}

/* A cap on a kernel that calls into another module could fail the link. */
static bool may_be_capped(const Subject *subject) {
    for_each_item (site, &subject->sites)
        if ((*site)->calls_outside)
            return false;
    return !subject->before.cap;
}

/* Keeps the rule if the kernel is no worse with it than it was with none. */
static const char *flaw_of_whole(Chooser *chooser, const char *rule) {
    Subject *subject = chooser->subject;
    const char *rules = arena_format(chooser->arena, "%s%s\n", chooser->rules, rule), *cap = chooser->cap;
    KernelTrial whole = try_rules(chooser, rules, cap);
    if (!whole.fault && costs_occupancy(chooser, &whole) && may_be_capped(subject)) {
        cap = arena_format(chooser->arena, "%u", chooser->ceiling);
        whole = try_rules(chooser, rules, cap);
    }
    if (whole.fault)
        return arena_format(chooser->arena, "a version is refused (%s)", whole.fault);
    if (costs_occupancy(chooser, &whole))
        return "a version would lower the occupancy";
    if (spills_more(chooser, &whole))
        return cap == chooser->cap ? "a version would spill"
                                   : "a version would spill, or else lower the occupancy";
    chooser->rules = rules;
    subject->cap = cap;
    subject->after = whole.costs.items[0];
    return NULL;
}

/* Every block size that has a fair part of the threads counts, whether or not it gets a version. */
static unsigned find_ceiling(const Subject *subject) {
    double threads[MAX_BLOCK_THREADS + 1] = {0}, total = 0;
    for_each_item (launch, &subject->launches->launches) {
        double block = size_product(launch->values[COLUMN_NTID]);
        threads[block <= MAX_BLOCK_THREADS ? (size_t)block : 0] += launch_threads(launch);
        total += launch_threads(launch);
    }
    unsigned ceiling = MAX_THREAD_REGISTERS;
    for (uint32_t block = 0; block <= MAX_BLOCK_THREADS; block++)
        for (size_t i = 0; (!block || threads[block] >= total / 20) && i < subject->before.costs.count; i++) {
            unsigned most = harmless_registers(&subject->before.costs.items[i], block);
            ceiling = most < ceiling ? most : ceiling;
        }
    return ceiling;
}

static void try_shapes(Chooser *chooser, const Shapes *shapes) {
    Subject *subject = chooser->subject;
    for (size_t i = 0; i < shapes->count && !subject->failure.fault; i++) {
        const Shape *shape = &shapes->items[i];
        Proposal version = {*shape, .conditions = shape_text(chooser->arena, shape, subject->launches,
                                                             subject->sites.items[0])};
        const char *rule =
            arena_format(chooser->arena, ".specialize %s%s", subject->pattern, version.conditions);
        version.flaw = flaw_of_copy(chooser, &version, rule);
        if (!version.flaw)
            version.flaw = flaw_of_whole(chooser, rule);
        if (!version.flaw)
            subject->gain += shape->threads * saving(subject->before.costs.items, &version.copy);
        VECTOR_PUSH(chooser->arena, &subject->versions, version);
    }
    if (!*chooser->rules)
        subject->obstacle = subject->versions.items[0].flaw;
}

static const char *obstacle_to(const Subject *subject, const Shapes *shapes) {
    for_each_item (site, &subject->sites)
        if ((*site)->lacks_original)
            return ".only has dropped its original body; tune a build that was made without that rule";
    for (unsigned column = 0; column < subject->launches->columns; column++)
        if (subject->sites.items[0]->worths[column] > WORTH_READ)
            return shapes->count ? NULL : "its launches have too little in common";
    return "nothing that the log tells of it would pay";
}

typedef struct {
    Chooser chooser;
    unsigned most_versions;
} Task;

static void tune(void *context) {
    Task *task = context;
    Chooser *chooser = &task->chooser;
    Subject *subject = chooser->subject;
    Shapes shapes = common_shapes(chooser->arena, subject->launches, subject->sites.items[0]->worths,
                                  task->most_versions);
    if ((subject->obstacle = obstacle_to(subject, &shapes)))
        return;
    subject->before = try_rules(chooser, "", NULL);
    if (subject->before.fault) {
        subject->failure = subject->before;
    } else if (subject->before.has_versions) {
        subject->obstacle = "the rules of -c give it versions already";
    } else {
        chooser->ceiling = find_ceiling(subject);
        chooser->cap = first_cap(chooser);
        try_shapes(chooser, &shapes);
    }
}

void subject_tune(Subject *subject, const Bench *bench, unsigned most_versions) {
    Task task = {{subject, bench, &subject->arena, .rules = ""}, most_versions};
    if (!arena_try(&subject->arena, tune, &task))
        subject->failure =
            (KernelTrial){"out of memory", DIAGNOSTIC_SYSTEM, .faulty = subject->sites.items[0]};
}
