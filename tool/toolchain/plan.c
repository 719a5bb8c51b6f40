#include "tool/toolchain/plan.h"

void plan_add(Arena *arena, Strings *list, const char *word) {
    if (word && !strings_have(list, word))
        VECTOR_PUSH(arena, list, word);
}
