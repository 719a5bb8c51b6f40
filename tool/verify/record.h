/* What an accepted run of ptxas said of one piece of a module, or of all of it, as the cache keeps it. */
#ifndef TOOL_VERIFY_RECORD_H
#define TOOL_VERIFY_RECORD_H

#include "tool/toolchain/ptxas.h"
#include "tool/verify/outline.h"

/* So that a message moves with its function. */
typedef struct {
    /* From 1, among the outline's context and then the piece's statements. 0 if the line counts from the
     * start of the module. */
    uint32_t anchor;
    ToolMessage message; /* its line counts from the anchor's */
} AnchoredMessage;

typedef struct {
    Target architecture;
    bool relocatable;
    Usage functions; /* in any order */
    VECTOR(AnchoredMessage) messages;
} Record;

Text record_pack(Arena *arena, const Record *record);
/* Borrows from `bytes`. */
bool record_unpack(Arena *arena, Text bytes, Record *record);

/* Of the whole run. It borrows from the assembly. */
Record record_of(Arena *arena, const Assembly *assembly);
/* One for each of the pieces that were assembled together; NULL if something that ptxas said cannot be laid
 * to one of them. `lines` has the module's text. */
Record *records_by_piece(Arena *arena, const Outline *outline, Source *lines, const Indexes *pieces,
                         const Assembly *assembly);

/* Adds the record's figures and messages. `piece` is NULL for a record of a whole run. */
void record_add_to(Arena *arena, Assembly *assembly, const Record *record, const Outline *outline,
                   const Piece *piece, Source *lines);

#endif
