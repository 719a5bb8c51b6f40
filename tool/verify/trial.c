#include "tool/verify/trial.h"

const Function *function_named(const Job *job, const char *name) {
    const Module *module = job->module;
    const Symbol *symbol =
        module ? symbols_find(rewrite_symbols(job->rewrite), names_find(&module->names, text_of(name)))
               : NULL;
    return symbol ? symbol->definition : NULL;
}

Location function_place(const Job *job, const char *name) {
    const Function *function = function_named(job, name);
    return function ? source_locate(job->module->source, function->name_span) : IN_FILE(job->unit->name);
}
