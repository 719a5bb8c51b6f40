/* A borrowed run of bytes. It need not end in a NUL. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

typedef struct {
    const char *data;
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define TEXT_ARG(text) (int)(text).length, (text).data

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline Text text_after(Text text, size_t skipped) {
    return (Text){text.data + skipped, text.length - skipped};
}

static inline bool text_starts_with(Text text, Text prefix) {
    return text.length >= prefix.length && (!prefix.length || !memcmp(text.data, prefix.data, prefix.length));
}

static inline bool text_ends_with(Text text, Text suffix) {
    return text.length >= suffix.length &&
           text_starts_with(text_after(text, text.length - suffix.length), suffix);
}

static inline bool text_equals(Text a, Text b) {
    return a.length == b.length && text_starts_with(a, b);
}

static inline bool text_is(Text text, const char *string) {
    return text_equals(text, text_of(string));
}

/* Drops the prefix if the text has it, and says whether it did. */
static inline bool text_take(Text *text, Text prefix) {
    bool found = text_starts_with(*text, prefix);
    *text = text_after(*text, found ? prefix.length : 0);
    return found;
}

static inline Text text_trimmed(Text text) {
    while (text.length && isspace((unsigned char)text.data[0]))
        text = text_after(text, 1);
    while (text.length && isspace((unsigned char)text.data[text.length - 1]))
        text.length--;
    return text;
}

/* NULL if the string lacks the prefix. */
static inline const char *after_prefix(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) ? NULL : string + strlen(prefix);
}

#endif
