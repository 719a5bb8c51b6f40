#include "tool/toolchain/usage.h"

#include "tool/binary/bytes.h"
#include "tool/binary/elf_file.h"

#include <stdlib.h>

/* A cubin's .nv.info section is a run of these. NVIDIA does not document it. */
typedef struct {
    uint8_t format, attribute;
    uint16_t size; /* of what follows, in FORMAT_SIZED; in any other format nothing does */
} Attribute;

typedef struct {
    uint32_t symbol, registers;
} RegisterCount;

enum { FORMAT_SIZED = 4, ATTRIBUTE_REGISTER_COUNT = 0x2F };

static int by_name(const void *a, const void *b) {
    return strcmp(((const FunctionUsage *)a)->name, ((const FunctionUsage *)b)->name);
}

void usage_settle(Usage *usage) {
    if (!usage->count)
        return;
    qsort(usage->items, usage->count, sizeof(FunctionUsage), by_name);
    FunctionUsage *last = usage->items;
    for_each_item (function, usage) {
        if (by_name(last, function))
            *++last = *function;
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            if (function->figures[i] > last->figures[i])
                last->figures[i] = function->figures[i];
    }
    usage->count = (size_t)(last - usage->items) + 1;
}

FunctionUsage *usage_find(const Usage *usage, const char *name) {
    FunctionUsage key = {.name = name};
    return usage->count ? bsearch(&key, usage->items, usage->count, sizeof key, by_name) : NULL;
}

Usage usage_copy(Arena *arena, const Usage *usage) {
    Usage copy = {0};
    VECTOR_RESERVE(arena, &copy, usage->count);
    for_each_item (function, usage) {
        VECTOR_PUSH(arena, &copy, *function);
        VECTOR_LAST(&copy).name = arena_string(arena, text_of(function->name));
    }
    return copy;
}

static void take_count(Arena *arena, Usage *usage, const ElfFile *file, RegisterCount count) {
    Elf64_Sym symbol;
    if (!bytes_load(elf_file_section(file, ".symtab"), count.symbol * sizeof symbol, &symbol, sizeof symbol))
        return;
    Text name = bytes_string(elf_file_section(file, ".strtab"), symbol.st_name);
    FunctionUsage *function = usage_find(usage, arena_string(arena, name));
    if (function && !function->is_kernel)
        function->figures[FIGURE_REGISTERS] = count.registers;
}

void usage_read_cubin(Arena *arena, Usage *usage, Text cubin) {
    ElfFile file;
    if (elf_file_read(arena, cubin, &file))
        return;
    Text attributes = elf_file_section(&file, ".nv.info");
    Attribute head;
    for (size_t at = 0; bytes_load(attributes, at, &head, sizeof head);) {
        size_t size = head.format == FORMAT_SIZED ? head.size : 0;
        RegisterCount count;
        if (head.attribute == ATTRIBUTE_REGISTER_COUNT && size == sizeof count &&
            bytes_load(attributes, at + sizeof head, &count, sizeof count))
            take_count(arena, usage, &file, count);
        at += sizeof head + size;
    }
}
