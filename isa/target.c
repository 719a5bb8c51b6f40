#include "isa/target.h"

#include "base/vector.h"

#include <stdio.h>

static const uint16_t versions[] = {
    PTX(1, 0), PTX(1, 1), PTX(1, 2), PTX(1, 3), PTX(1, 4), PTX(1, 5), PTX(2, 0), PTX(2, 1),
    PTX(2, 2), PTX(2, 3), PTX(3, 0), PTX(3, 1), PTX(3, 2), PTX(4, 0), PTX(4, 1), PTX(4, 2),
    PTX(4, 3), PTX(5, 0), PTX(5, 1), PTX(6, 0), PTX(6, 1), PTX(6, 2), PTX(6, 3), PTX(6, 4),
    PTX(6, 5), PTX(7, 0), PTX(7, 1), PTX(7, 2), PTX(7, 3), PTX(7, 4), PTX(7, 5), PTX(7, 6),
    PTX(7, 7), PTX(7, 8), PTX(8, 0), PTX(8, 1), PTX(8, 2), PTX(8, 3), PTX(8, 4), PTX(8, 5),
    PTX(8, 6), PTX(8, 7), PTX(8, 8), PTX(9, 0), PTX(9, 1), PTX(9, 2), PTX(9, 3),
};

/* The manual has neither 5.1, sm_21 nor sm_82, but ptxas takes them. */
static const struct {
    Target target;
    uint16_t since;
} targets[] = {
    {{10, 0}, PTX(1, 0)},    {{11, 0}, PTX(1, 0)},    {{12, 0}, PTX(1, 2)},    {{13, 0}, PTX(1, 2)},
    {{20, 0}, PTX(2, 0)},    {{21, 0}, PTX(2, 0)},    {{30, 0}, PTX(3, 0)},    {{32, 0}, PTX(4, 0)},
    {{35, 0}, PTX(3, 1)},    {{37, 0}, PTX(4, 1)},    {{50, 0}, PTX(4, 0)},    {{52, 0}, PTX(4, 1)},
    {{53, 0}, PTX(4, 2)},    {{60, 0}, PTX(5, 0)},    {{61, 0}, PTX(5, 0)},    {{62, 0}, PTX(5, 0)},
    {{70, 0}, PTX(5, 1)},    {{72, 0}, PTX(6, 1)},    {{75, 0}, PTX(6, 3)},    {{80, 0}, PTX(7, 0)},
    {{82, 0}, PTX(6, 2)},    {{86, 0}, PTX(7, 1)},    {{87, 0}, PTX(7, 4)},    {{88, 0}, PTX(9, 0)},
    {{89, 0}, PTX(7, 8)},    {{90, 0}, PTX(7, 8)},    {{90, 'a'}, PTX(8, 0)},  {{100, 0}, PTX(8, 6)},
    {{100, 'f'}, PTX(8, 8)}, {{100, 'a'}, PTX(8, 6)}, {{101, 0}, PTX(8, 6)},   {{101, 'f'}, PTX(8, 8)},
    {{101, 'a'}, PTX(8, 6)}, {{103, 0}, PTX(8, 8)},   {{103, 'f'}, PTX(8, 8)}, {{103, 'a'}, PTX(8, 8)},
    {{110, 0}, PTX(9, 0)},   {{110, 'f'}, PTX(9, 0)}, {{110, 'a'}, PTX(9, 0)}, {{120, 0}, PTX(8, 7)},
    {{120, 'f'}, PTX(8, 8)}, {{120, 'a'}, PTX(8, 7)}, {{121, 0}, PTX(8, 8)},   {{121, 'f'}, PTX(8, 8)},
    {{121, 'a'}, PTX(8, 8)},
};

/* New chips still get numbers between the known ones from here on, as sm_107 did. */
enum { FIRST_FAMILY = 100 };

/* Takes one to `most` digits from the front of the text. */
static bool take_number(Text *text, size_t most, unsigned *number) {
    size_t length = 0;
    for (*number = 0; length < text->length && text->data[length] >= '0' && text->data[length] <= '9';
         length++)
        *number = *number * 10 + (unsigned)(text->data[length] - '0');
    *text = text_after(*text, length);
    return length && length <= most;
}

bool version_parse(Text text, Version *version) {
    unsigned major, minor;
    if (!take_number(&text, 2, &major) || !text_take(&text, TEXT(".")) || !take_number(&text, 2, &minor) ||
        text.length || !major)
        return false;
    *version = PTX(major, minor);
    return true;
}

bool target_parse(Text text, Target *target) {
    unsigned number;
    if (!text_take(&text, TEXT("sm_")) && !text_take(&text, TEXT("compute_")))
        return false;
    if (!take_number(&text, 4, &number) || number < 10)
        return false;
    if (text.length && !text_is(text, "a") && !text_is(text, "f"))
        return false;
    *target = (Target){(uint16_t)number, (char)(text.length ? text.data[0] : 0)};
    return true;
}

TargetName target_name(Target target) {
    TargetName name;
    snprintf(name.text, sizeof name.text, "sm_%u%.1s", target.number, &target.suffix);
    return name;
}

/* PTX 9.0 renamed sm_101 to sm_110. */
static unsigned chip_of(Target target) {
    return target.number == 101 ? 110 : target.number;
}

bool target_runs_on(Target code, Target gpu) {
    if (code.suffix == 'a')
        return gpu.suffix == 'a' && chip_of(code) == chip_of(gpu);
    if (code.suffix == 'f')
        return chip_of(code) / 10 == chip_of(gpu) / 10 && chip_of(code) <= chip_of(gpu);
    return code.number <= gpu.number;
}

Version known_version(size_t index) {
    return index < COUNT_OF(versions) ? versions[index] : 0;
}

Target known_target(size_t index) {
    return index < COUNT_OF(targets) ? targets[index].target : (Target){0};
}

const char *known_versions_text(Arena *arena) {
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        buffer_format(arena, &text, "%s%u.%u", i ? ", " : "", VERSION_ARG(versions[i]));
    return buffer_text(arena, &text).data;
}

const char *known_targets_text(Arena *arena) {
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        buffer_format(arena, &text, "%s%s", i ? ", " : "", target_name(targets[i].target).text);
    return buffer_text(arena, &text).data;
}

Version newest_version(void) {
    return versions[COUNT_OF(versions) - 1];
}

bool version_is_known(Version version) {
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (versions[i] == version)
            return true;
    return false;
}

Version target_lowest_version(Target target) {
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (target_equals(targets[i].target, target))
            return targets[i].since;
    return 0;
}

bool version_may_exist(Version version) {
    return version > newest_version() || version_is_known(version);
}

bool target_may_exist(Target target) {
    return target.number >= FIRST_FAMILY || target_lowest_version(target);
}
