#include "isa/gate.h"

#include "base/vector.h"

/* Each target, with the others that a feature of its own reaches. Wider sets come first. */
static const struct {
    Target target;
    TargetSet reach;
} specific_targets[] = {
    {{90, 'a'}, SM_90A},   {{100, 'f'}, SM_100F}, {{100, 'a'}, SM_100A}, {{103, 'f'}, SM_103F},
    {{103, 'a'}, SM_103A}, {{110, 'f'}, SM_110F}, {{110, 'a'}, SM_110A}, {{101, 'f'}, SM_110F},
    {{101, 'a'}, SM_110A}, {{120, 'f'}, SM_120F}, {{120, 'a'}, SM_120A}, {{121, 'f'}, SM_121F},
    {{121, 'a'}, SM_121A},
};

static bool set_includes(TargetSet set, TargetSet part) {
    return (set & part) == part;
}

static bool set_has(TargetSet set, Target target) {
    for (size_t i = 0; i < COUNT_OF(specific_targets); i++)
        if (target_equals(specific_targets[i].target, target))
            return set_includes(set, specific_targets[i].reach);
    return false;
}

static unsigned set_lowest_number(TargetSet set) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(specific_targets) && !set_includes(set, specific_targets[i].reach))
        i++;
    return specific_targets[i].target.number;
}

static bool target_passes(Gate gate, Target target) {
    if (target.number < gate.sm)
        return false;
    if (!gate.only || set_has(gate.only, target))
        return true;
    return !target_lowest_version(target) && target.number >= set_lowest_number(gate.only);
}

unsigned gate_failures(Gate gate, Version version, Target target) {
    if (gate.waived_from && target.number >= gate.waived_from)
        return 0;
    bool withdrawn = gate.withdrawn && version >= gate.withdrawn && target.number >= gate.kept_below;
    return (version < gate.version ? GATE_NEEDS_VERSION : 0) |
           (target_passes(gate, target) ? 0 : GATE_NEEDS_TARGET) | (withdrawn ? GATE_WITHDRAWN : 0);
}

bool gate_may_have_widened(Gate gate, Version version, Target target) {
    return version > newest_version() && gate.only && target.suffix &&
           target.number >= set_lowest_number(gate.only) && gate.only != SM_90A;
}

bool gate_is_open(Gate gate) {
    return !gate.version && !gate.sm && !gate.only && !gate.withdrawn;
}

bool gate_covers(Gate strong, Gate weak) {
    if (strong.version < weak.version || (strong.disputed && !weak.disputed))
        return false;
    if (strong.waived_from && strong.waived_from != weak.waived_from)
        return false;
    if (weak.withdrawn && (strong.withdrawn != weak.withdrawn || strong.kept_below > weak.kept_below))
        return false;
    if (weak.only)
        return strong.only && set_includes(weak.only, strong.only);
    return (strong.only ? set_lowest_number(strong.only) : strong.sm) >= weak.sm;
}

const char *gate_targets_text(Arena *arena, Gate gate) {
    if (!gate.only)
        return arena_format(arena, "sm_%u or higher", gate.sm);
    Buffer text = {0};
    TargetSet left = gate.only;
    for (size_t i = 0; i < COUNT_OF(specific_targets); i++) {
        if (!set_includes(left, specific_targets[i].reach))
            continue;
        left &= (TargetSet)~specific_targets[i].reach;
        const char *separator = left ? ", " : " or ";
        buffer_format(arena, &text, "%s%s", text.count ? separator : "",
                      target_name(specific_targets[i].target).text);
    }
    return buffer_text(arena, &text).data;
}

// clang-format off
static const Gate directive_gates[DIRECTIVE_COUNT] = {
    [DIRECTIVE_ADDRESS_SIZE]         = {SINCE(2, 3)},
    [DIRECTIVE_SECTION]              = {SINCE(2, 0)},
    [DIRECTIVE_PRAGMA]               = {SINCE(2, 0)},
    [DIRECTIVE_ALIAS]                = {SINCE(6, 3), SM(30)},
    [DIRECTIVE_CALLPROTOTYPE]        = {SINCE(2, 1), SM(20)},
    [DIRECTIVE_CALLTARGETS]          = {SINCE(2, 1), SM(20)},
    [DIRECTIVE_BRANCHTARGETS]        = {SINCE(5, 1), SM(30)},
    [DIRECTIVE_WEAK]                 = {SINCE(3, 1)},
    [DIRECTIVE_COMMON]               = {SINCE(5, 0)},
    [DIRECTIVE_TEX]                  = {WITHDRAWN(1, 5)},
    [DIRECTIVE_PTR]                  = {SINCE(2, 2)},
    [DIRECTIVE_B128]                 = {SINCE(8, 3), SM(70)},
    [DIRECTIVE_F16X2]                = {SINCE(4, 2), SM(53)},
    [DIRECTIVE_TEXREF]               = {SINCE(1, 5)},
    [DIRECTIVE_SAMPLERREF]           = {SINCE(1, 5)},
    [DIRECTIVE_SURFREF]              = {SINCE(1, 5)},
    [DIRECTIVE_NORETURN]             = {SINCE(6, 4), SM(30)},
    [DIRECTIVE_ABI_PRESERVE]         = {SINCE(9, 0), SM(80)},
    [DIRECTIVE_ABI_PRESERVE_CONTROL] = {SINCE(9, 0), SM(80)},
    [DIRECTIVE_LOCAL_MAXNREG]        = {SINCE(8, 8)},
    [DIRECTIVE_LANGUAGE]             = {SINCE(9, 2)},
    [DIRECTIVE_MAXNREG]              = {SINCE(1, 3)},
    [DIRECTIVE_MAXNTID]              = {SINCE(1, 3)},
    [DIRECTIVE_REQNTID]              = {SINCE(2, 1)},
    [DIRECTIVE_MINNCTAPERSM]         = {SINCE(2, 0)},
    [DIRECTIVE_MAXNCTAPERSM]         = {SINCE(1, 3), WITHDRAWN(2, 1)},
    [DIRECTIVE_EXPLICITCLUSTER]      = {SINCE(7, 8), SM(90)},
    [DIRECTIVE_MAXCLUSTERRANK]       = {SINCE(7, 8), SM(90)},
    [DIRECTIVE_REQNCTAPERCLUSTER]    = {SINCE(7, 8), SM(90)},
    [DIRECTIVE_BLOCKSARECLUSTERS]    = {SINCE(9, 0), SM(90)},
};
// clang-format on

Gate directive_gate(uint32_t name) {
    return name < DIRECTIVE_COUNT ? directive_gates[name] : (Gate){0};
}
