#include "toolchain/usage.h"

#include <gelf.h>
#include <pthread.h>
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

static void take_count(Usage *usage, Elf *elf, Elf_Scn *symbols, RegisterCount count) {
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(symbols, &header) ||
        !gelf_getsym(elf_getdata(symbols, NULL), (int)count.symbol, &symbol))
        return;
    const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
    FunctionUsage *function = name ? usage_find(usage, name) : NULL;
    if (function && !function->is_kernel)
        function->figures[FIGURE_REGISTERS] = count.registers;
}

static void read_attributes(Usage *usage, Elf *elf, Elf_Scn *symbols, Text rest) {
    while (rest.length >= sizeof(Attribute)) {
        Attribute head;
        memcpy(&head, rest.data, sizeof head);
        rest = text_after(rest, sizeof head);
        size_t size = head.format == FORMAT_SIZED ? head.size : 0;
        if (size > rest.length)
            return;
        RegisterCount count;
        if (head.attribute == ATTRIBUTE_REGISTER_COUNT && size == sizeof count) {
            memcpy(&count, rest.data, sizeof count);
            take_count(usage, elf, symbols, count);
        }
        rest = text_after(rest, size);
    }
}

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

void usage_read_cubin(Usage *usage, Text cubin) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    Elf *elf = elf_memory((char *)cubin.data, cubin.length);
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        const Elf_Data *data = name && !strcmp(name, ".nv.info") ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            read_attributes(usage, elf, elf_getscn(elf, header.sh_link), (Text){data->d_buf, data->d_size});
    }
    elf_end(elf);
}
