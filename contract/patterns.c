#include "contract/patterns.h"

#include <fnmatch.h>

enum {
    MAX_PIECE = 8,
    FEW_GLOBS = 8, /* trying this many is quicker than looking up every piece of a name */
};

typedef enum { ALL_SPACES, SPACES_AFTER_COMMAS } Spaces;

/* Followed by a NUL. */
static Text without_spaces(Arena *arena, Buffer *out, Text text, Spaces which) {
    out->count = 0;
    VECTOR_RESERVE(arena, out, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != ' ' || (which == SPACES_AFTER_COMMAS && (!i || text.data[i - 1] != ',')))
            out->items[out->count++] = text.data[i];
    return buffer_text(arena, out);
}

/* A name has a space after each comma, which is what the ? of "<*,?96>" is for. It must not take the 1 of
 * 196. */
static Text without_space_marks(Arena *arena, Text glob) {
    Buffer out = {0};
    for (size_t i = 0; i < glob.length; i++)
        if (!i || i + 1 == glob.length || glob.data[i - 1] != ',' || glob.data[i] != '?' ||
            strchr(",>) ", glob.data[i + 1]))
            VECTOR_PUSH(arena, &out, glob.data[i]);
    return buffer_text(arena, &out);
}

/* Only * and ? are special: the brackets of operator[] stand for themselves. */
static const char *escape(Arena *arena, Text glob) {
    Buffer out = {0};
    for (size_t i = 0; i < glob.length; i++) {
        if (glob.data[i] == '[' || glob.data[i] == '\\')
            VECTOR_PUSH(arena, &out, '\\');
        VECTOR_PUSH(arena, &out, glob.data[i]);
    }
    return buffer_text(arena, &out).data;
}

/* The piece that the fewest globs are filed under so far; of those, the longest. Empty if it has none. */
static Text rarest_piece(const Patterns *patterns, Text glob) {
    Text best = {0};
    size_t best_count = SIZE_MAX;
    for (size_t start = 0, end = 0; start < glob.length; start = ++end) {
        while (end < glob.length && glob.data[end] != '*' && glob.data[end] != '?')
            end++;
        size_t length = end - start < MAX_PIECE ? end - start : MAX_PIECE;
        for (; length && start + length <= end; start++) {
            Text piece = {glob.data + start, length};
            NameId id = names_find(&patterns->pieces, piece);
            size_t count = id ? patterns->by_piece.items[id - 1].count : 0;
            if (count < best_count || (count == best_count && length >= best.length)) {
                best = piece;
                best_count = count;
            }
        }
    }
    return best;
}

static void file_glob(Arena *arena, Patterns *patterns, Text text, PatternId id) {
    Globs *globs = &patterns->unfiled;
    Text piece = globs->count < FEW_GLOBS ? (Text){0} : rarest_piece(patterns, text);
    if (piece.length) {
        NameId name = names_intern(arena, &patterns->pieces, piece);
        if (name > patterns->by_piece.count)
            VECTOR_PUSH(arena, &patterns->by_piece, (Globs){0});
        globs = &patterns->by_piece.items[name - 1];
        patterns->piece_lengths |= 1U << piece.length;
    }
    VECTOR_PUSH(arena, globs, (Glob){id, escape(arena, text)});
}

PatternId patterns_add(Arena *arena, Patterns *patterns, Text text, bool is_glob) {
    if (is_glob && text_is(text, "*")) {
        if (!patterns->has_star)
            patterns->star = patterns->count++;
        patterns->has_star = true;
        return patterns->star;
    }
    PatternIds *ids = is_glob ? &patterns->glob_ids : &patterns->literal_ids;
    text = without_spaces(arena, &(Buffer){0}, is_glob ? without_space_marks(arena, text) : text, ALL_SPACES);
    NameId name = names_intern(arena, is_glob ? &patterns->globs : &patterns->literals, text);
    if (name > ids->count) {
        if (is_glob)
            file_glob(arena, patterns, text, patterns->count);
        VECTOR_PUSH(arena, ids, patterns->count++);
    }
    return ids->items[name - 1];
}

static void add_found(PatternSearch *search, PatternId id) {
    if (search->found_in[id] != search->round)
        VECTOR_PUSH(search->arena, &search->found, id);
    search->found_in[id] = search->round;
}

void patterns_start(const Patterns *patterns, PatternSearch *search) {
    if (!search->round++) {
        search->found_in = ARENA_ARRAY(search->arena, size_t, patterns->count);
        search->tried_on = ARENA_ARRAY(search->arena, size_t, patterns->count);
    }
    search->found.count = 0;
    if (patterns->has_star)
        add_found(search, patterns->star);
}

void patterns_find_literal(const Patterns *patterns, PatternSearch *search, Text name) {
    if (!patterns->literal_ids.count)
        return;
    NameId id =
        names_find(&patterns->literals, without_spaces(search->arena, &search->spelling, name, ALL_SPACES));
    if (id)
        add_found(search, patterns->literal_ids.items[id - 1]);
}

/* A name, without its spaces and with those between words, which a ? may stand for. */
typedef struct {
    const char *tight, *spaced;
} Spellings;

static bool fits(const Glob *glob, Spellings name) {
    return !fnmatch(glob->escaped, name.tight, 0) ||
           (strchr(glob->escaped, '?') && !fnmatch(glob->escaped, name.spaced, 0));
}

static void try_globs(PatternSearch *search, const Globs *globs, Spellings name) {
    for_each_item (glob, globs) {
        if (search->tried_on[glob->id] != search->name && fits(glob, name))
            add_found(search, glob->id);
        search->tried_on[glob->id] = search->name;
    }
}

void patterns_find_globs(const Patterns *patterns, PatternSearch *search, Text name) {
    if (!patterns->glob_ids.count)
        return;
    search->name++;
    Spellings spellings = {
        .spaced = without_spaces(search->arena, &search->spaced, name, SPACES_AFTER_COMMAS).data};
    name = without_spaces(search->arena, &search->spelling, name, ALL_SPACES);
    spellings.tight = name.data;
    try_globs(search, &patterns->unfiled, spellings);
    for (size_t length = 1; length <= MAX_PIECE; length++) {
        for (size_t at = 0; (patterns->piece_lengths >> length & 1) && at + length <= name.length; at++) {
            NameId piece = names_find(&patterns->pieces, (Text){name.data + at, length});
            if (piece)
                try_globs(search, &patterns->by_piece.items[piece - 1], spellings);
        }
    }
}
