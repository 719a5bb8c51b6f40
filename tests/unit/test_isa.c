#include "isa/decoder.h"

#include <criterion/criterion.h>

static Arena arena;
static NameTable names;

static void release(void) {
    arena_release(&arena);
}

TestSuite(isa, .fini = release);

static const Instruction *decode(const char *opcode) {
    return decoder_decode(decoder_new(&arena, &names), names_intern(&arena, &names, text_of(opcode)));
}

Test(isa, an_opcode_is_decoded_once) {
    Decoder *decoder = decoder_new(&arena, &names);
    NameId opcode = names_intern(&arena, &names, TEXT("add.s32"));
    cr_expect_eq(decoder_decode(decoder, opcode), decoder_decode(decoder, opcode));
}

Test(isa, modifiers_may_stand_in_any_order_but_spaces_and_types_may_not) {
    cr_expect(decode("add.f32.ftz.rn")->form);
    cr_expect(decode("cp.async.shared.ca.global")->form);
    cr_expect_not(decode("cp.async.ca.global.shared")->form);
    cr_expect(decode("cvt.rn.f32.s32")->form);
    cr_expect_not(decode("cvt.rn.s32.f32")->form);
}

Test(isa, operands_have_their_access) {
    const Instruction *wait = decode("mbarrier.try_wait.parity.shared.b64");
    cr_expect_eq(instruction_access(wait, 0), ACCESS_WRITE);
    cr_expect_eq(instruction_access(wait, 2), ACCESS_READ);
    cr_expect_eq(instruction_access(decode("bar.sync"), 0), ACCESS_READ);
    cr_expect_eq(instruction_access(decode("tcgen05.ld.red.sync.aligned.32x32b.x2.min.u32"), 1),
                 ACCESS_WRITE);
    cr_expect_eq(instruction_access(decode("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"), 0),
                 ACCESS_READ | ACCESS_WRITE);
}

Test(isa, operands_have_their_types) {
    cr_expect_eq(instruction_operand_type(decode("mad.wide.s32"), 3), TYPE_S64);
    cr_expect_eq(instruction_operand_type(decode("shl.b64"), 2), TYPE_U32);
    cr_expect_eq(instruction_operand_type(decode("shl.b64"), 3), TYPE_NONE);
}

Test(isa, forms_have_their_effects) {
    cr_expect_eq(decode("add.u32")->effects, 0);
    cr_expect_eq(decode("addc.cc.u32")->effects, EFFECT_READS_CARRY | EFFECT_WRITES_CARRY);
    cr_expect_eq(decode("ld.global.u32")->effects, EFFECT_READS_MEMORY);
    cr_expect_eq(decode("ld.volatile.global.u32")->effects, EFFECT_READS_MEMORY | EFFECT_ORDERS);
    cr_expect_eq(decode("shfl.sync.idx.b32")->effects, EFFECT_CONVERGENT);
}

Test(isa, what_the_table_lacks_may_do_anything) {
    const char *const opcodes[] = {"frob.u32", "add.frob.u32", "ld.shared.L1::evict_last.u32", "add.",
                                   "add..u32"};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        cr_expect_not(decode(opcodes[i])->form, "%s", opcodes[i]);
        cr_expect_eq(decode(opcodes[i])->effects, EFFECT_ALL);
        cr_expect_eq(instruction_access(decode(opcodes[i]), 1), ACCESS_READ | ACCESS_WRITE);
    }
}

/* The first choice of each slot that must be filled. */
static void append_plainest(Buffer *opcode, const char *pattern) {
    Text first = {0};
    for (Text slots = text_of(pattern); slots.length;) {
        Text slot = take_until(&slots, ' '), choice = text_is(slot, "=") ? first : take_until(&slot, '|');
        first = first.length ? first : choice;
        if (choice.data[0] == '{')
            continue;
        Text stem = take_until(&choice, '#');
        buffer_format(&arena, opcode, "%.*s%s%.*s", TEXT_ARG(stem), choice.length ? "8" : "",
                      TEXT_ARG(choice));
    }
}

/* A misspelt quality or rule of lanes would otherwise show only when a module used that row. */
Test(isa, the_operands_of_every_form_can_be_read) {
    size_t forms = 0;
    for (size_t i = 0; table_family(i); i++) {
        for_each_item (row, table_family(i)) {
            if (row->kind != ROW_FORM)
                continue;
            Buffer text = {0};
            Opcode opcode;
            buffer_append(&arena, &text, (Text){row->names, strcspn(row->names, " ")});
            append_plainest(&text, row->modifiers);
            append_plainest(&text, row->types);
            cr_assert(opcode_read(buffer_text(&arena, &text), &opcode));
            cr_expect(opcode_fits_types(&opcode, row->types), "%s", text.items);
            const Signature *signature = signatures_read(&arena, &opcode, row->operands);
            for (const OperandSpec *spec = signature->first; spec; spec = spec->next)
                cr_expect(spec->type || !(spec->takes & (TAKES_REGISTER | TAKES_CONSTANT)), "%s", text.items);
            forms++;
        }
    }
    cr_assert_gt(forms, 400);
}
