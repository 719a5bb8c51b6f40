/* Shows the table of instructions to scripts/gates/rows.
 *
 *     forms             prints each form under each of its names: the name, slots and types, between tabs
 *     forms -           reads opcodes, and prints statements that use each way to give their operands
 *
 * The statements use the names that probes.py declares. */
#include "isa/decoder.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_LINE = 512 };

static const char *register_of(Type type) {
    unsigned bits = type_bits(type);
    return bits == 1 ? "p" : bits == 8 ? "c" : bits == 16 ? "h" : bits == 32 ? "r" : bits == 64 ? "d" : "q";
}

static void print_scalar(const OperandSpec *spec) {
    static const struct {
        uint16_t takes;
        const char *name;
    } names[] = {{TAKES_TEXTURE, "texture"}, {TAKES_SURFACE, "surface"},  {TAKES_FUNCTION, "function"},
                 {TAKES_KERNEL, "kernel"},   {TAKES_RESULT, "array"},     {TAKES_LABEL, "label"},
                 {TAKES_TARGETS, "labels"},  {TAKES_ANYTHING, "function"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (spec->takes & names[i].takes) {
            fputs(names[i].name, stdout);
            return;
        }
    }
    if (spec->takes & TAKES_PACKED)
        printf("%s*2", register_of(type_of(TYPE_KIND_BITS, type_bits(spec->type) / 2)));
    else if (spec->takes & TAKES_REGISTER)
        fputs(spec->traits & IN_BRACKETS && spec->traits & MAY_BE_WIDER ? "d" : register_of(spec->type),
              stdout);
    else if (spec->takes & TAKES_SINK)
        putchar('_');
    else
        printf("%lld", spec->values.length ? strtoll(spec->values.data, NULL, 10) : 0);
}

static void print_operand(const OperandSpec *spec) {
    if (spec->takes & TAKES_ADDRESS) {
        putchar('[');
        for (const OperandSpec *part = spec->parts; part; part = part->next) {
            print_operand(part);
            fputs(part->next ? ", " : "", stdout);
        }
        fputs(spec->parts                                                          ? "]"
              : spec->traits & IN_TENSOR_MEMORY || spec->space == DIRECTIVE_SHARED ? "r]"
                                                                                   : "d]",
              stdout);
        return;
    }
    print_scalar(spec);
    if (spec->lanes > (spec->traits & MAY_BE_BARE ? 1 : 0))
        printf("*%u", spec->lanes);
    fputs(spec->second.length ? "|p2" : "", stdout);
}

/* Only a module of texmode_independent may declare one. instructions.probes has those. */
static bool needs_sampler(const OperandSpec *spec) {
    return spec->parts && (spec->parts->takes == TAKES_SAMPLER ||
                           (spec->parts->next && (spec->parts->next->takes & TAKES_SAMPLER)));
}

/* Each operand is its first choice that is no name, and optional ones are left out, but for `chosen` in
 * `place`. */
static void print_statement(Text opcode, const Signature *signature, const OperandSpec *place,
                            const OperandSpec *chosen) {
    const char *separator = " ";
    printf("%.*s", TEXT_ARG(opcode));
    for (const OperandSpec *spec = signature->first; spec; spec = spec->next) {
        if (spec != place && (spec->traits & IS_OPTIONAL) && (place || !chosen))
            continue;
        const OperandSpec *usual = spec;
        while (usual->otherwise &&
               (needs_sampler(usual) || !(usual->takes & (TAKES_REGISTER | TAKES_CONSTANT | TAKES_ADDRESS))))
            usual = usual->otherwise;
        fputs(separator, stdout);
        print_operand(spec == place ? chosen : usual);
        separator = ", ";
    }
    puts(";");
}

static void print_statements(const Instruction *instruction) {
    Text opcode = instruction->opcode.text;
    for (const Signature *signature = instruction->signatures; signature; signature = signature->otherwise) {
        print_statement(opcode, signature, NULL, NULL);
        if (instruction->form->row->role == ROLE_CALL)
            return;
        print_statement(opcode, signature, NULL, signature->first);
        for (const OperandSpec *place = signature->first; place; place = place->next)
            for (const OperandSpec *choice = place; choice; choice = choice->otherwise)
                if (!needs_sampler(choice))
                    print_statement(opcode, signature, place, choice);
    }
}

static void print_forms(void) {
    for (size_t i = 0; table_family(i); i++)
        for_each_item (row, table_family(i))
            for (Text names = text_of(row->names); names.length && row->kind == ROW_FORM;) {
                Text name = take_until(&names, ' ');
                printf("%.*s\t%s\t%s\n", TEXT_ARG(name), row->modifiers, row->types);
            }
}

int main(int count, char **arguments) {
    if (count < 2 || strcmp(arguments[1], "-") != 0) {
        print_forms();
        return 0;
    }
    Arena arena = {0};
    NameTable names = {0};
    Decoder *decoder = decoder_new(&arena, &names);
    for (char line[LONGEST_LINE]; fgets(line, sizeof line, stdin);)
        print_statements(
            decoder_decode(decoder, names_intern_copy(&arena, &names, text_trimmed(text_of(line)))));
    arena_release(&arena);
    return 0;
}
