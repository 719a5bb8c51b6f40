#include "base/utf8.h"

/* The second byte's range is what rules out overlong forms, surrogates and all past U+10FFFF. */
static const struct {
    uint8_t last_lead, length, lowest_second, highest_second;
} forms[] = {
    {0x7F, 1, 0, 0},       {0xC1, 0, 0, 0},       {0xDF, 2, 0x80, 0xBF}, {0xE0, 3, 0xA0, 0xBF},
    {0xEC, 3, 0x80, 0xBF}, {0xED, 3, 0x80, 0x9F}, {0xEF, 3, 0x80, 0xBF}, {0xF0, 4, 0x90, 0xBF},
    {0xF3, 4, 0x80, 0xBF}, {0xF4, 4, 0x80, 0x8F}, {0xFF, 0, 0, 0},
};

size_t utf8_length(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t form = 0;
    while (bytes[0] > forms[form].last_lead)
        form++;
    size_t length = forms[form].length;
    if (length <= 1)
        return length;
    if (length > text.length || bytes[1] < forms[form].lowest_second || bytes[1] > forms[form].highest_second)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return length;
}
