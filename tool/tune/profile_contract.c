/* The contract that tune --profile writes. */
#include "tool/tune/by_profile.h"

#include <inttypes.h>

enum { MOST_LISTED = 12 };

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void write_version(Arena *arena, Buffer *out, const Subject *subject, const Proposal *version) {
    buffer_format(arena, out, "# %.0f%% of launches, %.0f%% of threads: ", 100 * version->shape.launch_share,
                  100 * version->shape.thread_share);
    if (version->flaw) {
        buffer_format(arena, out, "left out, as %s:%s\n", version->flaw, version->conditions + 1);
        return;
    }
    const KernelCost *before = subject->before.costs.items, *copy = &version->copy;
    buffer_format(arena, out, "%u -> %u instructions", before->kernel.figures[FIGURE_INSTRUCTIONS],
                  copy->kernel.figures[FIGURE_INSTRUCTIONS]);
    if (copy->divisions < before->divisions)
        buffer_format(arena, out, ", %zu -> %zu divisions", before->divisions, copy->divisions);
    buffer_format(arena, out, ", %u -> %u registers\n.specialize %s%s\n",
                  before->kernel.figures[FIGURE_REGISTERS], subject->after.kernel.figures[FIGURE_REGISTERS],
                  subject->pattern, version->conditions);
}

static void write_subject(Arena *arena, Buffer *out, const Subject *subject) {
    double launches = 0;
    for_each_item (launch, &subject->launches->launches)
        launches += launch->count;
    buffer_format(arena, out, "\n# %s: about %.0f launch%s, measured for %s\n", subject->pattern, launches,
                  launches < 1.5 ? "" : "es", target_name(subject->after.architecture).text);
    for_each_item (version, &subject->versions)
        write_version(arena, out, subject, version);
    if (subject->cap)
        buffer_format(arena, out, ".entry %s  .maxnreg %s\n", subject->pattern, subject->cap);
}

static void write_names(Arena *arena, Buffer *out, const Strings *names, const char *reason) {
    if (!names->count)
        return;
    buffer_format(arena, out, "#   %zu kernel%s: %s\n", names->count, plural(names->count), reason);
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++)
        buffer_format(arena, out, "#     %s\n", names->items[i]);
    if (names->count > MOST_LISTED)
        buffer_format(arena, out, "#     and %zu more\n", names->count - MOST_LISTED);
}

static void write_obstacles(Arena *arena, Buffer *out, const ProfileFindings *findings) {
    NameTable reasons = {0};
    Strings *names = ARENA_ARRAY(arena, Strings, findings->subjects.count + 1);
    for_each_item (subject, &findings->subjects) {
        if (!(*subject)->obstacle)
            continue;
        NameId reason = names_intern(arena, &reasons, text_of((*subject)->obstacle));
        VECTOR_PUSH(arena, &names[reason], (*subject)->pattern);
    }
    for (NameId reason = 1; reason <= names_count(&reasons); reason++)
        write_names(arena, out, &names[reason], names_text(&reasons, reason).data);
}

static void write_left_out(Arena *arena, Buffer *out, const ProfileFindings *findings) {
    Buffer list = {0};
    write_obstacles(arena, &list, findings);
    if (findings->absent.count)
        buffer_format(arena, &list, "#   %zu kernel%s: in no input\n", findings->absent.count,
                      plural(findings->absent.count));
    for_each_item (name, &findings->absent)
        buffer_format(arena, &list, "#     %s\n", *name);
    if (findings->silent)
        buffer_format(arena, &list, "#   %zu kernel%s: in no log, so never launched or not instrumented\n",
                      findings->silent, plural(findings->silent));
    if (list.count)
        buffer_format(arena, out, "\n# Left out:\n%s", buffer_text(arena, &list).data);
}

void profile_findings_write(Arena *arena, Buffer *out, const ProfileFindings *findings) {
    buffer_format(arena, out, "# The logs have %" PRIu64 " profile line%s, %" PRIu64 " of no use.\n",
                  findings->profile.lines, plural(findings->profile.lines),
                  findings->profile.unusable + findings->absent_lines);
    for_each_item (subject, &findings->subjects)
        if (!(*subject)->obstacle)
            write_subject(arena, out, *subject);
    write_left_out(arena, out, findings);
}
