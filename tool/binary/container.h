/* Files that hold PTX modules and are not one: fatbins, ELF files, archives and cuobjdump's dumps. All
 * of it is in memory. No offset or size in them is trusted. */
#ifndef TOOL_BINARY_CONTAINER_H
#define TOOL_BINARY_CONTAINER_H

#include "base/diagnostic.h"
#include "isa/target.h"

typedef enum {
    FILE_OTHER,
    FILE_FATBIN,
    FILE_OBJECT,
    FILE_LINKED, /* a shared library or an executable */
    FILE_CUBIN,
    FILE_ARCHIVE,
    FILE_THIN_ARCHIVE,
    FILE_DUMP,
} FileKind;

/* As a fatbin numbers them. Others occur, and are opaque. */
enum { ENTRY_PTX = 1, ENTRY_CUBIN = 2, ENTRY_LTO_IR = 8 };

typedef enum { COMPRESSION_NONE, COMPRESSION_LZ4, COMPRESSION_ZSTD, COMPRESSION_UNKNOWN } Compression;

/* Some consecutive items of one of the container's lists. */
typedef struct {
    size_t first, end;
} IndexRange;

/* A PTX module, a cubin or something else. */
typedef struct {
    unsigned kind;
    Target target;
    size_t bundle;
    size_t number; /* from 1, among those of its kind in members of one name */
    Text header;   /* empty outside a fatbin */
    Text payload;  /* with its padding */
    Compression compression;
    size_t stored_size, size; /* before and after decompression */
    Text recorded;            /* of PTX, the options for ptxas; of a cubin, a copy of its .nv.compat */
    /* For container_write: the header and payload to put in its place. Empty removes the entry, and
     * no data keeps it. */
    Text replacement;
} Entry;

/* The forms of one translation unit, of which the driver picks one: a fatbin, as a rule. */
typedef struct {
    size_t member;
    size_t section; /* in an ELF file */
    Text bytes, header;
    IndexRange entries;
    bool is_relocatable; /* it was compiled with -rdc */
} Bundle;

/* A file in an archive, or else the whole file. */
typedef struct {
    const char *name; /* NULL for the whole file */
    FileKind kind;
    Text bytes;
    IndexRange bundles;
    bool registers_linked_code; /* it is, or includes, the result of nvcc -dlink */
    const char *hidden_code;    /* what else in it holds device code, in a form that is not read; or NULL */
} Member;

typedef struct Container {
    const char *name;
    FileKind kind;
    Text bytes;
    VECTOR(Member) members;
    VECTOR(Bundle) bundles;
    VECTOR(Entry) entries;
} Container;

/* How many bytes of a file's start file_kind needs. */
enum { FILE_KIND_PREFIX = 256 };
FileKind file_kind(Text start);

/* Borrows `name` and `bytes`. NULL after a `binary` error. */
Container *container_read(Arena *arena, const char *name, Text bytes, Diagnostics *diagnostics);

static inline bool container_is_writable(const Container *container) {
    return container->kind != FILE_LINKED && container->kind != FILE_DUMP;
}

/* The file with each entry's replacement in its place. False after a `binary` error. */
bool container_write(Arena *arena, const Container *container, Text *bytes, Diagnostics *diagnostics);

static inline const Member *entry_member(const Container *container, const Entry *entry) {
    return &container->members.items[container->bundles.items[entry->bundle].member];
}

/* libk.a(k.o), or k.o. */
const char *member_name(Arena *arena, const Container *container, const Member *member);
/* libk.a(k.o):2:sm_90. */
const char *entry_name(Arena *arena, const Container *container, const Entry *entry);

/* A `binary` error that no -W flag turns off, since the work cannot go on. */
Diagnostic *diagnose_container(Diagnostics *diagnostics, const char *name, const char *problem);

#endif
