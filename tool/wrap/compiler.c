#include "tool/wrap/compiler.h"

#include "base/limits.h"
#include "tool/batch/transaction.h"
#include "tool/session/report.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/toolchain/dependencies.h"
#include "tool/wrap/modules.h"
#include "tool/wrap/outcome.h"
#include "tool/wrap/records.h"
#include "tool/wrap/run.h"

#include <sys/stat.h>
#include <unistd.h>

static bool prints_output(const Plan *plan) {
    for_each_item (path, &plan->outputs)
        if (path_is_standard_output(*path))
            return true;
    return false;
}

static bool read_plan(Wrap *wrap, const Compiler *compiler, Plan *plan) {
    Words dry_run = words_insert(wrap->arena, wrap->command, 1, &compiler->dry_run_option, 1);
    bool ran = wrap_run(
        wrap, (ProcessRequest){.arguments = dry_run, .input = "/dev/null", .captured = CAPTURE_BOTH});
    if (!ran) {
        file_write_pieces(STDERR_FILENO, &wrap->ended.output, 1);
        return false;
    }
    *plan = compiler->read_plan(wrap->arena, wrap->ended.output.data);
    wrap->fate = plan->fate;
    if (wrap->invocation->link_only)
        plan->refusal = plan->tool || plan->fate.is_assembled
                            ? "--link-only would leave the device code that this command compiles as it is; "
                              "leave the option out"
                            : NULL;
    if (reports_use_stdout(wrap->invocation) && prints_output(plan))
        plan->refusal =
            "the report and the compiler's output would both go to standard output; give the report a file";
    if (!plan->recognized)
        usage_error(wrap->invocation,
                    "'%s %s' does not say what it would do, so wrap cannot get at its PTX; name the compiler "
                    "itself",
                    wrap->command[0], compiler->dry_run_option);
    else if (plan->refusal)
        usage_error(wrap->invocation, "%s", plan->refusal);
    return plan->recognized && !plan->refusal && !wrap_refuses_whole_program(wrap);
}

/* The compiler gets a rewritten copy, since the file is the user's. */
static bool replace_ptx_input(Wrap *wrap, const char *path) {
    if (!words_have(wrap->command, path)) {
        usage_error(wrap->invocation,
                    "'%s' cannot be rewritten unless it is named on the command line itself", path);
        return false;
    }
    if (!wrap_read_module(wrap, path, path) || !wrap_rewrite(wrap, wrap->modules.count - 1))
        return false;
    const char *copy = wrap_place_result(wrap, &VECTOR_LAST(&wrap->modules));
    for (const char **word = wrap->command + 1; copy && *word; word++)
        if (!strcmp(*word, path))
            *word = copy;
    return copy != NULL;
}

static bool is_regular_file(const char *path) {
    struct stat file;
    return strcmp(path, "-") != 0 && !lstat(path, &file) && S_ISREG(file.st_mode);
}

/* A build system must not take what was not rewritten for finished work. */
static void remove_outputs(const Plan *plan) {
    for_each_item (path, &plan->outputs)
        if (is_regular_file(*path))
            unlink(*path);
}

static void write_dependencies(Wrap *wrap, const char *path, Text rules) {
    for_each_item (contract, &wrap->invocation->contracts)
        rules = dependencies_add(wrap->arena, rules, *contract);
    write_whole_file(path, &rules, 1, &wrap->invocation->diagnostics);
}

/* Even after a failure, since the compiler may have written them by then. */
static void add_contracts_to_dependencies(Wrap *wrap, const Plan *plan) {
    for_each_item (path, &plan->dependency_files) {
        Text rules;
        if (wrap->invocation->contracts.count && is_regular_file(*path) &&
            !file_read(wrap->arena, *path, MAX_MODULE_SIZE, &rules))
            write_dependencies(wrap, *path, rules);
    }
}

static bool rewrite_ptx_output(Wrap *wrap, const Plan *plan, const char *diverted) {
    const char *source = plan->sources.count ? VECTOR_LAST(&plan->sources) : plan->ptx_output;
    return wrap_rewrite_file(wrap, diverted ? diverted : plan->ptx_output,
                             wrap_module_name(wrap->arena, source, plan->ptx_target), plan->ptx_output);
}

static bool all_were_seen(Wrap *wrap, size_t expected, size_t seen) {
    if (seen < expected)
        usage_error(wrap->invocation,
                    "'%s' compiled or linked device code without calling ptxrw's stand-in, so its output was "
                    "removed; if it is a script that sets PATH, CICC_PATH or --ptxas-path, name the compiler "
                    "itself",
                    wrap->command[0]);
    return seen >= expected;
}

static void send_output_to(Wrap *wrap, const char *path) {
    wrap->command =
        words_insert(wrap->arena, wrap->command, words_end_of_options(wrap->command), WORDS("-o", path), 2);
}

/* PTX that is not bound for a regular file goes by way of one. NULL if there is no need. */
static const char *divert_ptx_output(Wrap *wrap, const Plan *plan) {
    if (!plan->ptx_output || !file_is_stream(plan->ptx_output))
        return NULL;
    const char *path = arena_format(wrap->arena, "%s/output.ptx", wrap->folder);
    send_output_to(wrap, path);
    return path;
}

static void compile(Wrap *wrap, const Compiler *compiler, const Plan *plan, size_t expected_calls) {
    bool prints_dependencies = strings_have(&plan->dependency_files, "-") && !plan->tool && !plan->ptx_output;
    const char *diverted = divert_ptx_output(wrap, plan);
    bool compiled = wrap_run(wrap, (ProcessRequest){.arguments = wrap->command,
                                                    .captured = prints_dependencies ? CAPTURE_STDOUT : 0});
    size_t calls = records_collect(wrap);
    if (prints_dependencies)
        write_dependencies(wrap, "-", wrap->ended.output);
    add_contracts_to_dependencies(wrap, plan);
    outcome_hear_ptxas(wrap);
    /* With -ptx, nvcc has written its output by the time that ptxas sees it. */
    if (!compiled && !plan->fate.is_packed && wrap->verdicts.count)
        remove_outputs(plan);
    if (!compiled)
        return;
    if (all_were_seen(wrap, expected_calls, calls) &&
        (!plan->ptx_output || rewrite_ptx_output(wrap, plan, diverted)))
        outcome_report_unused_rules(wrap);
    if (!plan->links && !plan->device_link)
        outcome_ask_for_checked_link(wrap);
    if (compiler->check_output)
        compiler->check_output(wrap, plan);
    if (outcome_status(wrap) != STATUS_OK)
        remove_outputs(plan);
}

/* After -Xptxas and its like, "--version" is meant for another tool. */
static bool only_inquires(Words command, const Compiler *compiler) {
    for (Words word = command + 1; *word; word++) {
        Text before = text_of(word[-1]);
        if (words_have(compiler->inquiries, *word) && !text_starts_with(before, TEXT("-X")) &&
            !text_ends_with(before, TEXT("-options")) && !text_ends_with(before, TEXT("-args")))
            return true;
    }
    return false;
}

/* For --diff, which writes nothing else. */
static void discard_outputs(Wrap *wrap) {
    Words naming_output = WORDS("-o", "--output-file");
    const char *output = path_join(wrap->arena, wrap->folder, "discarded");
    for (const char **word = wrap->command + 1; *word; word++)
        if (words_have(naming_output, word[-1]))
            *word = output;
        else if (words_have(WORDS("-MF", "--dependency-output"), word[-1]))
            *word = path_join(wrap->arena, wrap->folder, "discarded.d");
    if (!words_have_any(wrap->command, naming_output))
        send_output_to(wrap, output);
}

void wrap_compiler(Wrap *wrap, const Compiler *compiler) {
    if (only_inquires(wrap->command, compiler)) {
        wrap_run(wrap, (ProcessRequest){.arguments = wrap->command});
        return;
    }
    if (wrap->invocation->diff)
        discard_outputs(wrap);
    Plan plan;
    if (!read_plan(wrap, compiler, &plan))
        return;
    for_each_item (path, &plan.ptx_inputs)
        if (!replace_ptx_input(wrap, *path))
            return;
    size_t expected_calls = 0;
    if (compiler->insert_stand_ins(wrap, &plan, &expected_calls))
        compile(wrap, compiler, &plan, expected_calls);
}
