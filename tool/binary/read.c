#include "tool/binary/read.h"

#include "base/names.h"
#include "tool/binary/archive.h"
#include "tool/binary/cubin.h"
#include "tool/binary/dump.h"
#include "tool/binary/fatbin.h"
#include "tool/binary/object_read.h"
#include "tool/system/file.h"

/* An archive may have several members of one name, so they share a count, which keeps names apart. */
static void number_entries(Arena *arena, Container *container) {
    struct {
        size_t modules, others;
    } *counts = arena_zeroed(arena, container->members.count + 1, sizeof *counts);
    NameTable names = {0};
    for_each_item (entry, &container->entries) {
        const char *member = entry_member(container, entry)->name;
        NameId id = member ? names_intern(arena, &names, text_of(member)) : NO_NAME;
        entry->number = entry->kind == ENTRY_PTX ? ++counts[id].modules : ++counts[id].others;
    }
}

static const char *read_cubin(Arena *arena, Arena *scratch, Container *container, size_t member) {
    Extent bytes = container->members.items[member].bytes;
    Cubin cubin;
    const char *problem = cubin_inspect(scratch, extent_text(scratch, bytes), &cubin);
    if (problem)
        return problem;
    container_add_bundle(arena, container,
                         (Bundle){.member = member, .is_relocatable = cubin.is_relocatable});
    container_add_entry(arena, container,
                        (Entry){.kind = ENTRY_CUBIN,
                                .target = {.number = (uint16_t)cubin.number},
                                .bytes = bytes,
                                .stored_size = bytes.length,
                                .size = bytes.length});
    return NULL;
}

static const char *read_member(Arena *arena, Arena *scratch, Container *container, size_t index) {
    Member *member = &container->members.items[index];
    switch (member->kind) {
    case FILE_FATBIN:
        return fatbins_read(arena, container, member->bytes, (Bundle){.member = index});
    case FILE_OBJECT:
    case FILE_LINKED:
        return object_read(arena, scratch, container, index);
    case FILE_CUBIN:
        return read_cubin(arena, scratch, container, index);
    case FILE_ARCHIVE:
        return "this is an archive within an archive; take it out with 'ar x', and name it as an input";
    case FILE_THIN_ARCHIVE:
        return "a thin archive holds only the names of its members; name those files instead";
    default:
        member->hidden_code = bitcode_hidden_code(member->bytes);
        return NULL;
    }
}

static const char *list_members(Arena *arena, Container *container) {
    if (container->kind == FILE_OTHER)
        return "this is not a fatbin, an ELF file, an archive or a dump from cuobjdump";
    if (container->kind == FILE_ARCHIVE)
        return archive_read(arena, container);
    if (container->kind == FILE_DUMP)
        return dump_read(arena, container);
    VECTOR_PUSH(arena, &container->members, (Member){.kind = container->kind, .bytes = container->bytes});
    return NULL;
}

bool container_is_unreadable(const Container *container, Diagnostics *diagnostics) {
    int error = extent_error(container->bytes);
    if (error)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(container->name), "cannot read: %s",
                 file_error_text(error));
    return error;
}

static bool read_members(Arena *arena, Container *container, Diagnostics *diagnostics) {
    Arena *scratch = arena_child(arena);
    bool is_sound = true;
    for (size_t i = 0; i < container->members.count; i++) {
        const char *problem = read_member(arena, scratch, container, i);
        arena_reset(scratch);
        if (container_is_unreadable(container, diagnostics))
            return false;
        if (problem)
            diagnose_container(diagnostics, member_name(arena, container, &container->members.items[i]),
                               problem);
        is_sound &= !problem;
    }
    arena_release(scratch);
    return is_sound;
}

Container *container_open(Arena *arena, const char *name, Extent bytes, Diagnostics *diagnostics) {
    Container *container = ARENA_NEW(arena, Container);
    *container = (Container){.name = name, .kind = file_kind(bytes), .bytes = bytes};
    const char *problem = list_members(arena, container);
    if (container_is_unreadable(container, diagnostics))
        return NULL;
    if (problem)
        diagnose_container(diagnostics, name, problem);
    if (problem || !read_members(arena, container, diagnostics))
        return NULL;
    number_entries(arena, container);
    return container;
}

bool holds_device_code(Arena *scratch, Extent bytes) {
    static const DiagnosticPolicy usual;
    FileKind kind = file_kind(bytes);
    if (kind == FILE_OTHER || kind == FILE_DUMP || kind == FILE_THIN_ARCHIVE)
        return false;
    const Container *container =
        container_open(scratch, "", bytes, &(Diagnostics){.arena = scratch, .policy = &usual});
    if (!container)
        return kind == FILE_CUBIN || extent_includes(bytes, TEXT(FATBIN_MAGIC));
    if (container->entries.count)
        return true;
    for_each_item (member, &container->members)
        if (member->hidden_code || object_loose_fatbins(scratch, member))
            return true;
    return false;
}
