/* Telling characters from other bytes. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/text.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* The bytes of the character that a non-empty text starts with, or 0 if they are not UTF-8. */
size_t utf8_length(Text text);

#endif
