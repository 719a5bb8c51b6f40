/* The gated features that a module uses. */
#ifndef CHECK_GATES_FEATURES_H
#define CHECK_GATES_FEATURES_H

#include "tree/symbols.h"

typedef struct {
    const char *name;
    Gate gate;
    Span span; /* of its first use */
    size_t uses;
} Feature;

typedef struct {
    VECTOR(Feature) used; /* in order of first use */
    /* The first thing that the tables lack, or NULL. Only FEATURES_ALL looks for it. */
    const char *unknown;
    Span unknown_span;
} Features;

/* FEATURES_REFUSED keeps to those that the header refuses, and costs far less. */
typedef enum { FEATURES_ALL, FEATURES_REFUSED } FeatureChoice;

Features features_collect(Arena *arena, Module *module, const Symbols *symbols, FeatureChoice choice);

/* gate_failures for one use in a module. */
unsigned failures_at(const Module *module, Gate gate, Span use);

#endif
