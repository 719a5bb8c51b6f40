#include "tool/binary/container.h"

#include "base/names.h"
#include "tool/binary/bytes.h"
#include "tool/binary/formats.h"

#include <ar.h>
#include <elf.h>

static FileKind elf_kind_of(Text start) {
    Elf64_Ehdr header;
    if (!bytes_load(start, 0, &header, sizeof header))
        return FILE_OBJECT; /* whose reader says what is wrong */
    if (header.e_machine == EM_CUDA)
        return FILE_CUBIN;
    return header.e_type == ET_REL ? FILE_OBJECT : FILE_LINKED;
}

FileKind file_kind(Text start) {
    if (text_starts_with(start, TEXT(FATBIN_MAGIC)))
        return FILE_FATBIN;
    if (text_starts_with(start, TEXT(ELFMAG)))
        return elf_kind_of(start);
    if (text_starts_with(start, TEXT(ARMAG)))
        return FILE_ARCHIVE;
    if (text_starts_with(start, TEXT("!<thin>\n")))
        return FILE_THIN_ARCHIVE;
    return is_dump(start) ? FILE_DUMP : FILE_OTHER;
}

const char *member_name(Arena *arena, const Container *container, const Member *member) {
    return member->name ? arena_format(arena, "%s(%s)", container->name, member->name) : container->name;
}

const char *entry_name(Arena *arena, const Container *container, const Entry *entry) {
    return arena_format(arena, "%s:%zu:%s", member_name(arena, container, entry_member(container, entry)),
                        entry->number, target_name(entry->target).text);
}

Diagnostic *diagnose_container(Diagnostics *diagnostics, const char *name, const char *problem) {
    static const DiagnosticPolicy unadjusted;
    const DiagnosticPolicy *policy = diagnostics->policy;
    diagnostics->policy = &unadjusted;
    Diagnostic *diagnostic = diagnose(diagnostics, DIAGNOSTIC_BINARY, IN_FILE(name), "%s", problem);
    diagnostics->policy = policy;
    return diagnostic;
}

void container_add_bundle(Arena *arena, Container *container, Bundle bundle) {
    IndexRange *of_member = &container->members.items[bundle.member].bundles;
    if (of_member->first == of_member->end)
        of_member->first = container->bundles.count;
    bundle.entries = (IndexRange){container->entries.count, container->entries.count};
    VECTOR_PUSH(arena, &container->bundles, bundle);
    of_member->end = container->bundles.count;
}

void container_add_entry(Arena *arena, Container *container, Entry entry) {
    entry.bundle = container->bundles.count - 1;
    VECTOR_PUSH(arena, &container->entries, entry);
    VECTOR_LAST(&container->bundles).entries.end = container->entries.count;
}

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

static const char *read_member(Arena *arena, Container *container, size_t index) {
    Member *member = &container->members.items[index];
    switch (member->kind) {
    case FILE_FATBIN:
        return fatbins_read(arena, container, member->bytes, (Bundle){.member = index});
    case FILE_OBJECT:
    case FILE_LINKED:
        return object_read(arena, container, index);
    case FILE_CUBIN:
        return cubin_read(arena, container, index);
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

static void diagnose_member(Arena *arena, const Container *container, size_t member, const char *problem,
                            Diagnostics *diagnostics) {
    diagnose_container(diagnostics, member_name(arena, container, &container->members.items[member]),
                       problem);
}

Container *container_read(Arena *arena, const char *name, Text bytes, Diagnostics *diagnostics) {
    Container *container = ARENA_NEW(arena, Container);
    *container = (Container){.name = name, .kind = file_kind(bytes), .bytes = bytes};
    const char *problem = list_members(arena, container);
    if (problem) {
        diagnose_container(diagnostics, name, problem);
        return NULL;
    }
    bool is_sound = true;
    for (size_t i = 0; i < container->members.count; i++) {
        problem = read_member(arena, container, i);
        if (problem)
            diagnose_member(arena, container, i, problem, diagnostics);
        is_sound &= !problem;
    }
    number_entries(arena, container);
    return is_sound ? container : NULL;
}

static const char *write_member(Arena *arena, const Container *container, const Member *member, Text *bytes) {
    *bytes = member->bytes;
    if (!bundles_changed(container, member->bundles))
        return NULL;
    if (member->kind == FILE_OBJECT)
        return object_write(arena, container, member, bytes);
    if (member->kind != FILE_FATBIN)
        return "only a fatbin or an unlinked object can be rewritten; take this member out of the archive";
    *bytes = fatbins_write(arena, container, member->bundles, member->bytes, &(Moves){0});
    return NULL;
}

bool container_write(Arena *arena, const Container *container, Text *bytes, Diagnostics *diagnostics) {
    Text *contents = ARENA_ARRAY(arena, Text, container->members.count);
    for (size_t i = 0; i < container->members.count; i++) {
        const char *problem = write_member(arena, container, &container->members.items[i], &contents[i]);
        if (problem) {
            diagnose_member(arena, container, i, problem, diagnostics);
            return false;
        }
    }
    if (container->kind != FILE_ARCHIVE) {
        *bytes = contents[0];
        return true;
    }
    const char *problem = archive_write(arena, container, contents, bytes);
    if (problem)
        diagnose_container(diagnostics, container->name, problem);
    return !problem;
}
