#include "tool/toolchain/ptxas_command.h"

#include "base/limits.h"
#include "tool/system/file.h"
#include "tool/toolchain/recorded_options.h"

#include <stdlib.h>

/* As ptxas 13 reads -maxrregcount, for every architecture. */
enum { LOWEST_CAP = 24, CAP_OF_ARCHMIN = 32, HIGHEST_CAP = 255 };
enum { MAX_OPTION_FILES = 256 };

unsigned ptxas_register_cap(const char *value) {
    if (!strcmp(value, "archmin"))
        return CAP_OF_ARCHMIN;
    char *end;
    unsigned long count = strtoul(value, &end, 0);
    if (end == value || *end || count >= HIGHEST_CAP)
        return 0;
    return count < LOWEST_CAP ? LOWEST_CAP : (unsigned)count;
}

/* Whether the word is that option, in either spelling, with or without "=VALUE". */
static bool is_option(const char *word, const char *long_name, const char *short_name) {
    Text name = {word, strcspn(word, "=")};
    return text_is(name, long_name) || text_is(name, short_name);
}

static const char *value_of(Words option) {
    const char *equals = strchr(*option, '=');
    return equals ? equals + 1 : option[1] ? option[1] : "";
}

typedef struct {
    Arena *arena;
    Strings words;
    size_t files;
    const char *refusal;
} Expansion;

/* NULL if it is refused. A pipe would be empty for whoever reads it next. */
static Words read_option_file(Expansion *expansion, const char *path) {
    Text text;
    int error = 0;
    const char *problem = ++expansion->files > MAX_OPTION_FILES ? "there are too many, or it names itself"
                          : file_is_stream(path)                ? "it is not a regular file"
                                                                : NULL;
    if (!problem && !(error = file_read(expansion->arena, path, MAX_MODULE_SIZE, &text)))
        return words_of_option_file(expansion->arena, text.data);
    expansion->refusal = arena_format(expansion->arena, "cannot read ptxas's --options-file '%s': %s", path,
                                      problem ? problem : file_error_text(error));
    return NULL;
}

static void expand(Expansion *expansion, Words words) {
    for (; *words && !expansion->refusal; words++) {
        if (!is_option(*words, "--options-file", "-optf")) {
            VECTOR_PUSH(expansion->arena, &expansion->words, *words);
            continue;
        }
        char *paths = arena_string(expansion->arena, text_of(value_of(words)));
        words += words[1] && !strchr(*words, '=');
        for (Words held; paths && !expansion->refusal;)
            if ((held = read_option_file(expansion, strsep(&paths, ","))))
                expand(expansion, held);
    }
}

static bool holds_ptx(Arena *arena, const char *path) {
    Text name = text_of(path), text;
    if (text_ends_with(name, TEXT(".ptx")) || text_ends_with(name, TEXT(".s")) || file_is_stream(path))
        return true;
    return !file_read(arena, path, MAX_MODULE_SIZE, &text) && memmem(text.data, text.length, ".target", 7);
}

static bool is_operand(const char *word) {
    return word[0] != '-' || !word[1];
}

/* Each release has new options, and some that it does not list. What follows one of those is its value,
 * unless it is PTX. */
static bool takes_next_word(Arena *arena, Words option) {
    if (!option[1] || strchr(*option, '='))
        return false;
    return ptxas_option_wants_value(text_of(*option)) ||
           (is_operand(option[1]) && !holds_ptx(arena, option[1]));
}

static void read_option(PtxasCommand *command, Words option) {
    if (is_option(*option, "--input-as-string", "-ias"))
        command->refusal =
            "PTX that ptxas gets through --input-as-string cannot be rewritten; put it in a file";
    if (is_option(*option, "--gpu-name", "-arch"))
        command->architecture = value_of(option);
    if (is_option(*option, "--maxrregcount", "-maxrregcount"))
        command->max_registers = ptxas_register_cap(value_of(option));
    command->asks_version |= is_option(*option, "--version", "-V");
    command->relocatable |= is_option(*option, "--compile-only", "-c") ||
                            is_option(*option, "--extensible-whole-program", "-ewp");
}

PtxasCommand ptxas_command_read(Arena *arena, Words words) {
    Expansion expansion = {.arena = arena};
    VECTOR_PUSH(arena, &expansion.words, words[0]);
    expand(&expansion, words + 1);
    VECTOR_PUSH(arena, &expansion.words, NULL);
    PtxasCommand command = {.words = expansion.words.items, .refusal = expansion.refusal};
    for (size_t i = 1; command.words[i]; i++) {
        if (is_operand(command.words[i])) {
            VECTOR_PUSH(arena, &command.inputs, i);
        } else {
            read_option(&command, command.words + i);
            i += takes_next_word(arena, command.words + i);
        }
    }
    command.runs_front_end_only = command.architecture && after_prefix(command.architecture, "compute_");
    return command;
}
