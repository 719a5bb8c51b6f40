#include "check/gates/feature_scan.h"

#include <stdlib.h>

unsigned failures_at(const Module *module, Gate gate, Span use) {
    return gate_failures(gate, module->version, module_stretch_at(module, use.start)->target);
}

bool scan_wants(const FeatureScan *scan, Gate gate) {
    if (gate_is_open(gate))
        return false;
    /* With several targets, scan_count decides for each use. */
    return scan->choice == FEATURES_ALL || scan->module->stretches.count > 1 ||
           gate_failures(gate, scan->module->version, scan->module->target);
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
    if (scan->choice == FEATURES_REFUSED && !failures_at(scan->module, used->gate, span))
        return;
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
    scan.variables = ARENA_ARRAY(arena, const Statement *, names_count(&module->names) + 1);
    scan_module(&scan);
    put_in_order(&scan.found);
    return scan.found;
}
