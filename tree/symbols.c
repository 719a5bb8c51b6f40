#include "tree/symbols.h"

#include "tree/constant.h"
#include "tree/declaration.h"
#include "tree/scope.h"

enum { LOOK_AHEAD = 32 };

typedef struct {
    Arena *arena;
    Module *module;
    Symbols *symbols;
    bool registers_name_functions; /* as in ".func %f1" */
    Statement **variables;         /* of the module, by name; made for the first call through a table */

    /* Few names can be hidden, so the walker is only brought up to a statement that asks. */
    ScopeWalker *walker;
    Function *function;
    uint32_t statement, walked;
} Collector;

static Symbol *symbol_named(Collector *collector, NameId name) {
    Symbols *symbols = collector->symbols;
    if (!symbols->by_name[name]) {
        Symbol *symbol = symbols->by_name[name] = ARENA_NEW(collector->arena, Symbol);
        symbol->name = name;
        symbol->index = (uint32_t)symbols->all.count;
        VECTOR_PUSH(collector->arena, &symbols->all, symbol);
    }
    return symbols->by_name[name];
}

static void add_mention(Collector *collector, Function *function) {
    Symbol *symbol = symbol_named(collector, function->name);
    if (!symbol->mentions.count || (function->has_body && !symbol->definition)) {
        symbol->is_kernel = function->kind == FUNCTION_KERNEL;
        symbol->linkage = function->linkage;
        symbol->definition = function->has_body ? function : NULL;
    }
    VECTOR_PUSH(collector->arena, &symbol->mentions, function);
    collector->registers_name_functions |= name_text(collector->module, function->name).data[0] == '%';
}

static NameId base_of(const Collector *collector, const Operand *node) {
    const Module *module = collector->module;
    if (node->kind == OPERAND_NAME)
        return name_facts(module, node->value)->base;
    if (node->kind == OPERAND_REGISTER && collector->registers_name_functions)
        return names_find(&module->names, operand_text(module, node));
    return NO_NAME;
}

static Statement *local_declaration(Collector *collector, const Operand *identifier) {
    if (!collector->walker)
        collector->walker = scope_walker_new(collector->arena, collector->module);
    if (!collector->walked)
        scope_enter(collector->walker, collector->function);
    while (collector->walked <= collector->statement)
        scope_step(collector->walker, &collector->function->body.items[collector->walked++]);
    return scope_find(collector->walker, identifier).statement;
}

static bool is_hidden(Collector *collector, const Operand *identifier, NameId base) {
    if (!collector->function)
        return false;
    const Module *module = collector->module;
    Text name = name_text(module, base), stem = scope_range_stem(name);
    NameId range = stem.length < name.length ? names_find(&module->names, stem) : NO_NAME;
    bool may_be =
        name_facts(module, base)->declared_locally || (range && name_facts(module, range)->declared_locally);
    return may_be && local_declaration(collector, identifier);
}

static Symbol *symbol_at(Collector *collector, const Operand *node) {
    NameId base = base_of(collector, node);
    Symbol *symbol = symbols_find(collector->symbols, base);
    return symbol && !is_hidden(collector, node, base) ? symbol : NULL;
}

static void take_address(Collector *collector, const Operand *node) {
    Symbol *symbol = symbol_at(collector, node);
    if (symbol)
        symbol->address_taken = true;
}

static Statement *module_variable(Collector *collector, const Operand *identifier) {
    Module *module = collector->module;
    size_t name_count = collector->symbols->name_count;
    if (!collector->variables) {
        collector->variables = ARENA_ARRAY(collector->arena, Statement *, name_count);
        for_each_statement (statement, &module->top)
            if (statement->kind == STATEMENT_DECLARATION)
                for_each_declarator(declarator, statement)
                    collector->variables[declarator_name(declarator)->value] = statement;
        collector->variables[NO_NAME] = NULL;
    }
    return identifier->value < name_count ? collector->variables[identifier->value] : NULL;
}

static void resolve_possible_targets(Collector *collector, const Operand *operand, Call *call) {
    Statement *label = local_declaration(collector, operand);
    if (!label)
        call->table = module_variable(collector, operand);
    else if (label->kind == STATEMENT_DECLARATION)
        call->table = label;
    else if (label[1].kind == STATEMENT_FUNCTION && label[1].function->kind == FUNCTION_PROTOTYPE)
        call->prototype = label[1].function;
    else if (statement_is(&label[1], DIRECTIVE_CALLTARGETS))
        call->target_list = &label[1];
}

/* Returns the operand that names a direct callee, or NULL. */
static const Operand *add_call(Collector *collector, const Statement *statement, References *references) {
    const Operand *target = statement_operand(statement, 0);
    if (target && target->kind == OPERAND_PARENTHESES)
        target = statement_operand(statement, 1);
    if (!target)
        return NULL;
    const Operand *last = statement_operand(statement, statement_operand_count(statement) - 1);
    Call call = {collector->statement, .target = target,
                 .indirect = last != target && operand_is_identifier(last)};
    if (call.indirect)
        resolve_possible_targets(collector, last, &call);
    else
        call.callee = symbol_at(collector, target);
    VECTOR_PUSH(collector->arena, &references->calls, call);
    return call.callee ? target : NULL;
}

static void collect_names(Collector *collector, const Statement *statement, const Operand *callee,
                          References *references) {
    const Module *module = collector->module;
    for_each_node (node, statement) {
        NameId base = base_of(collector, node);
        if (!base || node == callee)
            continue;
        Special special = name_facts(module, base)->special;
        if (symbols_find(collector->symbols, base))
            take_address(collector, node);
        else if (special && statement->kind == STATEMENT_INSTRUCTION && !is_hidden(collector, node, base))
            VECTOR_PUSH(collector->arena, &references->special_reads,
                        (SpecialRead){collector->statement, (uint32_t)(node - statement->operands), special,
                                      name_component(module, node->value)});
    }
}

static void collect_alias(Collector *collector, const Statement *statement) {
    Symbol *alias = symbol_at(collector, statement->operands),
           *target = symbol_at(collector, statement->operands + 1);
    if (target)
        target->is_aliased = true;
    if (alias && target) {
        alias->alias_of = target;
        alias->alias_span = statement->span;
    }
}

static void collect_body(Collector *collector, Function *function, References *references) {
    collector->function = function;
    collector->walked = 0;
    for (uint32_t i = 0; i < function->body.count; i++) {
        const Statement *statement = &function->body.items[i];
        const Operand *callee = NULL;
        collector->statement = i;
        /* Few statements have names, so the processor does not see their operands coming. */
        if (i + LOOK_AHEAD < function->body.count)
            __builtin_prefetch(statement[LOOK_AHEAD].operands);
        if (statement->kind == STATEMENT_INSTRUCTION) {
            OpcodeRole role = statement_role(collector->module, statement);
            references->sets_max_registers |= role == ROLE_SETMAXNREG;
            if (role == ROLE_CALL)
                callee = add_call(collector, statement, references);
        } else if (statement_is(statement, DIRECTIVE_ALIAS)) {
            collect_alias(collector, statement);
            continue;
        } else if (statement->kind == STATEMENT_FUNCTION && statement->function->kind == FUNCTION_PROTOTYPE) {
            VECTOR_PUSH(collector->arena, &references->prototypes, statement->function);
        }
        bool may_name = !statement->only_registers || collector->registers_name_functions;
        if (may_name && !statement_is(statement, DIRECTIVE_LOC))
            collect_names(collector, statement, callee, references);
    }
    collector->function = NULL;
}

/* ptxas refuses a second definition, but the addresses that it takes still count. */
static void collect_definition(Collector *collector, Function *function) {
    Symbol *symbol = symbols_find(collector->symbols, function->name);
    References dropped = {0};
    collect_body(collector, function, symbol->definition == function ? &symbol->references : &dropped);
}

static void collect_outside_bodies(Collector *collector, const StatementList *list) {
    for_each_statement (statement, list) {
        if (statement_is(statement, DIRECTIVE_ALIAS)) {
            collect_alias(collector, statement);
        } else if (statement->kind == STATEMENT_DECLARATION || statement->kind == STATEMENT_UNKNOWN) {
            for_each_node (node, statement)
                take_address(collector, node);
        } else if (statement->kind == STATEMENT_FUNCTION) {
            Function *function = statement->function;
            collect_outside_bodies(collector, &function->directives);
            if (function->has_body)
                collect_definition(collector, function);
        }
    }
}

Symbols *symbols_collect(Arena *arena, Module *module) {
    Symbols *symbols = ARENA_NEW(arena, Symbols);
    symbols->name_count = names_count(&module->names) + 1;
    symbols->by_name = ARENA_ARRAY(arena, Symbol *, symbols->name_count);
    Collector collector = {.arena = arena, .module = module, .symbols = symbols};
    for_each_item (function, &module->functions)
        if ((*function)->kind != FUNCTION_PROTOTYPE)
            add_mention(&collector, *function);
    collect_outside_bodies(&collector, &module->top);
    return symbols;
}
