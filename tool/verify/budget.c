#include "tool/verify/budget.h"

#include "base/spelling.h"
#include "contract/budget.h"
#include "tool/toolchain/tool_diagnostics.h"
#include "tool/verify/figure_words.h"

/* One function under judgement. */
typedef struct {
    const Budget *budget;
    Job *job;
    const Trial *trial;
    const FunctionUsage *function;
    bool has_limit;
    Status status;
    Buffer faults;
} Account;

static const char *watch(Arena *arena, Budget *budget, Text word) {
    Suggestion suggestion = {.typed = word};
    bool is_known = false;
    for (Figure figure = 0; figure_words[figure].watched; figure++) {
        suggestion_offer(&suggestion, figure_words[figure].watched);
        if (text_is(word, figure_words[figure].watched))
            is_known = budget->is_watched[figure] = true;
    }
    return is_known ? NULL
                    : arena_format(arena,
                                   "takes any of registers, spills, stack, shared, instructions and "
                                   "occupancy, not '%.*s'%s",
                                   TEXT_ARG(word), suggestion_phrase(arena, &suggestion));
}

const char *budget_watch(Arena *arena, Budget *budget, const char *list) {
    const char *problem = NULL;
    for (char *rest = arena_string(arena, text_of(list)); rest && !problem;)
        problem = watch(arena, budget, text_trimmed(text_of(strsep(&rest, ","))));
    return problem;
}

/* NULL if there are no .budget rules. */
static Matcher *matcher_of(Arena *arena, const Budget *budget, RuleUse **uses) {
    if (!budget->contract)
        return NULL;
    *uses = ARENA_ARRAY(arena, RuleUse, contract_rule_count(budget->contract) + 1);
    return matcher_new(arena, budget->contract, RULE_BUDGET, *uses);
}

bool budget_has_rules(Arena *scratch, const Budget *budget) {
    RuleUse *uses;
    return matcher_of(scratch, budget, &uses);
}

bool budget_limits_anything(Arena *scratch, const Budget *budget) {
    return budget->max_registers != NO_LIMIT || budget->max_spill != NO_LIMIT || budget->baseline ||
           budget_has_rules(scratch, budget);
}

/* `limit` ends the sentence. */
static void report_fault(Account *account, Figure figure, const char *limit, const Rule *rule) {
    Job *job = account->job;
    const FunctionUsage *function = account->function;
    const char *name = name_as_written(job->arena, function->name);
    TargetName architecture = target_name(account->trial->architecture);
    bool is_known = usage_has(function, figure);
    const char *message =
        is_known
            ? arena_format(job->arena, "'%s' has %u%s on %s, %s", name, function->figures[figure],
                           figure_words[figure].unit, architecture.text, limit)
            : arena_format(job->arena, "cannot tell the %s of '%s' on %s, %s; %s",
                           figure_words[figure].heading, name, architecture.text, limit,
                           figure == FIGURE_SPILL_STORES ? "a cubin records only that it has a stack, so "
                                                           "verify its PTX, or limit its .stack instead"
                                                         : "ptxrw does not know this architecture");
    size_t errors = job->diagnostics.errors;
    Diagnostic *diagnostic = diagnose(&job->diagnostics, is_known ? DIAGNOSTIC_BUDGET : DIAGNOSTIC_UNCHECKED,
                                      function_place(job, function->name), "%s", message);
    if (rule)
        note(&job->diagnostics, diagnostic, rule->location, "the budget is set here");
    if (job->diagnostics.errors == errors)
        return;
    account->status = status_merge(account->status, is_known ? STATUS_ERRORS : STATUS_UNCHECKED);
    buffer_format(&job->kept, &account->faults, "%s\n", message);
}

/* A device function lacks some figures by nature. Unknown spills are told once, with the stores. */
static bool must_be_known(const FunctionUsage *function, Figure figure) {
    return figure == FIGURE_SPILL_STORES || (function->is_kernel && figure != FIGURE_SPILL_LOADS);
}

static void hold_to(Account *account, Figure figure, uint32_t limit, const char *setter, const Rule *rule) {
    const FunctionUsage *function = account->function;
    account->has_limit = true;
    if (usage_has(function, figure) ? figure_is_worse(figure, function->figures[figure], limit)
                                    : must_be_known(function, figure))
        report_fault(account, figure,
                     arena_format(account->job->arena,
                                  figure == FIGURE_OCCUPANCY ? "and %s asks for %u%%" : "and %s allows %u",
                                  setter, limit),
                     rule);
}

static void check_limits(Account *account, Matcher *matcher) {
    const Budget *budget = account->budget;
    BudgetLimits limits = budget_limits(matcher, text_of(account->function->name),
                                        account->function->is_kernel, account->trial->architecture);
    for (Figure figure = 0; figure_words[figure].limit != SETTING_COUNT; figure++) {
        Setting setting = figure_words[figure].limit;
        if (setting == SETTING_REGISTERS && budget->max_registers != NO_LIMIT)
            hold_to(account, figure, budget->max_registers, "--max-registers", NULL);
        if (setting == SETTING_SPILL && budget->max_spill != NO_LIMIT)
            hold_to(account, figure, budget->max_spill, "--max-spill", NULL);
        if (limits.of[setting].rule)
            hold_to(account, figure, limits.of[setting].value, "its budget", limits.of[setting].rule);
    }
}

static bool passes_tolerance(const Budget *budget, uint32_t now, uint32_t earlier) {
    double change = now > earlier ? now - earlier : earlier - now;
    return change * 100 > budget->tolerance * earlier + 1e-6;
}

/* A cubin records no spills, but they would show as stack. */
static void warn_of_hidden_spills(const Account *account, const FunctionUsage *earlier) {
    const Budget *budget = account->budget;
    const FunctionUsage *now = account->function;
    uint32_t stack = now->figures[FIGURE_STACK], was = earlier->figures[FIGURE_STACK];
    Job *job = account->job;
    if (budget->is_watched[FIGURE_SPILL_STORES] && !budget->is_watched[FIGURE_STACK] &&
        !usage_has(now, FIGURE_SPILL_STORES) && stack > was && passes_tolerance(budget, stack, was))
        diagnose_as(
            &job->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, function_place(job, now->name),
            "the stack of '%s' on %s is up from %u bytes to %u, and a cubin does not tell whether those are "
            "spills; add stack to --fail-on, or verify its PTX",
            name_as_written(job->arena, now->name), target_name(account->trial->architecture).text, was,
            stack);
}

/* Returns the watched figures that the function has and the baseline lacks, as bits. */
static unsigned check_against_baseline(Account *account) {
    const Budget *budget = account->budget;
    const FunctionUsage *now = account->function;
    const FunctionUsage *earlier = usage_find(&account->trial->in_baseline, now->name);
    if (!earlier)
        return 0;
    warn_of_hidden_spills(account, earlier);
    unsigned lacking = 0;
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
        uint32_t value = now->figures[figure], was = earlier->figures[figure];
        if (!budget->is_watched[figure] || !usage_has(now, figure))
            continue;
        if (!usage_has(earlier, figure))
            lacking |= (unsigned)(now->is_kernel && figure > FIGURE_STACK) << figure;
        else if (figure_is_worse(figure, value, was) && passes_tolerance(budget, value, was))
            report_fault(
                account, figure,
                arena_format(account->job->arena, "%s from %s in %s; if that is meant, renew the baseline",
                             value > was ? "up" : "down", figure_text(account->job->arena, earlier, figure),
                             baseline_path(budget->baseline)),
                NULL);
    }
    return lacking;
}

/* Overloads are told apart by their PTX names. */
static void add_case(Account *account) {
    Job *job = account->job;
    Verified *verified = job->result;
    const char *name = account->function->name, *written = name_as_written(job->arena, name);
    if (written != name)
        name = arena_format(job->arena, "%s (%s)", written, name);
    VECTOR_PUSH(&job->kept, &verified->budget_cases,
                (ReportCase){arena_format(&job->kept, "%s: %s on %s", job->unit->name, name,
                                          target_name(account->trial->architecture).text),
                             account->status,
                             account->faults.count ? buffer_text(&job->kept, &account->faults).data : NULL});
}

static void warn_of_gaps(const Budget *budget, Job *job, const Trial *trial, unsigned lacking) {
    const char *path = baseline_path(budget->baseline);
    TargetName architecture = target_name(trial->architecture);
    if (trial->usage.count && !trial->in_baseline.count)
        diagnose_as(
            &job->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, IN_FILE(job->unit->name),
            "%s has none of this module's functions on %s, so nothing was compared; renew the baseline", path,
            architecture.text);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (lacking >> figure & 1)
            diagnose_as(&job->diagnostics, DIAGNOSTIC_BUDGET, SEVERITY_WARNING, IN_FILE(job->unit->name),
                        "%s has no figures for %s on %s, so those were not compared; renew the baseline",
                        path, figure_words[figure].watched, architecture.text);
}

void budget_check(const Budget *budget, Job *job, Trial *trial) {
    RuleUse *uses;
    Matcher *matcher = matcher_of(job->arena, budget, &uses);
    if (budget->baseline)
        trial->in_baseline = baseline_match(&job->kept, job->arena, budget->baseline, job->unit->name,
                                            trial->architecture, &trial->usage);
    unsigned lacking = 0;
    for_each_item (function, &trial->usage) {
        Account account = {.budget = budget, .job = job, .trial = trial, .function = function};
        check_limits(&account, matcher);
        lacking |= check_against_baseline(&account);
        if ((account.has_limit && function->is_kernel) || account.status != STATUS_OK)
            add_case(&account);
    }
    if (budget->baseline)
        warn_of_gaps(budget, job, trial, lacking);
}
