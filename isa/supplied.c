#include "isa/supplied.h"

bool name_is_supplied(Text name) {
    static const char *const names[] = {"vprintf", "vfprintf", "malloc", "free", "__assertfail", "__profile"};
    static const char *const prefixes[] = {"cuda", "__cuda", "cnp", "_optix_"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_is(name, names[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(name, text_of(prefixes[i])))
            return true;
    return false;
}
