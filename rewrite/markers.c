#include "rewrite/markers.h"

#include "check/abi/party.h"
#include "check/abi/signature.h"
#include "step/step.h"
#include "tree/constant.h"
#include "tree/declaration.h"
#include "tree/edit.h"

/* What one module does with a signature. */
typedef struct {
    Abi abi;
    bool is_mixed, by_rule, calls;
} Use;

typedef struct {
    NameTable names; /* of the markers */
    Use *by_name;
} Uses;

const char *marker_name(Arena *arena, const char *signature) {
    static const char *const spellings[] = {['('] = "_of_", [','] = "_", ['['] = "x", [']'] = "", [')'] = ""};
    Text fixed = signature_without_varargs(arena, text_of(signature));
    Buffer name = {0};
    buffer_append(arena, &name, TEXT(MARKER_PREFIX));
    for (const char *at = fixed.length ? fixed.data : signature; *at; at++) {
        unsigned char next = (unsigned char)*at;
        const char *spelling = next < COUNT_OF(spellings) ? spellings[next] : NULL;
        buffer_append(arena, &name, spelling ? text_of(spelling) : (Text){at, 1});
    }
    return buffer_text(arena, &name).data;
}

static unsigned size_for(int32_t preserved, int32_t control) {
    return 1 + (unsigned)(preserved - ABI_ABSENT) * (MAX_ABI_PRESERVE_CONTROL + 2) +
           (unsigned)(control - ABI_ABSENT);
}

/* Several contracts agree with no single one, and several on calls not with several on functions. */
static unsigned marker_size(const Use *use) {
    return use->is_mixed ? size_for(MAX_ABI_PRESERVE + 1, ABI_ABSENT) + use->calls
                         : size_for(use->abi.counts[SETTING_ABI_PRESERVE],
                                    use->abi.counts[SETTING_ABI_PRESERVE_CONTROL]);
}

/* Contracts that the source itself gives may differ within a signature, as its author knows best. */
static bool is_marked(const Use *use) {
    return use->by_rule || (!use->is_mixed && abi_equals(use->abi, NO_ABI));
}

static bool stays_an_error(const DiagnosticPolicy *policy, DiagnosticKind kind) {
    return policy->enabled[kind] != CHOICE_NO && policy->as_error[kind] != CHOICE_NO;
}

static bool wants_markers(const RewriteOptions *options) {
    return options->contract && (options->passes & PASS_CONTRACT) &&
           stays_an_error(&options->policy, DIAGNOSTIC_ABI_MISMATCH) &&
           stays_an_error(&options->policy, DIAGNOSTIC_ABI_AMBIGUOUS);
}

static Uses uses_in(Arena *arena, const Summary *summary) {
    Uses uses = {.by_name = ARENA_ARRAY(arena, Use, summary->parties.count + 1)};
    for_each_item (party, &summary->parties) {
        if (!party->is_prototype && !party->address_taken)
            continue;
        size_t known = names_count(&uses.names);
        NameId id = names_intern(arena, &uses.names, text_of(marker_name(arena, party->signature)));
        Use *use = &uses.by_name[id];
        if (id > known)
            use->abi = party->abi;
        use->is_mixed |= !abi_equals(use->abi, party->abi);
        use->by_rule |= party->origin.by_rule;
        use->calls |= party->is_prototype;
    }
    return uses;
}

/* Those that the module has, as markers_add wrote them. */
static NameTable markers_in(Arena *arena, Text module) {
    NameTable names = {0};
    for (const char *at = module.data; (at = strstr(at, MARKER_PREFIX));) {
        Text name = {at, strcspn(at, "[; \n")};
        names_intern(arena, &names, name);
        at += name.length;
    }
    return names;
}

Text markers_add(Arena *arena, Text module, const Summary *summary, const RewriteOptions *options) {
    if (!wants_markers(options))
        return module;
    Uses uses = uses_in(arena, summary);
    NameTable present = markers_in(arena, module);
    Buffer markers = {0};
    for (NameId id = 1; id <= names_count(&uses.names); id++) {
        Text name = names_text(&uses.names, id);
        if (is_marked(&uses.by_name[id]) && !names_find(&present, name))
            buffer_format(arena, &markers, "\n.weak .global .b8 %s[%u];", name.data,
                          marker_size(&uses.by_name[id]));
    }
    return markers.count
               ? text_of(arena_format(arena, "%s%s\n", module.data, buffer_text(arena, &markers).data))
               : module;
}

/* The size in a marker's declaration, or NULL if the statement is something else. */
static Operand *size_in(const Module *module, const Statement *statement) {
    if (statement->kind != STATEMENT_DECLARATION)
        return NULL;
    Operand *name = declarator_name(declaration_read(statement).declarators);
    bool is_marker = name + 2 == statement->operands + statement->node_count &&
                     text_starts_with(operand_text(module, name), TEXT(MARKER_PREFIX));
    return is_marker ? name + 1 : NULL;
}

/* A module that was compiled under wrap gets another contract, and its markers must follow. */
bool pass_markers(Rewrite *rewrite) {
    Module *module = rewrite->module;
    Arena *arena = rewrite->scratch;
    Uses uses = {0};
    bool changed = false;
    for_each_statement (statement, &module->top) {
        Operand *size = size_in(module, statement);
        uint64_t old;
        if (!size || !operand_integer(module, size, &old))
            continue;
        if (!uses.by_name)
            uses = uses_in(arena, summary_of(arena, module, rewrite_symbols(rewrite), rewrite->abi_origins));
        NameId id = names_find(&uses.names, operand_text(module, size - 1));
        if (!id || marker_size(&uses.by_name[id]) == old)
            continue;
        Operand new = make_unsigned(module, marker_size(&uses.by_name[id]));
        if (wants_markers(rewrite->options))
            edit_replace_operand(module, &module->top, statement, size, &new);
        else
            edit_remove_statement(&module->top, statement);
        changed = true;
    }
    return changed;
}
