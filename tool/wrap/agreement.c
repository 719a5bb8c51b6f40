#include "tool/wrap/agreement.h"

#include "check/abi/advice.h"
#include "rewrite/markers.h"
#include "tool/toolchain/words.h"

typedef VECTOR(const CallSide *) Class;

static const char *function_text(Arena *arena, const CallSide *side) {
    return party_text(arena, &(Party){.name = side->function});
}

static const char *side_text(Arena *arena, const CallSide *side) {
    return arena_format(arena, "%s%s%s%s", side->role == ROLE_INDIRECT_CALL ? "an indirect call in " : "",
                        function_text(arena, side), side->file ? " in " : "", side->file ? side->file : "");
}

/* The first with this role whose contract is, or is not, that of `model`. */
static const CallSide *find(const Class *class, Role role, const CallSide *model, bool agrees) {
    for_each_item (side, class)
        if ((*side)->role == role && (!model || abi_equals((*side)->abi, model->abi) == agrees))
            return *side;
    return NULL;
}

static void advise_signature(Arena *arena, Diagnostics *diagnostics, Diagnostic *diagnostic,
                             const CallSide *a, const CallSide *b) {
    const CallSide *model = abi_equals(a->abi, NO_ABI) ? b : a;
    for (Words kind = WORDS(".func", ".callprototype"); *kind; kind++)
        note(diagnostics, diagnostic, NOWHERE, "to make them agree, add the rule: %s * .signature \"%s\" %s",
             *kind, model->signature, abi_text(arena, model->abi));
    note(diagnostics, diagnostic, NOWHERE,
         "every file must be compiled under wrap with those rules; if one cannot be, give them 'keep' "
         "instead");
}

/* A cubin does not say whether a rule made the difference, so it is an error either way. */
static void report_pair(Arena *arena, Diagnostics *diagnostics, DiagnosticKind kind, const CallSide *a,
                        const CallSide *b) {
    Diagnostic *diagnostic =
        a->role == b->role
            ? diagnose_as(diagnostics, kind, SEVERITY_ERROR, NOWHERE,
                          "%s has %s, but %s has %s, and one pointer of signature %s could serve both",
                          side_text(arena, a), abi_text(arena, a->abi), side_text(arena, b),
                          abi_text(arena, b->abi), a->signature)
            : diagnose_as(diagnostics, kind, SEVERITY_ERROR, NOWHERE,
                          "%s has %s, but it could reach %s, of signature %s, which has %s",
                          side_text(arena, a), abi_text(arena, a->abi), side_text(arena, b), b->signature,
                          abi_text(arena, b->abi));
    advise_signature(arena, diagnostics, diagnostic, a, b);
}

static bool has_one_sided_contract(Arena *arena, const Class *class) {
    NameTable contracts = {0};
    unsigned *roles = ARENA_ARRAY(arena, unsigned, class->count + 1);
    for_each_item (side, class) {
        NameId id = names_intern(arena, &contracts, (Text){(const char *)&(*side)->abi, sizeof(Abi)});
        roles[id] |= 1U << (*side)->role;
    }
    for (NameId id = 1; id <= names_count(&contracts); id++)
        if (roles[id] != (1U << ROLE_ADDRESS_TAKEN | 1U << ROLE_INDIRECT_CALL))
            return true;
    return false;
}

/* False if it found nothing wrong. */
static bool check_class(Arena *arena, const Class *class, Diagnostics *diagnostics) {
    const CallSide *call = find(class, ROLE_INDIRECT_CALL, NULL, true);
    const CallSide *function = find(class, ROLE_ADDRESS_TAKEN, NULL, true);
    if (!call || !function)
        return false;
    const CallSide *other_function = find(class, ROLE_ADDRESS_TAKEN, call, false);
    if (other_function)
        function = other_function;
    else if (!(call = find(class, ROLE_INDIRECT_CALL, function, false)))
        return false;
    report_pair(arena, diagnostics,
                has_one_sided_contract(arena, class) ? DIAGNOSTIC_ABI_MISMATCH : DIAGNOSTIC_ABI_AMBIGUOUS,
                call, function);
    return true;
}

void agreement_check(Arena *arena, const CallSides *sides, Diagnostics *diagnostics) {
    NameTable names = {0};
    Class *classes = ARENA_ARRAY(arena, Class, sides->count + 1);
    for_each_item (side, sides) {
        if (side->role == ROLE_PUBLIC)
            continue;
        NameId id = names_intern(arena, &names, text_of(marker_name(arena, side->signature)));
        VECTOR_PUSH(arena, &classes[id], side);
    }
    for (NameId id = 1; id <= names_count(&names); id++)
        check_class(arena, &classes[id], diagnostics);
}

static void report_function(Arena *arena, Diagnostics *diagnostics, const CallSide *a, const CallSide *b) {
    Diagnostic *diagnostic =
        diagnose(diagnostics, DIAGNOSTIC_ABI_MISMATCH, NOWHERE, "%s has %s, but in %s it has %s",
                 side_text(arena, a), abi_text(arena, a->abi), b->file, abi_text(arena, b->abi));
    note(diagnostics, diagnostic, NOWHERE,
         "compile both files under wrap with one contract; if one cannot be, add the rule: .func %s "
         ".abi_preserve keep .abi_preserve_control keep",
         party_pattern(arena, &(Party){.name = a->function}));
}

void agreement_explain(Arena *arena, const CallSides *sides, const char *refused, Diagnostics *diagnostics) {
    bool is_marker = after_prefix(refused, MARKER_PREFIX);
    Class class = {0};
    for_each_item (side, sides)
        if (is_marker ? side->role != ROLE_PUBLIC && !strcmp(marker_name(arena, side->signature), refused)
                      : side->role != ROLE_INDIRECT_CALL && !strcmp(side->function, refused))
            VECTOR_PUSH(arena, &class, side);
    if (is_marker && check_class(arena, &class, diagnostics))
        return;
    for_each_item (side, &class) {
        if (abi_equals((*side)->abi, class.items[0]->abi))
            continue;
        if (is_marker)
            report_pair(arena, diagnostics, DIAGNOSTIC_ABI_AMBIGUOUS, class.items[0], *side);
        else
            report_function(arena, diagnostics, class.items[0], *side);
        return;
    }
    if (is_marker)
        diagnose(
            diagnostics, DIAGNOSTIC_ABI_MISMATCH, NOWHERE,
            "the files that nvlink names give different contracts to the functions and indirect calls of "
            "one signature; 'ptxrw check' on them prints the rule that is missing");
}
