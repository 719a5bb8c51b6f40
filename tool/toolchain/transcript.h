/* Reading what ptxas and nvlink print: their messages, and the figures that -v adds. */
#ifndef TOOL_TOOLCHAIN_TRANSCRIPT_H
#define TOOL_TOOLCHAIN_TRANSCRIPT_H

#include "base/diagnostic.h"
#include "tool/toolchain/usage.h"

typedef struct {
    Severity severity; /* of an `info` line, SEVERITY_REMARK */
    uint32_t line;     /* in the text that was assembled; 0 if it names none */
    const char *text;
} ToolMessage;

typedef struct {
    VECTOR(ToolMessage) messages;
    Usage usage;
    Usage listing;                    /* the same as it was printed: each kernel, then what it calls */
    VECTOR(const char *) other_lines; /* in no known form, such as a crash leaves */
} Transcript;

/* `input` is the path that the tool was given, or NULL to take any file for it. The result is wholly in
 * the arena. */
Transcript transcript_read(Arena *arena, Text output, const char *input);

/* The first message that holds the phrase, or NULL. */
const ToolMessage *transcript_find(const Transcript *transcript, const char *phrase);

/* The next word of a message's text that may be the name of a function, or an empty text. */
Text message_next_name(const char **rest);

#endif
