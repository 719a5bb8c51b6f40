#include "tool/tune/bench.h"

Contract *bench_contract(Arena *arena, const Bench *bench, Text rules, Diagnostics *diagnostics) {
    Contract *contract = contract_new(arena);
    Diagnostics said_before = {.arena = arena, .policy = &bench->options->policy};
    for (size_t i = 0; i < bench->contract_count; i++) {
        /* A Source finds its lines as they are asked for, so each thread needs its own. */
        const Source *shared = bench->contracts[i];
        contract_read(contract, source_new(arena, shared->name, (Text){shared->text, shared->size}),
                      &said_before);
    }
    if (rules.length)
        contract_read(contract, source_new(arena, "<tune>", rules), diagnostics);
    return contract;
}
