#include "tool/repack/gpus.h"

static bool parse_architecture(Arena *arena, Text word, Target *target) {
    char *name =
        arena_format(arena, "%s%.*s", isdigit((unsigned char)word.data[0]) ? "sm_" : "", TEXT_ARG(word));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return target_parse(text_of(name), target);
}

bool architectures_parse(Arena *arena, const char *list, Architectures *architectures) {
    static const char separators[] = ",; \t\r\n"; /* a semicolon is how CMake writes a list */
    bool has_any = false;
    for (const char *rest = list; *(rest += strspn(rest, separators)); rest += strcspn(rest, separators)) {
        Target target;
        if (!parse_architecture(arena, (Text){rest, strcspn(rest, separators)}, &target))
            return false;
        bool is_listed = false;
        for_each_item (listed, architectures)
            is_listed |= target_equals(*listed, target);
        if (!is_listed)
            VECTOR_PUSH(arena, architectures, target);
        has_any = true;
    }
    return has_any;
}

/* No other GPU is sure to load the cubins of these. */
static bool is_tegra(unsigned number) {
    static const unsigned numbers[] = {32, 53, 62, 72, 87, 88, 101};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i] == number)
            return true;
    return false;
}

static Target with_every_feature(unsigned gpu) {
    return (Target){(uint16_t)gpu, 'a'};
}

bool cubin_loads_on(Target cubin, unsigned gpu) {
    cubin.suffix = cubin.suffix == 'a' || is_tegra(cubin.number) ? 'a' : 'f';
    return target_runs_on(cubin, with_every_feature(gpu));
}

const Target *architectures_find(const Architectures *list, unsigned gpu) {
    for_each_item (listed, list)
        if (listed->number == gpu)
            return listed;
    return NULL;
}

unsigned next_gpu_for(const Repack *repack, Target cubin, unsigned previous) {
    enum { FAMILY_SIZE = 10 };
    const BinaryOptions *options = repack->options;
    for (unsigned gpu = previous + 1; gpu < cubin.number + (unsigned)FAMILY_SIZE; gpu++) {
        if (!cubin_loads_on(cubin, gpu))
            continue;
        if (options->keep.count
                ? architectures_find(&options->keep, gpu) || architectures_find(&options->add, gpu)
                : gpu == cubin.number || target_lowest_version((Target){.number = (uint16_t)gpu}))
            return gpu;
    }
    return 0;
}

static int specificity(Target target) {
    return target.suffix == 'a' ? 2 : target.suffix == 'f';
}

bool target_is_older(Target a, Target b) {
    return a.number < b.number || specificity(a) < specificity(b);
}

static bool is_preferred(Target a, Target b) {
    return a.number != b.number ? a.number > b.number : specificity(a) > specificity(b);
}

const Entry *best_cubin(const Repack *repack, const Bundle *bundle, unsigned gpu) {
    const Entry *best = NULL;
    for_each_entry (entry, repack->container, bundle)
        if (entry->kind == ENTRY_CUBIN && !entry_is_removed(entry) && cubin_loads_on(entry->target, gpu) &&
            (!best || is_preferred(entry->target, best->target)))
            best = entry;
    return best;
}

Entry *best_module(const Repack *repack, const Bundle *bundle, unsigned gpu) {
    Entry *best = NULL;
    for_each_entry (entry, repack->container, bundle)
        if (entry->kind == ENTRY_PTX && target_runs_on(target_now(repack, entry), with_every_feature(gpu)) &&
            (!best || is_preferred(target_now(repack, entry), target_now(repack, best))))
            best = entry;
    return best;
}
