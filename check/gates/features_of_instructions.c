/* The features of instructions and of the special registers that they read. The gates of an opcode are
 * found once, and only those that are wanted. */
#include "check/gates/place.h"
#include "check/instruction/match.h"
#include "tree/access.h"

/* A gate that an opcode must pass: its form's, or a rule's. */
typedef struct Link {
    const NamedRow *named;
    const char *operands; /* NULL, or the names of those that bring the gate about */
    size_t feature;
    struct Link *next;
} Link;

enum {
    NAME_LOOKED_UP = 1,
    NAME_PLAIN_OPCODE = 2, /* looked up, and it has no gate that is wanted */
    NAME_SUSPECT = 4,      /* a % name that needs a look wherever it is read */
};

struct InstructionScan {
    FeatureScan *scan;
    BodyPlace place;
    /* Both by NameId. Names that scopes intern later are never opcodes or OPERAND_NAMEs. */
    uint8_t *flags;
    Link **links;
    bool has_suspects;
};

static void push_link(Arena *arena, Link **list, Link link) {
    link.next = *list;
    *list = arena_copy(arena, &link, sizeof link);
}

/* The first form of a name goes by that name alone, and so do the others with its gate. */
static WordSet words_of_form(const Instruction *instruction) {
    const NamedRow *form = instruction->form, *first = instruction->rows;
    while (first->row->kind != ROW_FORM || !text_equals(first->name, form->name))
        first = first->next;
    if (gate_covers(first->row->gate, form->row->gate) && gate_covers(form->row->gate, first->row->gate))
        return 0;
    const Opcode *opcode = &instruction->opcode;
    return opcode_fit_slots(opcode, form->name.length, form->row->modifiers).required |
           opcode_type_words(opcode);
}

static const char *feature_name(Arena *arena, const Instruction *instruction, const NamedRow *named) {
    const Opcode *opcode = &instruction->opcode;
    const Row *row = named->row;
    WordSet words = row->kind == ROW_FORM ? words_of_form(instruction)
                                          : opcode_words_meeting(opcode, text_of(row->modifiers));
    Buffer name = {0};
    buffer_append(arena, &name, named->name);
    opcode_append_words(arena, &name, opcode, words & opcode_words_after(opcode, named->name.length), "");
    if (row->kind == ROW_GATE && row->phrase)
        buffer_format(arena, &name, " %s", row->phrase);
    return buffer_text(arena, &name).data;
}

/* Of two gates, only the stronger is worth a message. Of equals, the first is. */
static bool is_covered(const Link *link, const Link *matches) {
    const Row *row = link->named->row;
    bool is_earlier = false;
    for (const Link *other = matches; other; other = other->next) {
        Gate gate = other->named->row->gate;
        if (other != link && !other->operands && gate_covers(gate, row->gate) &&
            (link->operands || is_earlier || !gate_covers(row->gate, gate)))
            return true;
        is_earlier |= other == link;
    }
    return false;
}

/* Last first. */
static Link *wanted_gates(const FeatureScan *scan, const Instruction *instruction) {
    Link *matches = NULL;
    if (scan_wants(scan, instruction->form->row->gate))
        push_link(scan->arena, &matches, (Link){.named = instruction->form});
    for (const NamedRow *named = instruction->rows; named; named = named->next)
        if (named->row->kind == ROW_GATE && scan_wants(scan, named->row->gate) &&
            instruction_is_named(instruction, named) && instruction_has(instruction, named->row->modifiers))
            push_link(scan->arena, &matches, (Link){.named = named, .operands = named->row->operands});
    return matches;
}

/* An opcode that the tables lack gets no gate, since a new word may lift an old one. */
static void look_up_opcode(InstructionScan *self, const Statement *statement) {
    FeatureScan *scan = self->scan;
    const Instruction *instruction = statement_instruction(scan->module, statement);
    Link **links = &self->links[statement->name],
         *matches = instruction->form ? wanted_gates(scan, instruction) : NULL;
    if (!instruction->form)
        scan_unknown(scan, "the opcode", instruction->opcode.text,
                     statement_name_span(scan->module, statement));
    for (Link *link = matches; link; link = link->next) {
        if (is_covered(link, matches))
            continue;
        link->feature =
            scan_feature(scan, feature_name(scan->arena, instruction, link->named), link->named->row->gate);
        push_link(scan->arena, links, *link);
    }
    self->flags[statement->name] |= NAME_LOOKED_UP | (*links ? 0 : NAME_PLAIN_OPCODE);
}

static Match match_here(InstructionScan *self) {
    const Statement *statement = self->place.statement;
    const Instruction *instruction = statement_instruction(self->scan->module, statement);
    /* Only a name can bring about a gate of mov, which is the commonest instruction by far. */
    if (statement->only_registers && text_equals(instruction->mnemonic, TEXT("mov")))
        return (Match){0};
    Resolved resolved = place_resolve(&self->place);
    return operands_match(&(Fitter){.subject = {self->scan->module, &resolved}, .instruction = instruction});
}

static void scan_opcode(InstructionScan *self, const Statement *statement) {
    FeatureScan *scan = self->scan;
    if (!(self->flags[statement->name] & NAME_LOOKED_UP))
        look_up_opcode(self, statement);
    Match match;
    bool is_matched = false;
    for (const Link *link = self->links[statement->name]; link; link = link->next) {
        if (link->operands && !is_matched) {
            match = match_here(self);
            is_matched = true;
        }
        if (!link->operands || match_has(&match, link->operands))
            scan_count(scan, link->feature, statement_name_span(scan->module, statement));
    }
}

static bool is_suspect(const FeatureScan *scan, NameId name) {
    const NameFacts *facts = name_facts(scan->module, name);
    if (facts->special)
        return scan_wants(scan, special_register(name_text(scan->module, facts->base))->gate);
    return scan->choice == FEATURES_ALL && text_starts_with(name_text(scan->module, name), TEXT("%"));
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
    self->links = ARENA_ARRAY(scan->arena, Link *, count + 1);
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
