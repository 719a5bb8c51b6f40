/* The functions and prototypes that must share a contract, over all inputs. */
#ifndef CHECK_ABI_GROUPS_H
#define CHECK_ABI_GROUPS_H

#include "check/abi/summary.h"

typedef struct {
    size_t module;     /* index of its summary */
    bool is_prototype; /* one that a call uses */
    const char *name;  /* the function's, or that of the function in which the prototype stands */
    uint32_t index;    /* of a prototype, as .index counts */
    const char *signature;
    /* A rule that names it, up to the directives: ".func f", or
     * ".callprototype * .signature \"b32(b32)\"". NULL if an earlier member's names it too. */
    const char *rule;
} GroupMember;

typedef struct {
    VECTOR(GroupMember) members; /* in the order of the inputs; a function once for each module */
    /* A function is defined in no input, or its address is passed to such a one; or addresses are taken
     * and no call goes through one, or the other way round. */
    bool lacks_a_side;
    bool is_exposed;        /* it holds a .visible, .weak or .extern function */
    bool has_old_target;    /* a member is in a module below sm_80 */
    bool has_old_version;   /* a member is in a module that needs --raise-version */
    bool has_indirect_call; /* through a prototype or a list of targets */
} Group;

typedef VECTOR(Group) Groups;

/* Every device function and every prototype in use is in one group. Whatever one rule names is in one
 * group too: clones, thunks, variants, and private functions of one name. A summary may be NULL. The
 * result borrows from the summaries. */
Groups link_groups(Arena *arena, Summary *const *summaries, size_t count);

#endif
