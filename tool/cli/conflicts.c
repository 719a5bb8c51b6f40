#include "tool/cli/conflicts.h"

#include "tool/session/file_guess.h"
#include "tool/session/report.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/system/staging.h"

#include <errno.h>
#include <unistd.h>

static bool lists_file(const Strings *paths, const char *path) {
    for_each_item (listed, paths)
        if (paths_are_same_file(path, *listed + (**listed == '@')))
            return true;
    return false;
}

/* What the command itself prints there, or NULL. */
static const char *standard_output_use(const Invocation *invocation) {
    if (invocation->diff)
        return "the diff";
    bool prints_module = invocation->command->bit == COMMAND_REWRITE && !invocation->in_place &&
                         (!invocation->output || path_is_standard_output(invocation->output));
    return prints_module ? "the PTX" : NULL;
}

static void check_streams(Invocation *invocation) {
    const char *use = standard_output_use(invocation), *first = NULL;
    Reports reports = reports_wanted(invocation);
    for_each_item (wanted, &reports) {
        if (!path_is_standard_output(wanted->path))
            continue;
        if (first)
            usage_error(invocation, "%s and %s would both go to standard output; give one of them a file",
                        first, wanted->option);
        else if (use)
            usage_error(invocation, "%s and %s would both go to standard output; give the report a file",
                        wanted->option, use);
        first = wanted->option;
    }

    const Strings *operands = &invocation->operands;
    if (strings_have(&invocation->contracts, "-") &&
        (!operands->count || strings_have(operands, "-") || strings_have(operands, "@-")))
        usage_error(invocation,
                    "the contract and the input would both come from standard input; name a file");
}

static bool name_one_file(const char *a, const char *b) {
    return b &&
           (paths_are_same_file(a, b) || (!strcmp(a, b) && !text_starts_with(text_of(a), TEXT("/dev/"))));
}

/* A report is written last, when it would be too late to leave the other files as they were. */
static void check_writable(Invocation *invocation, const char *path) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    const char *real = staging_resolve(invocation->arena, path);
    const char *folder = arena_format(invocation->arena, "%.*s.", (int)(basename(real) - real), real);
    int error = exists && S_ISDIR(status.st_mode) ? EISDIR : 0;
    if ((!exists || S_ISREG(status.st_mode)) && access(folder, W_OK) != 0)
        error = errno;
    bool is_yet_to_be_made =
        error == ENOENT && invocation->output && text_starts_with(text_of(path), text_of(invocation->output));
    if (error && !is_yet_to_be_made)
        diagnose(&invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(path), "cannot write: %s",
                 strerror(error));
}

/* Someone who takes --json for a flag types an input after it. */
static void check_report(Invocation *invocation, const char *option, const char *path, const char *other) {
    if (!path || path_is_standard_output(path))
        return;
    if (holds_code(path) || holds_contract(path) || holds_source(path) ||
        lists_file(&invocation->operands, path) || lists_file(&invocation->contracts, path) ||
        (invocation->baseline && paths_are_same_file(invocation->baseline, path)))
        usage_error(invocation,
                    "%s takes the file to write, and would overwrite %s; '%s -' prints the report", option,
                    path, option);
    else if (name_one_file(path, invocation->output) || name_one_file(path, other))
        usage_error(invocation, "two outputs would be written to %s; give %s a file of its own", path,
                    option);
    else
        check_writable(invocation, path);
}

static void check_reports(Invocation *invocation) {
    Reports reports = reports_wanted(invocation);
    for_each_item (wanted, &reports) {
        const char *twin = NULL;
        for (const Report *earlier = reports.items; earlier < wanted; earlier++)
            twin = name_one_file(wanted->path, earlier->path) ? earlier->path : twin;
        check_report(invocation, wanted->option, wanted->path, twin);
    }
}

static void check_output(Invocation *invocation) {
    const char *output = invocation->output;
    if (!output)
        return;
    bool writes_contract = invocation->command->bit == COMMAND_TUNE;
    if (invocation->in_place)
        usage_error(invocation, "-o and --in-place both say where to write; give one of them");
    else if (lists_file(writes_contract ? &invocation->operands : &invocation->contracts, output))
        usage_error(invocation, "-o would overwrite the %s %s; choose another file",
                    writes_contract ? "input" : "contract", output);
    else if (holds_source(output) || (writes_contract ? holds_code(output) : holds_contract(output)))
        usage_error(invocation, "-o would overwrite %s, which holds %s; choose another file, or remove it",
                    output, holds_contract(output) ? "a contract" : "code");
}

bool refuse_conflicts(Invocation *invocation) {
    size_t earlier_errors = invocation->diagnostics.errors;
    const char *conflict = options_conflict(&invocation->rewrite);
    if (conflict)
        usage_error(invocation, "%s", conflict);
    if (invocation->binaries.drop_stale && invocation->binaries.keep_stale)
        usage_error(invocation,
                    "--drop-stale and --keep-stale both say what becomes of stale code; give one of them");
    check_streams(invocation);
    check_output(invocation);
    /* info takes code after --json as an input. */
    if (invocation->command->bit != COMMAND_INFO || (invocation->json && !names_an_input(invocation->json)))
        check_reports(invocation);
    return invocation->diagnostics.errors != earlier_errors;
}
