#include "tool/toolchain/transcript.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *input;
    Transcript transcript;
    size_t kernel; /* 1 + the index of the one being compiled, or 0 */
    size_t function;
} Reader;

static const struct {
    const char *word;
    Severity severity;
} severities[] = {
    {"info", SEVERITY_REMARK},
    {"warning", SEVERITY_WARNING},
    {"error", SEVERITY_ERROR},
    {"fatal", SEVERITY_ERROR},
};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t");
}

/* Releases add, drop and reorder the items of these lines, so each figure is found by its own words. */
static void read_figure(FunctionUsage *usage, Figure figure, const char *line, const char *words) {
    const char *start = strstr(line, words);
    if (!start)
        return;
    while (start > line && isdigit((unsigned char)start[-1]))
        start--;
    /* Spills that went to shared memory can leave a negative count, which is no spill. */
    usage_set(usage, figure, start > line && start[-1] == '-' ? 0 : (uint32_t)strtoul(start, NULL, 10));
}

static size_t add_function(Reader *reader, Text name, bool is_kernel) {
    Usage *usage = &reader->transcript.listing;
    VECTOR_PUSH(reader->arena, usage,
                (FunctionUsage){.name = arena_string(reader->arena, name), .is_kernel = is_kernel});
    return usage->count;
}

/* Whether the line was one of those that -v adds. */
static bool read_verbose(Reader *reader, const char *text) {
    FunctionUsage *all = reader->transcript.listing.items;
    const char *name;
    if ((name = after_prefix(text, "Compiling entry function '"))) {
        reader->kernel = add_function(reader, (Text){name, strcspn(name, "'")}, true);
    } else if ((name = after_prefix(text, "Function properties for "))) {
        bool is_the_kernel = reader->kernel && !strcmp(all[reader->kernel - 1].name, name);
        reader->function = is_the_kernel ? reader->kernel : add_function(reader, text_of(name), false);
    } else if (after_prefix(text, "Used ") && reader->kernel) {
        read_figure(&all[reader->kernel - 1], FIGURE_REGISTERS, text, " registers");
    } else if (strstr(text, " bytes stack frame") && reader->function) {
        read_figure(&all[reader->function - 1], FIGURE_STACK, text, " bytes stack frame");
        read_figure(&all[reader->function - 1], FIGURE_SPILL_STORES, text, " bytes spill stores");
        read_figure(&all[reader->function - 1], FIGURE_SPILL_LOADS, text, " bytes spill loads");
    } else {
        return after_prefix(text, "Compile time") || strstr(text, " bytes gmem");
    }
    return true;
}

/* "error   : TEXT" */
static bool read_severity(const char *at, ToolMessage *message) {
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        const char *rest = after_prefix(at, severities[i].word);
        if (rest && *skip_spaces(rest) == ':') {
            *message = (ToolMessage){severities[i].severity, 0, skip_spaces(skip_spaces(rest) + 1)};
            return true;
        }
    }
    return false;
}

/* "FILE, line N; error   : TEXT" */
static bool read_placed(const Reader *reader, const char *place, ToolMessage *message) {
    for (const char *at = place; (at = strstr(at, ", line ")); at++) {
        char *end;
        uint32_t line = (uint32_t)strtoul(at + strlen(", line "), &end, 10);
        if (*end != ';' || !read_severity(skip_spaces(end + 1), message))
            continue;
        /* After a #line marker, ptxas speaks of the file that the marker names. */
        if (!reader->input || text_is((Text){place, (size_t)(at - place)}, reader->input))
            message->line = line;
        else
            message->text = arena_format(reader->arena, "%.*s: %s", (int)(end - place), place, message->text);
        return true;
    }
    return false;
}

/* Moves a line number out of the text, where it would be that of the rewritten module. */
static void take_line_mention(const Reader *reader, ToolMessage *message, const char *words,
                              bool keeps_rest) {
    const char *mention = strstr(message->text, words);
    if (!mention || message->line)
        return;
    char *end;
    message->line = (uint32_t)strtoul(mention + strlen(words), &end, 10);
    message->text = arena_format(reader->arena, "%.*s%s", (int)(mention - message->text), message->text,
                                 keeps_rest ? end + (*end == '\'') : "");
}

static bool read_message(const Reader *reader, const char *line, ToolMessage *message) {
    const char *rest = strchr(line, ' '); /* the tool's name comes first */
    if (!rest || !(read_severity(rest + 1, message) || read_placed(reader, rest + 1, message)))
        return false;
    /* The input's path is temporary, and would differ from run to run. */
    const char *path = reader->input ? strstr(message->text, reader->input) : NULL;
    if (path)
        message->text = arena_format(reader->arena, "%.*s<input>%s", (int)(path - message->text),
                                     message->text, path + strlen(reader->input));
    take_line_mention(reader, message, " encountered on line ", false);
    take_line_mention(reader, message, " on line '", true);
    return true;
}

static void read_line(Reader *reader, const char *line) {
    ToolMessage message;
    if (!read_message(reader, line, &message)) {
        if (*line && !read_verbose(reader, line))
            VECTOR_PUSH(reader->arena, &reader->transcript.other_lines, line);
    } else if (message.severity != SEVERITY_REMARK || !read_verbose(reader, message.text)) {
        VECTOR_PUSH(reader->arena, &reader->transcript.messages, message);
    }
}

Transcript transcript_read(Arena *arena, Text output, const char *input) {
    Reader reader = {.arena = arena, .input = input};
    char *rest = arena_string(arena, output);
    for (char *line; (line = strsep(&rest, "\r\n"));)
        read_line(&reader, line);
    /* Without -c, a function is compiled, and listed, once for each kernel that reaches it. */
    reader.transcript.usage = usage_copy(arena, &reader.transcript.listing);
    usage_settle(&reader.transcript.usage);
    return reader.transcript;
}

const ToolMessage *transcript_find(const Transcript *transcript, const char *phrase) {
    for_each_item (message, &transcript->messages)
        if (strstr(message->text, phrase))
            return message;
    return NULL;
}

/* ptxas names a function in quotes, or after the word "entry". */
Text message_next_name(const char **rest) {
    while (**rest) {
        const char *at = (*rest)++;
        const char *name = *at == '\'' ? at + 1 : after_prefix(at, " entry ");
        size_t length = name ? strcspn(name, "' ,;") : 0;
        if (length)
            return (Text){name, length};
    }
    return TEXT("");
}
