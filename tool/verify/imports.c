#include "tool/verify/imports.h"

#include "check/abi/party.h"
#include "tool/verify/assembler.h"

void imports_note(Job *job) {
    const Symbols *symbols = rewrite_symbols(job->rewrite);
    const Module *module = job->module;
    Verified *verified = job->result;
    bool *is_called = ARENA_ARRAY(job->arena, bool, symbols->all.count + 1);
    for_each_item (symbol, &symbols->all)
        for_each_item (call, &(*symbol)->references.calls)
            if (call->callee)
                is_called[call->callee->index] = true;
    for_each_item (item, &symbols->all) {
        const Symbol *symbol = *item;
        if (symbol->is_kernel || !is_defined_elsewhere(module, symbol) ||
            !(is_called[symbol->index] || symbol->address_taken))
            continue;
        Location place = source_locate(module->source, symbol->mentions.items[0]->name_span);
        VECTOR_PUSH(&job->kept, &verified->imports,
                    (Import){arena_string(&job->kept, name_text(module, symbol->name)),
                             location_copy(&job->kept, place)});
    }
}

/* False if the job could not be read, and so might define anything. */
static bool add_exports(Arena *arena, const Job *job, NameTable *defined) {
    const Verified *verified = job->result;
    if (job->summary) {
        for_each_item (party, &job->summary->parties)
            if (party->is_defined && party->is_public && !party->is_prototype)
                names_intern(arena, defined, text_of(party->name));
    } else if (verified) {
        for_each_item (trial, &verified->trials)
            for_each_item (function, &trial->usage)
                names_intern(arena, defined, text_of(function->name));
    }
    return job->summary || verified;
}

static void check_job(Batch *batch, Job *job, const NameTable *defined) {
    const Verified *verified = job->result;
    size_t errors = batch->diagnostics->errors;
    for_each_item (import, &verified->imports)
        if (!names_find(defined, text_of(import->name)))
            diagnose(batch->diagnostics, DIAGNOSTIC_SYMBOL, import->location,
                     "no input defines '%s', so the program cannot be linked; add the module that does, or "
                     "leave out "
                     "--whole-program",
                     name_as_written(batch->arena, import->name));
    job->link_fault |= batch->diagnostics->errors != errors;
}

void imports_check(Batch *batch) {
    NameTable defined = {0};
    for (size_t i = 0; i < batch->units.count; i++)
        if (!add_exports(batch->arena, &batch->jobs[i], &defined))
            return;
    for_each_reported_job (job, batch)
        if (job->result)
            check_job(batch, job, &defined);
}
