#include "tool/toolchain/tool_diagnostics.h"

#include "contract/demangle.h"
#include "tool/system/temporary.h"

enum { MAX_QUOTED_LINES = 5 };

/* Messages of ptxas that mislead as they stand. */
static const struct {
    const char *phrase, *explanation;
} puzzles[] = {
    {"expected to have different return address register",
     "ptxas says this when a caller and its callee share a count, and still saves the register; "
     "-Wno-error=ptxas lets it pass under -Werror"},
    {"conflicting with .address_size 64", "a generic address must be in a 64-bit register"},
    {"higher than default SM version assumed", "the architecture that was asked for is below the .target"},
};

/* The line of the output on which an edit's text starts, and the one on which it ends. */
typedef struct {
    uint32_t first, last;
} EditLines;

typedef struct {
    Arena *scratch;
    const ToolSubject *subject;
    Diagnostics *diagnostics;
    EditLines *edit_lines;
} Reporter;

/* Where a line of the output came from. */
typedef struct {
    uint32_t line;
    const TextEdit *edit; /* one that wrote some of it, or NULL */
    uint32_t lines_into_edit;
} Origin;

static uint32_t count_lines(Text text) {
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == '\n';
    return count;
}

static uint32_t line_at(Source *source, uint32_t offset) {
    return source_locate(source, (Span){offset, offset}).line;
}

static EditLines *measure_edits(Arena *arena, Source *source, const TextEdits *edits) {
    EditLines *lines = ARENA_ARRAY(arena, EditLines, edits->count);
    uint32_t added = 0; /* modulo 2^32, as lines may be removed too */
    for (size_t i = 0; i < edits->count; i++) {
        const TextEdit *edit = &edits->items[i];
        lines[i].first = line_at(source, edit->replaced.start) + added;
        lines[i].last = lines[i].first + count_lines(edit->text);
        added = lines[i].last - line_at(source, edit->replaced.end);
    }
    return lines;
}

static Origin origin_of(Reporter *reporter, uint32_t line) {
    Source *source = reporter->subject->source;
    const TextEdits *edits = reporter->subject->edits;
    if (!edits)
        return (Origin){.line = line};
    if (!reporter->edit_lines)
        reporter->edit_lines = measure_edits(reporter->scratch, source, edits);
    size_t reached = 0;
    while (reached < edits->count && reporter->edit_lines[reached].first <= line)
        reached++;
    if (!reached)
        return (Origin){.line = line};
    const TextEdit *edit = &edits->items[reached - 1];
    EditLines lines = reporter->edit_lines[reached - 1];
    bool leaves_last_line = !edit->text.length || edit->text.data[edit->text.length - 1] == '\n';
    if (line > lines.last || (line == lines.last && leaves_last_line))
        return (Origin){.line = line_at(source, edit->replaced.end) + line - lines.last};
    return (Origin){line_at(source, edit->replaced.start), edit, line - lines.first};
}

static Text line_of_edit(const TextEdit *edit, uint32_t skipped) {
    Text rest = edit->text;
    for (const char *end; (end = memchr(rest.data, '\n', rest.length)); skipped--) {
        if (!skipped)
            return text_trimmed((Text){rest.data, (size_t)(end - rest.data)});
        rest = text_after(rest, (size_t)(end - rest.data) + 1);
    }
    return text_trimmed(rest);
}

static Location whole_line(Source *source, uint32_t line) {
    Text text = text_trimmed(source_text(source, source_line(source, line)));
    uint32_t start = (uint32_t)(text.data - source->text);
    return source_locate(source, (Span){start, start + (uint32_t)text.length});
}

static Location whole_subject(const ToolSubject *subject) {
    return subject->source ? IN_FILE(subject->source->name) : NOWHERE;
}

/* That of the first function that the message names, or else the whole subject. */
static Location place_by_name(const ToolSubject *subject, const char *text) {
    const Module *module = subject->module;
    for (Text name; module && (name = message_next_name(&text)).length;) {
        NameId id = names_find(&module->names, name);
        for_each_item (function, &module->functions)
            if ((*function)->name == id && (*function)->has_body)
                return source_locate(subject->source, (*function)->name_span);
    }
    return whole_subject(subject);
}

static Diagnostic *report_message(Reporter *reporter, const ToolMessage *message, DiagnosticKind kind,
                                  Severity severity) {
    const ToolSubject *subject = reporter->subject;
    Diagnostics *diagnostics = reporter->diagnostics;
    Location place = message->line ? whole_subject(subject) : place_by_name(subject, message->text);
    Diagnostic *diagnostic =
        diagnose_as(diagnostics, kind, severity, place, "%s: %s", subject->tool, message->text);
    for (size_t i = 0; i < COUNT_OF(puzzles); i++)
        if (strstr(message->text, puzzles[i].phrase))
            note(diagnostics, diagnostic, whole_subject(subject), "%s", puzzles[i].explanation);
    if (!diagnostic || !message->line || !subject->source)
        return diagnostic;
    Origin origin = origin_of(reporter, message->line);
    diagnostic->location = location_copy(diagnostics->arena, whole_line(subject->source, origin.line));
    Text written = origin.edit ? line_of_edit(origin.edit, origin.lines_into_edit) : TEXT("");
    if (written.length)
        note(diagnostics, diagnostic, whole_subject(subject), "the rewrite put '%.*s' there",
             TEXT_ARG(written));
    return diagnostic;
}

/* Whether the message is new to `said`, which then holds it. */
static bool is_news(Arena *arena, NameTable *said, const ToolMessage *message) {
    size_t known = names_count(said);
    return names_intern(arena, said, text_of(arena_format(arena, "%u %s", message->line, message->text))) >
           known;
}

/* ptxas gives as mere information that it ignored a setmaxnreg, or serialised wgmma instructions. */
static Severity severity_of(const ToolMessage *message) {
    bool is_loss =
        strstr(message->text, "Potential Performance Loss") || strstr(message->text, "'setmaxnreg' ignored");
    return message->severity == SEVERITY_REMARK && is_loss ? SEVERITY_WARNING : message->severity;
}

static void report_advice(Reporter *reporter, const Transcript *transcript) {
    NameTable said = {0};
    if (reporter->subject->earlier)
        for_each_item (message, &reporter->subject->earlier->messages)
            is_news(reporter->scratch, &said, message);
    for_each_item (message, &transcript->messages)
        if (message->severity != SEVERITY_ERROR && is_news(reporter->scratch, &said, message))
            report_message(reporter, message, DIAGNOSTIC_PTXAS, severity_of(message));
}

/* Returns the last. */
static Diagnostic *report_errors(Reporter *reporter, const Transcript *transcript, DiagnosticKind kind) {
    Diagnostic *last = NULL;
    size_t count = 0;
    for_each_item (message, &transcript->messages)
        if (message->severity == SEVERITY_ERROR &&
            !(count++ && strstr(message->text, "aborted due to errors")))
            last = report_message(reporter, message, kind, SEVERITY_ERROR);
    return last;
}

static void report_abnormal_end(Reporter *reporter, const Assembly *assembly, DiagnosticKind kind,
                                const char *remedy) {
    Location location = whole_subject(reporter->subject);
    Diagnostic *diagnostic =
        diagnose(reporter->diagnostics, kind, location, "%s %s; %s", reporter->subject->tool,
                 process_describe_end(reporter->scratch, &assembly->process), remedy);
    for (size_t i = 0; i < assembly->transcript.other_lines.count && i < MAX_QUOTED_LINES; i++)
        note(reporter->diagnostics, diagnostic, location, "it printed: %s",
             assembly->transcript.other_lines.items[i]);
}

static void report_time_out(Reporter *reporter, const Assembly *assembly) {
    const char *remedy = "allow it longer with --timeout";
    if (!assembly->stuck_on) {
        report_abnormal_end(reporter, assembly, DIAGNOSTIC_PTXAS, remedy);
        return;
    }
    const ToolSubject *subject = reporter->subject;
    Location location = subject->source
                            ? whole_line(subject->source, origin_of(reporter, assembly->stuck_line).line)
                            : NOWHERE;
    diagnose(reporter->diagnostics, DIAGNOSTIC_PTXAS, location, "%s timed out on the kernel '%s'; %s",
             subject->tool, name_as_written(reporter->scratch, assembly->stuck_on), remedy);
}

const char *name_as_written(Arena *arena, const char *name) {
    Text readable = without_internal_scope(arena, demangle(arena, text_of(name), false));
    return readable.length ? readable.data : name;
}

void diagnose_no_files(Diagnostics *diagnostics, Location location, const char *tool, int error) {
    diagnose(diagnostics, DIAGNOSTIC_SYSTEM, location,
             "cannot keep files for %s in %s: %s; set $TMPDIR to a folder with room", tool, temporary_root(),
             strerror(error));
}

static void report_failure(Reporter *reporter, const Assembly *assembly) {
    Diagnostics *diagnostics = reporter->diagnostics;
    Location location = whole_subject(reporter->subject);
    switch (assembly->outcome) {
    case ASSEMBLY_UNSUPPORTED:
        note(diagnostics, report_errors(reporter, &assembly->transcript, DIAGNOSTIC_UNCHECKED), location,
             "this release cannot take the module; name another with --ptxas");
        break;
    case ASSEMBLY_NO_MEMORY:
        note(diagnostics, report_errors(reporter, &assembly->transcript, DIAGNOSTIC_SYSTEM), location,
             "allow it more memory, or run fewer jobs at once with -j");
        break;
    case ASSEMBLY_MISUSED:
        note(diagnostics, report_errors(reporter, &assembly->transcript, DIAGNOSTIC_USAGE), location,
             "check the arguments that are passed on to it");
        break;
    case ASSEMBLY_CRASHED:
        report_errors(reporter, &assembly->transcript, DIAGNOSTIC_PTXAS);
        report_abnormal_end(reporter, assembly, DIAGNOSTIC_PTXAS, "try another release, with --ptxas");
        break;
    case ASSEMBLY_TIMED_OUT:
        report_time_out(reporter, assembly);
        break;
    case ASSEMBLY_NOT_STARTED:
        report_abnormal_end(reporter, assembly, DIAGNOSTIC_UNCHECKED, "name another with --ptxas");
        break;
    case ASSEMBLY_NO_FILES:
        diagnose_no_files(diagnostics, location, reporter->subject->tool, assembly->process.code);
        break;
    case ASSEMBLY_NO_RESULT:
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, location,
                 "%s ended well, but left no whole cubin in %s; set $TMPDIR to a folder with room, and check "
                 "the arguments that are passed on to it",
                 reporter->subject->tool, temporary_root());
        break;
    default:
        report_errors(reporter, &assembly->transcript, DIAGNOSTIC_PTXAS);
    }
}

void diagnose_assembly(Arena *scratch, const Assembly *assembly, const ToolSubject *subject,
                       Diagnostics *diagnostics) {
    static const DiagnosticPolicy unadjusted;
    Reporter reporter = {scratch, subject, diagnostics, NULL};
    if (assembly->outcome == ASSEMBLY_INTERRUPTED)
        return;
    if (assembly->outcome != ASSEMBLY_UNSUPPORTED)
        report_advice(&reporter, &assembly->transcript);
    const DiagnosticPolicy *policy = diagnostics->policy;
    diagnostics->policy = &unadjusted;
    report_failure(&reporter, assembly);
    diagnostics->policy = policy;
}
