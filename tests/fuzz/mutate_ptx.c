/* Nearly any change of bytes is a syntax error, and so never reaches a pass. These changes move whole lines
 * and words, which often leaves PTX. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed);

enum { LONGEST_PIECE = 256, TRIES = 16 };

typedef struct {
    size_t start, length;
} Piece;

static bool in_line(uint8_t byte) {
    return byte != '\n';
}

static bool in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_' || byte == '$';
}

static Piece random_piece(const uint8_t *data, size_t size, bool (*belongs)(uint8_t), unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size, end = start;
    while (start && belongs(data[start - 1]))
        start--;
    while (end < size && belongs(data[end]))
        end++;
    return (Piece){start, end - start};
}

static Piece random_line(const uint8_t *data, size_t size, unsigned *seed) {
    Piece line = random_piece(data, size, in_line, seed);
    line.length += line.start + line.length < size;
    return line;
}

/* Returns the new size. `source` may be `data`. */
static size_t replace(uint8_t *data, size_t size, size_t room, Piece old, const uint8_t *source, Piece new) {
    uint8_t copy[LONGEST_PIECE];
    if (new.length > sizeof copy || size - old.length + new.length > room)
        return size;
    memcpy(copy, source + new.start, new.length);
    memmove(data + old.start + new.length, data + old.start + old.length, size - old.start - old.length);
    memcpy(data + old.start, copy, new.length);
    return size - old.length + new.length;
}

static size_t insert_line(uint8_t *data, size_t size, size_t room, const uint8_t *source, size_t source_size,
                          unsigned *seed) {
    Piece place = {random_line(data, size, seed).start, 0};
    return replace(data, size, room, place, source, random_line(source, source_size, seed));
}

/* What stands before a word tells a register from a modifier, and its first byte a number from a name. */
static bool are_alike(const uint8_t *data, Piece a, Piece b) {
    return a.start && b.start && a.length && b.length && data[a.start - 1] == data[b.start - 1] &&
           !isdigit(data[a.start]) == !isdigit(data[b.start]);
}

static size_t replace_word(uint8_t *data, size_t size, size_t room, unsigned *seed) {
    Piece old = random_piece(data, size, in_word, seed), new = old;
    for (int i = 0; i < TRIES && (new.start == old.start || !are_alike(data, old, new)); i++)
        new = random_piece(data, size, in_word, seed);
    return replace(data, size, room, old, data, new);
}

/* Two in one place, since what can go wrong is that one swallows the other. */
static size_t insert_comments(uint8_t *data, size_t size, size_t room, unsigned *seed) {
    static const char *const comments[] = {"// a\n", "/* b */", "/* c\n, d // */", "\n# 1 \"e\"\n"};
    Piece place = {random_piece(data, size, in_word, seed).start, 0};
    for (int i = 0; i < 2; i++) {
        const char *comment = comments[rand_r(seed) % (sizeof comments / sizeof *comments)];
        size = replace(data, size, room, place, (const uint8_t *)comment, (Piece){0, strlen(comment)});
        place.start -= place.start && rand_r(seed) % 2;
    }
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    switch (size ? rand_r(&seed) % 7 : -1) {
    case 0:
        return insert_line(data, size, room, data, size, &seed);
    case 1:
        return replace(data, size, room, random_line(data, size, &seed), data, (Piece){0});
    case 2:
    case 3:
        return replace_word(data, size, room, &seed);
    case 4:
        return insert_comments(data, size, room, &seed);
    default:
        return LLVMFuzzerMutate(data, size, room);
    }
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t room, unsigned seed) {
    if (!size || !other_size || size > room)
        return 0;
    memcpy(out, data, size);
    return insert_line(out, size, room, other, other_size, &seed);
}
