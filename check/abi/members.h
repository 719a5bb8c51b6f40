/* The parties of all the inputs, with their names and signatures as numbers. */
#ifndef CHECK_ABI_MEMBERS_H
#define CHECK_ABI_MEMBERS_H

#include "check/abi/party.h"

typedef enum { SIDE_CALLEE, SIDE_CALLER, SIDE_COUNT } Side;

typedef struct {
    const Party *party;
    const Summary *summary;
    size_t module;
    NameId public_name; /* NO_NAME if it is private, or a prototype */
    /* Those under which it takes part in indirect calls, then NO_NAME. A variadic function has two. */
    NameId signatures[3];
    bool lacks_definition; /* it is a function that no input defines */
    bool lacks_partner;    /* it is one side of an indirect call, and no input has the other */
} Member;

typedef struct {
    Member *items;
    size_t count;
    size_t *starts; /* of each module's members, and the end of the last one's */
    NameTable names, signatures;
} Members;

static inline Side member_side(const Member *member) {
    return member->party->is_prototype ? SIDE_CALLER : SIDE_CALLEE;
}

static inline bool member_needs_definition(const Member *member) {
    return !member->party->is_prototype && !member->party->is_repeat && !member->party->is_defined;
}

/* It is one side of an indirect call whose other side only its signature can show. */
static inline bool member_needs_partner(const Member *member) {
    return member->signatures[0] && !member->party->is_listed && !member->party->is_traced;
}

/* A summary may be NULL. */
Members members_collect(Arena *arena, Summary *const *summaries, size_t count);

#endif
