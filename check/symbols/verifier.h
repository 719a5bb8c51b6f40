/* What the parts of the verifier share as it goes through a module. */
#ifndef CHECK_SYMBOLS_VERIFIER_H
#define CHECK_SYMBOLS_VERIFIER_H

#include "check/symbols/table.h"
#include "check/symbols/variable.h"
#include "step/step.h"

/* A name that nothing had declared where it was used. It may yet be a label. */
typedef struct {
    NameId name;
    Span span;
    uint32_t depth;
    bool wants_label;
    bool may_be_label;  /* the tables lack the instruction */
    const char *advice; /* NULL until it is worked out */
} EarlyUse;

/* A variable that takes room. */
typedef struct {
    const Statement *statement;
    const Operand *declarator;
} Holding;

typedef VECTOR(Holding) Holdings;

/* What a definition needs room for. */
typedef struct {
    Holdings shared; /* its own variables, and those of the module that it names */
    VECTOR(NameId) callees;
    uint64_t most_parameter_bytes; /* with all the padding that there could be */
} Demand;

typedef struct {
    Rewrite *rewrite;
    Module *module;
    Arena *arena;
    SymbolTable *table;
    bool is_newer;            /* than the tables */
    const Function *function; /* the definition that is being read, or NULL */

    VECTOR(EarlyUse) early_uses;
    VECTOR(uint32_t) reported_in; /* by NameId: the last function in which it had a message */
    const Span **declared_at_top; /* by NameId; made for the first undeclared name */
    size_t names_at_top;
    NameTable debug_names; /* the labels of sections, and the numbers of files */
    VECTOR(Span) debug_spans;

    size_t labels_listed;
    bool has_reported_narrow;

    Demand *demands; /* by the function's index */
    Holdings constants;
} Verifier;

#define refuse(verifier, ...) report((verifier)->rewrite, DIAGNOSTIC_SYMBOL, __VA_ARGS__)
/* For what a later PTX might allow. */
#define doubt(verifier, ...)                                                                                 \
    report((verifier)->rewrite, (verifier)->is_newer ? DIAGNOSTIC_NEWER_PTX : DIAGNOSTIC_SYMBOL, __VA_ARGS__)
#define warn(verifier, kind, span, ...)                                                                      \
    diagnose_as((verifier)->rewrite->diagnostics, kind, SEVERITY_WARNING,                                    \
                source_locate((verifier)->module->source, span), __VA_ARGS__)
#define explain(verifier, ...) report_note((verifier)->rewrite, __VA_ARGS__)
/* The two arguments of a "%.*s". */
#define LEAF_ARG(verifier, leaf) TEXT_ARG(operand_text((verifier)->module, leaf))
#define NAME_ARG(verifier, name) TEXT_ARG(name_text((verifier)->module, name))

/* declare.c */
void declare_variables(Verifier *verifier, const Statement *statement);
void declare_parameter(Verifier *verifier, const Statement *parameter, DeclaredPlace place);
void declare_label(Verifier *verifier, const Statement *label);
void declare_unknown(Verifier *verifier, const Statement *directive);
void refuse_repeat(Verifier *verifier, Text name, Span span, Span first);

/* qualifiers.c, variables.c and initializers.c: whether a declaration is legal in itself. */
void check_qualifiers(Verifier *verifier, const Statement *statement, const Function *owner);
void check_unknown_start(Verifier *verifier, const Statement *directive);
/* `owner` is the function of a parameter, and else NULL. */
void check_variable(Verifier *verifier, const Variable *variable, const Operand *declarator,
                    const Function *owner);
void check_initializer(Verifier *verifier, const Variable *variable, const Operand *declarator);

typedef enum { CONSTANT_NONE, CONSTANT_INTEGER, CONSTANT_FLOAT } ConstantKind;
ConstantKind constant_kind(const Operand *expression);

/* functions.c */
void declare_function(Verifier *verifier, const Statement *statement);
void check_parameter(Verifier *verifier, const Function *function, const Statement *parameter,
                     const Variable *variable);
void check_alias(Verifier *verifier, const Statement *directive);
void check_functions_are_defined(Verifier *verifier);

/* uses.c. NULL if nothing declares the name yet, which is reported once it is certain. */
Entry *resolve_entry(Verifier *verifier, const Operand *identifier);
/* The same for any name in an instruction. It is never NULL. */
const Declared *resolve_use(Verifier *verifier, const Statement *statement, const Operand *identifier);
void expect_label(Verifier *verifier, NameId name, Span span);
/* Before a scope closes, and after each statement of the module. */
void settle_early_uses(Verifier *verifier);

/* advice.c: what to do about an undeclared name, as the end of a message; or "". */
const char *advice_on_name(Verifier *verifier, Text name);
/* "a register", "a .shared variable", "a label". */
const char *describe_declared(Verifier *verifier, const Declared *declared);

/* shape.c: 0 if a name needs a closer look. */
uint64_t shape_of_instruction(Verifier *verifier, const Statement *statement);

/* calls.c */
void check_call(Verifier *verifier, const Resolved *call);

/* directives.c */
void check_directive(Verifier *verifier, const Statement *directive, bool in_body);
void check_section(Verifier *verifier, const Section *section);

/* resources.c */
void check_resources(Verifier *verifier);

/* For each use of a name, so that a kernel is charged with the module's shared variables. */
static inline void note_use(Verifier *verifier, Entry *entry) {
    if (entry->declared.space != DIRECTIVE_SHARED || !verifier->function ||
        entry->charged_to == verifier->function)
        return;
    entry->charged_to = verifier->function;
    VECTOR_PUSH(verifier->arena, &verifier->demands[verifier->function->index].shared,
                (Holding){entry->statement, entry->declarator});
}

#endif
