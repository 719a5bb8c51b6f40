#include "tool/wrap/markers.h"

#include "check/abi/party.h"
#include "check/abi/signature.h"

#define MARKER_START "\n.weak .global .b8 "

/* What one module does with a signature. */
typedef struct {
    Abi abi;
    bool is_mixed, by_rule;
} Use;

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

static unsigned marker_size(Abi abi) {
    return 1 + (unsigned)(abi.counts[SETTING_ABI_PRESERVE] - ABI_ABSENT) * (MAX_ABI_PRESERVE_CONTROL + 2) +
           (unsigned)(abi.counts[SETTING_ABI_PRESERVE_CONTROL] - ABI_ABSENT);
}

/* Contracts that the source itself gives may differ within a signature, as its author knows best. */
static bool is_marked(const Use *use) {
    return !use->is_mixed && (use->by_rule || abi_equals(use->abi, NO_ABI));
}

static bool stays_an_error(const DiagnosticPolicy *policy, DiagnosticKind kind) {
    return policy->enabled[kind] != CHOICE_NO && policy->as_error[kind] != CHOICE_NO;
}

static bool wants_markers(const RewriteOptions *options) {
    return options->contract && (options->passes & PASS_CONTRACT) &&
           stays_an_error(&options->policy, DIAGNOSTIC_ABI_MISMATCH) &&
           stays_an_error(&options->policy, DIAGNOSTIC_ABI_AMBIGUOUS);
}

static Text markers_for(Arena *arena, const Summary *summary) {
    NameTable names = {0};
    Use *uses = ARENA_ARRAY(arena, Use, summary->parties.count + 1);
    for_each_item (party, &summary->parties) {
        if (!party->is_prototype && !party->address_taken)
            continue;
        size_t known = names_count(&names);
        NameId id = names_intern(arena, &names, text_of(marker_name(arena, party->signature)));
        if (id > known)
            uses[id].abi = party->abi;
        uses[id].is_mixed |= !abi_equals(uses[id].abi, party->abi);
        uses[id].by_rule |= party->origin.by_rule;
    }
    Buffer markers = {0};
    for (NameId id = 1; id <= names_count(&names); id++)
        if (is_marked(&uses[id]))
            buffer_format(arena, &markers, MARKER_START "%s[%u];", names_text(&names, id).data,
                          marker_size(uses[id].abi));
    return buffer_text(arena, &markers);
}

Text markers_replace(Arena *arena, Text module, const Summary *summary, const RewriteOptions *options) {
    if (!wants_markers(options))
        return module;
    Buffer out = {0};
    for (const char *old; (old = strstr(module.data, MARKER_START MARKER_PREFIX)) && strchr(old, ';');) {
        buffer_append(arena, &out, (Text){module.data, (size_t)(old - module.data)});
        module = text_after(module, (size_t)(strchr(old, ';') + 1 - module.data));
    }
    Text markers = markers_for(arena, summary);
    if (!out.count && !markers.length)
        return module;
    buffer_format(arena, &out, "%s%s\n", module.data, markers.data);
    return buffer_text(arena, &out);
}
