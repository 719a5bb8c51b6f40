/* The words before a declaration's names: which there are, and in what order. */
#include "base/spelling.h"
#include "check/symbols/verifier.h"
#include "isa/construct.h"
#include "isa/type.h"
#include "lexer/lexer.h"
#include "tree/constant.h"

/* In the order in which they stand. Only those of STAGE_STORAGE may be several. */
typedef enum {
    STAGE_NONE,
    STAGE_LINKAGE,
    STAGE_STORAGE, /* the state space, .align and .attribute */
    STAGE_VECTOR,
    STAGE_TYPE,
    STAGE_POINTER,
    STAGE_POINTEE,
    STAGE_POINTEE_ALIGNMENT,
} Stage;

typedef struct {
    Verifier *verifier;
    const Statement *statement;
    const Function *owner;
    Stage stage;
    const Operand *previous;
    bool has_space;
} Reading;

static NameId word_of(const Operand *qualifier) {
    return operand_is_leaf(qualifier) ? qualifier->value : qualifier[1].value;
}

static Stage stage_of(const Reading *reading, NameId word) {
    DirectiveShape shape = directive_shape(word);
    bool may_be_pointee =
        (shape == SHAPE_SPACE && word != DIRECTIVE_REG && word != DIRECTIVE_PARAM && word != DIRECTIVE_TEX) ||
        (word != DIRECTIVE_PTR && class_of_type(word) == CLASS_OPAQUE);
    if (reading->stage == STAGE_POINTER && may_be_pointee)
        return STAGE_POINTEE;
    if (shape == SHAPE_ALIGN && reading->stage >= STAGE_TYPE && reading->owner)
        return STAGE_POINTEE_ALIGNMENT;
    if (shape == SHAPE_TYPE)
        return word == DIRECTIVE_PTR ? STAGE_POINTER : directive_is_vector(word) ? STAGE_VECTOR : STAGE_TYPE;
    return shape == SHAPE_LINKAGE ? STAGE_LINKAGE : STAGE_STORAGE;
}

static void refuse_unknown_word(Verifier *verifier, NameId word, Span span) {
    Suggestion suggestion = {.typed = name_text(verifier->module, word)};
    for (Directive known = DIRECTIVE_EXTERN; known <= DIRECTIVE_SURFREF; known++)
        suggestion_offer(&suggestion, directive_spelling(known));
    doubt(verifier, span, "a declaration cannot have %.*s%s", TEXT_ARG(suggestion.typed),
          text_starts_with(suggestion.typed, TEXT(".bf16"))
              ? "; hold such a value in .b16, and a pair in .b32"
              : suggestion_phrase(verifier->arena, &suggestion));
}

static void check_alignment(Verifier *verifier, const Operand *number) {
    uint64_t alignment;
    if (!operand_integer(verifier->module, number, &alignment) || !alignment || (alignment & (alignment - 1)))
        refuse(verifier, number->span, ".align takes a power of two, not %.*s", LEAF_ARG(verifier, number));
}

static void check_attributes(Verifier *verifier, const Statement *statement, const Operand *list) {
    for (const Operand *item = list + 2; item < operand_next(list); item = operand_next(item)) {
        NameId word = word_of(item);
        if (!attribute_gate(name_text(verifier->module, word)))
            doubt(verifier, item->span, "there is no attribute %.*s; there are .managed and .unified",
                  NAME_ARG(verifier, word));
        else if (statement->name != DIRECTIVE_GLOBAL)
            doubt(verifier, item->span, "only a .global variable can be %.*s", NAME_ARG(verifier, word));
    }
}

/* What is wrong with a word that has its place in the order, or NULL. */
static const char *fault_of(const Reading *reading, NameId word, Stage stage) {
    if (stage == STAGE_LINKAGE && (reading->owner || reading->verifier->function))
        return "can stand only on a variable of the module; remove it, or move the declaration out of the "
               "function";
    if (word == DIRECTIVE_SREG)
        return "cannot be declared, since special registers exist already; use .reg";
    if (stage == STAGE_STORAGE && directive_shape(word) == SHAPE_SPACE && reading->has_space)
        return "is a second state space; remove one";
    if (stage >= STAGE_POINTER && (!reading->owner || reading->owner->kind == FUNCTION_DEVICE))
        return "can follow the type only in a kernel's parameter";
    if (stage == STAGE_POINTER && reading->stage != STAGE_TYPE)
        return "must follow the type";
    return NULL;
}

static bool check_word(Reading *reading, const Operand *qualifier) {
    Verifier *verifier = reading->verifier;
    NameId word = word_of(qualifier);
    Stage stage = stage_of(reading, word);
    if (directive_shape(word) == SHAPE_UNKNOWN) {
        /* ptxas lets many of the instructions' types through where it gives them no room. */
        if (reading->owner && !reading->owner->has_body && type_find(name_text(verifier->module, word)))
            warn(verifier, DIAGNOSTIC_SYMBOL, qualifier->span,
                 "%.*s is a type of instructions, which no variable can have; use a .b type of its size",
                 NAME_ARG(verifier, word));
        else
            refuse_unknown_word(verifier, word, qualifier->span);
        return false;
    }
    if (stage < reading->stage || (stage == reading->stage && stage != STAGE_STORAGE)) {
        refuse(verifier, qualifier->span,
               stage == reading->stage ? "%s cannot stand beside %s; remove one" : "%s must come before %s",
               directive_spelling(word), directive_spelling(word_of(reading->previous)));
        return false;
    }
    const char *fault = fault_of(reading, word, stage);
    if (fault)
        doubt(verifier, qualifier->span, "%s %s", directive_spelling(word), fault);
    else if (word == DIRECTIVE_ALIGN)
        check_alignment(verifier, qualifier + 2);
    else if (word == DIRECTIVE_ATTRIBUTE)
        check_attributes(verifier, reading->statement, qualifier);
    reading->has_space |= directive_shape(word) == SHAPE_SPACE;
    reading->stage = stage;
    reading->previous = qualifier;
    return !fault;
}

void check_qualifiers(Verifier *verifier, const Statement *statement, const Function *owner) {
    Reading reading = {verifier, statement, .owner = owner};
    const Operand *names = declaration_read(statement).declarators;
    for (const Operand *qualifier = statement->operands; qualifier < names;
         qualifier = operand_next(qualifier))
        if (!check_word(&reading, qualifier))
            return;
    if (reading.stage < STAGE_TYPE)
        refuse(verifier, declarator_name(names)->span, "'%.*s' needs a type, such as .b32",
               LEAF_ARG(verifier, declarator_name(names)));
}

/* The parser takes any unknown word for a directive. Before a qualifier on its line, it starts a declaration.
 */
void check_unknown_start(Verifier *verifier, const Statement *directive) {
    const Module *module = verifier->module;
    Span word = statement_name_span(module, directive);
    Span next = lexer_next(module->source->text, word.end).span;
    DirectiveShape shape = directive_shape(names_find(&module->names, source_text(module->source, next)));
    bool qualifies = shape >= SHAPE_LINKAGE && shape <= SHAPE_ATTRIBUTE;
    if (qualifies && !verifier->is_newer &&
        !memchr(module->source->text + word.end, '\n', next.start - word.end))
        refuse_unknown_word(verifier, directive->name, word);
}
