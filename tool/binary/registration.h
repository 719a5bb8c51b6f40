/* What host code hands to the runtime: the records of the section .nvFatBinSegment. */
#ifndef TOOL_BINARY_REGISTRATION_H
#define TOOL_BINARY_REGISTRATION_H

#include "tool/binary/elf_file.h"

typedef struct {
    uint32_t magic, version;
    uint64_t fatbin;
    uint64_t inputs; /* in version 2, a list of what nvlink was given, which is filled at start-up */
} Registration;

enum { REGISTRATION_MAGIC = 0x466243B1, REGISTRATION_OF_LINKED_CODE = 2 };

static inline bool holds_registrations(const ElfSection *section) {
    return text_is(section->name, ".nvFatBinSegment");
}

/* Finds the first record from `*offset` on. A linker may have put padding between them. */
static inline bool registration_next(Window *section, size_t *offset, Registration *record) {
    for (; window_read(section, *offset, record, sizeof *record); *offset += sizeof(uint64_t))
        if (record->magic == REGISTRATION_MAGIC)
            return true;
    return false;
}

#endif
