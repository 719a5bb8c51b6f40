#include "tool/toolchain/recorded_options.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* The text comes from the input, so only listed options are passed on: others could name files to read or
 * write. Each list has both spellings, as ptxas --help gives them. */
static const struct {
    bool takes_value, is_passed_on;
    const char *names;
} option_groups[] = {
    {false, false, "compile-only c verbose v verbose2 v2 jobserver"},
    {true, false, "gpu-name arch machine m output-file o"},
    {false, true,
     "compile-as-tools-patch astoolspatch compiler-annotations annotate device-debug g "
     "disable-optimizer-constants disable-optimizer-consts disable-warnings w dont-merge-basicblocks "
     "no-bb-merge extensible-whole-program ewp g-tensor-memory-access-check g-tmem-access-check "
     "generate-line-info lineinfo gno-tensor-memory-access-check gno-tmem-access-check "
     "legacy-bar-warp-wide-behavior make-errors-visible-at-exit optimize-float-atomics opt-fp-atomics "
     "override-directive-values preserve-relocs return-at-end ret-end sp-bounds-check "
     "suppress-async-bulk-multicast-advisory-warning suppress-debug-info suppress-double-demote-warning "
     "suppress-sparse-mma-advisory-info suppress-stack-size-warning warn-on-double-precision-use "
     "warn-double-usage warn-on-local-memory-usage warn-lmem-usage warn-on-spills warn-spills "
     "warning-as-error Werror"},
    {true, true,
     "Ofast-compile Ofc allow-expensive-optimizations def-load-cache dlcm def-store-cache dscm "
     "device-function-maxrregcount func-maxrregcount device-stack-protector entry e fmad force-load-cache "
     "flcm force-store-cache fscm maxntid maxrregcount minnctapersm opt-level O position-independent-code "
     "pic register-usage-level regUsageLevel sanitize split-compile"},
};

enum { NO_GROUP = COUNT_OF(option_groups) };

static bool separates(char character) {
    return !character || isspace((unsigned char)character);
}

/* Empty at the end. */
static Text take_word(Text *rest) {
    while (rest->length && separates(rest->data[0]))
        *rest = text_after(*rest, 1);
    Text word = {rest->data, 0};
    while (word.length < rest->length && !separates(word.data[word.length]))
        word.length++;
    *rest = text_after(*rest, word.length);
    return word;
}

static bool is_among(Text name, const char *list) {
    for (Text names = text_of(list); names.length;)
        if (text_equals(take_word(&names), name))
            return true;
    return false;
}

static size_t group_of(Text name) {
    for (size_t group = 0; group < NO_GROUP; group++)
        if (is_among(name, option_groups[group].names))
            return group;
    return NO_GROUP;
}

/* Of --name=value, -name or -O3. Empty if the word is no option. */
static Text name_in(Text word, bool *has_value) {
    if (!text_starts_with(word, TEXT("-")))
        return TEXT("");
    Text name = text_after(word, text_starts_with(word, TEXT("--")) ? 2 : 1);
    const char *end = memchr(name.data, '=', name.length);
    if (name.length > 1 && isdigit((unsigned char)name.data[1]) && name.data[0] != 'v')
        end = name.data + 1;
    *has_value = end != NULL;
    return end ? (Text){name.data, (size_t)(end - name.data)} : name;
}

bool ptxas_option_wants_value(Text word) {
    bool has_value = false;
    size_t group = group_of(name_in(word, &has_value));
    return group != NO_GROUP && option_groups[group].takes_value && !has_value;
}

bool ptxas_option_is_for_debugging(Text word) {
    bool has_value = false;
    return is_among(name_in(word, &has_value), "device-debug g generate-line-info lineinfo return-at-end "
                                               "ret-end dont-merge-basicblocks no-bb-merge");
}

Text recorded_without_debugging(Arena *arena, Text recorded) {
    char *copy = arena_string(arena, recorded);
    for (Text rest = recorded; rest.length;) {
        Text word = take_word(&rest);
        if (ptxas_option_is_for_debugging(word))
            memset(copy + (word.data - recorded.data), ' ', word.length);
    }
    return (Text){copy, recorded.length};
}

unsigned recorded_max_registers(Text recorded) {
    unsigned count = 0;
    while (recorded.length) {
        Text word = take_word(&recorded);
        bool has_value = false;
        Text name = name_in(word, &has_value);
        if (!text_is(name, "maxrregcount"))
            continue;
        Text value = has_value ? text_after(word, (size_t)(name.data - word.data) + name.length + 1)
                               : take_word(&recorded);
        char digits[16];
        snprintf(digits, sizeof digits, "%.*s", TEXT_ARG(value));
        count = (unsigned)strtoul(digits, NULL, 0);
    }
    return count;
}

static bool names_input(Text word) {
    return word.data[0] != '-' && (text_ends_with(word, TEXT(".ptx")) || text_ends_with(word, TEXT(".s")));
}

RecordedOptions recorded_options_read(Arena *arena, Text recorded) {
    RecordedOptions options = {0};
    while (recorded.length) {
        Text word = take_word(&recorded);
        if (!word.length || names_input(word))
            continue;
        bool has_value = false;
        size_t group = group_of(name_in(word, &has_value));
        bool wants_value = ptxas_option_wants_value(word);
        Text value = wants_value ? take_word(&recorded) : TEXT("");
        if (group == NO_GROUP || (wants_value && (!value.length || value.data[0] == '-'))) {
            options.refused = word;
            break;
        }
        if (!option_groups[group].is_passed_on)
            continue;
        /* A cubin records "-O 1", which ptxas does not take as two words. */
        VECTOR_PUSH(arena, &options.arguments,
                    wants_value ? arena_format(arena, "%.*s=%.*s", TEXT_ARG(word), TEXT_ARG(value))
                                : arena_string(arena, word));
    }
    return options;
}
