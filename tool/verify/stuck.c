#include "tool/verify/stuck.h"

#include <stdlib.h>

/* What a run costs before it comes to the kernel. */
static const double seconds_to_start = 0.05;

#define WHOLE_MODULE UINT32_MAX

typedef struct {
    const Function *kernel;
    uint32_t piece; /* or WHOLE_MODULE */
    bool has_company;
} Suspect;

typedef VECTOR(Suspect) Suspects;

static void add_suspect(Arena *arena, Suspects *suspects, const Function *function, uint32_t piece) {
    if (function->kind != FUNCTION_KERNEL || !function->has_body)
        return;
    bool has_company = suspects->count && VECTOR_LAST(suspects).piece == piece;
    if (has_company)
        VECTOR_LAST(suspects).has_company = true;
    VECTOR_PUSH(arena, suspects, (Suspect){function, piece, has_company});
}

static int last_first(const void *a, const void *b) {
    uint32_t first = ((const Suspect *)a)->kernel->index, second = ((const Suspect *)b)->kernel->index;
    return (first < second) - (first > second);
}

/* In the order of ptxas, so that those before the culprit are known to fit in the limit together. */
static Suspects list_suspects(Arena *arena, const Outline *outline, const Indexes *pieces) {
    Suspects suspects = {0};
    if (pieces)
        for_each_item (piece, pieces)
            for_each_item (statement, &outline->pieces.items[*piece].statements)
                add_suspect(arena, &suspects, outline_function(outline, *statement), *piece);
    else if (outline->module)
        for_each_item (function, &outline->module->functions)
            add_suspect(arena, &suspects, *function, WHOLE_MODULE);
    if (suspects.count)
        qsort(suspects.items, suspects.count, sizeof(Suspect), last_first);
    return suspects;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

typedef struct {
    Arena *scratch;
    Ptxas *ptxas;
    const AssemblyRequest *request;
    const Outline *outline;
    Suspects suspects;
    const Suspect *culprit;
} Search;

static AssemblyOutcome try_alone(const Search *search, Suspect suspect) {
    AssemblyRequest request = *search->request;
    Strings arguments = {0};
    for (size_t i = 0; i < request.argument_count; i++)
        VECTOR_PUSH(search->scratch, &arguments, request.arguments[i]);
    if (suspect.has_company)
        VECTOR_PUSH(search->scratch, &arguments,
                    arena_format(search->scratch, "--entry=%.*s",
                                 TEXT_ARG(name_text(search->outline->module, suspect.kernel->name))));
    if (suspect.piece != WHOLE_MODULE)
        request.text = outline_cut(search->scratch, search->outline, &(Indexes){&suspect.piece, 1, 1});
    request.arguments = arguments.items;
    request.argument_count = arguments.count;
    return ptxas_assemble(search->scratch, search->ptxas, &request).outcome;
}

static void try_each(void *context) {
    Search *search = context;
    double deadline = seconds_now() + search->request->time_limit;
    for_each_item (suspect, &search->suspects) {
        AssemblyOutcome outcome = try_alone(search, *suspect);
        arena_reset(search->scratch);
        if (outcome == ASSEMBLY_TIMED_OUT)
            search->culprit = suspect;
        deadline += seconds_to_start;
        if (outcome != ASSEMBLY_ACCEPTED || seconds_now() > deadline)
            return;
    }
}

void find_stuck_kernel(Arena *arena, Meter *meter, const AssemblyRequest *request, const Outline *outline,
                       const Indexes *pieces, Assembly *timed_out) {
    Search search = {
        arena_child(arena), meter->ptxas, request, outline, list_suspects(arena, outline, pieces), NULL};
    if (search.suspects.count == 1)
        search.culprit = search.suspects.items;
    else if (!request->front_end_only && !meter_with_core(meter, arena, try_each, &search))
        arena_fail(arena);
    if (!search.culprit)
        return;
    const Function *kernel = search.culprit->kernel;
    timed_out->stuck_on = arena_string(arena, name_text(outline->module, kernel->name));
    timed_out->stuck_line = source_locate(source_new(arena, "", request->text), kernel->name_span).line;
}
