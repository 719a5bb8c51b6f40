/* The stated limits on input. Each is refused by name. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    /* Bytes in one module, so that an offset fits in 32 bits. */
    MAX_MODULE_SIZE = 2047 << 20,
    /* Levels of braces, brackets or operators. Walks over the tree may recurse this deep. */
    MAX_NESTING = 2048,
    /* Distinct names in a module, and terms in one statement: what an operand has bits for. */
    MAX_NAMES = 30000000,
    MAX_TERMS = 30000000,
    /* Qualifiers of one declaration, and directives of one function. Each use looks through them. */
    MAX_QUALIFIERS = 1024,
    /* Bytes of a name or opcode with spaces between its parts, which is copied at each of them. */
    MAX_SPACED_NAME = 4096,
    /* Errors, and likewise warnings, that are listed for one input. The rest are counted. */
    MAX_LISTED_DIAGNOSTICS = 200,
};

#endif
