/* How verify and tune call ptxas: what the user chose, and what each module needs. */
#ifndef TOOL_VERIFY_ASSEMBLER_H
#define TOOL_VERIFY_ASSEMBLER_H

#include "tool/batch/batch.h"
#include "tool/toolchain/tool_diagnostics.h"

typedef struct {
    Ptxas *ptxas;                 /* NULL if none was found; identified, unless it is run just once */
    VECTOR(Target) architectures; /* none for each module's own */
    bool may_lift;                /* the architectures are not the user's */
    bool front_end_only, relocatable, wants_cubin;
    Strings arguments;
    double time_limit;
} Assembler;

/* A module that is ready for ptxas. It borrows from the module. */
typedef struct {
    Source *source;
    TextEdits edits;
    AssemblyRequest request;
} Prepared;

/* How many times each module is assembled: once for each architecture. */
size_t assembler_runs(const Assembler *assembler);
Prepared assembler_prepare(Arena *arena, const Assembler *assembler, const Unit *unit, Module *module,
                           const Symbols *symbols, const NameTable *shared_names);
Assembly assembler_run(Arena *arena, const Assembler *assembler, const Prepared *prepared, size_t run);
/* Every run in turn, with what ptxas said as diagnostics. */
Assembly *assembler_run_all(Arena *arena, const Assembler *assembler, const Prepared *prepared,
                            Diagnostics *diagnostics);

/* Whether the job's module can go to ptxas. If there is no ptxas, it is marked as unchecked. */
bool assembler_takes(const Assembler *assembler, Job *job);

#endif
