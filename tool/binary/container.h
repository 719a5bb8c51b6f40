/* Files that hold PTX modules and are not one: fatbins, ELF files, archives and cuobjdump's dumps. Only
 * their lists are in memory. No offset or size in them is trusted. read.h makes one, and write.h writes it.
 */
#ifndef TOOL_BINARY_CONTAINER_H
#define TOOL_BINARY_CONTAINER_H

#include "base/diagnostic.h"
#include "isa/target.h"
#include "tool/binary/file_kind.h"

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
    Extent bytes;  /* the header, the payload and its padding */
    Compression compression;
    size_t stored_size, size; /* before and after decompression */
    Text recorded;            /* of PTX, the options for ptxas; of a cubin, a copy of its .nv.compat */

    /* For container_write. Each extent is a header with its payload. */
    bool is_replaced;
    Extent replacement; /* empty removes the entry */
    Extents additions;  /* to put before it */
} Entry;

static inline void entry_replace(Entry *entry, Extent replacement) {
    entry->is_replaced = true;
    entry->replacement = replacement;
}

static inline void entry_remove(Entry *entry) {
    entry_replace(entry, extent_of_zeros(0));
}

static inline bool entry_is_removed(const Entry *entry) {
    return entry->is_replaced && !entry->replacement.length;
}

/* The forms of one translation unit, of which the driver picks one: a fatbin, as a rule. */
typedef struct {
    size_t member;
    size_t section; /* in an ELF file */
    Extent bytes;
    size_t header_size;
    IndexRange entries;
    bool is_relocatable; /* it was compiled with -rdc */
} Bundle;

/* A file in an archive, or else the whole file. */
typedef struct {
    const char *name; /* NULL for the whole file */
    FileKind kind;
    Extent bytes;
    IndexRange bundles;
    size_t device_links;     /* how many of its fatbins are results of nvcc -dlink */
    const char *hidden_code; /* what else in it holds device code, in a form that is not read; or NULL */
} Member;

typedef struct Container {
    const char *name;
    FileKind kind;
    Extent bytes;
    VECTOR(Member) members;
    VECTOR(Bundle) bundles;
    VECTOR(Entry) entries;
} Container;

/* `entry` points at each entry of a bundle. */
#define for_each_entry(entry, container, bundle)                                                             \
    for (Entry *entry = (bundle)->entries.first < (bundle)->entries.end                                      \
                            ? &(container)->entries.items[(bundle)->entries.first]                           \
                            : NULL;                                                                          \
         entry && entry < (container)->entries.items + (bundle)->entries.end; entry++)

/* Starts a bundle for the entries that follow. */
void container_add_bundle(Arena *arena, Container *container, Bundle bundle);
void container_add_entry(Arena *arena, Container *container, Entry entry);

/* Whether container_write has anything to do in them. */
bool bundles_changed(const Container *container, IndexRange bundles);
/* The first of them, and those after it that lie in the same section. */
IndexRange bundles_of_one_section(const Container *container, IndexRange bundles);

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
