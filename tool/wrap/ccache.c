/* ccache must know of the contract, and must not keep what wrap refused. So its key gets the fingerprint,
 * and on a miss it runs the compiler through a stand-in that is a wrap of its own. */
#include "tool/wrap/ccache.h"

#include "tool/batch/transaction.h"
#include "tool/session/report.h"
#include "tool/session/session.h"
#include "tool/toolchain/locate.h"
#include "tool/wrap/records.h"
#include "tool/wrap/run.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Of the process, or 0. */
static int parent_of(Arena *arena, int process) {
    FILE *status = fopen(arena_format(arena, "/proc/%d/status", process), "re");
    const char *value = NULL;
    char line[256];
    while (status && !value && fgets(line, sizeof line, status))
        value = after_prefix(line, "PPid:");
    if (status)
        fclose(status);
    return value ? (int)strtol(value, NULL, 10) : 0;
}

static bool runs_under_ccache(Arena *arena) {
    char program[PATH_MAX];
    for (int process = getppid(); process > 1; process = parent_of(arena, process))
        if (realpath(arena_format(arena, "/proc/%d/exe", process), program) &&
            strstr(basename(program), "ccache"))
            return true;
    return false;
}

bool ccache_move_behind(Wrap *wrap) {
    /* ccache sets this once it has set out to cache a command. */
    if (!getenv("UNCACHED_ERR_FD") || wrap->invocation->link_only)
        return true;
    if (runs_under_ccache(wrap->arena)) {
        usage_error(wrap->invocation,
                    "ccache would keep this without knowing the contracts and the compiler; write 'ptxrw "
                    "wrap ... ccache %s'",
                    basename(wrap->command[0]));
        return false;
    }
    /* This is ccache's own, against being called twice. */
    unsetenv("CCACHE_DISABLE");
    const char *program = locate_program(wrap->arena, wrap->command[0]);
    char real[PATH_MAX];
    if (wrap->invocation->diff || !program || !realpath(program, real) || strstr(basename(real), "ccache") ||
        strstr(basename(real), "ptxas"))
        return true;
    if (locate_program(wrap->arena, "ccache"))
        wrap->command = words_insert(wrap->arena, wrap->command, 0, WORDS("ccache"), 1);
    else
        diagnose_as(&wrap->invocation->diagnostics, DIAGNOSTIC_USAGE, SEVERITY_WARNING, NOWHERE,
                    "nothing is cached, as ccache stands in front of ptxrw and is not on PATH; write it "
                    "after wrap's options");
    return true;
}

/* Appends `addition` to one of ccache's settings, which `settings` lists as "(origin) name = value". */
static void extend_setting(Wrap *wrap, const char *settings, const char *name, const char *variable,
                           const char *separator, const char *addition) {
    const char *label = arena_format(wrap->arena, ") %s = ", name);
    const char *line = strstr(settings, label);
    const char *value = line ? line + strlen(label) : "";
    int length = (int)strcspn(value, "\n");
    wrap_set_variable(
        wrap, variable,
        arena_format(wrap->arena, "%.*s%s%s", length, value, length ? separator : "", addition));
}

/* Under the name of a compiler, ccache takes no options of its own. */
static bool configure(Wrap *wrap, const char *key) {
    char ccache[PATH_MAX];
    if (!realpath(wrap->command[0], ccache))
        snprintf(ccache, sizeof ccache, "%s", wrap->command[0]);
    if (!wrap_run(wrap,
                  (ProcessRequest){.arguments = WORDS(ccache, "--show-config"), .captured = CAPTURE_STDOUT}))
        return false;
    const char *settings = wrap->ended.output.data;
    extend_setting(wrap, settings, "extra_files_to_hash", "CCACHE_EXTRAFILES", ":", key);
    /* ccache splits this at spaces, so it is a name and not a path. */
    extend_setting(wrap, settings, "prefix_command", "CCACHE_PREFIX", " ", STAND_IN_FOR_CCACHE);
    return true;
}

/* nvcc's flags in the environment can hold -maxrregcount or -rdc, and ccache does not look there. */
static bool write_key(Wrap *wrap, const char *path) {
    Buffer key = {0};
    buffer_append(wrap->arena, &key, text_of(wrap_fingerprint(wrap)));
    for (Words name = WORDS("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"); *name; name++)
        if (getenv(*name))
            buffer_format(wrap->arena, &key, "%s=%s\n", *name, getenv(*name));
    Text text = buffer_text(wrap->arena, &key);
    return write_whole_file(path, &text, 1, &wrap->invocation->diagnostics);
}

static bool is_refused(Wrap *wrap) {
    if (wrap->invocation->diff)
        usage_error(wrap->invocation, "--diff leaves ccache no object to keep; name the compiler without it");
    for (Words word = wrap->command; *word; word++)
        if (after_prefix(*word, "prefix_command=") || after_prefix(*word, "extra_files_to_hash="))
            usage_error(wrap->invocation,
                        "'%s' would keep ptxrw from ccache; set it in the environment or in "
                        "ccache's configuration",
                        *word);
    return wrap->invocation->diagnostics.status != STATUS_OK;
}

void wrap_ccache(Wrap *wrap) {
    const char *key = arena_format(wrap->arena, "%s/fingerprint", wrap->folder);
    if (is_refused(wrap) || !write_key(wrap, key) || !configure(wrap, key) ||
        !wrap_place_stand_in(wrap, STAND_IN_FOR_CCACHE))
        return;
    wrap_put_folder_on_path(wrap);
    /* A hit would leave no report. */
    if (reports_wanted(wrap->invocation).count)
        wrap_set_variable(wrap, "CCACHE_RECACHE", "1");
    wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
    records_collect(wrap);
}

void stand_in_for_ccache(Wrap *wrap) {
    /* The host compiler may be behind ccache too. While nvcc preprocesses for ccache, that one comes here. */
    unsetenv("CCACHE_PREFIX");
    if (words_have(wrap->command, "-E"))
        wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
    else
        wrap_any(wrap);
}
