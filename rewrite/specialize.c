/* Gives a kernel a copy of its body for each launch that a .specialize rule describes. A launch that fits the
 * rule takes the copy; any other falls through to the body as it was. ir/own_names.h shows the layout. */
#include "rewrite/specialize.h"

#include "ir/body_copy.h"
#include "ir/launch_bounds.h"
#include "ir/launch_facts.h"
#include "ir/own_names.h"
#include "ir/singles.h"
#include "rewrite/register_cap.h"
#include "rewrite/specialize_body.h"
#include "rewrite/specialize_test.h"
#include "tree/edit.h"

typedef struct {
    Rewrite *rewrite;
    Module *module;
    Analyser analyser;
    RegisterCaps *caps;
    const Traits *traits;  /* by symbol */
    NameTable debug_names; /* what the sections refer to */
    Arena *arena;          /* for one kernel */
    Function *kernel;
    KernelVersions versions;
} Specializer;

/* The versions that an earlier run left. */
typedef struct {
    const Statement *first, *last; /* labels, or NULL */
    size_t count, same;
} OldVersions;

static bool is_only(const Specializer *specializer) {
    return specializer->versions.items[0].rule->conditions.only;
}

static NameId version_label(const Specializer *specializer, size_t index) {
    return module_name(specializer->module, arena_format(specializer->arena, VERSION_LABEL "%zu%s", index + 1,
                                                         specializer->versions.items[index].conditions));
}

/* Past the last, where a launch goes that fits none. */
static NameId test_label(const Specializer *specializer, size_t index) {
    if (index == specializer->versions.count)
        return module_name(specializer->module, is_only(specializer) ? TRAP_LABEL : ORIGINAL_LABEL);
    return module_name(specializer->module, arena_format(specializer->arena, TEST_LABEL "%zu", index + 1));
}

static OldVersions find_old_versions(const Specializer *specializer) {
    const Module *module = specializer->module;
    OldVersions old = {0};
    for_each_statement (statement, &specializer->kernel->body) {
        if (is_own_label(module, statement, TEST_LABEL) && !old.first) {
            old.first = statement;
        } else if (is_own_label(module, statement, VERSION_LABEL)) {
            old.same += old.count < specializer->versions.count &&
                        statement->name == version_label(specializer, old.count);
            old.count++;
        } else if (is_own_label(module, statement, ORIGINAL_LABEL) ||
                   is_own_label(module, statement, TRAP_LABEL)) {
            old.last = statement;
        }
    }
    return old;
}

static bool are_current(const Specializer *specializer, OldVersions old) {
    size_t count = specializer->versions.count;
    return old.count == count && old.same == count && old.last &&
           old.last->name == test_label(specializer, count);
}

static bool encloses_whole_scopes(const Statement *first, const Statement *last) {
    int depth = 0;
    for (const Statement *statement = first; statement < last && depth >= 0; statement++)
        depth += (statement->kind == STATEMENT_OPEN) - (statement->kind == STATEMENT_CLOSE);
    return first < last && !depth;
}

static bool are_whole(OldVersions old) {
    return old.first && old.last && encloses_whole_scopes(old.first, old.last);
}

bool versions_remove(Module *module, Function *kernel) {
    StatementList *body = &kernel->body;
    OldVersions old = find_old_versions(&(Specializer){.module = module, .kernel = kernel});
    if (!are_whole(old) || !is_own_label(module, old.last, ORIGINAL_LABEL))
        return false;
    edit_remove_run(body, (uint32_t)(old.first - body->items), (uint32_t)(old.last + 1 - body->items));
    return true;
}

/* False after an error. */
static bool remove_old_versions(Specializer *specializer, OldVersions old) {
    if ((!old.first && !old.last && !old.count) || versions_remove(specializer->module, specializer->kernel))
        return true;
    Rewrite *rewrite = specializer->rewrite;
    Diagnostic *error =
        diagnose(rewrite->diagnostics, DIAGNOSTIC_CONTRACT, specializer->versions.items[0].rule->location,
                 "cannot replace the versions of '%.*s': %s; start again from the compiler's PTX",
                 TEXT_ARG(name_text(specializer->module, specializer->kernel->name)),
                 are_whole(old) ? ".only has dropped its original body" : "their labels have been changed");
    report_note(rewrite, error, specializer->kernel->name_span, "the kernel is defined here");
    return false;
}

static void insert(Specializer *specializer, uint32_t place, StatementKind kind, NameId name) {
    edit_insert_before(
        specializer->module, &specializer->kernel->body, place,
        make_statement(specializer->module, kind, name, NULL, 0, specializer->kernel->name_span));
}

static Facts facts_of(const Specializer *specializer, const KernelVersion *version) {
    const Statement *required = function_directive(specializer->kernel, DIRECTIVE_REQNTID);
    Conditions launch = version->rule->conditions;
    Dim3 block;
    if (required && directive_dimensions(specializer->module, required, &block) && block_within_limits(block))
        for (size_t i = 0; i < COUNT_OF(block.size); i++)
            launch.ntid[i] = (uint32_t)block.size[i];
    Facts facts = version->facts;
    facts_set_launch(specializer->arena, &facts, specializer->module, launch.ntid, launch.nctaid);
    return facts;
}

static void add_version(Specializer *specializer, const ControlFlow *flow, uint32_t place, size_t index) {
    Module *module = specializer->module;
    Function *kernel = specializer->kernel;
    const KernelVersion *version = &specializer->versions.items[index];
    remark(specializer->rewrite, kernel->name_span, "added version %zu of '%.*s', by the rule at %s:%u",
           index + 1, TEXT_ARG(name_text(module, kernel->name)), version->rule->location.file,
           version->rule->location.line);
    Function *copy = body_copy(specializer->arena, module, kernel, flow,
                               arena_format(specializer->arena, COPY_LABEL "%zu_", index + 1));
    Facts facts = facts_of(specializer, version);
    specialize_body(specializer->rewrite, &specializer->analyser, copy, &facts,
                    arena_format(specializer->arena, "in version %zu, ", index + 1));

    insert(specializer, place, STATEMENT_LABEL, test_label(specializer, index));
    insert_version_test(module, kernel, place, version, test_label(specializer, index + 1));
    insert(specializer, place, STATEMENT_LABEL, version_label(specializer, index));
    for_each_statement (statement, &copy->body)
        edit_insert_before(module, &kernel->body, place, *statement);
    specializer->rewrite->counts.versions_added++;
}

/* The labels that debug sections name must stay. */
static void drop_original(Specializer *specializer, uint32_t place) {
    StatementList *body = &specializer->kernel->body;
    for (const Statement *statement = body->items + place; statement < body->items + body->count; statement++)
        if (statement->kind == STATEMENT_LABEL &&
            names_find(&specializer->debug_names, name_text(specializer->module, statement->name)))
            insert(specializer, place, STATEMENT_LABEL, statement->name);
    insert(specializer, place, STATEMENT_INSTRUCTION, module_name(specializer->module, "trap"));
    edit_remove_run(body, place, body->count - 1);
}

static void add_versions(Specializer *specializer) {
    Function *kernel = specializer->kernel;
    hoist_singles(&specializer->analyser, kernel);
    uint32_t place = prologue_end(specializer->module, kernel);
    ControlFlow flow =
        control_flow_build(specializer->arena, specializer->module, specializer->analyser.walker, kernel);
    for (size_t i = 0; i < specializer->versions.count; i++)
        add_version(specializer, &flow, place, i);
    insert(specializer, place, STATEMENT_LABEL, test_label(specializer, specializer->versions.count));
    if (is_only(specializer))
        drop_original(specializer, place);
    edit_finish(specializer->module, &kernel->body);
}

static void report_obstacle(const Specializer *specializer, const Rules *rules, CopyObstacle obstacle) {
    Rewrite *rewrite = specializer->rewrite;
    for_each_item (rule, rules) {
        if ((*rule)->is_glob) {
            rule_passes_over(rewrite, *rule, specializer->kernel, obstacle.reason);
            continue;
        }
        rule_applies(rewrite, *rule); /* so that this is its one warning */
        Diagnostic *warning =
            diagnose(rewrite->diagnostics, DIAGNOSTIC_UNUSED_RULE, (*rule)->location,
                     "'%.*s' gets no version, since its body cannot be copied: %s",
                     TEXT_ARG(name_text(specializer->module, specializer->kernel->name)), obstacle.reason);
        report_note(rewrite, warning, obstacle.span, "that is here");
    }
}

/* Says whether its body changed. */
static bool specialize_kernel(Specializer *specializer, const KernelRules *matched) {
    arena_reset(specializer->arena);
    specializer->kernel = matched->symbol->definition;
    CopyObstacle obstacle = body_copy_obstacle(&specializer->analyser, specializer->kernel);
    if (obstacle.reason) {
        report_obstacle(specializer, &matched->rules, obstacle);
        return false;
    }
    specializer->versions = versions_from_rules(specializer->arena, specializer->rewrite, matched,
                                                specializer->traits[matched->symbol->index]);
    if (!specializer->versions.count)
        return false;
    OldVersions old = find_old_versions(specializer);
    bool is_new = !are_current(specializer, old);
    if (is_new && !remove_old_versions(specializer, old))
        return false;
    if (is_new)
        add_versions(specializer);
    CapRequest request = {only_versions_threads(specializer->module, specializer->kernel), .warns = true,
                          .revises = is_new};
    return register_cap(specializer->caps, matched->symbol, request) || is_new;
}

static void collect_debug_names(Specializer *specializer, const Section *section) {
    for_each_statement (statement, &section->body)
        for_each_node (node, statement)
            if (operand_is_identifier(node))
                names_intern(specializer->rewrite->scratch, &specializer->debug_names,
                             operand_text(specializer->module, node));
}

bool pass_specialize(Rewrite *rewrite) {
    MatchedKernels kernels = match_specialize_rules(rewrite);
    if (!kernels.count)
        return false;
    Specializer specializer = {rewrite,
                               rewrite->module,
                               analyser_new(rewrite->scratch, rewrite->module),
                               register_caps_new(rewrite),
                               kernel_traits(rewrite->scratch, rewrite->module, rewrite_symbols(rewrite)),
                               .arena = arena_child(rewrite->scratch)};
    for_each_statement (statement, &rewrite->module->top)
        if (statement->kind == STATEMENT_SECTION)
            collect_debug_names(&specializer, statement->section);
    rewrite->diagnostics->drops_repeats = true;
    bool changed = false;
    for_each_item (kernel, &kernels)
        changed |= specialize_kernel(&specializer, kernel);
    return changed;
}
