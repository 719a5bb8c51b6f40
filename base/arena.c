#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    FIRST_CHUNK = 1 << 10,
    HUGE_PAGE = 2 << 20,
    /* From this size on, one huge page costs less than the small ones that it replaces. */
    WORTH_A_HUGE_PAGE = 256 << 10,
    LARGEST_CHUNK = 4 * HUGE_PAGE,
    RESIZED_IN_OWN_BLOCK = 256 << 10,
};

typedef struct ArenaBlock {
    struct ArenaBlock *next, **link;
    size_t size;
    size_t mapped_size; /* 0 if the block came from malloc */
    char data[];
} ArenaBlock;

bool arena_try(Arena *arena, void (*work)(void *), void *context) {
    jmp_buf on_failure;
    jmp_buf *outer = arena->on_failure;
    arena->on_failure = &on_failure;
    if (setjmp(on_failure)) {
        arena->on_failure = outer;
        return false;
    }
    work(context);
    arena->on_failure = outer;
    return true;
}

void arena_fail(Arena *arena) {
    for (; arena; arena = arena->parent)
        if (arena->on_failure)
            longjmp(*arena->on_failure, 1);
    abort(); /* an entry point forgot arena_try */
}

static void link_block(ArenaBlock **link, ArenaBlock *block, ArenaBlock *next) {
    *link = block;
    block->link = link;
    block->next = next;
    if (next)
        next->link = &block->next;
}

static void free_block(ArenaBlock *block) {
    if (block->mapped_size)
        munmap(block, block->mapped_size);
    else
        free(block);
}

static ArenaBlock *allocate_block(Arena *arena, size_t size) {
    ArenaBlock *block = size < PTRDIFF_MAX / 2 ? malloc(sizeof *block + size) : NULL;
    if (!block)
        arena_fail(arena);
    *block = (ArenaBlock){.size = size};
    link_block(&arena->blocks, block, arena->blocks);
    return block;
}

/* Huge pages need an aligned address, so map one too many and give back the ends. */
static ArenaBlock *map_block(Arena *arena, size_t size) {
    if (size >= PTRDIFF_MAX / 2)
        arena_fail(arena);
    size_t mapped_size = (sizeof(ArenaBlock) + size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1);
    char *memory =
        mmap(NULL, mapped_size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        arena_fail(arena);
    size_t before = -(uintptr_t)memory & (HUGE_PAGE - 1);
    if (before)
        munmap(memory, before);
    munmap(memory + before + mapped_size, HUGE_PAGE - before);
    madvise(memory + before, mapped_size, MADV_HUGEPAGE);

    ArenaBlock *block = (ArenaBlock *)(memory + before);
    *block = (ArenaBlock){.size = mapped_size - sizeof *block, .mapped_size = mapped_size};
    link_block(&arena->blocks, block, arena->blocks);
    return block;
}

static void start_chunk(Arena *arena, size_t size) {
    size = arena_round(size);
    ArenaBlock *block = size >= WORTH_A_HUGE_PAGE ? map_block(arena, size) : allocate_block(arena, size);
    arena->next = block->data;
    arena->end = block->data + block->size;
    arena->chunk_size = block->size;
    arena->lent = NULL;
}

void arena_expect(Arena *arena, size_t size) {
#ifndef ARENA_SEPARATE_BLOCKS
    if (size > arena_spare(arena))
        start_chunk(arena, size);
#else
    (void)arena, (void)size, (void)start_chunk;
#endif
}

void *arena_alloc_slowly(Arena *arena, size_t size) {
#ifdef ARENA_SEPARATE_BLOCKS /* so that a sanitizer sees where each allocation ends */
    return allocate_block(arena, size)->data;
#else
    if (size >= PTRDIFF_MAX / 2)
        arena_fail(arena);
    size_t usual = arena->chunk_size ? 2 * arena->chunk_size : FIRST_CHUNK;
    if (usual > LARGEST_CHUNK)
        usual = LARGEST_CHUNK - sizeof(ArenaBlock);
    start_chunk(arena, size > usual ? size : usual);
    void *memory = arena->next;
    arena->next += arena_round(size);
    return memory;
#endif
}

static void free_all_but(Arena *arena, const char *kept_end) {
    for (Arena *child = arena->children; child; child = child->sibling)
        free_all_but(child, NULL);
    ArenaBlock *block = arena->blocks;
    *arena = (Arena){.parent = arena->parent, .sibling = arena->sibling, .on_failure = arena->on_failure};
    while (block) {
        ArenaBlock *next = block->next;
        if (block->data + block->size == kept_end) {
            link_block(&arena->blocks, block, NULL);
            arena->next = block->data;
            arena->end = block->data + block->size;
            arena->chunk_size = block->size;
        } else {
            free_block(block);
        }
        block = next;
    }
}

void arena_release(Arena *arena) {
    free_all_but(arena, NULL);
}

static void lodge(Arena *arena, char *start, size_t size) {
    arena->lent = arena->next = start;
    arena->end = start + size;
    arena->chunk_size = size;
}

void arena_reset(Arena *arena) {
    char *lent = arena->lent, *end = arena->end;
    free_all_but(arena, lent ? NULL : end);
    if (lent)
        lodge(arena, lent, (size_t)(end - lent));
}

Arena *arena_child(Arena *parent) {
    Arena *child = ARENA_NEW(parent, Arena);
    child->parent = parent;
    child->sibling = parent->children;
    parent->children = child;
    return child;
}

Arena *arena_lodger(Arena *parent, size_t size) {
    Arena *child = arena_child(parent);
    size = arena_round(size);
    if (size >= FIRST_CHUNK)
        lodge(child, arena_alloc(parent, size), size);
    return child;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        arena_fail(arena);
    return memset(arena_alloc(arena, total), 0, total);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, Text text) {
    char *string = arena_alloc(arena, text.length + 1);
    if (text.length)
        memcpy(string, text.data, text.length);
    string[text.length] = '\0';
    return string;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        arena_fail(arena);
    char *string = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

static void *resize_block(Arena *arena, ArenaBlock *block, size_t size) {
    ArenaBlock *moved = size < PTRDIFF_MAX / 2 ? realloc(block, sizeof *block + size) : NULL;
    if (!moved)
        arena_fail(arena);
    moved->size = size;
    link_block(moved->link, moved, moved->next);
    return moved->data;
}

void *arena_resize(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    bool own_block = new_size >= RESIZED_IN_OWN_BLOCK;
    if (own_block && old_size >= RESIZED_IN_OWN_BLOCK)
        return resize_block(arena, (ArenaBlock *)memory - 1, new_size);
    void *resized = own_block ? allocate_block(arena, new_size)->data : arena_alloc(arena, new_size);
    if (old_size)
        memcpy(resized, memory, old_size < new_size ? old_size : new_size);
    return resized;
}
