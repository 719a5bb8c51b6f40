#include "check/gates/requirements.h"

#include "check/gates/features.h"

static Reason reason_of(const Feature *feature) {
    return (Reason){feature->name, feature->span};
}

/* ptxas -c refuses anything older, and the module may be meant for it. */
#define SEPARATE_COMPILATION PTX(3, 1)

static void find_version(const Module *module, const Features *features, Requirements *needs) {
    needs->version = 0;
    if (module->version >= SEPARATE_COMPILATION) {
        needs->version = SEPARATE_COMPILATION;
        needs->version_reason = (Reason){"separate compilation", module->top.items[0].operands->span};
    }
    for_each_item (feature, &features->used) {
        for_each_item (stretch, &module->stretches) {
            if (gate_failures(feature->gate, needs->version, stretch->target) & GATE_NEEDS_VERSION) {
                needs->version = feature->gate.version;
                needs->version_reason = reason_of(feature);
            }
        }
    }
}

/* The first feature that the target lacks, or NULL. */
static const Feature *first_lacking(const Features *features, Target target) {
    for_each_item (feature, &features->used)
        if (gate_failures(feature->gate, newest_version(), target) & GATE_NEEDS_TARGET)
            return feature;
    return NULL;
}

/* The reason is whatever rules out the last target before the one that will do. */
static void find_target(const Features *features, Requirements *needs) {
    Reason reason = {0};
    for (size_t i = 0; known_target(i).number; i++) {
        const Feature *lacking = first_lacking(features, known_target(i));
        if (!lacking) {
            needs->target = known_target(i);
            needs->target_reason = reason;
            return;
        }
        reason = reason_of(lacking);
    }
}

Requirements module_requirements(Arena *arena, Module *module, const Symbols *symbols) {
    Features features = features_collect(arena, module, symbols, FEATURES_ALL);
    Requirements needs = {.version = module->version, .target = module->target};
    if (features.unknown) {
        needs.unknown = (Reason){features.unknown, features.unknown_span};
        return needs;
    }
    find_version(module, &features, &needs);
    find_target(&features, &needs);
    return needs;
}
