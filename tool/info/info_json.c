#include "contract/demangle.h"
#include "tool/info/info_report.h"

static bool has_dimensions(Directive directive) {
    return directive == DIRECTIVE_REQNTID || directive == DIRECTIVE_MAXNTID ||
           directive == DIRECTIVE_REQNCTAPERCLUSTER;
}

static json_t *describe_value(const ListedSetting *setting, size_t index) {
    if (index >= setting->values.count)
        return index ? json_integer(1) : json_null();
    uint64_t value = setting->values.items[index];
    return value <= INT64_MAX ? json_integer((json_int_t)value) : json_real((double)value);
}

static json_t *describe_setting(const ListedSetting *setting) {
    if (directive_shape(setting->directive) == SHAPE_FLAG)
        return json_true();
    if (!has_dimensions(setting->directive))
        return describe_value(setting, 0);
    return json_pack("[ooo]", describe_value(setting, 0), describe_value(setting, 1),
                     describe_value(setting, 2));
}

static void add_header(json_t *entry, const Header *header) {
    json_t *directives = json_object();
    for_each_item (setting, &header->settings)
        json_object_set_new(directives, directive_spelling(setting->directive) + 1,
                            describe_setting(setting));
    json_object_set_new(entry, "line", json_count(header->line));
    json_object_set_new(entry, "signature", json_text(header->signature));
    json_object_set_new(entry, "directives", directives);
}

static json_t *describe_parameters(const ParameterUses *parameters) {
    json_t *list = json_array();
    for_each_item (parameter, parameters) {
        json_t *uses = json_array();
        for (unsigned use = USE_DIVISOR; use; use >>= 1)
            if (parameter->uses & use)
                json_array_append_new(uses, json_string(use_name(use)));
        json_array_append_new(
            list, json_pack("{sI so ss so}",                                                               //
                            "index", (json_int_t)parameter->index,                                         //
                            "offset", parameter->is_field ? json_integer(parameter->offset) : json_null(), //
                            "type", directive_spelling(parameter->type) + 1,                               //
                            "uses", uses));
    }
    return list;
}

static json_t *describe_function(Arena *scratch, const ListedFunction *function) {
    const char *name = function->header.name;
    json_t *entry = json_pack("{so so ss ss sb so sb sb sb}",                                      //
                              "name", json_text(name),                                             //
                              "demangled", json_text(demangle(scratch, text_of(name), true).data), //
                              "kind", function->is_kernel ? "kernel" : "function",                 //
                              "linkage", linkage_name(function->linkage),                          //
                              "defined", function->is_defined,                                     //
                              "alias_of", json_text(function->alias_of),                           //
                              "address_taken", function->address_taken,                            //
                              "reads_ntid", function->block_size.reads,                            //
                              "divides_by_ntid", function->block_size.divides);
    add_header(entry, &function->header);
    json_object_set_new(entry, "parameters", describe_parameters(&function->parameters));
    return entry;
}

static json_t *describe_prototype(const ListedPrototype *prototype) {
    json_t *entry = json_pack("{so sI sI}", "function", json_text(prototype->header.name), "index",
                              (json_int_t)prototype->index, "calls", (json_int_t)prototype->calls);
    add_header(entry, &prototype->header);
    return entry;
}

static json_t *describe_reason(ListedReason reason) {
    if (!reason.feature)
        return json_null();
    return json_pack("{so so}", "feature", json_text(reason.feature), "line", json_count(reason.line));
}

static json_t *describe_lowest(const Inventory *inventory) {
    return json_pack("{so so so so so}",                                           //
                     "version", json_version(inventory->lowest_version),           //
                     "version_reason", describe_reason(inventory->version_reason), //
                     "target", json_target(inventory->lowest_target),              //
                     "target_reason", describe_reason(inventory->target_reason),   //
                     "unknown", describe_reason(inventory->unknown));
}

void inventory_describe(const Job *job, json_t *entry, void *context) {
    Arena *scratch = context;
    const Inventory *inventory = job->result;
    json_t *functions = json_array();
    json_t *prototypes = json_array();
    json_object_set_new(entry, "lowest", inventory ? describe_lowest(inventory) : json_null());
    json_object_set_new(entry, "functions", functions);
    json_object_set_new(entry, "prototypes", prototypes);
    if (!inventory)
        return;
    for_each_item (function, &inventory->functions)
        json_array_append_new(functions, describe_function(scratch, function));
    for_each_item (prototype, &inventory->prototypes)
        json_array_append_new(prototypes, describe_prototype(prototype));
    arena_reset(scratch);
}
