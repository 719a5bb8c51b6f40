#include "tool/wrap/outcome.h"

#include "tool/session/report.h"
#include "tool/session/session.h"

static void show(Diagnostics *diagnostics) {
    terminal_observer.diagnostics(&terminal_observer, diagnostics);
}

void outcome_add_failure(Diagnostics *diagnostics, DiagnosticKind kind, Location location,
                         const char *message) {
    static const DiagnosticPolicy unadjusted;
    const DiagnosticPolicy *policy = diagnostics->policy;
    show(diagnostics);
    diagnostics->policy = &unadjusted;
    diagnose(diagnostics, kind, location, "%s", message);
    diagnostics->policy = policy;
    diagnostics->shown = diagnostics->listed.count;
}

const char *outcome_describe_failure(Arena *arena, const char *tool, const ProcessResult *ended, Text said) {
    for (char *rest = arena_string(arena, said); rest;) {
        const char *line = strsep(&rest, "\n");
        /* The file that it names is a temporary one. */
        const char *place = strstr(line, ", line ");
        if (strstr(line, "error   :") || strstr(line, "fatal   :"))
            return place ? arena_format(arena, "%s%s", tool, place) : line;
    }
    return arena_format(arena, "%s %s", tool, process_describe_end(arena, ended));
}

static bool exceeds_resources(const Diagnostics *diagnostics) {
    for_each_item (diagnostic, &diagnostics->listed)
        if ((*diagnostic)->kind == DIAGNOSTIC_RESOURCES && (*diagnostic)->is_for_ptxas)
            return true;
    return false;
}

/* A rejection for any GPU, or else the most searching acceptance. NULL if ptxas never saw the module. */
static const Verdict *verdict_on(const Wrap *wrap, const WrappedModule *module) {
    const Verdict *chosen = NULL;
    for_each_item (verdict, &wrap->verdicts)
        if (!strcmp(verdict->path, module->path) &&
            (!chosen || (!chosen->rejection && (verdict->rejection || chosen->is_front_end_only))))
            chosen = verdict;
    return chosen;
}

static Status module_status(const WrappedModule *module) {
    return status_merge(module->diagnostics.status, module->link_fault ? STATUS_ERRORS : STATUS_OK);
}

static void settle(Wrap *wrap, WrappedModule *module) {
    Diagnostics *diagnostics = &module->diagnostics;
    const Verdict *verdict = verdict_on(wrap, module);
    /* The front end does not add up what a kernel uses. */
    if (verdict && !verdict->rejection && !(verdict->is_front_end_only && exceeds_resources(diagnostics)))
        diagnostics_overrule_verifier(diagnostics);
    show(diagnostics);
    /* nvlink does not say which of the modules were at fault. */
    module->link_fault |=
        verdict && wrap->fate.is_relocatable && wrap->invocation->diagnostics.status == STATUS_ERRORS;
    if (verdict && verdict->rejection)
        outcome_add_failure(diagnostics, DIAGNOSTIC_PTXAS, IN_FILE(module->name), verdict->rejection);
    else if (!verdict && wrap->fate.is_assembled && !process_succeeded(&wrap->ended) &&
             module_status(module) == STATUS_OK)
        outcome_add_failure(diagnostics, DIAGNOSTIC_UNCHECKED, IN_FILE(module->name),
                            "the command failed before ptxas saw this module");
}

void outcome_hear_ptxas(Wrap *wrap) {
    for_each_item (module, &wrap->modules)
        settle(wrap, module);
}

void outcome_report_unused_rules(Wrap *wrap) {
    Invocation *invocation = wrap->invocation;
    if (wrap->modules.count && wrap->rule_uses.count &&
        invocation->rewrite.policy.enabled[DIAGNOSTIC_UNUSED_RULE] == CHOICE_YES)
        contract_report_unused(invocation->rewrite.contract, wrap->rule_uses.items, &invocation->diagnostics);
}

void outcome_ask_for_checked_link(Wrap *wrap) {
    Diagnostics *diagnostics = &wrap->invocation->diagnostics;
    DiagnosticPolicy *policy = &wrap->invocation->rewrite.policy;
    if (policy->as_error[DIAGNOSTIC_ABI_LINK] == CHOICE_DEFAULT)
        policy->as_error[DIAGNOSTIC_ABI_LINK] = CHOICE_NO;
    for_each_item (module, &wrap->modules) {
        if (!module->exposed_signature)
            continue;
        Diagnostic *warning = diagnose(diagnostics, DIAGNOSTIC_ABI_LINK, IN_FILE(module->name),
                                       "a rule changes how pointers of signature %s are called, and nvlink "
                                       "would link that to code compiled without ptxrw",
                                       module->exposed_signature);
        note(diagnostics, warning, NOWHERE,
             "run the device link under 'ptxrw wrap' too, which checks it; then pass -Wno-abi-link");
        return;
    }
}

Status outcome_status(const Wrap *wrap) {
    Status status = wrap->invocation->diagnostics.status;
    for_each_item (module, &wrap->modules)
        /* The wrap further out hears ptxas. */
        if (!wrap->is_inner || !wrap->fate.is_assembled || !diagnostics_leave_to_ptxas(&module->diagnostics))
            status = status_merge(status, module_status(module));
    return status;
}

/* A batch as it would be after a run, which is what the reports are written from. */
static Batch finished_batch(Wrap *wrap) {
    Batch batch = {.arena = wrap->arena,
                   .diagnostics = &wrap->invocation->diagnostics,
                   .jobs = ARENA_ARRAY(wrap->arena, Job, wrap->modules.count + 1)};
    for_each_item (module, &wrap->modules) {
        Input input = {.path = module->name, .name = module->name, .relative = module->name};
        VECTOR_PUSH(wrap->arena, &batch.inputs.files, input);
    }
    for_each_item (input, &batch.inputs.files)
        VECTOR_PUSH(wrap->arena, &batch.units, ((Unit){.name = input->name, .input = input}));
    for (size_t i = 0; i < wrap->modules.count; i++) {
        const WrappedModule *module = &wrap->modules.items[i];
        batch.jobs[i] = (Job){.unit = &batch.units.items[i],
                              .index = i,
                              .diagnostics = module->diagnostics,
                              .counts = module->counts,
                              .version = module->version,
                              .target = module->target,
                              .changed = module->changed,
                              .link_fault = module->link_fault};
    }
    return batch;
}

void outcome_write_reports(Wrap *wrap) {
    Invocation *invocation = wrap->invocation;
    if (!reports_wanted(invocation).count)
        return;
    if (!process_succeeded(&wrap->ended) && outcome_status(wrap) == STATUS_OK)
        outcome_add_failure(&invocation->diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                            arena_format(wrap->arena, "'%s' %s, so nothing was built", wrap->command[0],
                                         process_describe_end(wrap->arena, &wrap->ended)));
    Batch batch = finished_batch(wrap);
    reports_write(invocation, &batch, NULL);
}
