#include "base/diagnostic.h"

#include "base/limits.h"
#include "base/spelling.h"

static const struct {
    const char *name;
    Severity usual;
    Status status; /* if it is an error */
    bool fixed;
} kinds[DIAGNOSTIC_KIND_COUNT] = {
    [DIAGNOSTIC_SYNTAX] = {"syntax", SEVERITY_ERROR, STATUS_ERRORS, true},
    [DIAGNOSTIC_CONTRACT] = {"contract", SEVERITY_ERROR, STATUS_ERRORS, true},
    [DIAGNOSTIC_INSTRUCTION] = {"instruction", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_SYMBOL] = {"symbol", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_RESOURCES] = {"resources", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_NEWER_PTX] = {"newer-ptx", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_TARGET_GATE] = {"target-gate", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_PLACEMENT] = {"placement", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_MISMATCH] = {"abi-mismatch", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_AMBIGUOUS] = {"abi-ambiguous", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_EXTERNAL] = {"abi-external", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_LINK] = {"abi-link", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_OMITTED] = {"abi-omitted", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_REPLACED] = {"abi-replaced", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_ABI_CRASH] = {"abi-crash", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_UNUSED_RULE] = {"unused-rule", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_LAUNCH_BOUNDS] = {"launch-bounds", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_NORETURN] = {"noreturn", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_UNREACHABLE] = {"unreachable", SEVERITY_OFF, STATUS_ERRORS, false},
    [DIAGNOSTIC_UNKNOWN_DIRECTIVE] = {"unknown-directive", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_NON_ASCII] = {"non-ascii", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_PROFILE] = {"profile", SEVERITY_WARNING, STATUS_ERRORS, false},
    [DIAGNOSTIC_PTXAS] = {"ptxas", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_BUDGET] = {"budget", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_BINARY] = {"binary", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_STALE_CODE] = {"stale-code", SEVERITY_ERROR, STATUS_ERRORS, false},
    [DIAGNOSTIC_USAGE] = {"usage", SEVERITY_ERROR, STATUS_USAGE, true},
    [DIAGNOSTIC_SYSTEM] = {"system", SEVERITY_ERROR, STATUS_USAGE, true},
    [DIAGNOSTIC_UNCHECKED] = {"unchecked", SEVERITY_ERROR, STATUS_UNCHECKED, true},
    [DIAGNOSTIC_REMARK] = {"remark", SEVERITY_REMARK, STATUS_OK, true},
};

Status status_merge(Status a, Status b) {
    static const int rank[] = {
        [STATUS_OK] = 0, [STATUS_UNCHECKED] = 1, [STATUS_ERRORS] = 2, [STATUS_USAGE] = 3};
    return rank[a] >= rank[b] ? a : b;
}

const char *diagnostic_name(DiagnosticKind kind) {
    return kinds[kind].name;
}

bool diagnostic_is_adjustable(DiagnosticKind kind) {
    return !kinds[kind].fixed;
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {"off", "remark", "warning", "error"};
    return names[severity];
}

const char *policy_apply_flag(Arena *arena, DiagnosticPolicy *policy, const char *flag) {
    static const struct {
        const char *prefix;
        Choice enabled, as_error;
    } forms[] = {
        {"error=", CHOICE_YES, CHOICE_YES},
        {"no-error=", CHOICE_DEFAULT, CHOICE_NO},
        {"no-", CHOICE_NO, CHOICE_DEFAULT},
        {"", CHOICE_YES, CHOICE_DEFAULT},
    };
    if (!strcmp(flag, "error") || !strcmp(flag, "no-error")) {
        policy->warnings_are_errors = *flag == 'e';
        return NULL;
    }
    size_t form = 0;
    while (!text_starts_with(text_of(flag), text_of(forms[form].prefix)))
        form++;
    const char *name = flag + strlen(forms[form].prefix);

    Suggestion suggestion = {.typed = text_of(name)};
    for (size_t kind = 0; kind < DIAGNOSTIC_KIND_COUNT; kind++) {
        suggestion_offer(&suggestion, kinds[kind].name);
        if (strcmp(name, kinds[kind].name) != 0)
            continue;
        if (kinds[kind].fixed && (forms[form].enabled != CHOICE_YES || kind == DIAGNOSTIC_REMARK))
            return arena_format(arena, "-W%s: '%s' cannot be adjusted with -W", flag, name);
        if (forms[form].enabled)
            policy->enabled[kind] = (uint8_t)forms[form].enabled;
        if (forms[form].as_error)
            policy->as_error[kind] = (uint8_t)forms[form].as_error;
        return NULL;
    }
    return arena_format(arena, "-W%s: no diagnostic is named '%s'%s", flag, name,
                        suggestion_phrase(arena, &suggestion));
}

static Severity severity_under(const DiagnosticPolicy *policy, DiagnosticKind kind, Severity usual) {
    if (usual == SEVERITY_REMARK)
        return policy->remarks ? SEVERITY_REMARK : SEVERITY_OFF;
    if (kinds[kind].fixed)
        return usual;
    if (policy->enabled[kind] == CHOICE_NO || (usual == SEVERITY_OFF && !policy->enabled[kind]))
        return SEVERITY_OFF;
    if (policy->as_error[kind])
        return policy->as_error[kind] == CHOICE_YES ? SEVERITY_ERROR : SEVERITY_WARNING;
    return usual == SEVERITY_ERROR || policy->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING;
}

bool diagnostics_want(const Diagnostics *diagnostics, DiagnosticKind kind) {
    return severity_under(diagnostics->policy, kind, kinds[kind].usual) != SEVERITY_OFF;
}

/* An error that -Werror made of a warning is the user's wish, which ptxas cannot overrule. */
static bool is_for_ptxas(DiagnosticKind kind, Severity usual, Severity severity) {
    return usual == SEVERITY_ERROR && severity == SEVERITY_ERROR &&
           (kind == DIAGNOSTIC_INSTRUCTION || kind == DIAGNOSTIC_SYMBOL || kind == DIAGNOSTIC_RESOURCES);
}

bool diagnostics_leave_to_ptxas(const Diagnostics *diagnostics) {
    return diagnostics->status == STATUS_ERRORS && diagnostics->errors &&
           diagnostics->errors == diagnostics->verifier_errors;
}

void diagnostics_overrule_verifier(Diagnostics *diagnostics) {
    if (diagnostics_leave_to_ptxas(diagnostics))
        diagnostics->status = STATUS_OK;
    for_each_item (diagnostic, &diagnostics->listed)
        if ((*diagnostic)->is_for_ptxas)
            (*diagnostic)->severity = SEVERITY_WARNING;
    diagnostics->errors -= diagnostics->verifier_errors;
    diagnostics->warnings += diagnostics->verifier_errors;
    diagnostics->verifier_errors = 0;
}

/* Counts a diagnostic, and makes a place for it if it is to be listed. */
static Diagnostic *admit(Diagnostics *diagnostics, DiagnosticKind kind, Severity usual) {
    Severity severity = severity_under(diagnostics->policy, kind, usual);
    if (severity == SEVERITY_OFF)
        return NULL;
    if (severity == SEVERITY_ERROR)
        diagnostics->status = status_merge(diagnostics->status, kinds[kind].status);
    bool for_ptxas = is_for_ptxas(kind, usual, severity);
    diagnostics->verifier_errors += for_ptxas;
    if (severity != SEVERITY_REMARK) {
        size_t *count = severity == SEVERITY_ERROR ? &diagnostics->errors : &diagnostics->warnings;
        if (++*count > MAX_LISTED_DIAGNOSTICS) {
            diagnostics->unlisted++;
            return NULL;
        }
    }
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    *diagnostic = (Diagnostic){.kind = kind, .severity = severity, .is_for_ptxas = for_ptxas};
    return diagnostic;
}

PRINTF_LIKE(4, 0)
static void list(Diagnostics *diagnostics, Diagnostic *diagnostic, Location location, const char *format,
                 va_list arguments) {
    diagnostic->location = location_copy(diagnostics->arena, location);
    diagnostic->message = arena_vformat(diagnostics->arena, format, arguments);
    VECTOR_PUSH(diagnostics->arena, &diagnostics->listed, diagnostic);
}

PRINTF_LIKE(4, 0)
static void attach_note(Diagnostics *diagnostics, Diagnostic *diagnostic, Location location,
                        const char *format, va_list arguments) {
    Note *added = ARENA_NEW(diagnostics->arena, Note);
    added->location = location_copy(diagnostics->arena, location);
    added->message = arena_vformat(diagnostics->arena, format, arguments);
    Note **link = &diagnostic->notes;
    while (*link)
        link = &(*link)->next;
    *link = added;
}

/* Passes the calling function's `format, ...` on to `add`, if there is a diagnostic. */
#define FORWARD(add, diagnostic, location)                                                                   \
    do {                                                                                                     \
        if (diagnostic) {                                                                                    \
            va_list arguments;                                                                               \
            va_start(arguments, format);                                                                     \
            add(diagnostics, diagnostic, location, format, arguments);                                       \
            va_end(arguments);                                                                               \
        }                                                                                                    \
    } while (0)

static bool are_alike(const Diagnostic *a, const Diagnostic *b) {
    return a->severity == b->severity && a->location.line == b->location.line &&
           a->location.column == b->location.column && !strcmp(a->message, b->message);
}

/* Takes back the one that was just listed, if a recent one says the same. */
static Diagnostic *unless_repeated(Diagnostics *diagnostics, Diagnostic *diagnostic) {
    if (!diagnostic || !diagnostics->drops_repeats || diagnostic->severity == SEVERITY_REMARK)
        return diagnostic;
    for (size_t back = 2; back <= diagnostics->listed.count && back / 2 <= MAX_LISTED_DIAGNOSTICS; back++) {
        if (!are_alike(diagnostic, diagnostics->listed.items[diagnostics->listed.count - back]))
            continue;
        diagnostics->listed.count--;
        diagnostics->verifier_errors -= diagnostic->is_for_ptxas;
        --*(diagnostic->severity == SEVERITY_ERROR ? &diagnostics->errors : &diagnostics->warnings);
        return NULL;
    }
    return diagnostic;
}

Diagnostic *diagnose(Diagnostics *diagnostics, DiagnosticKind kind, Location location, const char *format,
                     ...) {
    Diagnostic *diagnostic = admit(diagnostics, kind, kinds[kind].usual);
    FORWARD(list, diagnostic, location);
    return diagnostic;
}

Diagnostic *diagnose_as(Diagnostics *diagnostics, DiagnosticKind kind, Severity severity, Location location,
                        const char *format, ...) {
    Diagnostic *diagnostic = admit(diagnostics, kind, severity);
    FORWARD(list, diagnostic, location);
    return unless_repeated(diagnostics, diagnostic);
}

Diagnostic *diagnose_at(Diagnostics *diagnostics, DiagnosticKind kind, Source *source, Span span,
                        const char *format, ...) {
    Diagnostic *diagnostic = admit(diagnostics, kind, kinds[kind].usual);
    FORWARD(list, diagnostic, source_locate(source, span));
    return unless_repeated(diagnostics, diagnostic);
}

void note(Diagnostics *diagnostics, Diagnostic *diagnostic, Location location, const char *format, ...) {
    FORWARD(attach_note, diagnostic, location);
}

void note_at(Diagnostics *diagnostics, Diagnostic *diagnostic, Source *source, Span span, const char *format,
             ...) {
    FORWARD(attach_note, diagnostic, source_locate(source, span));
}
