/* Bump allocation. Memory is freed all at once, and a failed allocation unwinds to the
 * innermost arena_try, so that no caller has to check. An arena and its children belong to one
 * thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/text.h"

#include <setjmp.h>
#include <stdarg.h>

enum { ARENA_ALIGNMENT = 8 };

/* All zeros is an empty arena. It must not move once it has children. */
typedef struct Arena {
    char *next, *end;
    struct ArenaBlock *blocks;
    size_t chunk_size;
    char *lent; /* the start of its chunk, while that is a part of the parent's */
    struct Arena *parent, *children, *sibling;
    jmp_buf *on_failure;
} Arena;

/* Runs work(context). False if an allocation in this arena or a child of it failed. */
bool arena_try(Arena *arena, void (*work)(void *), void *context);
_Noreturn void arena_fail(Arena *arena);

/* Frees everything, children too, and leaves the arena empty and usable. */
void arena_release(Arena *arena);
/* Like arena_release, but keeps the newest chunk, whose pages are already paid for. */
void arena_reset(Arena *arena);
/* An arena that can be reset or released alone, and is otherwise freed with its parent. */
Arena *arena_child(Arena *parent);
/* A child that starts in that many of the parent's bytes, whose pages are likely paid for. The parent does
 * not get them back, so this is for a child that it has only one of. */
Arena *arena_lodger(Arena *parent, size_t size);

/* What can be taken without a new chunk. */
static inline size_t arena_spare(const Arena *arena) {
    return (size_t)(arena->end - arena->next);
}

/* Makes room for about this many bytes in one piece, which costs fewer page faults. */
void arena_expect(Arena *arena, size_t size);

void *arena_alloc_slowly(Arena *arena, size_t size);

static inline size_t arena_round(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Uninitialised memory. */
static inline void *arena_alloc(Arena *arena, size_t size) {
#ifndef ARENA_SEPARATE_BLOCKS
    if (size < arena_spare(arena)) {
        void *memory = arena->next;
        arena->next += arena_round(size);
        return memory;
    }
#endif
    return arena_alloc_slowly(arena, size);
}

void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
/* A copy that ends in a NUL. */
char *arena_string(Arena *arena, Text text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Grows or shrinks memory that came from this call (or NULL). Large blocks move without a copy. */
void *arena_resize(Arena *arena, void *memory, size_t old_size, size_t new_size);

/* Both are zeroed. */
#define ARENA_NEW(arena, Type) ((Type *)arena_zeroed(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, count, sizeof(Type)))

#endif
