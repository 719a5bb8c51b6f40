/* NVIDIA does not document this; it was read off the cubins of CUDA 13.0 to 13.3.
 *
 * .nv.callgraph and .nv.prototype hold pairs of 32-bit numbers: a symbol, and the offset of a prototype in
 * .strtab. The call graph has several parts, each after a pair of 0 and the part's negative number.
 * A prototype is "#", the result and parameters, and for a contract "|" and masks of registers:
 *
 *     #ii|1p4r22sBx00000003sRx7fff...ff00fff9     b32(b32) .abi_preserve 8 .abi_preserve_control 2 */
#include "tool/wrap/call_sides.h"

#include "tool/binary/bytes.h"

enum { PART_ADDRESS_TAKEN = -2, PART_INDIRECT_CALLS = -3 };
enum { FIRST_PRESERVED_REGISTER = 16, BITS_IN_DIGIT = 4 };

typedef struct {
    uint32_t symbol;
    int32_t prototype;
} Pair;

/* "i" is b32, "l3" is b64[3]. A letter that is not known stays, and so equals only itself. */
static const char *append_type(Arena *arena, Buffer *out, const char *at) {
    static const char *const types[] = {['v'] = "void", ['b'] = "b8",  ['h'] = "b16", ['i'] = "b32",
                                        ['f'] = "b32",  ['l'] = "b64", ['d'] = "b64", ['x'] = "b128"};
    unsigned char letter = (unsigned char)*at;
    const char *type = letter < COUNT_OF(types) ? types[letter] : NULL;
    buffer_append(arena, out, type ? text_of(type) : (Text){at, 1});
    Text count = {at + 1, strspn(at + 1, "0123456789")};
    if (count.length)
        buffer_format(arena, out, "[%.*s]", text_is(count, "0") ? 0 : (int)count.length, count.data);
    return count.data + count.length;
}

static const char *signature_in(Arena *arena, const char *prototype) {
    Buffer out = {0};
    const char *at = append_type(arena, &out, prototype + 1);
    buffer_append(arena, &out, TEXT("("));
    for (const char *first = at; *at && *at != '|'; at = append_type(arena, &out, at))
        buffer_append(arena, &out, at == first ? TEXT("") : TEXT(","));
    buffer_append(arena, &out, TEXT(")"));
    return buffer_text(arena, &out).data;
}

/* How many bits of the mask after `label`, from bit `first` up, have this value. */
static int32_t run_in_mask(const char *prototype, const char *label, size_t first, unsigned value) {
    static const char digits[] = "0123456789abcdef";
    const char *mask = strstr(prototype, label);
    if (!mask)
        return ABI_ABSENT;
    mask += strlen(label);
    size_t length = strspn(mask, digits), bit = first;
    for (; bit < length * BITS_IN_DIGIT; bit++) {
        unsigned digit = (unsigned)(strchr(digits, mask[length - 1 - bit / BITS_IN_DIGIT]) - digits);
        if ((digit >> bit % BITS_IN_DIGIT & 1) != value)
            break;
    }
    return (int32_t)(bit - first);
}

static Abi abi_in(const char *prototype) {
    int32_t preserved = run_in_mask(prototype, "sRx", FIRST_PRESERVED_REGISTER, 0);
    /* The driver's functions have the default spelt out. */
    return (Abi){{[SETTING_ABI_PRESERVE] = preserved > MAX_ABI_PRESERVE ? ABI_ABSENT : preserved,
                  [SETTING_ABI_PRESERVE_CONTROL] = run_in_mask(prototype, "sBx", 0, 1)}};
}

typedef struct {
    Arena *arena;
    Text symbols, strings;
    const char *file;
    CallSides *sides;
} Reader;

static void add_side(const Reader *reader, Role role, Pair pair) {
    Elf64_Sym symbol;
    Text written = bytes_string(reader->strings, (uint32_t)pair.prototype);
    if (written.length < 2 || written.data[0] != '#' ||
        !bytes_load(reader->symbols, (uint64_t)pair.symbol * sizeof symbol, &symbol, sizeof symbol))
        return;
    const char *prototype = arena_string(reader->arena, written);
    VECTOR_PUSH(
        reader->arena, reader->sides,
        (CallSide){.role = role,
                   .function = arena_string(reader->arena, bytes_string(reader->strings, symbol.st_name)),
                   .file = reader->file,
                   .signature = signature_in(reader->arena, prototype),
                   .abi = abi_in(prototype)});
}

void call_sides_read(Arena *arena, const ElfFile *cubin, const char *file, CallSides *sides) {
    Reader reader = {arena, elf_file_section(cubin, ".symtab"), elf_file_section(cubin, ".strtab"), file,
                     sides};
    Text graph = elf_file_section(cubin, ".nv.callgraph");
    Text prototypes = elf_file_section(cubin, ".nv.prototype");
    int32_t part = 0;
    Pair pair;
    for (size_t at = 0; bytes_load(graph, at, &pair, sizeof pair); at += sizeof pair) {
        if (!pair.symbol)
            part = pair.prototype;
        else if (part == PART_ADDRESS_TAKEN || part == PART_INDIRECT_CALLS)
            add_side(&reader, part == PART_ADDRESS_TAKEN ? ROLE_ADDRESS_TAKEN : ROLE_INDIRECT_CALL, pair);
    }
    for (size_t at = 0; bytes_load(prototypes, at, &pair, sizeof pair); at += sizeof pair)
        add_side(&reader, ROLE_PUBLIC, pair);
}
