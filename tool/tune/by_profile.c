#include "tool/tune/by_profile.h"

#include "contract/demangle.h"
#include "tool/system/interrupt.h"
#include "tool/system/parallel.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_NAMED = 5 };

typedef VECTOR(Subject *) Subjects;

typedef struct {
    Batch *batch;
    const Bench *bench;
    unsigned most_versions;
    ProfileFindings findings;
    NameTable kernels;      /* of the inputs, as name_in_any_build gives them */
    NameTable briefs;       /* their names without parameters */
    VECTOR(size_t) bearers; /* how many kernels have brief `id`, at [id - 1] */
    Subjects *by_kernel;    /* of the profile */
    Architectures unseen;   /* of any site */
} Tuner;

static Text brief_name(Arena *arena, const char *name) {
    Text brief = without_internal_scope(arena, demangle(arena, text_of(name), false));
    return brief.data ? brief : text_of(name);
}

static void note_kernel(Tuner *tuner, const char *name) {
    Arena *arena = tuner->batch->arena;
    size_t known = names_count(&tuner->kernels);
    Text lasting = name_in_any_build(arena, text_of(name));
    if (names_intern(arena, &tuner->kernels, lasting) <= known)
        return;
    tuner->findings.silent += !names_find(&tuner->findings.profile.names, lasting);
    NameId brief = names_intern(arena, &tuner->briefs, brief_name(arena, name));
    if (brief > tuner->bearers.count)
        VECTOR_PUSH(arena, &tuner->bearers, 0);
    tuner->bearers.items[brief - 1]++;
}

/* The shortest exact name that no other kernel of the inputs answers to. */
static const char *pattern_for(const Tuner *tuner, const Site *site) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%:";
    Arena *arena = tuner->batch->arena;
    Text brief = brief_name(arena, site->name);
    if (tuner->bearers.items[names_find(&tuner->briefs, brief) - 1] == 1 && !strchr(brief.data, '"'))
        return brief.data[strspn(brief.data, plain)] ? arena_format(arena, "\"%s\"", brief.data) : brief.data;
    /* The name of a C kernel fits its C++ namesakes too. */
    if (text_is(brief, site->name))
        return arena_format(arena, "%s .signature \"%s\"", site->name, site->signature);
    return exact_pattern(arena, text_of(site->name));
}

/* A rule for sm_90 reaches sm_90a as well, so the two are judged together. */
static void add_site(Tuner *tuner, const Site *site) {
    Arena *arena = tuner->batch->arena;
    Subjects *subjects = &tuner->by_kernel[site->profiled - 1];
    Subject *subject = NULL;
    for_each_item (known, subjects)
        if ((*known)->sites.items[0]->job->target.number == site->job->target.number)
            subject = *known;
    if (!subject) {
        subject = ARENA_NEW(arena, Subject);
        subject->launches = tuner->findings.profile.kernels.items[site->profiled - 1];
        VECTOR_PUSH(arena, subjects, subject);
        VECTOR_PUSH(arena, &tuner->findings.subjects, subject);
    }
    VECTOR_PUSH(arena, &subject->sites, site);
}

/* Returns whether it has code that cannot be measured, which its rules must then not reach. */
static bool note_unseen(Tuner *tuner, const Subject *subject) {
    bool has_any = false;
    for_each_item (site, &subject->sites)
        for_each_item (architecture, &(*site)->unseen) {
            has_any = true;
            if (!architectures_find(&tuner->unseen, architecture->number))
                VECTOR_PUSH(tuner->batch->arena, &tuner->unseen, *architecture);
        }
    return has_any;
}

static void report_unseen(const Tuner *tuner) {
    Diagnostics *diagnostics = tuner->batch->diagnostics;
    Buffer names = {0};
    for_each_item (architecture, &tuner->unseen)
        buffer_format(diagnostics->arena, &names, "%s%s", names.count ? ", " : "",
                      target_name(*architecture).text);
    if (names.count)
        diagnose_as(
            diagnostics, DIAGNOSTIC_PROFILE, SEVERITY_WARNING, NOWHERE,
            "the inputs lack the PTX of their code for %s, so that gets no rules; to tune it, build with "
            "-gencode arch=compute_NN,code=[sm_NN,compute_NN], or without -real in CMake",
            buffer_text(diagnostics->arena, &names).data);
}

static void find_subjects(Tuner *tuner) {
    Batch *batch = tuner->batch;
    tuner->by_kernel = ARENA_ARRAY(batch->arena, Subjects, tuner->findings.profile.kernels.count);
    for (size_t i = 0; i < batch->units.count; i++) {
        const ModuleSites *found = batch->jobs[i].result;
        for_each_item (name, &found->kernels)
            note_kernel(tuner, *name);
        for_each_item (site, &found->sites)
            if (tuner->findings.profile.kernels.items[site->profiled - 1]->lines)
                add_site(tuner, site);
    }
    for_each_item (subject, &tuner->findings.subjects) {
        const Site *site = (*subject)->sites.items[0];
        (*subject)->pattern = pattern_for(tuner, site);
        if (note_unseen(tuner, *subject) || tuner->by_kernel[site->profiled - 1].count > 1)
            (*subject)->pattern =
                arena_format(batch->arena, "%s .target sm_%u", (*subject)->pattern, site->job->target.number);
    }
}

static void find_absent(Tuner *tuner) {
    Arena *arena = tuner->batch->arena;
    ProfileFindings *findings = &tuner->findings;
    for (size_t i = 0; i < findings->profile.kernels.count; i++) {
        const Launches *launches = findings->profile.kernels.items[i];
        if (tuner->by_kernel[i].count || !launches->lines)
            continue;
        VECTOR_PUSH(arena, &findings->absent, brief_name(arena, launches->name).data);
        findings->absent_lines += launches->lines;
    }
}

static void report_waste(const Tuner *tuner) {
    const ProfileFindings *findings = &tuner->findings;
    Diagnostics *diagnostics = tuner->batch->diagnostics;
    Severity severity = findings->subjects.count ? SEVERITY_WARNING : SEVERITY_ERROR;
    if (findings->profile.unusable)
        diagnose_as(
            diagnostics, DIAGNOSTIC_PROFILE, findings->absent.count ? SEVERITY_WARNING : severity, NOWHERE,
            "%" PRIu64 " of %" PRIu64 " profile lines %s of no use: cut short, damaged or in a newer format",
            findings->profile.unusable, findings->profile.lines,
            findings->profile.unusable == 1 ? "was" : "were");
    if (!findings->absent.count)
        return;
    Buffer names = {0};
    for (size_t i = 0; i < findings->absent.count && i < MOST_NAMED; i++)
        buffer_format(diagnostics->arena, &names, "%s'%s'", i ? ", " : "", findings->absent.items[i]);
    if (findings->absent.count > MOST_NAMED)
        buffer_format(diagnostics->arena, &names, " and %zu more", findings->absent.count - MOST_NAMED);
    diagnose_as(diagnostics, DIAGNOSTIC_PROFILE, severity, NOWHERE,
                "no input has the PTX of %s, so %" PRIu64
                " profile line%s of no use; give tune the program and the "
                "libraries that printed the log",
                buffer_text(diagnostics->arena, &names).data, findings->absent_lines,
                findings->absent_lines == 1 ? " was" : "s were");
}

static void measure_subject(void *context, size_t index) {
    const Tuner *tuner = context;
    subject_tune(tuner->findings.subjects.items[index], tuner->bench, tuner->most_versions);
}

static void show_progress(void *context, size_t index) {
    const Tuner *tuner = context;
    tuner->batch->observer->progress(tuner->batch->observer, index + 1, tuner->findings.subjects.count);
}

static void report_failures(const Tuner *tuner) {
    for_each_item (subject, &tuner->findings.subjects) {
        const KernelTrial *failure = &(*subject)->failure;
        if (failure->fault && !interrupt_pending())
            diagnose(tuner->batch->diagnostics, failure->kind, IN_FILE(failure->faulty->job->unit->name),
                     "cannot measure '%s': %s", brief_name(tuner->batch->arena, failure->faulty->name).data,
                     failure->fault);
    }
}

static int by_falling_gain(const void *a, const void *b) {
    const Subject *first = *(Subject *const *)a, *second = *(Subject *const *)b;
    if (first->gain != second->gain)
        return first->gain > second->gain ? -1 : 1;
    return strcmp(first->pattern, second->pattern);
}

static void measure_subjects(Tuner *tuner) {
    size_t count = tuner->findings.subjects.count;
    batch_show_diagnostics(tuner->batch);
    tuner->batch->observer->progress(tuner->batch->observer, 0, count);
    parallel_for(count, tuner->batch->threads, measure_subject, show_progress, tuner);
    report_failures(tuner);
    qsort(tuner->findings.subjects.items, count, sizeof(Subject *), by_falling_gain);
}

ProfileFindings tune_by_profile(Batch *batch, const Bench *bench, const Strings *logs,
                                unsigned most_versions) {
    Tuner tuner = {batch, bench, most_versions, .findings.profile.arena = batch->arena};
    bool has_logs = true;
    for_each_item (path, logs)
        has_logs &= profile_read_log(&tuner.findings.profile, *path, batch->observer, batch->diagnostics);
    if (!has_logs || batch->diagnostics->errors)
        return tuner.findings;
    profile_finish(&tuner.findings.profile);
    batch->parse_only = true;
    batch->visit = sites_find;
    batch->context = &(SiteSearch){&tuner.findings.profile, bench->assembler};
    batch_run(batch);
    if (batch_status(batch) != STATUS_OK || interrupt_pending())
        return tuner.findings;
    find_subjects(&tuner);
    find_absent(&tuner);
    report_waste(&tuner);
    report_unseen(&tuner);
    if (tuner.findings.subjects.count)
        measure_subjects(&tuner);
    return tuner.findings;
}

void profile_findings_release(ProfileFindings *findings) {
    for_each_item (subject, &findings->subjects)
        arena_release(&(*subject)->arena);
}
