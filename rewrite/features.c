#include "rewrite/feature_scan.h"

#include <stdlib.h>

unsigned features_failures(const Features *features, Gate gate, Version version) {
    unsigned failures = features->targets.count ? ~0U : 0;
    for_each_item (target, &features->targets)
        failures &= gate_failures(gate, version, *target);
    return failures;
}

bool scan_wants(const FeatureScan *scan, Gate gate) {
    return !gate_is_open(gate) &&
           (scan->choice == FEATURES_ALL || features_failures(&scan->found, gate, scan->module->version));
}

/* The tables bound the number of features, so a search will do. */
size_t scan_feature(FeatureScan *scan, const char *name, Gate gate) {
    for_each_item (feature, &scan->found.used)
        if (feature->gate.version == gate.version && !strcmp(feature->name, name) &&
            gate_covers(feature->gate, gate) && gate_covers(gate, feature->gate))
            return (size_t)(feature - scan->found.used.items);
    VECTOR_PUSH(scan->arena, &scan->found.used, (Feature){.name = name, .gate = gate});
    return scan->found.used.count - 1;
}

void scan_count(FeatureScan *scan, size_t feature, Span span) {
    Feature *used = &scan->found.used.items[feature];
    if (!used->uses++ || span.start < used->span.start)
        used->span = span;
}

void scan_use(FeatureScan *scan, const char *name, Gate gate, Span span) {
    if (scan_wants(scan, gate))
        scan_count(scan, scan_feature(scan, name, gate), span);
}

void scan_unknown(FeatureScan *scan, const char *kind, Text name, Span span) {
    enum { LONGEST_SHOWN = 120 };
    if (scan->choice != FEATURES_ALL || (scan->found.unknown && scan->found.unknown_span.start <= span.start))
        return;
    name.length = name.length < LONGEST_SHOWN ? name.length : LONGEST_SHOWN;
    scan->found.unknown = arena_format(scan->arena, "%s %.*s", kind, TEXT_ARG(name));
    scan->found.unknown_span = span;
}

static void add_targets(FeatureScan *scan, const Statement *statement) {
    enum { MOST_TARGETS = 64 }; /* more than there are */
    Targets *targets = &scan->found.targets;
    for_each_operand (operand, statement) {
        Target target;
        if (!operand_is_leaf(operand) || !target_parse(operand_text(scan->module, operand), &target))
            continue;
        size_t i = 0;
        while (i < targets->count && !target_equals(targets->items[i], target))
            i++;
        if (i == targets->count && i < MOST_TARGETS)
            VECTOR_PUSH(scan->arena, targets, target);
    }
}

static void add_targets_of(FeatureScan *scan, const StatementList *list) {
    for_each_statement (statement, list)
        if (statement_is(statement, DIRECTIVE_TARGET))
            add_targets(scan, statement);
}

static void scan_module(FeatureScan *scan) {
    Module *module = scan->module;
    for_each_statement (statement, &module->top)
        scan_directive(scan, statement, false);
    InstructionScan *instructions = instruction_scan_new(scan);
    for_each_item (function, &module->functions)
        if ((*function)->has_body)
            scan_body(instructions, *function);
}

static int by_first_use(const void *left, const void *right) {
    const Feature *a = left, *b = right;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return a->gate.version != b->gate.version ? a->gate.version - b->gate.version : strcmp(a->name, b->name);
}

/* A rule whose operands never matched leaves a feature with no uses. */
static void put_in_order(Features *features) {
    size_t kept = 0;
    for_each_item (feature, &features->used)
        if (feature->uses)
            features->used.items[kept++] = *feature;
    features->used.count = kept;
    if (kept)
        qsort(features->used.items, kept, sizeof(Feature), by_first_use);
}

Features features_collect(Arena *arena, Module *module, const Symbols *symbols, FeatureChoice choice) {
    FeatureScan scan = {.arena = arena, .module = module, .symbols = symbols, .choice = choice};
    scan.is_opaque = ARENA_ARRAY(arena, bool, names_count(&module->names) + 1);
    add_targets_of(&scan, &module->top);
    scan_module(&scan);
    /* A .target in a body is rare, and matters only if something was found. */
    if (scan.found.used.count)
        for_each_item (function, &module->functions)
            add_targets_of(&scan, &(*function)->body);
    put_in_order(&scan.found);
    return scan.found;
}
