#include "contract/conditions.h"

#include "contract/values.h"

enum { MOST_THREADS = 1024, DEEPEST_BLOCK = 64, TALLEST_GRID = 65535, LAST_PARAMETER_BYTE = 65535 };

static bool read_size(Line *line, const char *keyword, uint32_t highest, uint32_t size[3], Span *span) {
    RuleValue value = {0};
    Word first = line_word(line);
    if (!read_counts(line, first, keyword, (Range){1, highest, 3}, &value))
        return false;
    for (uint32_t i = 0; i < 3; i++)
        size[i] = i < value.length ? value.counts[i] : 1;
    *span = (Span){first.span.start, line->at};
    return true;
}

bool read_block_size(Line *line, Conditions *conditions) {
    uint32_t *size = conditions->ntid;
    Span span;
    return read_size(line, ".ntid", MOST_THREADS, size, &span) &&
           ((size[0] * size[1] * size[2] <= MOST_THREADS && size[2] <= DEEPEST_BLOCK) ||
            line_error(line, span, "no launch has this size; a block has at most %d threads, and %d along z",
                       MOST_THREADS, DEEPEST_BLOCK));
}

bool read_grid_size(Line *line, Conditions *conditions) {
    uint32_t *size = conditions->nctaid;
    Span span;
    return read_size(line, ".nctaid", INT32_MAX, size, &span) &&
           ((size[1] <= TALLEST_GRID && size[2] <= TALLEST_GRID) ||
            line_error(line, span, "no launch has this size; a grid has at most %d blocks along y and z",
                       TALLEST_GRID));
}

/* Takes the type if one comes next. */
static Directive accept_type(Line *line) {
    static const Directive types[] = {DIRECTIVE_U8,  DIRECTIVE_U16, DIRECTIVE_U32, DIRECTIVE_U64,
                                      DIRECTIVE_S8,  DIRECTIVE_S16, DIRECTIVE_S32, DIRECTIVE_S64,
                                      DIRECTIVE_B8,  DIRECTIVE_B16, DIRECTIVE_B32, DIRECTIVE_B64,
                                      DIRECTIVE_F32, DIRECTIVE_F64};
    Line ahead = *line;
    Word word = line_word(&ahead);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (word_is(word, directive_spelling(types[i]))) {
            *line = ahead;
            return types[i];
        }
    return DIRECTIVE_NONE;
}

/* K, or K+OFFSET .TYPE */
static bool read_place(Line *line, ParameterCondition *condition) {
    const Range range = {0, LAST_PARAMETER_BYTE, 1};
    Word index = line_number(line);
    if (!index.text.length || !isdigit((unsigned char)index.text.data[0]))
        return line_error(line, index.span,
                          ".param takes the parameter's place, from 0, not %s: .param 2 = 4096",
                          word_shown(line, index));
    if (!read_count(line, index, ".param", range, &condition->index))
        return false;
    bool has_offset = line_accept(line, '+');
    if (has_offset &&
        !read_count(line, line_number(line), "the offset of a field", range, &condition->offset))
        return false;
    condition->type = accept_type(line);
    condition->location = source_locate(line->source, (Span){index.span.start, line->at});
    if (!has_offset || condition->type)
        return true;
    Word word = line_word(line);
    return line_error(line, word.span, "a field needs its type, such as .u32, .s64 or .f32, before %s",
                      word_shown(line, word));
}

static bool read_value(Line *line, ParameterCondition *condition) {
    line_accept(line, '=');
    Word word = line_word(line);
    if (!literal_parse(line->scratch, word.text, &condition->value))
        return line_error(
            line, word.span,
            "a value is a number of at most 64 bits with no leading zero, such as -7, 0xFF, 0.25 "
            "or 0f3E800000, not %s",
            word_shown(line, word));
    uint64_t bits;
    const char *reason = condition->type ? literal_bits(&condition->value, condition->type, &bits) : NULL;
    return !reason || line_error(line, word.span, "%s does not fit %s, because %s", word_shown(line, word),
                                 directive_spelling(condition->type), reason);
}

static uint32_t end_of(const ParameterCondition *condition) {
    return condition->type ? condition->offset + directive_size(condition->type) / 8 : UINT32_MAX;
}

bool read_parameter_condition(Line *line, Conditions *conditions) {
    line_is_over(line);
    Span span = {line->at, line->at};
    ParameterCondition condition = {0};
    if (!read_place(line, &condition) || !read_value(line, &condition))
        return false;
    span.end = line->at;
    if (conditions->parameters.count == MAX_PARAMETER_CONDITIONS)
        return line_error(line, span, "a rule tests at most %d parameters and fields",
                          MAX_PARAMETER_CONDITIONS);
    for_each_item (other, &conditions->parameters)
        if (other->index == condition.index && other->offset < end_of(&condition) &&
            condition.offset < end_of(other))
            return line_error(line, span,
                              "this rule already tests these bytes; give another value a rule of its own");
    VECTOR_PUSH(line->scratch, &conditions->parameters, condition);
    return true;
}
