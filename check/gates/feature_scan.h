/* What the files that collect features share. */
#ifndef CHECK_GATES_FEATURE_SCAN_H
#define CHECK_GATES_FEATURE_SCAN_H

#include "check/gates/features.h"
#include "isa/construct.h"

typedef struct InstructionScan InstructionScan;

typedef struct {
    Arena *arena;
    Module *module;
    const Symbols *symbols;
    FeatureChoice choice;
    Features found;
    const Statement **variables; /* by NameId: the declaration in the module, or NULL */
} FeatureScan;

bool scan_wants(const FeatureScan *scan, Gate gate);
/* The feature's index in found.used, where it is added with no uses if it is new. */
size_t scan_feature(FeatureScan *scan, const char *name, Gate gate);
void scan_count(FeatureScan *scan, size_t feature, Span span);
/* Counts a use, if the gate is wanted. */
void scan_use(FeatureScan *scan, const char *name, Gate gate, Span span);
/* `kind` is "the opcode", "the pragma" and so on. */
void scan_unknown(FeatureScan *scan, const char *kind, Text name, Span span);

/* In features_of_directives.c: any statement but an instruction. */
void scan_directive(FeatureScan *scan, const Statement *statement, bool in_body);

/* In features_of_instructions.c. */
InstructionScan *instruction_scan_new(FeatureScan *scan);
void scan_body(InstructionScan *instructions, Function *function);

#endif
