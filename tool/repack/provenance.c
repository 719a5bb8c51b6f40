#include "tool/repack/provenance.h"

#include "tool/binary/entry.h"

/* What clang may have given ptxas. It records none of it. */
static const char *const guesses[] = {"", "-O2", "-O1", "-O0", "-g --dont-merge-basicblocks --return-at-end"};

Assembly rebuild_assemble(Arena *arena, Ptxas *ptxas, const Rebuild *rebuild, Text ptx) {
    Assembly assembly =
        ptxas_assemble(arena, ptxas,
                       &(AssemblyRequest){.text = ptx,
                                          .architecture = rebuild->target,
                                          .relocatable = rebuild->is_relocatable,
                                          .wants_cubin = true,
                                          .arguments = rebuild->options.arguments.items,
                                          .argument_count = rebuild->options.arguments.count});
    /* A recorded option that this ptxas lacks is no fault in the user's command. */
    if (assembly.outcome == ASSEMBLY_MISUSED)
        assembly.outcome = ASSEMBLY_UNSUPPORTED;
    return assembly;
}

static bool is_same_release(const Rebuild *rebuild, const Ptxas *ptxas) {
    return rebuild->release == cuda_release(text_of(ptxas->release));
}

bool provenance_is_in_doubt(const Rebuild *rebuild, const Ptxas *ptxas) {
    return rebuild->cubin &&
           (rebuild->sources.is_guess || (!rebuild->options_are_known && is_same_release(rebuild, ptxas)));
}

static Rebuild with_guess(Arena *arena, const Rebuild *rebuild, const Cubin *old, const char *guess) {
    Rebuild attempt = *rebuild;
    if (rebuild->options_are_known)
        return attempt;
    attempt.options = recorded_options_read(arena, text_of(guess));
    if (old->has_line_info && !strstr(guess, "-g"))
        VECTOR_PUSH(arena, &attempt.options.arguments, "-lineinfo");
    for_each_item (argument, &rebuild->options.arguments)
        VECTOR_PUSH(arena, &attempt.options.arguments, *argument);
    return attempt;
}

static Proof try_source(Arena *scratch, Ptxas *ptxas, const Rebuild *attempt, const Cubin *old,
                        Assembly *failure) {
    Text ptx;
    Cubin again;
    if (entry_contents(scratch, attempt->sources.items[0], &ptx))
        return PROOF_NONE;
    *failure = rebuild_assemble(scratch, ptxas, attempt, ptx);
    if (failure->outcome == ASSEMBLY_REJECTED || failure->outcome == ASSEMBLY_CRASHED)
        return PROOF_NONE;
    if (failure->outcome != ASSEMBLY_ACCEPTED)
        return PROOF_BROKEN_OFF;
    return !cubin_inspect(scratch, failure->cubin, &again) && cubin_code_equals(old, &again) ? PROOF_FOUND
                                                                                             : PROOF_NONE;
}

Proof provenance_prove(Arena *arena, Ptxas *ptxas, Rebuild *rebuild, Assembly *failure) {
    Cubin old;
    if (entry_cubin(arena, rebuild->cubin, &old))
        return PROOF_NONE;
    Arena *scratch = arena_child(arena);
    for (size_t i = 0; i < (rebuild->options_are_known ? 1 : COUNT_OF(guesses)); i++) {
        for_each_item (source, &rebuild->sources) {
            Rebuild attempt = with_guess(arena, rebuild, &old, guesses[i]);
            attempt.sources = (Sources){.items = {*source}, .count = 1};
            Proof proof = try_source(scratch, ptxas, &attempt, &old, failure);
            if (proof != PROOF_BROKEN_OFF)
                arena_release(scratch);
            if (proof == PROOF_NONE)
                continue;
            *rebuild = attempt;
            return proof;
        }
    }
    return PROOF_NONE;
}

const char *provenance_explain(Arena *arena, const Rebuild *rebuild, const Ptxas *ptxas) {
    if (!rebuild->sources.is_guess)
        return arena_format(
            arena,
            "its options are not recorded, and ptxas %s makes other code from its PTX with the usual ones",
            ptxas->release);
    const char *remedy = rebuild->release && !is_same_release(rebuild, ptxas)
                             ? arena_format(arena, "; --ptxas can name that of CUDA %u.%u, which made it",
                                            VERSION_ARG(rebuild->release))
                             : "";
    return arena_format(arena,
                        "it does not record its source, and ptxas %s makes other code from the PTX for %s%s",
                        ptxas->release, target_name(rebuild->sources.items[0]->target).text, remedy);
}
