#include "tool/tune/shape_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void write_size(Arena *arena, Buffer *out, const char *keyword, int64_t size) {
    unsigned last = size_dimension(size, 2) > 1 ? 2 : size_dimension(size, 1) > 1;
    for (unsigned i = 0; i <= last; i++)
        buffer_format(arena, out, "%s %u", i ? "," : keyword, size_dimension(size, i));
}

/* With as few digits as give the same bits. */
static const char *float_text(Arena *arena, uint32_t bits, Directive type) {
    float value;
    memcpy(&value, &bits, sizeof value);
    for (int digits = 6;
         isfinite(value) && (type == DIRECTIVE_F32 || type == DIRECTIVE_B32) && digits <= FLT_DECIMAL_DIG;
         digits++) {
        const char *text = arena_format(arena, "%.*g", digits, (double)value);
        if (strtof(text, NULL) == value)
            return strpbrk(text, ".e") ? text : arena_format(arena, "%s.0", text);
    }
    return arena_format(arena, "0f%08" PRIX32, bits);
}

/* Compilers declare an int as .u32, and one just below 2^32 was surely negative. */
static const char *integer_text(Arena *arena, int64_t value, Directive type) {
    if (type == DIRECTIVE_F16 || type == DIRECTIVE_F16X2)
        return arena_format(arena, "0x%" PRIX32, (uint32_t)value);
    bool was_negative =
        directive_size(type) == 32 && type != DIRECTIVE_F32 && value > UINT32_MAX - UINT16_MAX;
    return arena_format(arena, "%" PRId64, was_negative ? value - UINT32_MAX - 1 : value);
}

const char *shape_text(Arena *arena, const Shape *shape, const Launches *launches, const Site *site) {
    Buffer out = {0};
    for (unsigned column = 0; column < launches->columns; column++) {
        int64_t value = shape->values[column];
        const Place *place = &launches->places[column];
        if (value == UNKNOWN_VALUE)
            continue;
        if (column < FIRST_PARAMETER_COLUMN) {
            write_size(arena, &out, column == COLUMN_NTID ? "  .ntid" : "  .nctaid", value);
            continue;
        }
        buffer_format(arena, &out, "  .param %u", place->index);
        if (place->type)
            buffer_format(arena, &out, "+%u %s", place->offset, directive_spelling(place->type));
        buffer_format(arena, &out, " = %s",
                      place->is_float ? float_text(arena, (uint32_t)value, site->types[column])
                                      : integer_text(arena, value, site->types[column]));
    }
    return buffer_text(arena, &out).data;
}
