#include "tool/toolchain/words.h"

#include <ctype.h>

/* Copies one word to `out`, which has room, and returns where the line goes on. */
static const char *take_word(const char *line, const char *quotes, char *out) {
    char quote = 0;
    for (; *line && (quote || !isspace((unsigned char)*line)); line++) {
        bool escapes = *line == '\\' && line[1] && (!quote || (quote == '"' && strchr("\"\\$`", line[1])));
        if (escapes)
            *out++ = *++line;
        else if (*line == quote)
            quote = 0;
        else if (!quote && strchr(quotes, *line))
            quote = *line;
        else
            *out++ = *line;
    }
    *out = '\0';
    return line;
}

static const char **split(Arena *arena, const char *line, const char *quotes) {
    VECTOR(const char *) words = {0};
    char *room = arena_alloc(arena, strlen(line) + 1);
    while (*line) {
        if (isspace((unsigned char)*line)) {
            line++;
            continue;
        }
        line = take_word(line, quotes, room);
        VECTOR_PUSH(arena, &words, room);
        room += strlen(room) + 1;
    }
    VECTOR_PUSH(arena, &words, NULL);
    return words.items;
}

const char **words_split(Arena *arena, const char *line) {
    return split(arena, line, "\"'");
}

const char **words_of_option_file(Arena *arena, const char *text) {
    return split(arena, text, "\"");
}

const char *words_join(Arena *arena, Words words, size_t count) {
    Buffer line = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append(arena, &line, i ? TEXT(" '") : TEXT("'"));
        for (const char *at = words[i]; *at; at++)
            buffer_append(arena, &line, *at == '\'' ? TEXT("'\\''") : (Text){at, 1});
        buffer_append(arena, &line, TEXT("'"));
    }
    return buffer_text(arena, &line).data;
}

size_t words_count(Words words) {
    size_t count = 0;
    while (words[count])
        count++;
    return count;
}

size_t words_end_of_options(Words words) {
    size_t count = 0;
    while (words[count] && strcmp(words[count], "--") != 0)
        count++;
    return count;
}

const char **words_insert(Arena *arena, Words words, size_t at, Words inserted, size_t count) {
    size_t total = words_count(words) + count;
    const char **copy = ARENA_ARRAY(arena, const char *, total + 1);
    for (size_t i = 0; i < total; i++)
        copy[i] = i < at ? words[i] : i < at + count ? inserted[i - at] : words[i - count];
    return copy;
}

bool words_have(Words words, const char *word) {
    for (; *words; words++)
        if (!strcmp(*words, word))
            return true;
    return false;
}

const char *words_have_any(Words words, Words wanted) {
    for (; *wanted; wanted++)
        if (words_have(words, *wanted))
            return *wanted;
    return NULL;
}

const char *words_value(Words words, const char *option) {
    const char *value = NULL;
    for (; *words; words++)
        if (!strcmp(*words, option))
            value = words[1];
    return value;
}
