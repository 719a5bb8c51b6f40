/* What a module holds, in a form that outlives it. */
#ifndef TOOL_INFO_INVENTORY_H
#define TOOL_INFO_INVENTORY_H

#include "ir/block_size_use.h"
#include "ir/parameter_uses.h"

/* A directive after a parameter list: .reqntid 32, 8. */
typedef struct {
    Directive directive;
    VECTOR(uint64_t) values;
} ListedSetting;

/* What functions and prototypes have in common. */
typedef struct {
    const char *name; /* of a prototype, that of the function in which it stands */
    uint32_t line;
    const char *signature;
    VECTOR(ListedSetting) settings; /* the one that counts, of each kind */
} Header;

typedef struct {
    Header header;
    bool is_kernel, is_defined, address_taken;
    Directive linkage;
    const char *alias_of; /* or NULL */
    BlockSizeUse block_size;
    ParameterUses parameters; /* of a kernel: those that would pay, in the order of their places */
} ListedFunction;

typedef struct {
    Header header;
    uint32_t index; /* as a contract's .index counts */
    uint32_t calls; /* that go through it */
} ListedPrototype;

typedef struct {
    const char *feature; /* NULL if there is none */
    uint32_t line;
} ListedReason;

typedef struct {
    /* As in check/gates/requirements.h. */
    Version lowest_version;
    Target lowest_target;
    ListedReason version_reason, target_reason, unknown;

    VECTOR(ListedFunction) functions;
    VECTOR(ListedPrototype) prototypes;
} Inventory;

/* The result is wholly in `arena`. */
Inventory *inventory_take(Arena *arena, Module *module);

#endif
