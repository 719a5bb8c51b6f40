/* The inside of a summary: who has which contract, and who must agree with whom. */
#ifndef CHECK_ABI_PARTY_H
#define CHECK_ABI_PARTY_H

#include "check/abi/summary.h"
#include "contract/rule.h"

enum { ABI_SETTINGS = SETTING_ABI_PRESERVE_CONTROL + 1, ABI_ABSENT = -1 };

/* A contract. Having neither directive is one too. */
typedef struct {
    int32_t counts[ABI_SETTINGS];
} Abi;

static inline bool abi_equals(Abi a, Abi b) {
    return a.counts[0] == b.counts[0] && a.counts[1] == b.counts[1];
}

#define NO_ABI ((Abi){{ABI_ABSENT, ABI_ABSENT}})

/* A device function as one module has it, or a prototype that a call uses. */
typedef struct {
    const char *name; /* of a prototype, that of the function in which it stands */
    const char *signature;
    Abi abi;
    AbiOrigin origin;
    Location location; /* left out where no message can need it */
    uint32_t index;    /* of a prototype, as .index counts */
    bool is_prototype, in_kernel;
    bool is_public, is_defined;
    bool is_repeat; /* a further declaration, which is here because it disagrees */
    bool address_taken;
    bool is_listed; /* a call names it in a .calltargets or a table */
    bool is_traced; /* a call through it, or through a pointer to it, has only one callee */
} Party;

typedef enum {
    BOND_DECLARATION,
    BOND_ALIAS,
    BOND_TRACE,
    BOND_LIST, /* in a .calltargets that no call uses */
    /* A call through a list has no prototype, and ptxas refuses any contract on its targets. So this bond
     * also fails if the two agree. The first target is its own `other`. */
    BOND_LIST_CALL,
} BondKind;

/* Two parties of one module that must have the same contract. */
typedef struct {
    BondKind kind;
    uint32_t party, other;
    Location location; /* of the .alias, the list or the call, if the bond fails */
} Bond;

static inline bool bond_holds(BondKind kind, const Party *party, const Party *other) {
    return abi_equals(party->abi, kind == BOND_LIST_CALL ? NO_ABI : other->abi);
}

/* A call passes the address of one party to another, which the module does not define. */
typedef struct {
    uint32_t party, receiver;
} Handover;

struct Summary {
    unsigned gate_failures; /* of .abi_preserve, under this module's header */
    Target target;
    VECTOR(Party) parties;
    VECTOR(Bond) bonds;
    VECTOR(Handover) handovers;
    /* Hashes of the kernels, functions and variables that it defines .visible. Kernel names are long. */
    VECTOR(uint64_t) strong_names;
};

#endif
