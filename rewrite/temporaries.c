#include "rewrite/temporaries.h"

#include "tree/edit.h"

#include <stdio.h>

static const struct {
    Directive type;
    const char *letters;
} widths[TEMPORARY_WIDTHS] = {{DIRECTIVE_B16, "rs"}, {DIRECTIVE_B32, "r"}, {DIRECTIVE_B64, "rd"}};

static NameId range_name(const Temporaries *temporaries, unsigned width, const char *number) {
    char text[64];
    Text stem = name_text(temporaries->module, temporaries->stem);
    snprintf(text, sizeof text, "%.*s%s%s", TEXT_ARG(stem), widths[width].letters, number);
    return module_name(temporaries->module, text);
}

Operand temporary_new(Temporaries *temporaries, unsigned bits) {
    if (!temporaries->stem)
        temporaries->stem = make_fresh_name(temporaries->module, "%ptxrw");
    unsigned width = bits / 32;
    char number[16];
    snprintf(number, sizeof number, "%u", temporaries->used[width]++);
    return make_leaf(OPERAND_REGISTER, range_name(temporaries, width, number));
}

static Statement declaration_of(const Temporaries *temporaries, unsigned width, Span origin) {
    Operand nodes[] = {
        make_leaf(OPERAND_QUALIFIER, DIRECTIVE_REG),
        make_leaf(OPERAND_QUALIFIER, widths[width].type),
        make_parent(OPERAND_RANGE, 2),
        make_leaf(OPERAND_NAME, range_name(temporaries, width, "")),
        make_unsigned(temporaries->module, temporaries->used[width]),
    };
    return make_statement(temporaries->module, STATEMENT_DECLARATION, DIRECTIVE_REG, nodes, COUNT_OF(nodes),
                          origin);
}

void temporaries_finish(Temporaries *temporaries, Function *function) {
    for (unsigned width = 0; width < TEMPORARY_WIDTHS; width++) {
        if (temporaries->used[width])
            edit_insert_before(temporaries->module, &function->body, 1,
                               declaration_of(temporaries, width, function->name_span));
        temporaries->used[width] = 0;
    }
    edit_finish(temporaries->module, &function->body);
}
