#include "tool/tune/launches.h"

#include <stdlib.h>

double launch_threads(const Launch *launch) {
    return launch->count * size_product(launch->values[COLUMN_NTID]) *
           size_product(launch->values[COLUMN_NCTAID]);
}

unsigned launches_column(Launches *launches, Place place) {
    unsigned column = FIRST_PARAMETER_COLUMN;
    for (; column < launches->columns; column++) {
        const Place *known = &launches->places[column];
        if (known->index == place.index && known->offset == place.offset && known->type == place.type)
            return column;
    }
    if (column < MAX_COLUMNS)
        launches->places[launches->columns++] = place;
    return column;
}

static uint32_t *slot_for(const Launches *launches, const Launch *launch) {
    size_t at = text_hash((Text){(const char *)launch->values, sizeof launch->values});
    for (;; at++) {
        uint32_t *slot = &launches->slots.items[at & (launches->slots.count - 1)];
        if (!*slot ||
            !memcmp(launches->launches.items[*slot - 1].values, launch->values, sizeof launch->values))
            return slot;
    }
}

static void rehash(Arena *arena, Launches *launches, size_t slots) {
    launches->slots.count = 0;
    while (launches->slots.count < slots)
        VECTOR_PUSH(arena, &launches->slots, 0);
    for (size_t i = 0; i < launches->launches.count; i++)
        *slot_for(launches, &launches->launches.items[i]) = (uint32_t)i + 1;
}

typedef struct {
    double count, threads;
} Totals;

/* Half by launches and half by threads, since shares of both are wanted. */
static double importance(const Launch *launch, const Totals *totals) {
    return launch->count / totals->count + launch_threads(launch) / totals->threads;
}

static int by_falling_importance(const void *a, const void *b, void *totals) {
    double first = importance(a, totals), second = importance(b, totals);
    return first != second ? (first < second) - (first > second)
                           : memcmp(((const Launch *)a)->values, ((const Launch *)b)->values,
                                    sizeof(int64_t[MAX_COLUMNS]));
}

/* Of each pair in the rarer half one is kept by lot, and counts for more by the odds against it. */
static void thin_out(Launches *launches) {
    Launch *items = launches->launches.items;
    size_t count = launches->launches.count, kept = count / 2;
    Totals totals = {0};
    for (size_t i = 0; i < count; i++)
        totals = (Totals){totals.count + items[i].count, totals.threads + launch_threads(&items[i])};
    qsort_r(items, count, sizeof *items, by_falling_importance, &totals);
    for (size_t i = kept; i + 1 < count; i += 2) {
        double chance = importance(&items[i], &totals);
        chance /= chance + importance(&items[i + 1], &totals);
        bool keeps_first = rand_r(&launches->seed) < chance * (RAND_MAX + 1.0);
        items[kept] = items[i + !keeps_first];
        items[kept++].count /= keeps_first ? chance : 1 - chance;
    }
    launches->launches.count = kept;
}

void launches_add(Arena *arena, Launches *launches, const Launch *launch) {
    if (launches->launches.count == MAX_DISTINCT_LAUNCHES) {
        thin_out(launches);
        rehash(arena, launches, launches->slots.count);
    } else if (2 * launches->launches.count >= launches->slots.count) {
        rehash(arena, launches, launches->slots.count ? 2 * launches->slots.count : 8);
    }
    uint32_t *slot = slot_for(launches, launch);
    launches->lines++;
    if (!*slot) {
        VECTOR_PUSH(arena, &launches->launches, *launch);
        *slot = (uint32_t)launches->launches.count;
        return;
    }
    Launch *known = &launches->launches.items[*slot - 1];
    known->count += launch->count;
    known->lines++;
    known->is_whole |= launch->is_whole;
}

size_t launches_drop_doubtful(Launches *launches) {
    size_t kept = 0;
    for_each_item (launch, &launches->launches)
        if (launch->is_whole || launch->lines > 1)
            launches->launches.items[kept++] = *launch;
    size_t dropped = launches->launches.count - kept;
    launches->launches.count = kept;
    launches->lines -= dropped;
    return dropped;
}
