#include "isa/instruction.h"
#include "isa/modifiers.h"

#include <criterion/criterion.h>

/* An opcode with an unknown word gets no rule, so a rule with such a word would never apply. */
Test(isa, every_word_of_every_rule_is_in_the_vocabulary) {
    size_t checked = 0;
    for (size_t i = 0; instruction_rule(i); i++) {
        const char *rest = instruction_rule(i)->modifiers;
        while (*(rest += strspn(rest, " |!$"))) {
            Text words = {rest, strcspn(rest, " |$")};
            rest += words.length;
            if (text_ends_with(words, TEXT("*")))
                continue;
            Modifiers modifiers;
            cr_expect(modifiers_read(words, &modifiers) && modifiers_are_known(&modifiers), "%.*s",
                      TEXT_ARG(words));
            checked++;
        }
    }
    cr_assert_gt(checked, 100);
}
