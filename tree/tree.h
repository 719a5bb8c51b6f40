/* The tree of a module: lists of statements, each with its operands. */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "isa/directive.h"
#include "isa/effects.h"
#include "isa/special.h"
#include "isa/target.h"
#include "tree/operand.h"

typedef enum {
    /* `name` is the dotted opcode. If `guarded`, the first operand is the guard: p or !p. */
    STATEMENT_INSTRUCTION,
    /* `name` is the label. A .callprototype, .branchtargets or .calltargets follows its label. */
    STATEMENT_LABEL,
    STATEMENT_OPEN,  /* { */
    STATEMENT_CLOSE, /* } */
    /* Variables, or one parameter. `name` is the state space. The operands are the qualifiers as
     * written (a QUALIFIER, the SEQUENCE of an .align, the APPLY of an .attribute), then the
     * declarators: an identifier inside any of RANGE, INDEX and ASSIGN. See tree/declaration.h. */
    STATEMENT_DECLARATION,
    /* `name` is a Directive. The operands are what commas separate; words with only space between
     * them form a SEQUENCE. In a section, the directive is the type of the data. */
    STATEMENT_DIRECTIVE,
    STATEMENT_FUNCTION, /* a definition, a declaration or a .callprototype */
    STATEMENT_SECTION,
    /* Many lines of a section, all of them .b8, .b32 or .b64 with unsigned integers. No operands. */
    STATEMENT_DATA,
    /* A directive that the tables lack. `name` is its word, and the operands are the identifiers in it. */
    STATEMENT_UNKNOWN,
    STATEMENT_REMOVED,
} StatementKind;

typedef enum {
    CHANGE_NONE,
    CHANGE_OPERANDS, /* some operands are `edited` */
    CHANGE_REPLACED, /* it stands in place of what was at `span` */
    CHANGE_INSERTED, /* `span` is only where it came from, for diagnostics */
} Change;

typedef struct Function Function;
typedef struct Section Section;

typedef struct {
    Span span; /* with its semicolon */
    union {
        Operand *operands;
        Function *function; /* STATEMENT_FUNCTION */
        Section *section;   /* STATEMENT_SECTION */
    };
    NameId name : 25;
    uint32_t kind : 4;
    uint32_t change : 2;
    uint32_t guarded : 1;
    uint32_t node_count : 25;    /* of `operands`, descendants included */
    uint32_t only_registers : 1; /* if set, no operand is an OPERAND_NAME */
} Statement;

typedef struct Insertion Insertion;

typedef struct StatementList {
    Statement *items;
    uint32_t count;
    uint32_t end; /* offset at which a statement inserted last belongs */
    struct StatementList *parent;
    Insertion *pending; /* see tree/edit.h */
    bool edited;        /* here, or in a list below */
} StatementList;

typedef enum { FUNCTION_KERNEL, FUNCTION_DEVICE, FUNCTION_PROTOTYPE } FunctionKind;

/* One definition, declaration or prototype. tree/symbols.h brings together those of one name. */
struct Function {
    FunctionKind kind;
    Directive linkage; /* or DIRECTIVE_NONE */
    NameId name;       /* of a prototype, its label */
    Span name_span;    /* likewise */
    Span span;
    /* Its operands are the qualifiers up to the results: linkage, .func, .attribute(...). */
    Statement head;
    bool has_result_list, has_parameter_list, has_body;
    StatementList results, parameters; /* declarations */
    StatementList directives;          /* what follows the parameters: .noreturn, .reqntid, .pragma */
    StatementList body;                /* flat, from the outer STATEMENT_OPEN to its STATEMENT_CLOSE */
    Function *owner;                   /* the definition in whose body it stands, or NULL */
    uint32_t index;                    /* in Module.functions */
};

struct Section {
    Operand name;
    StatementList body; /* labels and data, from STATEMENT_OPEN to STATEMENT_CLOSE */
};

/* What is known of a name from its spelling and its declarations. */
typedef struct {
    NameId base;           /* less all that follows its first dot: "%ntid" or "mov"; else itself */
    uint8_t special;       /* the Special that `base` spells, whether or not something hides it */
    uint8_t role;          /* the OpcodeRole of `base` */
    bool declared_locally; /* somewhere it names a label, parameter or local variable, or a range of them */
    bool is_fresh_stem;    /* make_fresh_name has seen it */
} NameFacts;

/* A module may name several targets. Each holds until the next, across functions too. */
typedef struct {
    Span span; /* of its name */
    Target target;
} TargetStretch;

typedef struct {
    Arena *arena;
    Source *source;
    NameTable names;
    struct Decoder *decoder; /* of the opcodes among the names */
    VECTOR(NameFacts) facts; /* of name `id` at [id - 1] */
    StatementList top;       /* items[0] is the .version and items[1] the .target */
    /* Definitions, declarations and prototypes, in the order in which they start. */
    VECTOR(Function *) functions;
    VECTOR(Span) non_ascii; /* the first such bytes of each comment or string that has one */
    uint32_t unknown_directives;
    uint32_t fresh_names;
    bool has_target_in_body;

    /* The header, as it stands after any edit. */
    Version version;
    Target target; /* the last outside any body */
    VECTOR(TargetStretch) stretches;
    bool debug;
    unsigned address_size; /* 32 if the module does not say */
} Module;

#define for_each_statement(statement, list) for_each_item (statement, list)

/* Each whole operand, the guard included. */
#define for_each_operand(operand, statement)                                                                 \
    for (Operand *operand = (statement)->operands;                                                           \
         operand && operand < (statement)->operands + (statement)->node_count;                               \
         operand = operand_next(operand))

/* Every node of every operand. */
#define for_each_node(node, statement)                                                                       \
    for (Operand *node = (statement)->operands;                                                              \
         node && node < (statement)->operands + (statement)->node_count; node++)

Module *module_new(Arena *arena, Source *source);
/* Sets the header's fields from the statements. */
void module_read_header(Module *module);
/* The one in force at that place in the source. */
const TargetStretch *module_stretch_at(const Module *module, uint32_t offset);

/* The text is borrowed. */
NameId module_intern(Module *module, Text text);
/* The text is copied. */
NameId module_name(Module *module, const char *text);

static inline Text name_text(const Module *module, NameId name) {
    return names_text(&module->names, name);
}

static inline const NameFacts *name_facts(const Module *module, NameId name) {
    return &module->facts.items[name - 1];
}

/* What follows the base: ".x" of "%tid.x", ".lo.s32" of "mul.lo.s32", or nothing. */
Text name_suffix(const Module *module, NameId name);

static inline Text operand_text(const Module *module, const Operand *leaf) {
    return leaf->value ? name_text(module, leaf->value) : source_text(module->source, leaf->span);
}

/* Of an identifier or qualifier. A register is interned on the way. */
NameId operand_name(Module *module, const Operand *leaf);

static inline OpcodeRole statement_role(const Module *module, const Statement *statement) {
    return statement->kind == STATEMENT_INSTRUCTION ? name_facts(module, statement->name)->role : ROLE_OTHER;
}

/* Neither counts the guard. statement_operand is NULL past the last. */
Operand *statement_operand(const Statement *statement, uint32_t index);
uint32_t statement_operand_count(const Statement *statement);
/* The opcode or the directive's word, for a diagnostic. The whole span if the statement is new. */
Span statement_name_span(const Module *module, const Statement *statement);

static inline bool statement_is(const Statement *statement, Directive directive) {
    return statement->kind == STATEMENT_DIRECTIVE && statement->name == directive;
}

/* The last of its kind, which is the one that counts; or NULL. */
Statement *function_directive(const Function *function, Directive directive);

#endif
