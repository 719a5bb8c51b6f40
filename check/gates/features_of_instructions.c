/* The features of instructions and of the special registers that they read. The table is consulted once
 * for each distinct opcode, and only its rules that are wanted and whose mnemonics the module has. */
#include "check/gates/operand_forms.h"
#include "isa/modifiers.h"

typedef struct Link {
    const InstructionRule *rule;
    size_t feature; /* once it has matched an opcode */
    struct Link *next;
} Link;

typedef struct {
    Link *of_mnemonic; /* the rules to try on opcodes that start with this name */
    Link *of_opcode;   /* those that this name matched, as an opcode */
} NameRules;

enum {
    NAME_KNOWN_MNEMONIC = 1,
    NAME_LOOKED_UP = 2,
    NAME_PLAIN_OPCODE = 4, /* looked up, and it matched nothing */
    NAME_SUSPECT = 8,      /* a % name that needs a look wherever it is read */
};

struct InstructionScan {
    FeatureScan *scan;
    BodyPlace place;
    /* Both by NameId. Names that scopes intern later are never opcodes or OPERAND_NAMEs. */
    uint8_t *flags;
    NameRules *rules;
    bool has_suspects;
};

static void push_link(Arena *arena, Link **list, const InstructionRule *rule, size_t feature) {
    Link link = {rule, feature, *list};
    *list = arena_copy(arena, &link, sizeof link);
}

static void index_rule(InstructionScan *self, const InstructionRule *rule) {
    bool wanted = scan_wants(self->scan, rule->gate);
    if (!wanted && self->scan->choice != FEATURES_ALL)
        return;
    for (const char *next = rule->mnemonics; *next; next += *next == ' ') {
        Text word = {next, strcspn(next, " ")};
        next += word.length;
        NameId mnemonic = names_find(&self->scan->module->names, word);
        self->flags[mnemonic] |= NAME_KNOWN_MNEMONIC;
        if (mnemonic && wanted)
            push_link(self->scan->arena, &self->rules[mnemonic].of_mnemonic, rule, 0);
    }
}

static const char *feature_name(Arena *arena, Text mnemonic, const Modifiers *modifiers,
                                const InstructionRule *rule) {
    Buffer name = {0};
    buffer_append(arena, &name, mnemonic);
    modifiers_append_matched(arena, &name, modifiers, rule->modifiers);
    if (rule->phrase)
        buffer_format(arena, &name, " %s", rule->phrase);
    return buffer_text(arena, &name).data;
}

/* Of "cp.async" and "cp.async.bulk", only the second is worth a message. Of equals, the first is. */
static bool is_covered(const Link *link, const Link *matches) {
    for (const Link *other = matches; other; other = other->next)
        if (other != link && !other->rule->form.kind && gate_covers(other->rule->gate, link->rule->gate) &&
            (link->rule->form.kind || other->rule < link->rule ||
             !gate_covers(link->rule->gate, other->rule->gate)))
            return true;
    return false;
}

/* False if the tables lack the opcode. It then gets no rule, since a new word may lift an old gate. */
static bool look_up_opcode(InstructionScan *self, NameId opcode) {
    FeatureScan *scan = self->scan;
    NameId mnemonic = name_facts(scan->module, opcode)->base;
    Modifiers modifiers;
    if (!(self->flags[mnemonic] & NAME_KNOWN_MNEMONIC) ||
        !modifiers_read(name_suffix(scan->module, opcode), &modifiers))
        return false;
    Link *matches = NULL;
    for (const Link *link = self->rules[mnemonic].of_mnemonic; link; link = link->next)
        if (modifiers_match(&modifiers, link->rule->modifiers))
            push_link(scan->arena, &matches, link->rule, 0);
    if ((matches || scan->choice == FEATURES_ALL) && !modifiers_are_known(&modifiers))
        return false;
    for (const Link *link = matches; link; link = link->next) {
        if (is_covered(link, matches))
            continue;
        const char *name =
            feature_name(scan->arena, name_text(scan->module, mnemonic), &modifiers, link->rule);
        push_link(scan->arena, &self->rules[opcode].of_opcode, link->rule,
                  scan_feature(scan, name, link->rule->gate));
    }
    return true;
}

static void scan_opcode(InstructionScan *self, const Statement *statement) {
    FeatureScan *scan = self->scan;
    NameId opcode = statement->name;
    if (!(self->flags[opcode] & NAME_LOOKED_UP)) {
        if (!look_up_opcode(self, opcode) && scan->choice == FEATURES_ALL)
            scan_unknown(scan, "the opcode", name_text(scan->module, opcode),
                         statement_name_span(scan->module, statement));
        self->flags[opcode] |= NAME_LOOKED_UP | (self->rules[opcode].of_opcode ? 0 : NAME_PLAIN_OPCODE);
    }
    for (const Link *link = self->rules[opcode].of_opcode; link; link = link->next)
        if (place_has_form(&self->place, link->rule->form))
            scan_count(scan, link->feature, statement_name_span(scan->module, statement));
}

static bool is_reserved_offset(Text name) {
    return text_starts_with(name, TEXT("%reserved_smem_offset_"));
}

static bool is_suspect(const FeatureScan *scan, NameId name) {
    const NameFacts *facts = name_facts(scan->module, name);
    if (facts->special)
        return scan_wants(scan, special_register(name_text(scan->module, facts->base))->gate);
    Text text = name_text(scan->module, name);
    return scan->choice == FEATURES_ALL ? text_starts_with(text, TEXT("%")) : is_reserved_offset(text);
}

/* What the module itself declares is no special register. */
static void clear_declared(InstructionScan *self) {
    for_each_statement (statement, &self->scan->module->top) {
        if (statement->kind == STATEMENT_FUNCTION)
            self->flags[statement->function->name] &= (uint8_t)~NAME_SUSPECT;
        if (statement->kind != STATEMENT_DECLARATION)
            continue;
        for_each_node (node, statement)
            if (node->kind == OPERAND_NAME)
                self->flags[node->value] &= (uint8_t)~NAME_SUSPECT;
    }
}

static void scan_suspect(InstructionScan *self, const Operand *operand, NameId base) {
    FeatureScan *scan = self->scan;
    if (place_declaration(&self->place, operand))
        return;
    Text name = name_text(scan->module, base);
    const SpecialRegister *special = special_register(name);
    if (special) {
        scan_use(scan, special->count ? arena_string(scan->arena, name) : special->name, special->gate,
                 operand->span);
        return;
    }
    scan_unknown(scan, "the register", name, operand->span);
    if (is_reserved_offset(name))
        VECTOR_PUSH(scan->arena, &scan->found.misspelt, operand->span);
    self->flags[base] &= (uint8_t)~NAME_SUSPECT;
}

static void scan_operands(InstructionScan *self, const Statement *statement) {
    for_each_node (node, statement) {
        if (node->kind != OPERAND_NAME)
            continue;
        NameId base = name_facts(self->scan->module, node->value)->base;
        if (self->flags[base] & NAME_SUSPECT)
            scan_suspect(self, node, base);
    }
}

InstructionScan *instruction_scan_new(FeatureScan *scan) {
    size_t count = names_count(&scan->module->names);
    InstructionScan *self = ARENA_NEW(scan->arena, InstructionScan);
    self->scan = self->place.scan = scan;
    self->flags = ARENA_ARRAY(scan->arena, uint8_t, count + 1);
    self->rules = ARENA_ARRAY(scan->arena, NameRules, count + 1);
    for (size_t i = 0; instruction_rule(i); i++)
        index_rule(self, instruction_rule(i));
    for (NameId name = DIRECTIVE_COUNT; name <= count; name++) {
        if (is_suspect(scan, name)) {
            self->flags[name] |= NAME_SUSPECT;
            self->has_suspects = true;
        }
    }
    if (self->has_suspects)
        clear_declared(self);
    return self;
}

void scan_body(InstructionScan *instructions, Function *function) {
    instructions->place.function = function;
    for_each_statement (statement, &function->body) {
        if (statement->kind != STATEMENT_INSTRUCTION) {
            scan_directive(instructions->scan, statement, true);
            continue;
        }
        instructions->place.statement = statement;
        if (!(instructions->flags[statement->name] & NAME_PLAIN_OPCODE))
            scan_opcode(instructions, statement);
        if (instructions->has_suspects && !statement->only_registers)
            scan_operands(instructions, statement);
    }
}
