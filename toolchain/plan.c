#include "toolchain/plan.h"

bool plan_lists(const PlanList *list, const char *word) {
    for_each_item (item, list)
        if (!strcmp(*item, word))
            return true;
    return false;
}

void plan_add(Arena *arena, PlanList *list, const char *word) {
    if (word && !plan_lists(list, word))
        VECTOR_PUSH(arena, list, word);
}
