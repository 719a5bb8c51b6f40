#include "tree/tree.h"

#include "isa/decoder.h"
#include "tree/constant.h"

#include <sys/param.h>

/* As in compiled code, where most names are labels. A large module may have few, so the guess is bounded. */
enum { BYTES_PER_NAME = 400, MOST_NAMES_EXPECTED = 8192 };

Module *module_new(Arena *arena, Source *source) {
    Module *module = ARENA_NEW(arena, Module);
    module->arena = arena;
    module->source = source;
    size_t names = DIRECTIVE_COUNT + source->size / BYTES_PER_NAME;
    names_reserve(arena, &module->names, MIN(names, MOST_NAMES_EXPECTED));
    module->decoder = decoder_new(arena, &module->names);
    for (Directive directive = DIRECTIVE_NONE + 1; directive < DIRECTIVE_COUNT; directive++)
        module_intern(module, text_of(directive_spelling(directive)));
    return module;
}

static void read_target(Module *module, const Statement *statement, bool in_body) {
    for_each_operand (operand, statement) {
        Text word = operand_text(module, operand);
        Target target;
        module->debug |= !in_body && text_is(word, "debug");
        if (!target_parse(word, &target))
            continue;
        VECTOR_PUSH(module->arena, &module->stretches, (TargetStretch){operand->span, target});
        if (!in_body)
            module->target = target;
    }
}

static void read_targets_in_body(Module *module, const Function *function) {
    for_each_statement (statement, &function->body)
        if (statement_is(statement, DIRECTIVE_TARGET))
            read_target(module, statement, true);
}

const TargetStretch *module_stretch_at(const Module *module, uint32_t offset) {
    size_t low = 0, high = module->stretches.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(module->stretches.items[middle].span.start <= offset ? &low : &high) = middle;
    }
    return &module->stretches.items[low];
}

void module_read_header(Module *module) {
    module->debug = false;
    module->stretches.count = 0;
    module->address_size = 32;
    version_parse(operand_text(module, module->top.items[0].operands), &module->version);
    for (uint32_t i = 1; i < module->top.count; i++) {
        const Statement *statement = &module->top.items[i];
        uint64_t size;
        if (statement_is(statement, DIRECTIVE_TARGET))
            read_target(module, statement, false);
        else if (statement->kind == STATEMENT_FUNCTION && module->has_target_in_body)
            read_targets_in_body(module, statement->function);
        else if (statement_is(statement, DIRECTIVE_ADDRESS_SIZE) &&
                 operand_integer(module, statement->operands, &size))
            module->address_size = (unsigned)size;
    }
}

static __attribute__((noinline)) void learn_name(Module *module, NameId name) {
    Text text = name_text(module, name);
    NameFacts facts = {.base = name};
    VECTOR_PUSH(module->arena, &module->facts, facts);
    const char *dot = text.length ? memchr(text.data, '.', text.length) : NULL;
    if (dot && dot != text.data) {
        NameId base = module_intern(module, (Text){text.data, (size_t)(dot - text.data)});
        facts = (NameFacts){.base = base,
                            .special = name_facts(module, base)->special,
                            .role = name_facts(module, base)->role};
    } else if (text_starts_with(text, TEXT("%"))) {
        facts.special = (uint8_t)special_find(text);
    } else if (!dot) {
        facts.role = (uint8_t)opcode_role(text);
    }
    module->facts.items[name - 1] = facts;
}

NameId module_intern(Module *module, Text text) {
    NameId name = names_intern(module->arena, &module->names, text);
    if (name > module->facts.count)
        learn_name(module, name);
    return name;
}

NameId module_name(Module *module, const char *text) {
    NameId name = names_find(&module->names, text_of(text));
    return name ? name : module_intern(module, text_of(arena_string(module->arena, text_of(text))));
}

Text name_suffix(const Module *module, NameId name) {
    return text_after(name_text(module, name), name_text(module, name_facts(module, name)->base).length);
}

NameId operand_name(Module *module, const Operand *leaf) {
    return leaf->value ? leaf->value : module_intern(module, operand_text(module, leaf));
}

Operand *statement_operand(const Statement *statement, uint32_t index) {
    index += statement->guarded;
    for_each_operand (operand, statement)
        if (!index--)
            return operand;
    return NULL;
}

uint32_t statement_operand_count(const Statement *statement) {
    uint32_t count = 0;
    for_each_operand (operand, statement)
        count++;
    return count - statement->guarded;
}

Span statement_name_span(const Module *module, const Statement *statement) {
    if (statement->change >= CHANGE_REPLACED || !statement->name)
        return statement->span;
    if (statement->kind == STATEMENT_FUNCTION)
        return statement->function->name_span;
    uint32_t from = statement->guarded ? statement->operands->span.end : statement->span.start;
    Text rest = source_text(module->source, (Span){from, statement->span.end});
    Text name = name_text(module, statement->name);
    const char *found = memmem(rest.data, rest.length, name.data, name.length);
    if (!found) /* it is written with spaces */
        return statement->span;
    uint32_t start = (uint32_t)(found - module->source->text);
    return (Span){start, start + (uint32_t)name.length};
}

Statement *function_directive(const Function *function, Directive directive) {
    for (uint32_t i = function->directives.count; i--;)
        if (statement_is(&function->directives.items[i], directive))
            return &function->directives.items[i];
    return NULL;
}
