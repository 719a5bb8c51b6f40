/* The launches are split into groups by one column after another, each time by the one that leaves the best
 * score: the worth of the columns so far, times the share of threads in the largest few groups. Of those
 * splits the best is kept. Each of its groups then takes any further column that hardly varies in it. */
#include "tool/tune/shapes.h"

#include <stdlib.h>

static const double enough_share = 0.95; /* no more versions are sought, and a value counts as stable */
static const double least_share = 0.25;  /* of all versions together */
static const double least_part = 0.2;    /* of one version, times the number that are allowed */
static const double version_price = 0.1; /* as a part of a divisor's worth */

typedef struct {
    const Launch *launch;
    uint32_t group;
    int64_t value; /* in the column at hand */
} Member;

/* Members that lie together. */
typedef struct {
    size_t first, end;
    double threads, count;
    uint64_t lines;
} Cluster;

typedef struct {
    Member *members; /* with no unknown value in any column so far */
    size_t count;
    VECTOR(Cluster) chosen;
    uint32_t columns; /* as bits */
    double worth, score;
} Split;

typedef struct {
    Arena *arena;
    const Launches *launches;
    const Worth *worths;
    unsigned most;
    double threads, count;
} Search;

static int by_group_and_value(const void *a, const void *b) {
    const Member *first = a, *second = b;
    if (first->group != second->group)
        return first->group < second->group ? -1 : 1;
    if (first->value != second->value)
        return first->value < second->value ? -1 : 1;
    return (first->launch > second->launch) - (first->launch < second->launch);
}

static int by_falling_threads(const void *a, const void *b) {
    const Cluster *first = a, *second = b;
    if (first->threads != second->threads)
        return first->threads > second->threads ? -1 : 1;
    return (first->first > second->first) - (first->first < second->first);
}

/* One launch alone shows nothing stable, unless it is most of the work. A sampled line never stands for more
 * than a 24th of the launches. */
static bool is_worth_a_version(const Search *search, const Cluster *cluster) {
    bool recurs = cluster->lines > 1 || (cluster->count > 1 && cluster->count > search->count / 20);
    double share = cluster->threads / search->threads;
    return share > 0.5 || (recurs && share >= least_part / search->most);
}

static Cluster next_cluster(Split *split, size_t first) {
    Cluster cluster = {.first = first, .end = first};
    Member leader = split->members[first];
    for (; cluster.end < split->count; cluster.end++) {
        Member *member = &split->members[cluster.end];
        if (member->group != leader.group || member->value != leader.value)
            break;
        member->group = (uint32_t)first;
        cluster.threads += launch_threads(member->launch);
        cluster.count += member->launch->count;
        cluster.lines += member->launch->lines;
    }
    return cluster;
}

static void choose_clusters(const Search *search, Split *split) {
    for (Cluster cluster = {0}; cluster.end < split->count;) {
        cluster = next_cluster(split, cluster.end);
        if (is_worth_a_version(search, &cluster))
            VECTOR_PUSH(search->arena, &split->chosen, cluster);
    }
    if (!split->chosen.count)
        return;
    qsort(split->chosen.items, split->chosen.count, sizeof(Cluster), by_falling_threads);
    double share = 0;
    size_t taken = 0;
    while (taken < split->chosen.count && taken < search->most && share < enough_share)
        share += split->chosen.items[taken++].threads / search->threads;
    split->chosen.count = taken;
    double price = version_price * (split->worth < WORTH_DIVISOR ? split->worth : WORTH_DIVISOR);
    if (search->most > USUAL_MOST_VERSIONS)
        price *= (double)USUAL_MOST_VERSIONS / search->most;
    if (share >= least_share)
        split->score = (split->worth - price * (double)(taken - 1)) * share;
}

static Split split_by(const Search *search, const Split *from, unsigned column) {
    Split split = {.members = ARENA_ARRAY(search->arena, Member, from->count + 1),
                   .columns = from->columns | 1U << column,
                   .worth = from->worth + search->worths[column]};
    for (size_t i = 0; i < from->count; i++) {
        const Member *member = &from->members[i];
        if (member->launch->values[column] != UNKNOWN_VALUE)
            split.members[split.count++] =
                (Member){member->launch, member->group, member->launch->values[column]};
    }
    qsort(split.members, split.count, sizeof(Member), by_group_and_value);
    choose_clusters(search, &split);
    return split;
}

static Split best_split(const Search *search, Split split) {
    Split best = {0};
    do {
        Split next = {0};
        for (unsigned column = 0; column < search->launches->columns; column++) {
            if (split.columns >> column & 1 || search->worths[column] <= WORTH_READ)
                continue;
            Split tried = split_by(search, &split, column);
            next = tried.score > next.score ? tried : next;
        }
        split = next;
        best = split.score > best.score ? split : best;
    } while (split.score > 0);
    return best;
}

static bool fits(const Shape *shape, const Launch *launch) {
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        if (shape->values[column] != UNKNOWN_VALUE && shape->values[column] != launch->values[column])
            return false;
    return true;
}

static void weigh(const Search *search, Shape *shape) {
    double count = shape->threads = 0;
    for_each_item (launch, &search->launches->launches)
        if (fits(shape, launch)) {
            shape->threads += launch_threads(launch);
            count += launch->count;
        }
    shape->launch_share = count / search->count;
    shape->thread_share = shape->threads / search->threads;
}

/* The value that has more than half of the threads, if any has; by Boyer and Moore's vote. */
static int64_t majority_value(const Split *split, const Cluster *cluster, unsigned column) {
    int64_t leader = UNKNOWN_VALUE;
    double lead = 0;
    for (size_t i = cluster->first; i < cluster->end; i++) {
        const Launch *launch = split->members[i].launch;
        lead += launch->values[column] == leader ? launch_threads(launch) : -launch_threads(launch);
        if (lead < 0) {
            leader = launch->values[column];
            lead = -lead;
        }
    }
    return leader;
}

static Shape shape_of(const Search *search, const Split *split, const Cluster *cluster) {
    Shape shape;
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        shape.values[column] = split->columns >> column & 1
                                   ? split->members[cluster->first].launch->values[column]
                                   : UNKNOWN_VALUE;
    weigh(search, &shape);
    for (unsigned column = 0; column < search->launches->columns; column++) {
        if (split->columns >> column & 1 || !search->worths[column])
            continue;
        Shape narrower = shape;
        narrower.values[column] = majority_value(split, cluster, column);
        weigh(search, &narrower);
        if (narrower.threads >= enough_share * cluster->threads)
            shape = narrower;
    }
    return shape;
}

Shapes common_shapes(Arena *arena, const Launches *launches, const Worth worths[MAX_COLUMNS], unsigned most) {
    Search search = {arena_child(arena), launches, worths, most, 0, 0};
    Split all = {.members = ARENA_ARRAY(search.arena, Member, launches->launches.count + 1)};
    for_each_item (launch, &launches->launches) {
        all.members[all.count++].launch = launch;
        search.threads += launch_threads(launch);
        search.count += launch->count;
    }
    Split best = best_split(&search, all);
    Shapes shapes = {0};
    for_each_item (cluster, &best.chosen)
        VECTOR_PUSH(arena, &shapes, shape_of(&search, &best, cluster));
    arena_release(search.arena);
    return shapes;
}
