/* What points at the fatbins of a linked file. */
#ifndef TOOL_BINARY_LINKED_POINTERS_H
#define TOOL_BINARY_LINKED_POINTERS_H

#include "tool/binary/fatbin.h"
#include "tool/binary/linked_layout.h"

/* The address that one registration hands to the runtime. */
typedef struct {
    uint64_t place;         /* the address of the record's field */
    uint64_t offset;        /* that field in the file */
    uint64_t addend_offset; /* where a relocation holds the address instead, or 0 */
    uint64_t target;
} Pointer;

/* In the order of their places. */
typedef VECTOR(Pointer) Pointers;

Pointers pointers_of_registrations(Arena *arena, const LinkedFile *file);

/* Only registrations are made to follow the fatbins. Returns NULL, or why something else may lead there. */
const char *pointers_account(Arena *arena, const LinkedFile *file, const Pointers *registered,
                             const Layout *layout, const NewFatbins *fatbins);

#endif
