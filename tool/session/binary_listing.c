#include "tool/session/binary_listing.h"

#include "tool/batch/transaction.h"
#include "tool/binary/container.h"
#include "tool/session/table.h"

#include <stdlib.h>

typedef struct {
    unsigned kind;
    Target target;
    size_t count, bytes; /* as they are stored */
} Sum;

typedef VECTOR(Sum) Sums;

static uint64_t rank_of(const Sum *sum) {
    return (uint64_t)sum->kind << 32 | (uint64_t)sum->target.number << 8 | (unsigned char)sum->target.suffix;
}

static int by_rank(const void *a, const void *b) {
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static Sums sums_of(Arena *arena, const Container *container) {
    Sums each = {0}, sums = {0};
    for_each_item (entry, &container->entries)
        VECTOR_PUSH(arena, &each, (Sum){entry->kind, entry->target, 1, entry->bytes.length});
    if (each.count)
        qsort(each.items, each.count, sizeof(Sum), by_rank);
    for_each_item (next, &each) {
        if (!sums.count || by_rank(next, &VECTOR_LAST(&sums)))
            VECTOR_PUSH(arena, &sums, (Sum){.kind = next->kind, .target = next->target});
        VECTOR_LAST(&sums).count++;
        VECTOR_LAST(&sums).bytes += next->bytes;
    }
    return sums;
}

static const char *kind_name(unsigned kind) {
    return kind == ENTRY_PTX      ? "ptx"
           : kind == ENTRY_CUBIN  ? "cubin"
           : kind == ENTRY_LTO_IR ? "lto"
                                  : "unknown";
}

static void print_binary(Arena *arena, Buffer *out, const Container *container) {
    static const Column columns[] = {{"kind", false}, {"target", false}, {"count", true}, {"bytes", true}};
    Table table = TABLE_OF(arena, columns);
    Sums sums = sums_of(arena, container);
    for_each_item (sum, &sums) {
        table_add(&table, kind_name(sum->kind));
        table_add(&table, arena_format(arena, "%s", target_name(sum->target).text));
        table_add(&table, arena_format(arena, "%zu", sum->count));
        table_add(&table, arena_format(arena, "%zu", sum->bytes));
    }
    buffer_format(arena, out, "%s: %zu entr%s\n", container->name, container->entries.count,
                  container->entries.count == 1 ? "y" : "ies");
    table_print(&table, "  ", out);
}

void binaries_print(Batch *batch) {
    Buffer out = {0};
    for_each_item (input, &batch->inputs.files)
        if (input->container)
            print_binary(batch->arena, &out, input->container);
    if (out.count)
        write_whole_file("-", &(Text){out.items, out.count}, 1, batch->diagnostics);
}

json_t *binaries_describe(Arena *arena, const Batch *batch) {
    json_t *binaries = json_array();
    for_each_item (input, &batch->inputs.files) {
        if (!input->container)
            continue;
        json_t *entries = json_array();
        Sums sums = sums_of(arena, input->container);
        for_each_item (sum, &sums)
            json_array_append_new(entries,
                                  json_pack("{ss so sI sI}", "kind", kind_name(sum->kind), "target",
                                            json_target(sum->target), "count", (json_int_t)sum->count,
                                            "bytes", (json_int_t)sum->bytes));
        json_array_append_new(binaries,
                              json_pack("{so so}", "name", json_text(input->name), "entries", entries));
    }
    return binaries;
}
