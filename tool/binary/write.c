#include "tool/binary/write.h"

#include "tool/binary/archive.h"
#include "tool/binary/fatbin.h"
#include "tool/binary/linked_write.h"
#include "tool/binary/object_write.h"
#include "tool/binary/read.h"

static const char *write_member(Arena *arena, const Container *container, const Member *member,
                                Extent *bytes) {
    *bytes = member->bytes;
    if (!bundles_changed(container, member->bundles))
        return NULL;
    if (member->kind == FILE_OBJECT)
        return object_write(arena, container, member, bytes);
    if (member->kind == FILE_LINKED)
        return linked_write(arena, container, member, bytes);
    if (member->kind != FILE_FATBIN)
        return "only a fatbin, an object, a library or an executable can be rewritten";
    *bytes = fatbins_write(arena, container, member->bundles, member->bytes).bytes;
    return NULL;
}

/* Takes the next entry off `rest`, unless nothing is expected. */
static bool comes_next(const Container *written, IndexRange *rest, Extent expected, bool is_new) {
    if (!expected.length)
        return true;
    if (rest->first == rest->end)
        return false;
    const Entry *found = &written->entries.items[rest->first++];
    if (found->bytes.length != expected.length)
        return false;
    return extents_are_equal(extent_slice(found->bytes, 0, is_new ? expected.length : found->header.length),
                             extent_slice(expected, 0, is_new ? expected.length : found->header.length));
}

static bool bundle_reads_back(const Container *container, const Container *written, size_t index) {
    IndexRange rest = written->bundles.items[index].entries;
    for_each_entry (entry, container, &container->bundles.items[index]) {
        for_each_item (addition, &entry->additions)
            if (!comes_next(written, &rest, *addition, true))
                return false;
        if (!comes_next(written, &rest, entry->is_replaced ? entry->replacement : entry->bytes,
                        entry->is_replaced))
            return false;
    }
    return rest.first == rest.end;
}

static bool reads_back(Arena *arena, const Container *container, Extent bytes) {
    static const DiagnosticPolicy usual;
    Arena *scratch = arena_child(arena);
    const Container *written =
        container_open(scratch, "", bytes, &(Diagnostics){.arena = scratch, .policy = &usual});
    bool is_right = written && written->members.count == container->members.count &&
                    written->bundles.count == container->bundles.count;
    for (size_t i = 0; is_right && i < container->bundles.count; i++)
        is_right = bundle_reads_back(container, written, i);
    arena_release(scratch);
    return is_right;
}

/* Sets `where` to the member at fault. */
static const char *write_file(Arena *arena, const Container *container, Extent *bytes, const char **where) {
    Extent *contents = ARENA_ARRAY(arena, Extent, container->members.count);
    for (size_t i = 0; i < container->members.count; i++) {
        const char *problem = write_member(arena, container, &container->members.items[i], &contents[i]);
        if (problem) {
            *where = member_name(arena, container, &container->members.items[i]);
            return problem;
        }
    }
    if (container->kind == FILE_ARCHIVE)
        return archive_write(arena, container, contents, bytes);
    *bytes = contents[0];
    return NULL;
}

bool container_write(Arena *arena, const Container *container, Extent *bytes, Diagnostics *diagnostics) {
    *bytes = container->bytes;
    if (!bundles_changed(container, (IndexRange){0, container->bundles.count}))
        return true;
    const char *where = container->name;
    const char *problem = write_file(arena, container, bytes, &where);
    if (!problem && !reads_back(arena, container, *bytes))
        problem = "the rewritten file does not read back as it should, so it is not used; build it under "
                  "'ptxrw wrap'";
    if (container_is_unreadable(container, diagnostics))
        return false;
    if (problem)
        diagnose_container(diagnostics, where, problem);
    return !problem;
}
