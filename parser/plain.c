/* A short cut past the grammar for what is nearly all of a module: labels, and instructions whose operands
 * are leaves, addresses and vectors. It builds the tree that the grammar would, and reports nothing: at the
 * first thing that it is not sure of, it leaves the whole statement to the grammar. */
#include "base/limits.h"
#include "parser/state.h"

#define INLINE static inline __attribute__((always_inline))

enum { MOST_NODES = 160, NODES_AT_ONCE = 16384 };

typedef struct {
    Module *module;
    const char *text;
    uint32_t at;
    Operand *next, *limit;
    bool only_registers;
} Reader;

INLINE char peek(const Reader *reader) {
    return reader->text[reader->at];
}

INLINE void skip_spaces(Reader *reader) {
    while (peek(reader) == ' ' || peek(reader) == '\t')
        reader->at++;
}

/* Takes the character and the spaces after it. */
INLINE bool take(Reader *reader, char wanted) {
    if (peek(reader) != wanted)
        return false;
    reader->at++;
    skip_spaces(reader);
    return true;
}

INLINE void skip_to_statement(Reader *reader) {
    for (;;) {
        const char *here = reader->text + reader->at;
        if (here[0] == '\n' || here[0] == '\t' || here[0] == ' ' || here[0] == '\r')
            reader->at++;
        else if (here[0] == '/' && here[1] == '/')
            reader->at += (uint32_t)(strchrnul(here, '\n') - here);
        else
            return;
    }
}

/* NO_NAME if no word starts just there. */
static Phrase scan_word(Module *module, uint32_t at) {
    Token token = lexer_next(module->source->text, at);
    if (token.kind != TOKEN_WORD || token.span.start != at || names_count(&module->names) + 2 >= MAX_NAMES)
        return (Phrase){{at, at}, NO_NAME};
    return (Phrase){token.span, module_intern(module, source_text(module->source, token.span))};
}

INLINE NameId read_word(Reader *reader) {
    Phrase word = scan_word(reader->module, reader->at);
    reader->at = word.span.end;
    return word.name;
}

/* A module uses few opcodes, so most are known without scanning or interning them. */
INLINE NameId read_opcode_or_label(Parser *parser, Reader *reader) {
    uint32_t start = reader->at;
    if (reader->module->source->size - start < SHORT_WORD_ROOM)
        return read_word(reader);
    ShortWord word = lexer_short_word(reader->text + start);
    uint64_t hash = (word.low + word.high * 0xD6E8FEB86659FD93U) * 0x9E3779B97F4A7C15U;
    RecentOpcode *recent = &parser->recent_opcodes[hash >> (64 - RECENT_OPCODE_BITS)];
    if (recent->low == word.low && recent->high == word.high && recent->name) {
        reader->at += word.length;
        return recent->name;
    }
    NameId name = read_word(reader);
    if (reader->at - start == word.length)
        *recent = (RecentOpcode){word.low, word.high, name};
    return name;
}

/* The caller takes a leaf only before a space or punctuation, so the quick scanner's verdict stands. */
INLINE bool read_leaf(Reader *reader) {
    static const uint8_t kinds[] = {[TOKEN_REGISTER] = OPERAND_REGISTER,
                                    [TOKEN_INTEGER] = OPERAND_INTEGER,
                                    [TOKEN_FLOAT] = OPERAND_FLOAT};
    Token token = lexer_simple_leaf(reader->text, reader->at);
    if (token.kind != TOKEN_END) {
        *reader->next++ = (Operand){token.span, .kind = kinds[token.kind]};
        reader->at = token.span.end;
        return true;
    }
    NameId name = read_word(reader);
    *reader->next++ = (Operand){{token.span.start, reader->at}, .kind = OPERAND_NAME, .value = name};
    reader->only_registers = false;
    return name;
}

/* A parent's place is held before its children are read. */
INLINE bool close_parent(const Reader *reader, Operand *parent, OperandKind kind, uint32_t start) {
    *parent = (Operand){{start, reader->at}, .kind = kind, .value = (uint32_t)(reader->next - parent - 1)};
    return true;
}

/* a, -a or !a */
INLINE bool read_term(Reader *reader) {
    char sign = peek(reader);
    if (sign != '-' && sign != '!')
        return read_leaf(reader);
    uint32_t start = reader->at++;
    Operand *parent = reader->next++;
    return read_leaf(reader) &&
           close_parent(reader, parent, sign == '-' ? OPERAND_NEGATE : OPERAND_NOT, start);
}

/* [a] or [a+b] */
INLINE bool read_address(Reader *reader) {
    uint32_t start = reader->at++;
    Operand *address = reader->next++;
    if (!read_leaf(reader))
        return false;
    if (take(reader, '+')) {
        *reader->next++ = address[1];
        if (!read_term(reader))
            return false;
        close_parent(reader, address + 1, OPERAND_ADD, start + 1);
    }
    return reader->text[reader->at++] == ']' && close_parent(reader, address, OPERAND_ADDRESS, start);
}

/* {a, b} */
INLINE bool read_vector(Reader *reader) {
    uint32_t start = reader->at;
    Operand *vector = reader->next++;
    take(reader, '{');
    do {
        if (reader->next >= reader->limit || !read_leaf(reader))
            return false;
        skip_spaces(reader);
    } while (take(reader, ','));
    return reader->text[reader->at++] == '}' && close_parent(reader, vector, OPERAND_VECTOR, start);
}

INLINE bool read_operands(Reader *reader) {
    skip_spaces(reader);
    if (peek(reader) == ';')
        return true;
    do {
        if (reader->next >= reader->limit)
            return false;
        if (!(peek(reader) == '['   ? read_address(reader)
              : peek(reader) == '{' ? read_vector(reader)
                                    : read_term(reader)))
            return false;
    } while (take(reader, ','));
    skip_spaces(reader);
    return peek(reader) == ';';
}

/* @p or @!p */
INLINE bool read_guard(Reader *reader) {
    if (peek(reader) == '-' || !read_term(reader) || !operand_is_identifier(reader->next - 1) ||
        (peek(reader) != ' ' && peek(reader) != '\t'))
        return false;
    skip_spaces(reader);
    return true;
}

INLINE bool read_statement(Parser *parser, Reader *reader) {
    uint32_t start = reader->at;
    bool guarded = take(reader, '@');
    if (guarded && !read_guard(reader))
        return false;
    NameId name = read_opcode_or_label(parser, reader);
    if (!name)
        return false;
    if (peek(reader) == ':' && !guarded) {
        Span colon = {reader->at, reader->at + 1};
        add_label(parser, (Phrase){{start, colon.start}, name}, (Phrase){.span = colon});
        reader->at++;
        return true;
    }
    if (!read_operands(reader))
        return false;
    uint32_t count = (uint32_t)(reader->next - parser->spare_nodes);
    Statement *statement = next_statement(parser, ++reader->at);
    *statement = (Statement){{start, reader->at},
                             .operands = count ? parser->spare_nodes : NULL,
                             .name = name,
                             .kind = STATEMENT_INSTRUCTION,
                             .guarded = guarded,
                             .node_count = count,
                             .only_registers = reader->only_registers};
    parser->spare_nodes = reader->next;
    return true;
}

/* What is left of the old ones is lost, so a large module takes many at once. */
static void renew_spare_nodes(Parser *parser, uint32_t at) {
    enum { BYTES_PER_NODE = 16 };
    size_t expected = (parser->module->source->size - at) / BYTES_PER_NODE;
    size_t count = MOST_NODES + (expected < NODES_AT_ONCE ? expected : NODES_AT_ONCE);
    parser->spare_nodes = arena_alloc(parser->module->arena, count * sizeof(Operand));
    parser->spare_end = parser->spare_nodes + count;
}

void read_plain_statements(Parser *parser) {
    enum { LARGEST_OPERAND = 5 }; /* [a+-b] */
    /* After an error, the grammar must see whole statements to know that it has recovered. */
    if (parser->grammar_only || parser->failed)
        return;
    Reader reader = {.module = parser->module, .text = parser->text, .at = parser->token.span.end};
    for (;;) {
        skip_to_statement(&reader);
        char first = peek(&reader);
        if (first == '.' || first == '{' || first == '}')
            return;
        if (parser->spare_end - parser->spare_nodes < MOST_NODES)
            renew_spare_nodes(parser, reader.at);
        reader.next = parser->spare_nodes;
        reader.limit = reader.next + MOST_NODES - LARGEST_OPERAND;
        reader.only_registers = true;
        if (!read_statement(parser, &reader))
            return;
        parser->token = (Token){{reader.at - 1, reader.at}, reader.text[reader.at - 1]};
    }
}
