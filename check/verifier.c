/* The verifier's one walk over the module. */
#include "check/symbols/verifier.h"
#include "check/instruction/instruction.h"

#include <stdlib.h>

enum { SHAPE_SLOT_BITS = 11 };

typedef struct {
    Verifier verifier;
    VECTOR(const Declared *) declared;
    uint64_t right_shapes[1 << SHAPE_SLOT_BITS];
} Walk;

/* Returns whether every instruction of this shape is right. */
static bool judge_instruction(Walk *walk, const Statement *statement) {
    Verifier *verifier = &walk->verifier;
    walk->declared.count = 0;
    for_each_node (node, statement)
        VECTOR_PUSH(verifier->arena, &walk->declared,
                    operand_is_identifier(node) ? resolve_use(verifier, statement, node) : NULL);
    Resolved instruction = {statement, verifier->function, walk->declared.items};
    bool is_right = instruction_check(verifier->rewrite, &instruction);
    bool is_call = statement_role(verifier->module, statement) == ROLE_CALL;
    if (is_call)
        check_call(verifier, &instruction);
    return is_right && !is_call;
}

static void walk_instruction(Walk *walk, const Statement *statement) {
    uint64_t shape = shape_of_instruction(&walk->verifier, statement);
    uint64_t *slot = &walk->right_shapes[shape >> (64 - SHAPE_SLOT_BITS)];
    if ((!shape || *slot != shape) && judge_instruction(walk, statement))
        *slot = shape;
}

static void close_scope(Verifier *verifier) {
    settle_early_uses(verifier);
    table_close(verifier->table);
}

/* What may stand both in a body and outside. */
static void walk_other(Verifier *verifier, const Statement *statement) {
    if (statement->kind == STATEMENT_DECLARATION)
        declare_variables(verifier, statement);
    else if (statement->kind == STATEMENT_DIRECTIVE && statement->name != DIRECTIVE_LOC)
        check_directive(verifier, statement, verifier->function);
    else if (statement->kind == STATEMENT_FUNCTION)
        declare_function(verifier, statement);
    else if (statement->kind == STATEMENT_SECTION)
        check_section(verifier, statement->section);
    else if (statement->kind == STATEMENT_UNKNOWN)
        declare_unknown(verifier, statement);
}

/* The parameters are in the scope of the outer braces. */
static void walk_definition(Walk *walk, const Function *function) {
    Verifier *verifier = &walk->verifier;
    verifier->function = function;
    table_open(verifier->table);
    for_each_statement (result, &function->results)
        declare_parameter(verifier, result, PLACE_RESULT);
    for_each_statement (parameter, &function->parameters)
        declare_parameter(verifier, parameter,
                          function->kind == FUNCTION_KERNEL ? PLACE_KERNEL_PARAMETER : PLACE_PARAMETER);
    const Statement *end = function->body.items + function->body.count;
    for (const Statement *statement = function->body.items + 1; statement < end; statement++) {
        if (statement->kind == STATEMENT_INSTRUCTION)
            walk_instruction(walk, statement);
        else if (statement->kind == STATEMENT_LABEL)
            declare_label(verifier, statement);
        else if (statement->kind == STATEMENT_OPEN)
            table_open(verifier->table);
        else if (statement->kind == STATEMENT_CLOSE)
            close_scope(verifier);
        else
            walk_other(verifier, statement);
    }
    verifier->function = NULL;
}

/* Returns whether the header is newer than the tables. */
static bool check_age(Rewrite *rewrite) {
    const Module *module = rewrite->module;
    bool has_new_version = module->version > newest_version();
    bool has_new_target = !target_lowest_version(module->target) && target_may_exist(module->target);
    if (has_new_version)
        report(rewrite, DIAGNOSTIC_NEWER_PTX, module->top.items[0].operands->span,
               "this release knows PTX up to %u.%u, so what is new in %u.%u passes unchecked",
               VERSION_ARG(newest_version()), VERSION_ARG(module->version));
    else if (has_new_target)
        report(rewrite, DIAGNOSTIC_NEWER_PTX, module_stretch_at(module, UINT32_MAX)->span,
               "this release does not know %s, so what is new in it passes unchecked",
               target_name(module->target).text);
    return has_new_version || has_new_target;
}

static int by_place(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left, *b = *(Diagnostic *const *)right;
    if (a->location.line != b->location.line)
        return a->location.line < b->location.line ? -1 : 1;
    if (a->location.column != b->location.column)
        return a->location.column < b->location.column ? -1 : 1;
    return strcmp(a->message, b->message);
}

void check_verifier(Rewrite *rewrite) {
    Module *module = rewrite->module;
    size_t earlier = rewrite->diagnostics->listed.count;
    Walk *walk = ARENA_NEW(rewrite->scratch, Walk);
    Verifier *verifier = &walk->verifier;
    *verifier = (Verifier){rewrite,
                           module,
                           rewrite->scratch,
                           table_new(rewrite->scratch, module),
                           .is_newer = check_age(rewrite),
                           .demands = ARENA_ARRAY(rewrite->scratch, Demand, module->functions.count)};
    for_each_statement (statement, &module->top) {
        walk_other(verifier, statement);
        settle_early_uses(verifier);
        if (statement->kind == STATEMENT_FUNCTION && statement->function->has_body)
            walk_definition(walk, statement->function);
    }
    check_functions_are_defined(verifier);
    check_resources(verifier);
    /* A name is known to be undeclared only at the end of its function. */
    if (rewrite->diagnostics->listed.count > earlier)
        qsort(rewrite->diagnostics->listed.items + earlier, rewrite->diagnostics->listed.count - earlier,
              sizeof(Diagnostic *), by_place);
}
