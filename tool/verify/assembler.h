/* How verify and tune call ptxas: what the user chose, and what each module needs. */
#ifndef TOOL_VERIFY_ASSEMBLER_H
#define TOOL_VERIFY_ASSEMBLER_H

#include "tool/batch/batch.h"
#include "tool/repack/gpus.h"
#include "tool/toolchain/tool_diagnostics.h"
#include "tool/verify/measure.h"

typedef struct {
    Ptxas *ptxas;                /* NULL if none was found; identified, unless it is run just once */
    Meter *meter;                /* if there is a ptxas */
    Architectures architectures; /* none for each module's own */
    bool may_lift;               /* the architectures are not the user's */
    bool front_end_only, relocatable, wants_cubin, strips_debug;
    Strings arguments;
    double time_limit;
} Assembler;

/* A module that is ready for ptxas. It borrows from the module. */
typedef struct {
    const Module *module;
    TextEdits edits;
    AssemblyRequest request;
    Selection selection;
    const NameTable *kernels; /* set it to measure only these; the result may hold more */
} Prepared;

/* Whether it takes another module to define the function. */
bool is_defined_elsewhere(const Module *module, const Symbol *symbol);

/* How many times each module is assembled: once for each architecture. */
size_t assembler_runs(const Assembler *assembler);
Prepared assembler_prepare(Arena *arena, const Assembler *assembler, const Unit *unit, Module *module,
                           const Symbols *symbols, const NameTable *shared_names);
/* Through the cache, and on several cores. Safe on many threads. */
Assembly assembler_run(Arena *arena, const Assembler *assembler, const Prepared *prepared, size_t run);
/* The same for any architecture, which is not lifted. */
Assembly assembler_run_for(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                           Target architecture);
/* What ptxas said, as diagnostics. `first` is the module's first assembly, if it has others. */
void assembler_report(Arena *arena, const Prepared *prepared, const Assembly *assembly, const Assembly *first,
                      Diagnostics *diagnostics);
/* Every run in turn, with what ptxas said as diagnostics. If it takes a module in which only the verifier
 * found errors, those become warnings. */
Assembly *assembler_run_all(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                            Diagnostics *diagnostics);

/* Whether the job's module can go to ptxas. If there is no ptxas, it is marked as unchecked. */
bool assembler_takes(const Assembler *assembler, Job *job);

#endif
