/* Laying what one run of ptxas said to the pieces that it assembled together. */
#include "tool/verify/fingerprint.h"
#include "tool/verify/record.h"

#define NO_PIECE 0
#define MANY_PIECES UINT32_MAX

typedef struct {
    uint32_t piece;  /* 1 + an index of `records`, or one of the two above */
    uint32_t anchor; /* of the statement, in that piece */
} Owner;

typedef struct {
    Arena *arena;
    const Outline *outline;
    Source *lines;
    size_t count;
    Record *records;
    Owner *of_statement;
    uint32_t *of_symbol; /* as Owner.piece */
} Split;

static void claim(uint32_t *owner, uint32_t piece) {
    *owner = *owner == NO_PIECE || *owner == piece ? piece : MANY_PIECES;
}

static void find_owners(Split *split, const Indexes *pieces) {
    const Outline *outline = split->outline;
    uint32_t context = 0;
    for_each_item (statement, &outline->context)
        split->of_statement[*statement].anchor = ++context;
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t anchor = context;
        for_each_item (statement, &outline->pieces.items[pieces->items[i]].statements) {
            const Symbol *symbol =
                symbols_find(outline->symbols, outline_function(outline, *statement)->name);
            claim(&split->of_symbol[symbol->index], i + 1);
            claim(&split->of_statement[*statement].piece, i + 1);
            split->of_statement[*statement].anchor = ++anchor;
        }
    }
}

static uint32_t owner_of_name(const Split *split, Text name) {
    const Outline *outline = split->outline;
    const Symbol *symbol = symbols_find(outline->symbols, names_find(&outline->module->names, name));
    return symbol ? split->of_symbol[symbol->index] : NO_PIECE;
}

static Record *record_for(const Split *split, uint32_t owner) {
    if (split->count == 1)
        return split->records;
    return owner == NO_PIECE || owner == MANY_PIECES ? NULL : &split->records[owner - 1];
}

/* The copies that ptxas makes for a kernel are listed after it, as are its own routines. */
static bool split_figures(const Split *split, const Assembly *assembly) {
    Record *of_kernel = NULL;
    for_each_item (function, &assembly->transcript.listing) {
        Record *record = record_for(split, owner_of_name(split, text_of(function->name)));
        if (function->is_kernel)
            of_kernel = record;
        else if (!record)
            record = of_kernel;
        if (!record)
            return false;
        VECTOR_PUSH(split->arena, &record->functions, *function);
    }
    return true;
}

static uint32_t owner_of_text(const Split *split, const char *text) {
    uint32_t owner = NO_PIECE;
    for (Text name; (name = message_next_name(&text)).length;) {
        uint32_t named = owner_of_name(split, name);
        if (named)
            claim(&owner, named);
    }
    return owner;
}

/* The last statement that starts on the line or before it. */
static const Statement *statement_at(const Split *split, uint32_t line) {
    const StatementList *top = &split->outline->module->top;
    uint32_t end = source_line(split->lines, line).end, low = 0, high = top->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(top->items[middle].span.start <= end ? &low : &high) = middle;
    }
    return &top->items[low];
}

static bool add_message(const Split *split, Record *record, AnchoredMessage message) {
    if (record)
        VECTOR_PUSH(split->arena, &record->messages, message);
    return record;
}

static bool split_message(const Split *split, ToolMessage message) {
    if (strstr(message.text, " line") || fingerprint_hides(text_of(message.text)))
        return false;
    if (!message.line)
        return add_message(split, record_for(split, owner_of_text(split, message.text)),
                           (AnchoredMessage){0, message});
    const Statement *statement = statement_at(split, message.line);
    Owner owner = split->of_statement[statement - split->outline->module->top.items];
    uint32_t first = source_locate(split->lines, statement->span).line;
    uint32_t last = source_locate(split->lines, (Span){statement->span.end, statement->span.end}).line;
    if (!owner.anchor || message.line < first || message.line > last)
        return false;
    message.line -= first;
    if (statement->kind == STATEMENT_FUNCTION)
        return add_message(split, record_for(split, owner.piece), (AnchoredMessage){owner.anchor, message});
    for (size_t i = 0; i < split->count; i++)
        add_message(split, &split->records[i], (AnchoredMessage){owner.anchor, message});
    return true;
}

Record *records_by_piece(Arena *arena, const Outline *outline, Source *lines, const Indexes *pieces,
                         const Assembly *assembly) {
    Split split = {.arena = arena,
                   .outline = outline,
                   .lines = lines,
                   .count = pieces->count,
                   .records = ARENA_ARRAY(arena, Record, pieces->count),
                   .of_statement = ARENA_ARRAY(arena, Owner, outline->module->top.count),
                   .of_symbol = ARENA_ARRAY(arena, uint32_t, outline->symbols->all.count)};
    find_owners(&split, pieces);
    for (size_t i = 0; i < split.count; i++)
        split.records[i] =
            (Record){.architecture = assembly->architecture, .relocatable = assembly->relocatable};
    for_each_item (message, &assembly->transcript.messages)
        if (!split_message(&split, *message))
            return NULL;
    return split_figures(&split, assembly) ? split.records : NULL;
}
