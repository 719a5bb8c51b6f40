/* Diagnostics as data. Whoever collects them decides how they are shown. */
#ifndef BASE_DIAGNOSTIC_H
#define BASE_DIAGNOSTIC_H

#include "base/source.h"

typedef enum { SEVERITY_OFF, SEVERITY_REMARK, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum {
    DIAGNOSTIC_SYNTAX,
    DIAGNOSTIC_CONTRACT,
    DIAGNOSTIC_INSTRUCTION,
    DIAGNOSTIC_SYMBOL,
    DIAGNOSTIC_RESOURCES,
    DIAGNOSTIC_NEWER_PTX,
    DIAGNOSTIC_TARGET_GATE,
    DIAGNOSTIC_PLACEMENT,
    DIAGNOSTIC_ABI_MISMATCH,
    DIAGNOSTIC_ABI_AMBIGUOUS,
    DIAGNOSTIC_ABI_EXTERNAL,
    DIAGNOSTIC_ABI_LINK,
    DIAGNOSTIC_ABI_OMITTED,
    DIAGNOSTIC_ABI_REPLACED,
    DIAGNOSTIC_ABI_CRASH,
    DIAGNOSTIC_UNUSED_RULE,
    DIAGNOSTIC_LAUNCH_BOUNDS,
    DIAGNOSTIC_NORETURN,
    DIAGNOSTIC_UNREACHABLE,
    DIAGNOSTIC_UNKNOWN_DIRECTIVE,
    DIAGNOSTIC_NON_ASCII,
    DIAGNOSTIC_PROFILE,
    DIAGNOSTIC_PTXAS,
    DIAGNOSTIC_BUDGET,
    DIAGNOSTIC_BINARY,
    DIAGNOSTIC_STALE_CODE,
    DIAGNOSTIC_USAGE,     /* exit 2: the command asks for something that cannot be done */
    DIAGNOSTIC_SYSTEM,    /* exit 2: a file cannot be read or written, or memory ran out */
    DIAGNOSTIC_UNCHECKED, /* exit 3: no ptxas, or one that cannot take the input */
    DIAGNOSTIC_REMARK,    /* what --remarks turns on */
    DIAGNOSTIC_KIND_COUNT
} DiagnosticKind;

/* The exit status of the command. */
typedef enum { STATUS_OK, STATUS_ERRORS, STATUS_USAGE, STATUS_UNCHECKED } Status;

/* Where several apply, 2 comes before 1, and 1 before 3. */
Status status_merge(Status a, Status b);

typedef enum { CHOICE_DEFAULT, CHOICE_YES, CHOICE_NO } Choice;

/* What the -W flags ask for. All zeros is the default. */
typedef struct {
    uint8_t enabled[DIAGNOSTIC_KIND_COUNT], as_error[DIAGNOSTIC_KIND_COUNT]; /* each a Choice */
    bool warnings_are_errors;
    bool remarks;
} DiagnosticPolicy;

/* Applies what follows "-W". Returns NULL, or what is wrong with the flag. */
const char *policy_apply_flag(Arena *arena, DiagnosticPolicy *policy, const char *flag);

const char *diagnostic_name(DiagnosticKind kind);
/* Whether -W flags apply to it. */
bool diagnostic_is_adjustable(DiagnosticKind kind);
const char *severity_name(Severity severity);

typedef struct Note {
    Location location;
    const char *message;
    struct Note *next;
} Note;

/* It owns all its text, so it outlives the module. */
typedef struct {
    DiagnosticKind kind;
    Severity severity;
    bool is_for_ptxas; /* it counts among the verifier_errors */
    Location location;
    const char *message;
    Note *notes;
} Diagnostic;

/* Set `arena` and `policy`, and leave the rest zero. */
typedef struct {
    Arena *arena;
    const DiagnosticPolicy *policy;
    VECTOR(Diagnostic *) listed;
    size_t errors, warnings; /* listed or not */
    size_t verifier_errors;  /* of `errors`, those of instruction, symbol and resources */
    size_t unlisted;
    size_t shown; /* of those listed; for whoever shows them to keep */
    Status status;
    bool drops_repeats; /* code was copied, and each of its faults is to be told once */
} Diagnostics;

/* Whether there are errors, and all are of instruction, symbol or resources. The module is then whole and
 * rewritten, and where ptxas runs next it has the last word. */
bool diagnostics_leave_to_ptxas(const Diagnostics *diagnostics);
/* For when ptxas took the module all the same: those errors become warnings. */
void diagnostics_overrule_verifier(Diagnostics *diagnostics);

bool diagnostics_want(const Diagnostics *diagnostics, DiagnosticKind kind);

/* Each returns NULL if the diagnostic is off, or past the number that is listed. */
Diagnostic *diagnose(Diagnostics *diagnostics, DiagnosticKind kind, Location location, const char *format,
                     ...) PRINTF_LIKE(4, 5);
/* With another severity than the kind's usual one. The -W flags still apply. */
Diagnostic *diagnose_as(Diagnostics *diagnostics, DiagnosticKind kind, Severity severity, Location location,
                        const char *format, ...) PRINTF_LIKE(5, 6);
/* Works out the line only if the diagnostic is listed. */
__attribute__((cold)) Diagnostic *diagnose_at(Diagnostics *diagnostics, DiagnosticKind kind, Source *source,
                                              Span span, const char *format, ...) PRINTF_LIKE(5, 6);

/* Both do nothing if `diagnostic` is NULL. */
void note(Diagnostics *diagnostics, Diagnostic *diagnostic, Location location, const char *format, ...)
    PRINTF_LIKE(4, 5);
void note_at(Diagnostics *diagnostics, Diagnostic *diagnostic, Source *source, Span span, const char *format,
             ...) PRINTF_LIKE(5, 6);

#define NOWHERE ((Location){0})
#define IN_FILE(path) ((Location){.file = (path)})

#endif
