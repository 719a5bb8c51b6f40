#include "tool/binary/cubin_figures.h"

#include "base/names.h"
#include "tool/binary/bytes.h"
#include "tool/binary/cubin.h"

/* The sections .nv.info and .nv.info.FUNCTION are runs of these. */
typedef struct {
    uint8_t format, name;
    uint16_t value; /* in FORMAT_SIZED, the size of what follows */
} Attribute;

enum { FORMAT_SIZED = 4 };

enum {
    /* Of the function that the section is named for. */
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_REQUIRED_THREADS = 0x10,
    ATTRIBUTE_BARRIERS = 0x4C,
    /* A symbol's index, and a figure. */
    ATTRIBUTE_FRAME_SIZE = 0x11,
    ATTRIBUTE_LEAST_STACK = 0x12,
    ATTRIBUTE_REGISTERS = 0x2F,
};

enum { SYMBOL_IS_KERNEL = 0x10 };
/* From sm_90 on, a linked kernel's section holds the system's part of shared memory too. */
enum { FIRST_WITH_RESERVE = 90, RESERVED_SHARED = 1024 };

/* Before sm_70, every fourth word schedules the three after it. */
static const struct Encoding {
    unsigned first_architecture, size, group;
    uint64_t nop_mask, nop;
} encodings[] = {
    {70, 16, 0, 0xFFF, 0x918},
    {50, 8, 4, 0xFFF8ULL << 48, 0x50B0ULL << 48},
};

typedef struct {
    ElfFile file;
    Target architecture;
    Text symbols;
    NameTable names; /* of the functions, in their order */
    CubinFunctions *functions;
    size_t *by_section; /* 1 + the index of the function whose code it is, or 0 */
} Reader;

static void count_instructions(CubinFunction *function, Text code, Target architecture) {
    const struct Encoding *encoding = encodings;
    while (architecture.number < encoding->first_architecture)
        if (++encoding == encodings + COUNT_OF(encodings))
            return;
    uint64_t word;
    for (size_t i = 0; bytes_load(code, i * encoding->size, &word, sizeof word); i++)
        if (!encoding->group || i % encoding->group)
            function->instructions += (word & encoding->nop_mask) != encoding->nop;
    function->has_instructions = true;
}

/* False if the code claims more room than the file has. */
static bool add_functions(Arena *arena, Reader *reader, size_t room) {
    for_each_item (section, &reader->file.sections) {
        Text name = section->name;
        if (!text_take(&name, TEXT(".text.")) || names_find(&reader->names, name))
            continue;
        if (section->contents.length > room)
            return false;
        room -= section->contents.length;
        /* Older releases keep these two in the section's header. */
        CubinFunction function = {.name = name,
                                  .registers = section->header.sh_info >> 24,
                                  .barriers = section->header.sh_flags >> 20 & 0x1F};
        count_instructions(&function, section->contents, reader->architecture);
        VECTOR_PUSH(arena, reader->functions, function);
        reader->by_section[section - reader->file.sections.items] = names_intern(arena, &reader->names, name);
    }
    return true;
}

/* The function in whose section the symbol lies, or NULL. */
static CubinFunction *holder_of(const Reader *reader, uint64_t index, Elf64_Sym *symbol) {
    if (!bytes_load(reader->symbols, index * sizeof *symbol, symbol, sizeof *symbol) ||
        symbol->st_shndx >= reader->file.sections.count || !reader->by_section[symbol->st_shndx])
        return NULL;
    return &reader->functions->items[reader->by_section[symbol->st_shndx] - 1];
}

static void mark_kernels(const Reader *reader) {
    Elf64_Sym symbol;
    for (size_t i = 0; i < reader->symbols.length / sizeof symbol; i++) {
        CubinFunction *function = holder_of(reader, i, &symbol);
        if (function && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_other & SYMBOL_IS_KERNEL)
            function->is_kernel = true;
    }
}

static bool take_attribute(Text *rest, Attribute *attribute, Text *data) {
    if (!bytes_load(*rest, 0, attribute, sizeof *attribute) ||
        !bytes_part(*rest, sizeof *attribute, attribute->format == FORMAT_SIZED ? attribute->value : 0, data))
        return false;
    *rest = text_after(*rest, sizeof *attribute + data->length);
    return true;
}

/* Under recursion a kernel has no least stack, so the largest frame in its section stands in. */
static void read_common_attributes(const Reader *reader, Text rest) {
    Attribute attribute;
    for (Text data; take_attribute(&rest, &attribute, &data);) {
        uint32_t pair[2];
        Elf64_Sym symbol;
        CubinFunction *function =
            bytes_load(data, 0, pair, sizeof pair) ? holder_of(reader, pair[0], &symbol) : NULL;
        if (!function || pair[1] == UINT32_MAX)
            continue;
        if (attribute.name == ATTRIBUTE_REGISTERS && !symbol.st_value)
            function->registers = pair[1];
        if (attribute.name == ATTRIBUTE_FRAME_SIZE || attribute.name == ATTRIBUTE_LEAST_STACK) {
            function->has_stack = true;
            function->stack = pair[1] > function->stack ? pair[1] : function->stack;
        }
    }
}

static void read_own_attributes(CubinFunction *function, Text rest) {
    Attribute attribute;
    for (Text data; take_attribute(&rest, &attribute, &data);) {
        bool is_required = attribute.name == ATTRIBUTE_REQUIRED_THREADS;
        if (attribute.name == ATTRIBUTE_BARRIERS)
            function->barriers = attribute.value & 0xFF;
        else if (is_required || (attribute.name == ATTRIBUTE_MAX_THREADS && !function->requires_block))
            function->requires_block =
                bytes_load(data, 0, function->block, sizeof function->block) && is_required;
    }
}

static CubinFunction *function_after(const Reader *reader, Text name, Text prefix) {
    NameId id = text_take(&name, prefix) ? names_find(&reader->names, name) : NO_NAME;
    return id ? &reader->functions->items[id - 1] : NULL;
}

static void read_own_sections(const Reader *reader) {
    bool holds_reserve =
        reader->architecture.number >= FIRST_WITH_RESERVE && reader->file.header.e_type == ET_EXEC;
    for_each_item (section, &reader->file.sections) {
        CubinFunction *function;
        uint32_t size = (uint32_t)section->header.sh_size;
        if ((function = function_after(reader, section->name, TEXT(".nv.info."))))
            read_own_attributes(function, section->contents);
        else if ((function = function_after(reader, section->name, TEXT(".nv.shared."))))
            function->shared = holds_reserve && size >= RESERVED_SHARED ? size - RESERVED_SHARED : size;
    }
}

const char *cubin_figures(Arena *arena, Text bytes, Target architecture, CubinFunctions *functions) {
    Reader reader = {.architecture = architecture, .functions = functions};
    *functions = (CubinFunctions){0};
    const char *problem = elf_file_read(arena, bytes, &reader.file);
    if (problem)
        return problem;
    reader.by_section = ARENA_ARRAY(arena, size_t, reader.file.sections.count + 1);
    reader.symbols = elf_file_section(&reader.file, ".symtab");
    if (reader.file.header.e_machine != EM_CUDA || !cubin_is_whole(arena, bytes) ||
        !add_functions(arena, &reader, bytes.length))
        return "this cubin is cut short or damaged; build or fetch it again";
    mark_kernels(&reader);
    read_common_attributes(&reader, elf_file_section(&reader.file, ".nv.info"));
    read_own_sections(&reader);
    return NULL;
}
