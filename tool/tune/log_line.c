#include "tool/tune/log_line.h"

#include "rewrite/profile.h"

static bool take_space(Text *text) {
    size_t length = 0;
    while (length < text->length && (text->data[length] == ' ' || text->data[length] == '\t'))
        length++;
    *text = text_after(*text, length);
    return length;
}

/* Takes the mark and any space around it, or nothing. */
static bool take_mark(Text *text, const char *mark) {
    Text rest = *text;
    take_space(&rest);
    if (!text_take(&rest, text_of(mark)))
        return false;
    take_space(&rest);
    *text = rest;
    return true;
}

static bool take_number(Text *text, unsigned base, uint64_t highest, uint64_t *value) {
    size_t length = 0;
    for (*value = 0; length < text->length; length++) {
        int byte = tolower((unsigned char)text->data[length]);
        if (!isdigit(byte) && !(base == 16 && isxdigit(byte)))
            break;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, (unsigned)(isdigit(byte) ? byte - '0' : byte - 'a' + 10), value))
            return false;
    }
    *text = text_after(*text, length);
    return length && *value <= highest;
}

static Text take_name(Text *text) {
    Text name = {text->data, 0};
    while (name.length < text->length &&
           (isalnum((unsigned char)name.data[name.length]) || strchr("_$%", name.data[name.length])))
        name.length++;
    *text = text_after(*text, name.length);
    return name;
}

static bool take_size(Text *text, const char *keyword, uint32_t widest, int64_t *packed) {
    uint32_t size[3];
    for (size_t i = 0; i < COUNT_OF(size); i++) {
        uint64_t value;
        if (!take_mark(text, i ? "," : keyword) || !take_number(text, 10, i ? UINT16_MAX : widest, &value) ||
            !value)
            return false;
        size[i] = (uint32_t)value;
    }
    *packed = size_pack(size);
    return true;
}

static bool take_place(Text *text, Place *place) {
    uint64_t index, offset = 0;
    if (!take_number(text, 10, UINT16_MAX, &index))
        return false;
    *place = (Place){.index = (uint32_t)index};
    if (!take_mark(text, "+"))
        return true;
    if (!take_number(text, 10, UINT16_MAX, &offset))
        return false;
    place->offset = (uint32_t)offset;
    for (place->type = DIRECTIVE_B8; place->type <= DIRECTIVE_F64; place->type++)
        if (take_mark(text, directive_spelling(place->type)))
            return true;
    return false;
}

static bool take_value(Text *text, Place *place, int64_t *value) {
    uint64_t magnitude;
    size_t length = text->length;
    place->is_float = text_take(text, TEXT("0f"));
    bool negative = !place->is_float && text_take(text, TEXT("-"));
    if (!take_number(text, place->is_float ? 16 : 10, UINT64_MAX, &magnitude))
        return false;
    bool is_narrow = magnitude <= (negative ? (uint64_t)INT32_MAX + 1 : UINT32_MAX);
    *value = !is_narrow ? UNKNOWN_VALUE : negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return !place->is_float || length - text->length == strlen("0f3E800000");
}

static bool take_parameters(Text *text, LogLine *line) {
    for (line->parameter_count = 0; take_mark(text, ".param"); line->parameter_count++) {
        if (line->parameter_count == COUNT_OF(line->parameters))
            return false;
        Place *place = &line->parameters[line->parameter_count].place;
        if (!take_place(text, place) || !take_mark(text, "=") ||
            !take_value(text, place, &line->parameters[line->parameter_count].value))
            return false;
    }
    return true;
}

LineVerdict log_line_read(Text text, LogLine *line) {
    uint64_t version;
    if (!take_number(&text, 10, UINT16_MAX, &version) || !version || !take_space(&text))
        return LINE_DAMAGED;
    if (version > PROFILE_VERSION)
        return LINE_NEWER;
    line->kernel = take_name(&text);
    if (!take_space(&text) || !take_number(&text, 10, UINT64_MAX, &line->weight) || !line->weight ||
        !take_size(&text, ".ntid", UINT16_MAX, &line->ntid) ||
        !take_size(&text, ".nctaid", INT32_MAX, &line->nctaid) || !take_parameters(&text, line))
        return LINE_DAMAGED;
    take_space(&text);
    line->is_clean = !text.length;
    return LINE_READ;
}
