#include "tool/verify/outline.h"

#include "tool/verify/entanglement.h"
#include "tool/verify/fingerprint.h"

#include <stdlib.h>

/* Pieces may repeat their callees up to this many times the module's size. Past it the module goes whole,
 * which bounds the work here too. */
enum { MAX_REPETITION = 256 };

typedef struct {
    Arena *arena;
    Outline *outline;
    uint32_t *statement_of; /* by Function.index */
    size_t *seen_in;        /* by Symbol.index: 1 + the last piece that took it */
    VECTOR(const Symbol *) waiting;
} Builder;

static size_t span_size(Span span) {
    return span.end - span.start;
}

static void reach(Builder *builder, const Symbol *symbol) {
    size_t piece = builder->outline->pieces.count;
    if (symbol && builder->seen_in[symbol->index] != piece) {
        builder->seen_in[symbol->index] = piece;
        VECTOR_PUSH(builder->arena, &builder->waiting, symbol);
    }
}

static int rising(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static size_t add_piece(Builder *builder, const SymbolList *roots) {
    Outline *outline = builder->outline;
    VECTOR_PUSH(builder->arena, &outline->pieces, (Piece){0});
    Piece *piece = &VECTOR_LAST(&outline->pieces);
    for_each_item (root, roots)
        reach(builder, *root);
    while (builder->waiting.count) {
        const Symbol *symbol = builder->waiting.items[--builder->waiting.count];
        for_each_item (mention, &symbol->mentions) {
            uint32_t statement = builder->statement_of[(*mention)->index];
            VECTOR_PUSH(builder->arena, &piece->statements, statement);
            piece->size += span_size(outline->module->top.items[statement].span);
        }
        for_each_item (call, &symbol->references.calls)
            reach(builder, call->callee);
    }
    qsort(piece->statements.items, piece->statements.count, sizeof(uint32_t), rising);
    return piece->size;
}

Outline outline_of(Arena *arena, const Module *module, const Symbols *symbols, bool copies_callees) {
    Outline outline = {.module = module, .symbols = symbols};
    if (!module_comes_apart(module, symbols))
        return outline;
    Builder builder = {.arena = arena,
                       .outline = &outline,
                       .statement_of = ARENA_ARRAY(arena, uint32_t, module->functions.count + 1),
                       .seen_in = ARENA_ARRAY(arena, size_t, symbols->all.count + 1)};
    for (uint32_t i = 0; i < module->top.count; i++)
        if (module->top.items[i].kind == STATEMENT_FUNCTION)
            builder.statement_of[outline_function(&outline, i)->index] = i;
        else
            VECTOR_PUSH(arena, &outline.context, i);
    RootGroups groups = entangled_roots(arena, module, symbols, copies_callees);
    size_t size = 0;
    for_each_item (roots, &groups)
        if ((size += add_piece(&builder, roots)) / MAX_REPETITION > module->source->size) {
            outline.pieces.count = 0;
            break;
        }
    return outline;
}

static void digest_add_digest(Digest *digest, Digest part) {
    digest_add(digest, (Text){(const char *)&part, sizeof part});
}

/* A function's digest counts the statements before it, since a variable must be declared before its use. */
Digest *outline_digests(Arena *arena, const Outline *outline, Digest seed) {
    const Module *module = outline->module;
    Arena *scratch = arena_child(arena);
    Digest *of_statement = ARENA_ARRAY(arena, Digest, module->top.count);
    for (size_t i = 0; i < module->top.count; i++) {
        Text text = source_text(module->source, module->top.items[i].span);
        if (module->top.items[i].kind != STATEMENT_FUNCTION) {
            digest_add(&seed, text);
            continue;
        }
        of_statement[i] = fingerprint(scratch, text);
        digest_add_digest(&of_statement[i], seed);
        arena_reset(scratch);
    }
    arena_release(scratch);
    Digest *digests = ARENA_ARRAY(arena, Digest, outline->pieces.count + 1);
    for (size_t i = 0; i < outline->pieces.count; i++) {
        digests[i] = seed;
        for_each_item (statement, &outline->pieces.items[i].statements)
            digest_add_digest(&digests[i], of_statement[*statement]);
    }
    return digests;
}

static char *copy_line_ends(char *out, Text text) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        *out++ = '\n';
    return out;
}

Text outline_cut(Arena *arena, const Outline *outline, const Indexes *pieces) {
    const Module *module = outline->module;
    const Source *source = module->source;
    bool *is_kept = ARENA_ARRAY(arena, bool, module->top.count);
    for_each_item (piece, pieces)
        for_each_item (statement, &outline->pieces.items[*piece].statements)
            is_kept[*statement] = true;
    char *text = arena_alloc(arena, (size_t)source->size + 1), *out = text;
    uint32_t copied = 0;
    for (size_t i = 0; i < module->top.count; i++) {
        const Statement *statement = &module->top.items[i];
        if (statement->kind != STATEMENT_FUNCTION || is_kept[i])
            continue;
        out = mempcpy(out, source->text + copied, statement->span.start - copied);
        out = copy_line_ends(out, source_text(source, statement->span));
        copied = statement->span.end;
    }
    out = mempcpy(out, source->text + copied, source->size - copied);
    *out = '\0';
    return (Text){text, (size_t)(out - text)};
}
