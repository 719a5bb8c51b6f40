/* A set of literal names and globs, in which a look-up does not have to try each one. */
#ifndef CONTRACT_PATTERNS_H
#define CONTRACT_PATTERNS_H

#include "base/names.h"

/* Counts from 0. Equal patterns have one. */
typedef uint32_t PatternId;
typedef VECTOR(PatternId) PatternIds;

typedef struct {
    PatternId id;
    const char *escaped; /* for fnmatch */
} Glob;

typedef VECTOR(Glob) Globs;

/* All zeros is empty. */
typedef struct {
    uint32_t count;
    bool has_star; /* the glob "*", which needs no name */
    PatternId star;
    NameTable literals, globs;
    PatternIds literal_ids, glob_ids; /* of name `id` at [id - 1] */
    /* A glob is filed under a piece of its text, and tried only on names that hold that piece. */
    NameTable pieces;
    VECTOR(Globs) by_piece;
    unsigned piece_lengths; /* as bits */
    Globs unfiled;
} Patterns;

/* The patterns that some names fit. Set `arena`; one search serves one set, again and again. */
typedef struct {
    Arena *arena;
    PatternIds found;
    Buffer spelling, spaced;
    /* The round in which each pattern was last found, and the name on which it was last tried. */
    size_t *found_in, *tried_on;
    size_t round, name;
} PatternSearch;

/* Spaces do not count, so "f(int,int)" is "f(int, int)". */
PatternId patterns_add(Arena *arena, Patterns *patterns, Text text, bool is_glob);

/* Empties `found`, but for "*". */
void patterns_start(const Patterns *patterns, PatternSearch *search);
/* Each adds to `found` what is not yet there. */
void patterns_find_literal(const Patterns *patterns, PatternSearch *search, Text name);
void patterns_find_globs(const Patterns *patterns, PatternSearch *search, Text name);

#endif
