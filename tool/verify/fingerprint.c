#include "tool/verify/fingerprint.h"

#include "base/names.h"

/* A line marker may hold an unpaired quote, so it is copied whole, as strings and block comments are. */
static const bool is_notable[256] = {
    ['/'] = true, ['"'] = true, ['#'] = true, ['$'] = true, ['_'] = true, ['.'] = true};

static const Text numbered_stems[] = {{"$L__BB", 6}, {"__local_depot", 13}};

/* What is left out is marked by a NUL, which no module holds. */
typedef struct {
    Arena *arena;
    const char *copied, *end;
    Buffer kept;
    Text function_number;
    NameTable lines;
} Scan;

static Text digits_at(const char *at) {
    return (Text){at, strspn(at, "0123456789")};
}

static const char *replace(Scan *scan, Text part, uint32_t number) {
    char mark[1 + sizeof number] = {0};
    memcpy(mark + 1, &number, sizeof number);
    buffer_append(scan->arena, &scan->kept, (Text){scan->copied, (size_t)(part.data - scan->copied)});
    buffer_append(scan->arena, &scan->kept, (Text){mark, sizeof mark});
    return scan->copied = part.data + part.length;
}

static const char *past(Text rest, size_t skipped, Text closing) {
    const char *found = memmem(rest.data + skipped, rest.length - skipped, closing.data, closing.length);
    return found ? found + closing.length : rest.data + rest.length;
}

static Text up_to_line_end(Text rest) {
    size_t length = strcspn(rest.data, "\r\n");
    return (Text){rest.data, length < rest.length ? length : rest.length};
}

/* "FILE LINE COLUMN". Only a plain number that could be a line is replaced. */
static const char *scan_place(Scan *scan, const char *at) {
    Text file = digits_at(at + strspn(at, " \t"));
    const char *after = file.data + file.length;
    Text line = digits_at(after + strspn(after, " \t"));
    if (!line.length || line.length > 8 || *line.data == '0' || line.data[line.length] != ' ' ||
        line.data + line.length > scan->end)
        return at;
    return replace(scan, line, names_intern(scan->arena, &scan->lines, line));
}

static const char *scan_numbered_name(Scan *scan, Text rest) {
    for (size_t i = 0; i < COUNT_OF(numbered_stems); i++) {
        if (rest.data[1] != numbered_stems[i].data[1] || !text_starts_with(rest, numbered_stems[i]))
            continue;
        Text number = digits_at(rest.data + numbered_stems[i].length);
        if (!scan->function_number.length)
            scan->function_number = number;
        if (number.length && text_equals(number, scan->function_number))
            return replace(scan, number, 0);
    }
    return rest.data + 1;
}

/* Returns where to go on. */
static const char *scan_notable(Scan *scan, Text rest) {
    switch (*rest.data) {
    case '"':
        return past(rest, 1, TEXT("\""));
    case '#':
        return past(rest, 1, TEXT("\n"));
    case '/':
        if (text_starts_with(rest, TEXT("//")))
            return replace(scan, up_to_line_end(rest), UINT32_MAX);
        return text_starts_with(rest, TEXT("/*")) ? past(rest, 2, TEXT("*/")) : rest.data + 1;
    case '.':
        return text_take(&rest, TEXT(".loc")) ? scan_place(scan, rest.data) : rest.data + 1;
    default:
        return text_take(&rest, TEXT("_at ")) ? scan_place(scan, rest.data) : scan_numbered_name(scan, rest);
    }
}

Digest fingerprint(Arena *scratch, Text function) {
    Scan scan = {.arena = scratch, .copied = function.data, .end = function.data + function.length};
    VECTOR_RESERVE(scratch, &scan.kept, function.length + function.length / 8);
    for (const char *at = function.data; at < scan.end;)
        at = is_notable[(unsigned char)*at] ? scan_notable(&scan, (Text){at, (size_t)(scan.end - at)})
                                            : at + 1;
    if (scan.copied < scan.end)
        buffer_append(scratch, &scan.kept, (Text){scan.copied, (size_t)(scan.end - scan.copied)});
    Digest digest = {0};
    digest_add(&digest, buffer_text(scratch, &scan.kept));
    return digest;
}

bool fingerprint_hides(Text text) {
    for (size_t i = 0; i < COUNT_OF(numbered_stems); i++)
        if (memmem(text.data, text.length, numbered_stems[i].data, numbered_stems[i].length))
            return true;
    return false;
}
