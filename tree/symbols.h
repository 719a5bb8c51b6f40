/* The functions of a module by name, and what each body refers to. Shadowing is taken into account. */
#ifndef TREE_SYMBOLS_H
#define TREE_SYMBOLS_H

#include "tree/tree.h"

typedef struct Symbol Symbol;

/* Statements are given by index in the body, and operands by index in the statement's nodes. */
typedef struct {
    uint32_t statement, node;
    Special special;
    int component; /* as name_component gives it */
} SpecialRead;

typedef struct {
    uint32_t statement;
    Symbol *callee;         /* of a direct call to a function that the module declares */
    const Operand *target;  /* the name or register that is called */
    bool indirect;          /* it has an operand after its arguments */
    Function *prototype;    /* if that operand is a .callprototype */
    Statement *target_list; /* if it is a .calltargets */
    Statement *table;       /* if it is an array of the module: that declaration */
} Call;

/* What a definition's body refers to, each in order. */
typedef struct {
    VECTOR(SpecialRead) special_reads;
    VECTOR(Call) calls;
    VECTOR(Function *) prototypes;
    bool sets_max_registers; /* it has a setmaxnreg */
} References;

struct Symbol {
    NameId name;
    uint32_t index; /* in Symbols.all */
    bool is_kernel;
    Directive linkage;           /* of the definition, or else of the first declaration */
    VECTOR(Function *) mentions; /* the declarations and the definition, in order */
    Function *definition;        /* or NULL */
    References references;       /* empty without a definition */
    Symbol *alias_of;            /* what an .alias makes it stand for, or NULL */
    Span alias_span;
    bool is_aliased; /* another name stands for it */
    /* It is named other than as the target of a direct call, in an .alias or in a section: in an
     * instruction, an initialiser, a .calltargets or an unknown directive. */
    bool address_taken;
};

typedef struct {
    VECTOR(Symbol *) all; /* in order of first mention */
    Symbol **by_name;
    size_t name_count;
} Symbols;

/* A snapshot: indexes and statement pointers go stale when a body is edited. */
Symbols *symbols_collect(Arena *arena, Module *module);

static inline Symbol *symbols_find(const Symbols *symbols, NameId name) {
    return name < symbols->name_count ? symbols->by_name[name] : NULL;
}

#endif
