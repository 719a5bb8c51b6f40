/* The launches of one kernel that a profile tells of, in bounded memory. */
#ifndef TOOL_TUNE_LAUNCHES_H
#define TOOL_TUNE_LAUNCHES_H

#include "base/names.h"
#include "isa/directive.h"

/* A column is something that a rule can test. The parameters follow the two sizes, as they were first seen.
 */
enum { COLUMN_NTID, COLUMN_NCTAID, FIRST_PARAMETER_COLUMN, MAX_COLUMNS = 32, MAX_DISTINCT_LAUNCHES = 2048 };

/* A hidden value, or one that the line lacked. */
#define UNKNOWN_VALUE INT64_MIN

typedef struct {
    uint32_t index, offset;
    Directive type; /* of a field, or DIRECTIVE_NONE */
    bool is_float;  /* its values are the bits of an .f32 */
} Place;

/* Launches that are alike in every column. */
typedef struct {
    int64_t values[MAX_COLUMNS];
    double count;
    uint64_t lines;
    bool is_whole; /* some line of them had its end */
} Launch;

typedef struct {
    const char *name; /* as it was first printed */
    Place places[MAX_COLUMNS];
    unsigned columns;
    VECTOR(Launch) launches;
    VECTOR(uint32_t) slots; /* a hash table of indexes from 1 */
    uint64_t lines;
    unsigned seed;
} Launches;

/* Each dimension is from 1, and within what a grid can have. */
static inline int64_t size_pack(const uint32_t size[3]) {
    return (int64_t)size[0] << 32 | (int64_t)size[1] << 16 | size[2];
}

static inline uint32_t size_dimension(int64_t packed, unsigned dimension) {
    return (uint32_t)(dimension ? packed >> (32 - 16 * dimension) & 0xFFFF : packed >> 32);
}

static inline double size_product(int64_t packed) {
    return (double)size_dimension(packed, 0) * size_dimension(packed, 1) * size_dimension(packed, 2);
}

/* Over all its launches. */
double launch_threads(const Launch *launch);

/* MAX_COLUMNS if there is no room for another. */
unsigned launches_column(Launches *launches, Place place);
/* Past MAX_DISTINCT_LAUNCHES, the rarest are thinned to a fair sample. */
void launches_add(Arena *arena, Launches *launches, const Launch *launch);
/* Call it last. Drops each launch known only from one line with no end, whose last value may be cut short,
 * and says how many. */
size_t launches_drop_doubtful(Launches *launches);

#endif
