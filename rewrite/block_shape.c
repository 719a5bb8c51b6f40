#include "rewrite/block_shape.h"

void check_block_shape(Rewrite *rewrite, const Rule *rule, const Function *kernel, Traits traits,
                       Dim3 block) {
    static const char *const ones_before[] = {"", "1, ", "1, 1, "};
    int read = -1;
    for (int i = 0; i < (int)COUNT_OF(block.size); i++) {
        if (!(traits & TRAIT_READS_X << i))
            continue;
        if (block.size[i] > 1)
            return;
        read = i;
    }
    if (read < 0 || block_threads(block) <= 1 || traits & TRAIT_CALLS_OUTSIDE)
        return;
    const char *word = rule->kind == RULE_SPECIALIZE ? ".ntid" : ".reqntid";
    Diagnostic *warning =
        diagnose(rewrite->diagnostics, DIAGNOSTIC_LAUNCH_BOUNDS, rule->location,
                 "this %s is 1 in each dimension that '%.*s' reads, and a launch in another shape will fail; "
                 "for a block along %c, write %s %s%llu",
                 word, TEXT_ARG(name_text(rewrite->module, kernel->name)), "xyz"[read], word,
                 ones_before[read], (unsigned long long)block_threads(block));
    report_note(rewrite, warning, kernel->name_span, "the kernel is defined here");
}
