/* ccache must know of the contract, and must not keep what wrap refused. So its key gets the fingerprint,
 * and on a miss it runs the compiler through a stand-in that is a wrap of its own. */
#include "tool/batch/transaction.h"
#include "tool/session/session.h"
#include "tool/wrap/wrap.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Under the name of a compiler, ccache takes no options of its own. */
static bool add_to_key(Wrap *wrap, const char *path) {
    char ccache[PATH_MAX];
    if (!realpath(wrap->command[0], ccache))
        snprintf(ccache, sizeof ccache, "%s", wrap->command[0]);
    if (!wrap_run(wrap, (ProcessRequest){.arguments = WORDS(ccache, "--get-config", "extra_files_to_hash"),
                                         .captured = CAPTURE_STDOUT}))
        return false;
    Text others = {wrap->ended.output.data, strcspn(wrap->ended.output.data, "\n")};
    wrap_set_variable(
        wrap, "CCACHE_EXTRAFILES",
        arena_format(wrap->arena, "%.*s%s%s", TEXT_ARG(others), others.length ? ":" : "", path));
    return true;
}

void wrap_ccache(Wrap *wrap) {
    Invocation *invocation = wrap->invocation;
    if (invocation->diff) {
        usage_error(invocation, "--diff leaves ccache no object to keep; name the compiler without it");
        return;
    }
    const char *path = arena_format(wrap->arena, "%s/fingerprint", wrap->folder);
    Text fingerprint = text_of(wrap_fingerprint(wrap));
    if (!write_whole_file(path, &fingerprint, 1, &invocation->diagnostics) || !add_to_key(wrap, path) ||
        !wrap_place_stand_in(wrap, STAND_IN_FOR_CCACHE))
        return;
    /* ccache splits this at spaces, so it is a name and not a path. */
    wrap_set_variable(wrap, "CCACHE_PREFIX", STAND_IN_FOR_CCACHE);
    wrap_put_folder_on_path(wrap);
    /* A hit would leave no report. */
    if (invocation->json || invocation->junit)
        wrap_set_variable(wrap, "CCACHE_RECACHE", "1");
    wrap->writes_reports = false;
    wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
}

void stand_in_for_ccache(Wrap *wrap) {
    /* The host compiler may be behind ccache too. */
    unsetenv("CCACHE_PREFIX");
    wrap_any(wrap);
}
