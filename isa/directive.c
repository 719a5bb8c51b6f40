#include "isa/directive.h"

static const struct {
    char spelling[24];
    uint8_t shape, size;
} directives[DIRECTIVE_COUNT] = {
#define X(identifier, spelling, shape, size) [DIRECTIVE_##identifier] = {spelling, SHAPE_##shape, size},
    DIRECTIVES(X)
#undef X
};

const char *directive_spelling(Directive directive) {
    return directives[directive].spelling;
}

DirectiveShape directive_shape(uint32_t name) {
    return name < DIRECTIVE_COUNT ? directives[name].shape : SHAPE_UNKNOWN;
}

unsigned directive_size(uint32_t name) {
    return name < DIRECTIVE_COUNT ? directives[name].size : 0;
}
