#include "tool/info/info_report.h"
#include "tool/session/table.h"

#include <inttypes.h>

static const Column kernel_columns[] = {
    {"linkage", false}, {"%ntid", false}, {"launch bounds", false}, {"signature", false}, {"kernel", false}};
static const Column function_columns[] = {{"linkage", false},  {"%ntid", false},     {"address", false},
                                          {"contract", false}, {"signature", false}, {"function", false}};
static const Column prototype_columns[] = {{"line", true},       {"index", true},
                                           {"calls", true},      {"contract", false},
                                           {"signature", false}, {"prototype in", false}};

static const Column parameter_columns[] = {
    {".param", false}, {"type", false}, {"would pay as", false}, {"in kernel", false}};

static void add_header(Table *table, const Header *header) {
    Arena *arena = table->arena;
    Buffer settings = {0};
    for_each_item (setting, &header->settings) {
        buffer_format(arena, &settings, "%s%s", settings.count ? " " : "",
                      directive_spelling(setting->directive));
        for_each_item (value, &setting->values)
            buffer_format(arena, &settings, "%s %" PRIu64, value == setting->values.items ? "" : ",", *value);
    }
    table_add(table, buffer_text(arena, &settings).data);
    table_add(table, header->signature);
    table_add_name(table, header->name);
}

static const char *block_size_cell(BlockSizeUse use) {
    if (use.divides)
        return "divides";
    return use.reads ? "reads" : "";
}

static void add_function(Table *table, const ListedFunction *function) {
    const char *linkage = linkage_name(function->linkage);
    table_add(table, function->alias_of ? arena_format(table->arena, "%s alias", linkage) : linkage);
    table_add(table, block_size_cell(function->block_size));
    if (!function->is_kernel)
        table_add(table, function->address_taken ? "taken" : "");
    add_header(table, &function->header);
}

static void add_parameters(Table *table, const ListedFunction *kernel) {
    Arena *arena = table->arena;
    for_each_item (parameter, &kernel->parameters) {
        Buffer uses = {0};
        for (unsigned use = USE_DIVISOR; use; use >>= 1)
            if (parameter->uses & use)
                buffer_format(arena, &uses, "%s%s", uses.count ? ", " : "", use_name(use));
        table_add(table, parameter->is_field
                             ? arena_format(arena, "%u+%u", parameter->index, parameter->offset)
                             : arena_format(arena, "%u", parameter->index));
        table_add(table, directive_spelling(parameter->type));
        table_add(table, buffer_text(arena, &uses).data);
        if (parameter == kernel->parameters.items)
            table_add_name(table, kernel->header.name);
        else
            table_add(table, "\"");
    }
}

static void add_prototype(Table *table, const ListedPrototype *prototype) {
    uint32_t numbers[] = {prototype->header.line, prototype->index, prototype->calls};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_add(table, arena_format(table->arena, "%u", numbers[i]));
    add_header(table, &prototype->header);
}

static const char *reason_phrase(Arena *arena, ListedReason reason) {
    return reason.feature ? arena_format(arena, ", for %s on line %u", reason.feature, reason.line) : "";
}

static void print_lowest(Arena *arena, Buffer *out, const Inventory *inventory) {
    if (inventory->unknown.feature) {
        buffer_format(arena, out,
                      "  lowest header: cannot tell, as %s on line %u is unknown to this release\n",
                      inventory->unknown.feature, inventory->unknown.line);
        return;
    }
    buffer_format(arena, out, "  lowest version: %u.%u%s\n  lowest target: %s%s\n",
                  VERSION_ARG(inventory->lowest_version), reason_phrase(arena, inventory->version_reason),
                  target_name(inventory->lowest_target).text, reason_phrase(arena, inventory->target_reason));
}

void inventory_print(Arena *arena, Buffer *out, const Job *job, void *context) {
    (void)context;
    const Inventory *inventory = job->result;
    if (!inventory)
        return;
    buffer_format(arena, out, "%s%s: .version %u.%u, .target %s\n", job->index ? "\n" : "", job->unit->name,
                  VERSION_ARG(job->version), target_name(job->target).text);
    print_lowest(arena, out, inventory);

    Table kernels = TABLE_OF(arena, kernel_columns);
    Table functions = TABLE_OF(arena, function_columns);
    Table prototypes = TABLE_OF(arena, prototype_columns);
    Table parameters = TABLE_OF(arena, parameter_columns);
    for_each_item (function, &inventory->functions) {
        add_function(function->is_kernel ? &kernels : &functions, function);
        add_parameters(&parameters, function);
    }
    for_each_item (prototype, &inventory->prototypes)
        add_prototype(&prototypes, prototype);
    const Table *tables[] = {&kernels, &parameters, &functions, &prototypes};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        buffer_append(arena, out, text_of(tables[i]->cells.count ? "\n" : ""));
        table_print(tables[i], "  ", out);
    }
}
