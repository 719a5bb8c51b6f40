#include "check/abi/party.h"
#include "check/abi/signature.h"
#include "check/abi/trace.h"
#include "isa/gate.h"
#include "tree/constant.h"
#include "tree/declaration.h"

typedef struct {
    Arena *arena, *scratch;
    Module *module;
    const Symbols *symbols;
    const AbiOrigin *origins;
    Summary *summary;
    VECTOR(const Function *) functions; /* of each party */
    uint32_t *party_of;                 /* by Function.index: its party + 1, or 0 */
    bool takes_addresses;
    NameTable lists; /* the addresses of the statements that add_list has had */
    ScopeWalker *scope;
} Builder;

static Abi abi_of(const Module *module, const Function *function) {
    Abi abi = NO_ABI;
    for (unsigned setting = 0; setting < ABI_SETTINGS; setting++) {
        const Statement *directive = function_directive(function, setting_directive(setting));
        const Operand *operand = directive ? statement_operand(directive, 0) : NULL;
        uint64_t count;
        if (operand && operand_integer(module, operand, &count))
            abi.counts[setting] = count < INT32_MAX ? (int32_t)count : INT32_MAX;
    }
    return abi;
}

static Location locate(const Builder *builder, Span span) {
    return location_copy(builder->arena, source_locate(builder->module->source, span));
}

static Party *party_at(const Builder *builder, uint32_t index) {
    return &builder->summary->parties.items[index];
}

/* Counting lines is a pass over the text, which most modules never need. */
static void locate_party(const Builder *builder, uint32_t index) {
    if (party_at(builder, index)->location.file)
        return;
    /* NOLINTNEXTLINE(*.NullDereference): each party has a function. */
    party_at(builder, index)->location = locate(builder, builder->functions.items[index]->name_span);
}

static uint32_t add_party(Builder *builder, const Function *function, Party party) {
    uint32_t index = (uint32_t)builder->functions.count;
    party.signature =
        arena_string(builder->arena, function_signature(builder->scratch, builder->module, function));
    party.abi = abi_of(builder->module, function);
    if (builder->origins)
        party.origin = builder->origins[function->index];
    VECTOR_PUSH(builder->arena, &builder->summary->parties, party);
    VECTOR_PUSH(builder->scratch, &builder->functions, function);
    builder->party_of[function->index] = index + 1;
    if (party.is_prototype || party.is_public || party.address_taken || !party.is_defined)
        locate_party(builder, index);
    return index;
}

static void add_bond(Builder *builder, BondKind kind, uint32_t party, uint32_t other, Span span) {
    Bond bond = {kind, party, other, NOWHERE};
    if (!bond_holds(kind, party_at(builder, party), party_at(builder, other))) {
        locate_party(builder, party);
        locate_party(builder, other);
        bond.location = kind == BOND_DECLARATION ? NOWHERE : locate(builder, span);
    }
    VECTOR_PUSH(builder->arena, &builder->summary->bonds, bond);
}

static const Function *main_mention(const Symbol *symbol) {
    return symbol->definition ? symbol->definition : symbol->mentions.items[0];
}

static bool is_device_function(const Symbol *symbol) {
    return symbol && !symbol->is_kernel && symbol->mentions.count;
}

static uint32_t party_of_symbol(const Builder *builder, const Symbol *symbol) {
    return builder->party_of[main_mention(symbol)->index] - 1;
}

static void add_function(Builder *builder, const Symbol *symbol) {
    Party party = {.name = arena_string(builder->arena, name_text(builder->module, symbol->name)),
                   .is_defined = symbol->definition || symbol->alias_of,
                   .address_taken = symbol->address_taken};
    for_each_item (mention, &symbol->mentions)
        party.is_public |= (*mention)->linkage != DIRECTIVE_NONE;
    uint32_t index = add_party(builder, main_mention(symbol), party);
    if (symbol->is_aliased || symbol->alias_of)
        locate_party(builder, index);
    builder->takes_addresses |= symbol->address_taken;

    for_each_item (mention, &symbol->mentions) {
        if (abi_equals(abi_of(builder->module, *mention), party_at(builder, index)->abi))
            continue;
        uint32_t repeat = add_party(builder, *mention, (Party){.name = party.name, .is_repeat = true});
        add_bond(builder, BOND_DECLARATION, repeat, index, (*mention)->name_span);
    }
}

/* `list` is a .calltargets or the declaration of a table. `call` is NULL if none uses it. */
static void add_list(Builder *builder, const Statement *list, const Call *call) {
    size_t known = names_count(&builder->lists);
    if (names_intern_copy(builder->scratch, &builder->lists,
                          (Text){(const char *)&list, sizeof(Statement *)}) <= known)
        return;
    const Symbol *first = NULL;
    for_each_node (node, list) {
        const Symbol *target =
            node->kind == OPERAND_NAME ? symbols_find(builder->symbols, node->value) : NULL;
        if (!is_device_function(target))
            continue;
        first = first ? first : target;
        uint32_t party = party_of_symbol(builder, target);
        party_at(builder, party)->is_listed |= call != NULL;
        add_bond(builder, call ? BOND_LIST_CALL : BOND_LIST, party, party_of_symbol(builder, first),
                 call ? call->target->span : node->span);
    }
}

static void add_lists(Builder *builder, const Symbol *caller) {
    for_each_item (call, &caller->references.calls)
        if (call->table || call->target_list)
            add_list(builder, call->table ? call->table : call->target_list, call);
    for_each_statement (statement, &caller->definition->body)
        if (statement_is(statement, DIRECTIVE_CALLTARGETS))
            add_list(builder, statement, NULL);
}

static bool leaves_module(const Call *call) {
    return is_device_function(call->callee) && !call->callee->definition && !call->callee->alias_of;
}

static void add_trace(Builder *builder, const Trace *trace) {
    const Call *call = trace->call;
    uint32_t function = party_of_symbol(builder, trace->function);
    if (trace->is_argument && leaves_module(call)) {
        VECTOR_PUSH(builder->arena, &builder->summary->handovers,
                    (Handover){function, party_of_symbol(builder, call->callee)});
    } else if (!trace->is_argument && call->prototype && builder->party_of[call->prototype->index]) {
        uint32_t prototype = builder->party_of[call->prototype->index] - 1;
        party_at(builder, prototype)->is_traced = party_at(builder, function)->is_traced = true;
        add_bond(builder, BOND_TRACE, prototype, function, call->target->span);
    }
}

static void add_traces(Builder *builder, const Symbol *caller) {
    bool is_needed = false;
    for_each_item (call, &caller->references.calls)
        is_needed |= call->prototype || leaves_module(call);
    if (!is_needed)
        return;
    if (!builder->scope)
        builder->scope = scope_walker_new(builder->scratch, builder->module);
    Traces traces = trace_calls(builder->scratch, builder->module, builder->symbols, builder->scope, caller);
    for_each_item (trace, &traces)
        if (is_device_function(trace->function))
            add_trace(builder, trace);
}

static void add_prototypes(Builder *builder, const Symbol *caller, bool *in_use) {
    for_each_item (call, &caller->references.calls)
        if (call->prototype)
            in_use[call->prototype->index] = true;
    Party party = {.name = arena_string(builder->arena, name_text(builder->module, caller->name)),
                   .is_prototype = true,
                   .in_kernel = caller->is_kernel};
    for (; party.index < caller->references.prototypes.count; party.index++)
        if (in_use[caller->references.prototypes.items[party.index]->index])
            add_party(builder, caller->references.prototypes.items[party.index], party);
}

static void add_parties(Builder *builder) {
    size_t count = builder->module->functions.count;
    bool *in_use = ARENA_ARRAY(builder->scratch, bool, count);
    builder->party_of = ARENA_ARRAY(builder->scratch, uint32_t, count);
    for_each_item (symbol, &builder->symbols->all)
        if (is_device_function(*symbol))
            add_function(builder, *symbol);
    for (size_t i = 0; i < builder->symbols->all.count; i++) {
        const Symbol *symbol = builder->symbols->all.items[i];
        if (is_device_function(symbol) && is_device_function(symbol->alias_of))
            add_bond(builder, BOND_ALIAS, party_of_symbol(builder, symbol),
                     party_of_symbol(builder, symbol->alias_of), symbol->alias_span);
        if (symbol->definition && builder->takes_addresses)
            add_lists(builder, symbol);
        if (symbol->references.prototypes.count)
            add_prototypes(builder, symbol, in_use);
        if (builder->takes_addresses)
            add_traces(builder, symbol);
    }
}

static void add_strong_names(Builder *builder) {
    const Module *module = builder->module;
    Summary *summary = builder->summary;
    for_each_item (symbol, &builder->symbols->all)
        if ((*symbol)->linkage == DIRECTIVE_VISIBLE && ((*symbol)->definition || (*symbol)->alias_of))
            VECTOR_PUSH(builder->arena, &summary->strong_names,
                        text_hash(name_text(module, (*symbol)->name)));
    for_each_statement (statement, &module->top) {
        if (statement->kind != STATEMENT_DECLARATION ||
            declaration_read(statement).linkage != DIRECTIVE_VISIBLE)
            continue;
        for_each_declarator(declarator, statement)
            VECTOR_PUSH(builder->arena, &summary->strong_names,
                        text_hash(operand_text(module, declarator_name(declarator))));
    }
}

Summary *summary_of(Arena *arena, Module *module, const Symbols *symbols, const AbiOrigin *origins) {
    Summary *summary = ARENA_NEW(arena, Summary);
    summary->target = module->target;
    summary->gate_failures =
        gate_failures(directive_gate(DIRECTIVE_ABI_PRESERVE), module->version, module->target);
    Builder builder = {.arena = arena,
                       .scratch = arena_child(module->arena),
                       .module = module,
                       .symbols = symbols,
                       .origins = origins,
                       .summary = summary};
    add_parties(&builder);
    add_strong_names(&builder);
    arena_release(builder.scratch);
    return summary;
}
