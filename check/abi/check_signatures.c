#include "check/abi/checker.h"

enum { MOST_PLACES = 4 };

/* The members of one signature that have one contract. */
typedef struct {
    const Member *first[SIDE_COUNT];
    bool is_disputed;
} Camp;

typedef struct {
    const char *signature;
    MemberList members;
    VECTOR(Camp) camps;
    const Member *first[SIDE_COUNT];
    bool by_rule;
} Class;

typedef struct {
    Arena *arena;
    VECTOR(Class) classes;
    NameTable class_keys, camp_keys;
    VECTOR(size_t) camp_places; /* of key `id` at [id - 1]: the index among its class's camps */
} Census;

static void enrol(Census *census, const Checker *checker, const Member *member, const NameId *signature) {
    Arena *arena = census->arena;
    NameId id = names_intern(arena, &census->class_keys, (Text){(const char *)signature, sizeof *signature});
    if (id > census->classes.count)
        VECTOR_PUSH(arena, &census->classes,
                    (Class){.signature = names_text(&checker->members.signatures, *signature).data});
    Class *class = &census->classes.items[id - 1];

    struct {
        NameId signature;
        Abi abi;
    } key = {*signature, member->party->abi};
    id = names_intern_copy(arena, &census->camp_keys, (Text){(const char *)&key, sizeof key});
    if (id > census->camp_places.count) {
        VECTOR_PUSH(arena, &census->camp_places, class->camps.count);
        VECTOR_PUSH(arena, &class->camps, (Camp){0});
    }
    Camp *camp = &class->camps.items[census->camp_places.items[id - 1]];

    Side side = member_side(member);
    if (!camp->first[side])
        camp->first[side] = member;
    if (!class->first[side])
        class->first[side] = member;
    camp->is_disputed |= findings_of(checker, member)->is_disputed;
    class->by_rule |= member->party->origin.by_rule;
    VECTOR_PUSH(arena, &class->members, member);
}

/* Points at one member for each other contract that a side has. */
static void show_others(Checker *checker, Diagnostic *diagnostic, const Class *class, const Camp *own,
                        Side side) {
    size_t shown = 0;
    for (size_t i = 0; diagnostic && i < class->camps.count && shown < MOST_PLACES; i++) {
        const Member *other = class->camps.items[i].first[side];
        if (!other || &class->camps.items[i] == own)
            continue;
        note(checker->diagnostics, diagnostic, other->party->location, "%s%s has %s",
             party_text(checker->words, other->party), side == SIDE_CALLEE ? ", whose address is taken," : "",
             abi_text(checker->words, other->party->abi));
        shown++;
    }
}

static Diagnostic *raise_mismatch(Checker *checker, const Class *class, const Party *party) {
    return diagnose(checker->diagnostics, DIAGNOSTIC_ABI_MISMATCH, party->location,
                    "%s has %s, unlike every %s %s", party_text(checker->words, party),
                    abi_text(checker->words, party->abi),
                    party->is_prototype ? "address-taken function of signature" : "prototype of signature",
                    class->signature);
}

static Diagnostic *raise_ambiguity(Checker *checker, const Class *class, const Party *party) {
    return diagnose_as(checker->diagnostics, DIAGNOSTIC_ABI_AMBIGUOUS,
                       class->by_rule ? SEVERITY_ERROR : SEVERITY_WARNING, party->location,
                       "%s has %s, but its call could reach a function of signature %s with another contract",
                       party_text(checker->words, party), abi_text(checker->words, party->abi),
                       class->signature);
}

/* Says whether it is an error. */
static bool report_camp(Checker *checker, const Class *class, const Camp *camp) {
    Side side = camp->first[SIDE_CALLER] ? SIDE_CALLER : SIDE_CALLEE;
    Side other_side = side == SIDE_CALLER ? SIDE_CALLEE : SIDE_CALLER;
    bool is_mismatch = !camp->first[other_side];
    Severity *said = &findings_of(checker, camp->first[side])->of_signature;
    /* A warning about one program does not stand for an error in the next. */
    if (*said == SEVERITY_ERROR || (*said && !is_mismatch && !class->by_rule))
        return *said == SEVERITY_ERROR;
    size_t errors = checker->diagnostics->errors;
    Diagnostic *diagnostic =
        (is_mismatch ? raise_mismatch : raise_ambiguity)(checker, class, camp->first[side]->party);
    show_others(checker, diagnostic, class, camp, other_side);
    advise(&checker->adviser, diagnostic, &class->members);
    arena_reset(checker->words);
    *said = severity_since(checker, errors);
    return *said == SEVERITY_ERROR;
}

static bool is_one_sided(const Camp *camp) {
    return !camp->first[SIDE_CALLEE] || !camp->first[SIDE_CALLER];
}

static void check_class(Checker *checker, const Class *class) {
    if (!class->first[SIDE_CALLEE] || !class->first[SIDE_CALLER])
        return;
    for_each_item (member, &class->members)
        findings_of(checker, *member)->met_partner = true;
    if (class->camps.count == 1)
        return;
    /* One message does for a signature, since its advice covers every member. */
    const Camp *stray = NULL;
    bool is_mismatch = false;
    for_each_item (camp, &class->camps) {
        is_mismatch |= is_one_sided(camp);
        if (is_one_sided(camp) && !camp->is_disputed && (!stray || !stray->first[SIDE_CALLER]))
            stray = camp;
    }
    if (is_mismatch && !stray)
        return;
    if (report_camp(checker, class, stray ? stray : &class->camps.items[0]))
        for_each_item (member, &class->members)
            checker->at_fault[(*member)->module] = true;
}

void check_signatures(Checker *checker, Arena *arena, const Program *program) {
    Census census = {.arena = arena};
    const Members *members = &checker->members;
    for_each_item (module, program)
        for (size_t i = members->starts[*module]; i < members->starts[*module + 1]; i++)
            for (const NameId *signature = members->items[i].signatures; *signature; signature++)
                enrol(&census, checker, &members->items[i], signature);
    for_each_item (class, &census.classes)
        check_class(checker, class);
}
