#include "api/steps.h"

#include "check/each_pass.h"

static void run_pass(Rewrite *rewrite, bool (*pass)(Rewrite *rewrite), const char *name, bool is_wanted) {
    if (!is_wanted)
        return;
    if (pass(rewrite)) {
        rewrite->symbols = NULL;
        if (VERIFY_EACH_PASS)
            verify_after_pass(rewrite, name);
    }
    arena_reset(rewrite->scratch);
}

static void run_check(Rewrite *rewrite, void (*check)(Rewrite *rewrite)) {
    check(rewrite);
    arena_reset(rewrite->scratch);
}

void steps_run(Rewrite *rewrite) {
    const RewriteOptions *options = rewrite->options;
#define PASS(name, wanted) run_pass(rewrite, pass_##name, #name, wanted);
#define CHECK(name) run_check(rewrite, check_##name);
#include "step/steps.def"
}
