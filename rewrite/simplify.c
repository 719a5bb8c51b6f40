/* Folds the launch sizes, and does to them what a compiler would have done to a constant. ptxas carries
 * constants well, but never takes the division out of a division by one. */
#include "rewrite/fold.h"
#include "rewrite/simplify_survey.h"
#include "rewrite/simplify_values.h"

/* Ranges in the new code can be narrower than in the old. So that a second rewrite finds nothing, a
 * function is looked at again, as that rewrite would, until nothing changes. */
enum { MAX_ROUNDS = 8 };

typedef struct {
    Rewrite *rewrite;
    Folder *folder;
    Analyser analyser;
    Temporaries temporaries[MAX_ROUNDS];
    Facts bounds; /* of the function in hand: the facts that outlast the fold */
} Pass;

static const ValueGraph *analyse(Pass *pass, Function *function, const Facts *facts) {
    if (!facts_may_pay(&pass->analyser, function, facts))
        return NULL;
    Premises premises = {facts, .finds_homes = widest_division(&pass->analyser, function) == 64};
    return values_analyse(&pass->analyser, function, premises);
}

/* Says whether anything changed. */
static bool simplify_round(Pass *pass, Function *function, const Facts *facts, unsigned round) {
    Simplifier simplifier = {pass->rewrite,
                             &pass->analyser,
                             function,
                             &pass->temporaries[round],
                             "",
                             .graph = analyse(pass, function, facts)};
    bool folded = !round && fold_reads(pass->folder, simplifier.temporaries);
    if (simplifier.graph && !round)
        remark_limits(&simplifier);
    if (simplifier.graph)
        simplify_values(&simplifier);
    if (folded || simplifier.changes)
        temporaries_finish(simplifier.temporaries, function);
    return folded || simplifier.changes;
}

static bool simplify_function(Pass *pass, const Symbol *symbol) {
    const Facts *facts = folder_enter(pass->folder, symbol);
    if (!simplify_round(pass, symbol->definition, facts, 0))
        return false;
    pass->bounds.specials.count = 0;
    for_each_item (fact, &facts->specials)
        if (!range_is_constant(fact->range))
            facts_set_special(pass->rewrite->scratch, &pass->bounds, *fact);
    for (unsigned round = 1; round < MAX_ROUNDS; round++)
        if (!simplify_round(pass, symbol->definition, &pass->bounds, round))
            break;
    return true;
}

bool pass_simplify(Rewrite *rewrite) {
    Pass pass = {rewrite, .folder = folder_new(rewrite)};
    if (!pass.folder)
        return false;
    pass.analyser = analyser_new(rewrite->scratch, rewrite->module);
    for (unsigned round = 0; round < MAX_ROUNDS; round++)
        pass.temporaries[round].module = rewrite->module;
    bool changed = false;
    for_each_item (symbol, &rewrite_symbols(rewrite)->all)
        if ((*symbol)->references.special_reads.count)
            changed |= simplify_function(&pass, *symbol);
    return changed;
}
