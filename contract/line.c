#include "contract/line.h"

#include <strings.h>

enum { LONGEST_SHOWN = 60 };

static Text rest_of(const Line *line) {
    return source_text(line->source, (Span){line->at, line->end});
}

/* Text pasted from a web page has no-break spaces, and files joined by cat have byte-order marks inside. */
static uint32_t space_length(Text text) {
    static const char *const spaces[] = {" ", "\t", "\f", "\v", "\x1A", "\xC2\xA0", "\xEF\xBB\xBF"};
    if (!text.length || (text.data[0] > ' ' && text.data[0] <= '~'))
        return 0;
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (text_starts_with(text, text_of(spaces[i])))
            return (uint32_t)strlen(spaces[i]);
    return 0;
}

static void skip_space(Line *line) {
    for (uint32_t length; (length = space_length(rest_of(line)));)
        line->at += length;
}

static bool starts_comment(Text text) {
    return text_starts_with(text, TEXT("#")) || text_starts_with(text, TEXT("//"));
}

static bool check_character(Line *line, bool quoted) {
    Text rest = rest_of(line);
    Span span = {line->at, line->at + 1};
    unsigned char byte = (unsigned char)rest.data[0];
    bool curly = text_starts_with(rest, TEXT("\xE2\x80\x9C")) || text_starts_with(rest, TEXT("\xE2\x80\x98"));
    if (curly || (!quoted && (byte == '\'' || byte == '`')))
        return line_error(line, span, "a name is quoted with plain double quotes: \"f(int)\"");
    if (byte < ' ' || byte > '~')
        return line_error(line, span, "byte 0x%02X cannot be part of a rule; retype it in plain ASCII", byte);
    if (!quoted && text_starts_with(rest, TEXT("/*")))
        return line_error(line, span, "a comment in a contract starts with # or //");
    return true;
}

/* Moves `end` back to the last word. */
static bool find_end(Line *line) {
    uint32_t end = line->at, quote = 0, semicolon = 0;
    bool quoted = false, closed = false;
    for (; skip_space(line), line->at < line->end && (quoted || !starts_comment(rest_of(line))); line->at++) {
        char next = line->source->text[line->at];
        if (!quoted && next == ';') {
            closed = true;
            semicolon = line->at;
            continue;
        }
        if (closed)
            return line_error(line, ((Span){semicolon, semicolon + 1}),
                              "';' can only end a rule; remove it, or start a new line after it");
        if (!check_character(line, quoted))
            return false;
        if (next == '"') {
            quoted = !quoted;
            quote = line->at;
        }
        end = line->at + 1;
    }
    line->end = end;
    return !quoted || line_error(line, ((Span){quote, end}), "this quote is not closed; add a '\"'");
}

bool line_start(Line *line, uint32_t *offset) {
    uint32_t start = *offset;
    line->at = start;
    line->end = start + (uint32_t)strcspn(line->source->text + start, "\r\n");
    *offset = line->end + 1;
    bool clean = find_end(line);
    line->at = start;
    return clean;
}

bool line_is_over(Line *line) {
    skip_space(line);
    return line->at == line->end;
}

bool line_accept(Line *line, char mark) {
    if (line_is_over(line) || line->source->text[line->at] != mark)
        return false;
    line->at++;
    return true;
}

static Word take_word(Line *line, const char *marks) {
    skip_space(line);
    uint32_t start = line->at;
    while (line->at < line->end && !space_length(rest_of(line)) && !strchr(marks, rest_of(line).data[0]))
        line->at++;
    line->at += line->at == start && start < line->end;
    Span span = {start, line->at};
    return (Word){source_text(line->source, span), span, false};
}

Word line_word(Line *line) {
    return take_word(line, ",=\"");
}

Word line_number(Line *line) {
    return take_word(line, ",=\"+.");
}

Word line_phrase(Line *line) {
    if (!line_accept(line, '"'))
        return take_word(line, "\"");
    uint32_t start = line->at;
    while (line->at < line->end && !line_accept(line, '"'))
        line->at++;
    return (Word){source_text(line->source, (Span){start, line->at - 1}), {start - 1, line->at}, true};
}

bool word_is(Word word, const char *keyword) {
    Text text = text_after(word.text, text_starts_with(word.text, TEXT(".")));
    keyword += *keyword == '.';
    return !word.quoted && text.length == strlen(keyword) && !strncasecmp(text.data, keyword, text.length);
}

const char *word_shown(const Line *line, Word word) {
    if (!word.text.length && !word.quoted)
        return "the end of the line";
    bool cut = word.text.length > LONGEST_SHOWN;
    return arena_format(line->scratch, "'%.*s%s'", cut ? LONGEST_SHOWN : (int)word.text.length,
                        word.text.data, cut ? "..." : "");
}
