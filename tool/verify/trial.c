#include "tool/verify/trial.h"

Location function_place(const Job *job, const char *name) {
    const Module *module = job->module;
    const Symbol *symbol =
        module ? symbols_find(rewrite_symbols(job->rewrite), names_find(&module->names, text_of(name)))
               : NULL;
    return symbol && symbol->definition ? source_locate(module->source, symbol->definition->name_span)
                                        : IN_FILE(job->unit->name);
}
