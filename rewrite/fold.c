/* A kernel with .reqntid launches with that block size or not at all, so a read of %ntid in it, or
 * in a function that only such kernels reach, is a constant. Likewise for clusters. */
#include "rewrite/fold.h"

#include "rewrite/fold_remarks.h"
#include "tree/access.h"
#include "tree/constant.h"
#include "tree/edit.h"

enum { COMPONENTS = 4, MAX_VECTOR_ELEMENTS = 256 };

typedef struct {
    Extent extent; /* of its first component */
    bool is_vector;
    bool is_index; /* it counts up to the extent, and so is 0 where that is 1 */
} Foldable;

static const Foldable foldables[SPECIAL_OTHER] = {
    [SPECIAL_TID] = {EXTENT_BLOCK, .is_vector = true, .is_index = true},
    [SPECIAL_NTID] = {EXTENT_BLOCK, .is_vector = true},
    [SPECIAL_CLUSTER_CTAID] = {EXTENT_CLUSTER, .is_vector = true, .is_index = true},
    [SPECIAL_CLUSTER_NCTAID] = {EXTENT_CLUSTER, .is_vector = true},
    [SPECIAL_CLUSTER_CTARANK] = {EXTENT_CLUSTER_BLOCKS, .is_index = true},
    [SPECIAL_CLUSTER_NCTARANK] = {.extent = EXTENT_CLUSTER_BLOCKS},
};

struct Folder {
    Rewrite *rewrite;
    Module *module;
    LaunchSizes sizes;
    VECTOR(struct KnownRead) buffer;
    /* The function in hand. */
    const Symbol *symbol;
    Facts facts;
    Temporaries *temporaries;
};

static Statement *statement_of(const Folder *folder, const SpecialRead *read) {
    return &folder->symbol->definition->body.items[read->statement];
}

static Operand *operand_of(const Folder *folder, const SpecialRead *read) {
    return &statement_of(folder, read)->operands[read->node];
}

static NameId name_of(const Folder *folder, const SpecialRead *read) {
    return name_facts(folder->module, operand_of(folder, read)->value)->base;
}

static bool is_wanted(const Folder *folder, const SpecialRead *read) {
    return read->special != SPECIAL_OTHER &&
           (foldables[read->special].extent == EXTENT_BLOCK || folder->rewrite->options->fold_clusters);
}

static void add_facts(Folder *folder, const SpecialRead *read) {
    const Foldable *foldable = &foldables[read->special];
    for (int component = 0; component < (foldable->is_vector ? COMPONENTS : 1); component++) {
        if (read->component != COMPONENT_NONE && read->component != component)
            continue;
        LaunchSize size = launch_size(&folder->sizes, folder->symbol, foldable->extent + component);
        Range range = foldable->is_index ? (Range){0, size.size - (size.size > 0)} : range_of(size.size);
        SpecialFact fact = {name_of(folder, read), foldable->is_vector ? component : COMPONENT_NONE, range};
        if (size.verdict == SIZE_KNOWN)
            facts_set_special(folder->rewrite->scratch, &folder->facts, fact);
    }
}

const Facts *folder_enter(Folder *folder, const Symbol *symbol) {
    folder->symbol = symbol;
    folder->facts.specials.count = 0;
    for_each_item (read, &symbol->references.special_reads)
        if (is_wanted(folder, read))
            add_facts(folder, read);
    return &folder->facts;
}

static bool component_value(Folder *folder, const SpecialRead *read, int component, uint32_t *value) {
    const Foldable *foldable = &foldables[read->special];
    const Range *range = facts_of_special(&folder->facts, name_of(folder, read),
                                          foldable->is_vector ? component : COMPONENT_NONE);
    if (!range && !foldable->is_index && statement_of(folder, read)->change != CHANGE_INSERTED)
        remark_unknown_size(folder->rewrite, &folder->sizes, folder->symbol, operand_of(folder, read),
                            foldable->extent + component);
    *value = range ? (uint32_t)range->low : 0;
    return range && range_is_constant(*range);
}

/* Gives one value, or four for a whole vector. 0 if it is not known. */
static unsigned read_values(Folder *folder, const SpecialRead *read, uint32_t values[COMPONENTS]) {
    if (read->special == SPECIAL_OTHER)
        return 0;
    const Foldable *foldable = &foldables[read->special];
    if (!is_wanted(folder, read)) {
        const Operand *operand = operand_of(folder, read);
        if (!foldable->is_index)
            remark(folder->rewrite, operand->span, "%.*s was not folded: cluster sizes need --fold-clusters",
                   TEXT_ARG(operand_text(folder->module, operand)));
        return 0;
    }
    if (read->component != COMPONENT_NONE)
        return foldable->is_vector && read->component >= 0 &&
               component_value(folder, read, read->component, values);

    int count = foldable->is_vector ? COMPONENTS : 1;
    for (int component = 0; component < count; component++)
        if (!component_value(folder, read, component, &values[component]))
            return 0;
    return (unsigned)count;
}

static void replace(Folder *folder, const SpecialRead *read, const Operand *replacement) {
    edit_replace_operand(folder->module, &folder->symbol->definition->body, statement_of(folder, read),
                         operand_of(folder, read), replacement);
    folder->rewrite->counts.reads_folded++;
}

static void replace_with_values(Folder *folder, const SpecialRead *read, const uint32_t *values,
                                unsigned count) {
    const Operand *operand = operand_of(folder, read);
    Text name = operand_text(folder->module, operand);
    if (count == 1)
        remark(folder->rewrite, operand->span, "folded %.*s to %u", TEXT_ARG(name), values[0]);
    else
        remark(folder->rewrite, operand->span, "folded %.*s to {%u, %u, %u, %u}", TEXT_ARG(name), values[0],
               values[1], values[2], values[3]);
    Operand vector[1 + COMPONENTS] = {make_parent(OPERAND_VECTOR, COMPONENTS)};
    for (unsigned i = 0; i < count; i++)
        vector[1 + i] = make_unsigned(folder->module, values[i]);
    replace(folder, read, count == 1 ? vector + 1 : vector);
}

static void replace_with_register(Folder *folder, const SpecialRead *read, uint32_t value) {
    Module *module = folder->module;
    const Operand *operand = operand_of(folder, read);
    remark(folder->rewrite, operand->span, "folded %.*s to %u, by way of a register",
           TEXT_ARG(operand_text(module, operand)), value);
    Operand move[] = {temporary_new(folder->temporaries, 32), make_unsigned(module, value)};
    edit_insert_before(module, &folder->symbol->definition->body, read->statement,
                       make_statement(module, STATEMENT_INSTRUCTION, module_name(module, "mov.b32"), move,
                                      COUNT_OF(move), statement_of(folder, read)->span));
    replace(folder, read, &move[0]);
}

/* The { } that holds the operand, unless that may be written. */
static const Operand *enclosing_vector(const Module *module, const Statement *statement,
                                       const Operand *operand) {
    const Operand *parent = operand;
    while (parent > statement->operands && operand_is_leaf(parent) && operand - parent < MAX_VECTOR_ELEMENTS)
        parent--;
    if (parent->kind != OPERAND_VECTOR || operand >= operand_next(parent))
        return NULL;
    for (uint32_t index = 0; index < MAX_OPERANDS_ASKED; index++) {
        const Operand *whole = statement_operand(statement, index);
        if (!whole || operand < operand_next(whole))
            return statement_access(module, statement, index) & ACCESS_WRITE ? NULL : parent;
    }
    return NULL;
}

static bool is_move_or_conversion(Text opcode, Operation operation, unsigned lanes) {
    if (lanes == COMPONENTS && text_is(opcode, "mov.b128"))
        return true;
    return (operation.kind == OPERATION_MOVE || operation.kind == OPERATION_CONVERT) &&
           operation.lanes == lanes && operation.bits > 1 && operation.bits <= 32;
}

typedef struct KnownRead {
    const SpecialRead *read;
    uint32_t values[COMPONENTS];
    unsigned count;
} KnownRead;

typedef struct {
    KnownRead *items;
    size_t count;
} KnownReads;

/* In a { }, ptxas takes a literal only in an integer mov, and not beside every kind of register. */
static bool vector_takes_literals(Operation operation, const Operand *vector, KnownReads reads) {
    if (operation.kind != OPERATION_MOVE || vector->value > COMPONENTS)
        return false;
    size_t literals = reads.count;
    for_each_child (element, vector)
        literals += element->kind == OPERAND_INTEGER;
    return literals == vector->value;
}

static void fold_statement(Folder *folder, KnownReads reads) {
    const Statement *statement = statement_of(folder, reads.items[0].read);
    Text opcode = name_text(folder->module, statement->name);
    Operation operation = operation_of(statement_instruction(folder->module, statement));
    if (operation_serves_arguments(operation))
        operation.kind = OPERATION_OPAQUE;
    const Operand *source = statement_operand(statement, 1), *vector = NULL;
    bool literals =
        source && source->kind == OPERAND_VECTOR && vector_takes_literals(operation, source, reads);
    /* ptxas splits a special register into halves of 16 bits, but a literal of 16 bits into bytes. */
    bool splits = source && statement_operand(statement, 0)->kind == OPERAND_VECTOR && operation.lanes == 1 &&
                  operation.bits < 32;
    bool is_last = source && !statement_operand(statement, 2) && !splits;
    for_each_item (known, &reads) {
        const Operand *operand = operand_of(folder, known->read);
        if (!vector || operand >= operand_next(vector))
            vector = enclosing_vector(folder->module, statement, operand);
        if (is_last && operand == source && is_move_or_conversion(opcode, operation, known->count)) {
            replace_with_values(folder, known->read, known->values, known->count);
            return; /* the operands may have moved, and there is no other */
        }
        if (!vector || known->count != 1)
            remark(folder->rewrite, operand->span,
                   "%.*s was not folded: a constant is not known to be allowed in its place",
                   TEXT_ARG(operand_text(folder->module, operand)));
        else if (literals)
            replace_with_values(folder, known->read, known->values, 1);
        else
            replace_with_register(folder, known->read, known->values[0]);
    }
}

bool fold_reads(Folder *folder, Temporaries *temporaries) {
    const References *references = &folder->symbol->references;
    const SpecialRead *end = references->special_reads.items + references->special_reads.count;
    size_t before = folder->rewrite->counts.reads_folded;
    folder->temporaries = temporaries;
    VECTOR_RESERVE(folder->rewrite->scratch, &folder->buffer, references->special_reads.count);
    KnownReads reads = {folder->buffer.items, 0};
    for_each_item (read, &references->special_reads) {
        KnownRead known = {.read = read};
        known.count = read_values(folder, read, known.values);
        if (known.count)
            reads.items[reads.count++] = known;
        if (reads.count && (read + 1 == end || read[1].statement != read->statement)) {
            fold_statement(folder, reads);
            reads.count = 0;
        }
    }
    return folder->rewrite->counts.reads_folded != before;
}

static bool states_a_size(const Module *module) {
    for_each_item (function, &module->functions)
        if (function_directive(*function, DIRECTIVE_REQNTID) ||
            function_directive(*function, DIRECTIVE_REQNCTAPERCLUSTER))
            return true;
    return false;
}

Folder *folder_new(Rewrite *rewrite) {
    Module *module = rewrite->module;
    if (!states_a_size(module) && !diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_REMARK))
        return NULL;
    Folder folder = {
        rewrite, module,
        .sizes = {rewrite->scratch, module, rewrite_symbols(rewrite), .options = rewrite->options}};
    return arena_copy(rewrite->scratch, &folder, sizeof folder);
}

bool pass_fold(Rewrite *rewrite) {
    Folder *folder = folder_new(rewrite);
    if (!folder)
        return false;
    Temporaries temporaries = {.module = rewrite->module};
    for_each_item (symbol, &rewrite_symbols(rewrite)->all) {
        if (!(*symbol)->references.special_reads.count)
            continue;
        folder_enter(folder, *symbol);
        if (fold_reads(folder, &temporaries))
            temporaries_finish(&temporaries, (*symbol)->definition);
    }
    return rewrite->counts.reads_folded;
}
