/* One program writes and reads a record, so it holds structs as they lie in memory, each followed by what it
 * points to. The same functions carry it in both directions. */
#include "tool/wrap/records.h"

#include "tool/session/session.h"
#include "tool/system/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define RECORD_PREFIX "record-"

typedef struct {
    Arena *arena;
    bool reads;
    Buffer out;
    Text in; /* past its end, there are zeros */
} Wire;

static void carry(Wire *wire, void *data, size_t size) {
    if (!wire->reads) {
        buffer_append(wire->arena, &wire->out, (Text){data, size});
        return;
    }
    size_t available = size < wire->in.length ? size : wire->in.length;
    memset(data, 0, size);
    memcpy(data, wire->in.data, available);
    wire->in = text_after(wire->in, available);
}

/* For a pointer that has been carried, and so tells whether there is anything behind it. */
static void *carry_target(Wire *wire, const void *pointer, size_t count, size_t size) {
    if (!pointer)
        return NULL;
    void *target = wire->reads ? arena_zeroed(wire->arena, count + 1, size) : (void *)pointer;
    if (count)
        carry(wire, target, count * size);
    return target;
}

#define CARRY_ITEMS(wire, vector)                                                                            \
    ((vector)->capacity = (vector)->count,                                                                   \
     (vector)->items =                                                                                       \
         carry_target(wire, (vector)->items, (vector)->count, sizeof(__typeof__(*(vector)->items))))

static void carry_string(Wire *wire, const char **string) {
    size_t length = *string && !wire->reads ? strlen(*string) : 0;
    carry(wire, &length, sizeof length);
    *string = carry_target(wire, *string, length, 1);
}

static void carry_location(Wire *wire, Location *location) {
    carry_string(wire, &location->file);
    location->excerpt.data = carry_target(wire, location->excerpt.data, location->excerpt.length, 1);
}

static void carry_diagnostics(Wire *wire, Diagnostics *diagnostics) {
    CARRY_ITEMS(wire, &diagnostics->listed);
    for_each_item (listed, &diagnostics->listed) {
        Diagnostic *diagnostic = *listed = carry_target(wire, *listed, 1, sizeof *diagnostic);
        if (!diagnostic) /* past the end of the record */
            continue;
        carry_location(wire, &diagnostic->location);
        carry_string(wire, &diagnostic->message);
        for (Note **link = &diagnostic->notes; (*link = carry_target(wire, *link, 1, sizeof **link));
             link = &(*link)->next) {
            carry_location(wire, &(*link)->location);
            carry_string(wire, &(*link)->message);
        }
    }
}

/* Of a Wrap that was read, only the lists may be used. */
static void carry_record(Wire *wire, Wrap *wrap, Diagnostics *shared) {
    carry(wire, wrap, sizeof *wrap);
    CARRY_ITEMS(wire, &wrap->modules);
    for_each_item (module, &wrap->modules) {
        carry_string(wire, &module->name);
        carry_string(wire, &module->path);
        carry_string(wire, &module->exposed_signature);
        carry_diagnostics(wire, &module->diagnostics);
    }
    CARRY_ITEMS(wire, &wrap->verdicts);
    for_each_item (verdict, &wrap->verdicts) {
        carry_string(wire, &verdict->path);
        carry_string(wire, &verdict->rejection);
    }
    CARRY_ITEMS(wire, &wrap->rule_uses);
    carry(wire, shared, sizeof *shared);
    carry_diagnostics(wire, shared);
}

void diagnostics_append(Diagnostics *to, const Diagnostics *from) {
    Diagnostics copy = *from;
    Wire wire = {.arena = to->arena};
    carry_diagnostics(&wire, &copy);
    wire = (Wire){.arena = to->arena, .reads = true, .in = buffer_text(to->arena, &wire.out)};
    carry_diagnostics(&wire, &copy);
    if (to->shown == to->listed.count)
        to->shown += copy.shown;
    for_each_item (diagnostic, &copy.listed)
        VECTOR_PUSH(to->arena, &to->listed, *diagnostic);
    to->errors += copy.errors;
    to->verifier_errors += copy.verifier_errors;
    to->warnings += copy.warnings;
    to->unlisted += copy.unlisted;
    to->status = status_merge(to->status, copy.status);
}

/* It gets its name only once it is whole. */
static int write_record(Arena *arena, const char *folder, Text record) {
    char *draft = arena_format(arena, "%s/." RECORD_PREFIX "XXXXXX", folder);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return errno;
    int error = file_write_pieces(descriptor, &record, 1);
    close(descriptor);
    return error || !link(draft, path_join(arena, folder, basename(draft) + 1)) ? error : errno;
}

void record_leave(Wrap *wrap) {
    Wire wire = {.arena = wrap->arena};
    carry_record(&wire, wrap, &wrap->invocation->diagnostics);
    int error = write_record(wrap->arena, wrap->outer_folder, buffer_text(wrap->arena, &wire.out));
    if (error)
        diagnose(&wrap->invocation->diagnostics, DIAGNOSTIC_SYSTEM, IN_FILE(wrap->outer_folder),
                 "cannot write: %s", file_error_text(error));
}

static void add_record(Wrap *wrap, Text record) {
    Wrap inner;
    Diagnostics shared;
    carry_record(&(Wire){.arena = wrap->arena, .reads = true, .in = record}, &inner, &shared);
    for_each_item (module, &inner.modules) {
        module->text = module->rewritten = (Text){0};
        module->diagnostics.arena = wrap->arena;
        module->diagnostics.policy = &wrap->invocation->rewrite.policy;
        VECTOR_PUSH(wrap->arena, &wrap->modules, *module);
    }
    for_each_item (verdict, &inner.verdicts)
        VECTOR_PUSH(wrap->arena, &wrap->verdicts, *verdict);
    for (size_t rule = 0; rule < inner.rule_uses.count && rule < wrap->rule_uses.count; rule++)
        wrap->rule_uses.items[rule] |= inner.rule_uses.items[rule];
    diagnostics_append(&wrap->invocation->diagnostics, &shared);
}

typedef struct {
    Wrap *wrap;
    struct dirent **entries;
    int count;
    size_t records;
} Collection;

static void read_records(void *context) {
    Collection *collection = context;
    Wrap *wrap = collection->wrap;
    for (int i = 0; i < collection->count; i++) {
        Text record;
        if (file_read(wrap->arena, path_join(wrap->arena, wrap->folder, collection->entries[i]->d_name),
                      SIZE_MAX / 2, &record))
            continue;
        add_record(wrap, record);
        collection->records++;
    }
}

static int is_record(const struct dirent *entry) {
    return after_prefix(entry->d_name, RECORD_PREFIX) != NULL;
}

static int by_name(const void *a, const void *b) {
    return strverscmp(((const WrappedModule *)a)->name, ((const WrappedModule *)b)->name);
}

size_t records_collect(Wrap *wrap) {
    session_show_diagnostics(wrap->invocation);
    Collection collection = {.wrap = wrap};
    collection.count = scandir(wrap->folder, &collection.entries, is_record, alphasort);
    bool fitted = arena_try(wrap->arena, read_records, &collection);
    for (int i = 0; i < collection.count; i++)
        free(collection.entries[i]);
    free((void *)collection.entries);
    if (!fitted)
        arena_fail(wrap->arena);
    if (wrap->modules.count)
        qsort(wrap->modules.items, wrap->modules.count, sizeof(WrappedModule), by_name);
    return collection.records;
}
