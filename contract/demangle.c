/* libiberty does the work, but a short name can cost it exponential time or quadratic stack, since
 * back-references make a graph that it walks as a tree. So each name is measured first. */
#include "contract/demangle.h"

#include "base/vector.h"

#include <ctype.h>
#include <errno.h>
#include <libiberty/demangle.h>
#include <stdlib.h>

enum {
    /* libiberty's own limit refuses names over 1 KiB, which template libraries do produce. */
    OPTIONS = DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
    MAX_COMPONENTS = 32 << 10,
    MAX_DEPTH = 1 << 10,
    MAX_SAVED_TEMPLATES = 32 << 10,
    MAX_BACKTRACKS = 8,
};

typedef struct demangle_component Component;

typedef struct {
    uintptr_t first, end; /* the array that holds the components */
    size_t components, templates, references;
} Cost;

static bool measure(Cost *cost, const Component *node, unsigned depth) {
    if ((uintptr_t)node < cost->first || (uintptr_t)node >= cost->end)
        return true;
    if (++cost->components > MAX_COMPONENTS || depth++ > MAX_DEPTH)
        return false;
    const Component *left = node->u.s_binary.left;
    switch (node->type) {
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return true;
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        return measure(cost, node->u.s_ctor.name, depth);
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
    case DEMANGLE_COMPONENT_LAMBDA:
        return measure(cost, node->u.s_unary_num.sub, depth);
    case DEMANGLE_COMPONENT_REFERENCE:
    case DEMANGLE_COMPONENT_RVALUE_REFERENCE:
        cost->references += left->type == DEMANGLE_COMPONENT_TEMPLATE_PARAM;
        break;
    default:
        cost->templates += node->type == DEMANGLE_COMPONENT_TEMPLATE;
    }
    return measure(cost, left, depth) && measure(cost, node->u.s_binary.right, depth);
}

/* In a conversion operator, the arguments of each template template parameter are parsed twice. */
static bool backtracks_too_often(const char *name) {
    size_t count = 0;
    for (const char *at = strstr(name, "cv"); at && (at = strchr(at + 1, 'T'));)
        count += !strncmp(at + 1 + strspn(at + 1, "0123456789"), "_I", 2);
    return count > MAX_BACKTRACKS;
}

static bool is_affordable(Arena *arena, const char *name, int options) {
    if (backtracks_too_often(name))
        return false;
    void *memory = NULL;
    errno = 0;
    const Component *root = cplus_demangle_v3_components(name, options, &memory);
    if (!root && errno == ENOMEM)
        arena_fail(arena);
    if (!root)
        return strlen(name) <= DEMANGLE_RECURSION_LIMIT / 2; /* the callback form reads older manglings too */
    Cost cost = {.first = (uintptr_t)memory, .end = (uintptr_t)((Component *)memory + 2 * strlen(name))};
    bool small = measure(&cost, root, 0) && cost.templates * cost.references <= MAX_SAVED_TEMPLATES;
    free(memory);
    return small;
}

typedef struct {
    Arena *arena;
    Buffer text;
    jmp_buf too_long;
} Output;

static void collect(const char *piece, size_t length, void *context) {
    Output *output = context;
    if (output->text.count + length > MAX_DEMANGLED_LENGTH)
        longjmp(output->too_long, 1);
    buffer_append(output->arena, &output->text, (Text){piece, length});
}

/* The callback form allocates nothing, so it is safe to jump out of. */
static bool print(Output *output, const char *name, int options) {
    if (setjmp(output->too_long))
        return false;
    return cplus_demangle_v3_callback(name, options, collect, output);
}

/* GCC's f$_omp_fn$0 and f$part$0 are other functions than f, and have a second dollar. */
static Text without_clone_number(Text name) {
    const char *dollar = memchr(name.data, '$', name.length);
    const char *end = name.data + name.length;
    if (!dollar || dollar == name.data || dollar + 1 == end)
        return name;
    for (const char *at = dollar + 1; at < end; at++)
        if (!isdigit((unsigned char)*at))
            return name;
    return (Text){name.data, (size_t)(dollar - name.data)};
}

/* With -rdc, nvcc puts "__nv_static_N_", N bytes that name the source, and "_" before a private name. */
static Text without_static_prefix(Text name) {
    const Text prefix = TEXT("__nv_static_");
    if (!text_starts_with(name, prefix))
        return name;
    size_t at = prefix.length, length = 0;
    for (; at < name.length && isdigit((unsigned char)name.data[at]) && length < name.length; at++)
        length = 10 * length + (size_t)(name.data[at] - '0');
    size_t end = at + 1 + length;
    return end < name.length && name.data[end] == '_' ? text_after(name, end + 1) : name;
}

Text demangle(Arena *arena, Text name, bool with_parameters) {
    name = without_static_prefix(name);
    if (!text_starts_with(name, TEXT("_Z")) || name.length > MAX_MANGLED_LENGTH)
        return (Text){0};
    const char *mangled = arena_string(arena, without_clone_number(name));
    int options = OPTIONS | (with_parameters ? DMGL_PARAMS : 0);
    Output output = {.arena = arena};
    if (!is_affordable(arena, mangled, options) || !print(&output, mangled, options))
        return (Text){0};
    return buffer_text(arena, &output.text);
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

Text without_internal_scope(Arena *arena, Text demangled) {
    if (!demangled.length || !strstr(demangled.data, "_INTERNAL_"))
        return demangled;
    Buffer kept = {0};
    for (Text rest = demangled; rest.length;) {
        Text word = {rest.data, 1};
        while (is_word_byte(*word.data) && is_word_byte(word.data[word.length]))
            word.length++;
        rest = text_after(rest, word.length);
        if (text_starts_with(word, TEXT("_INTERNAL_")) && text_starts_with(rest, TEXT("::")))
            rest = text_after(rest, 2);
        else
            buffer_append(arena, &kept, word);
    }
    return buffer_text(arena, &kept);
}

static Text replace_arguments(Arena *arena, Text brief, Text replacement, Text dropped) {
    Buffer kept = {0};
    size_t depth = 0;
    for (Text rest = brief; rest.length;) {
        if (dropped.length && text_take(&rest, dropped))
            continue;
        char next = rest.data[0];
        if (!depth)
            buffer_append(arena, &kept, next == '<' ? replacement : (Text){rest.data, 1});
        depth += next == '<';
        depth -= depth && next == '>';
        rest = text_after(rest, 1);
    }
    /* The bracket of operator< opens nothing. */
    return depth ? text_of(arena_string(arena, brief)) : buffer_text(arena, &kept);
}

Text with_any_arguments(Arena *arena, Text brief) {
    return replace_arguments(arena, brief, TEXT("<*>"), TEXT(""));
}

Text bare_name(Arena *arena, Text brief) {
    return replace_arguments(arena, brief, TEXT(""), TEXT("(anonymous namespace)::"));
}

const char *exact_pattern(Arena *arena, Text name) {
    Text plain = without_internal_scope(arena, demangle(arena, name, true));
    /* The name of a literal operator holds quotes of its own. */
    if (plain.data && !strchr(plain.data, '"'))
        return arena_format(arena, "\"%s\"", plain.data);
    return arena_string(arena, name);
}

Text name_without_directory(Arena *arena, Text name) {
    static const char *const marks[] = {"_GLOBAL__N_", "_INTERNAL_"};
    name = without_static_prefix(name);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!memmem(name.data, name.length, marks[i], strlen(marks[i])))
            continue;
        Text plain = without_internal_scope(arena, demangle(arena, name, true));
        return plain.data ? plain : name;
    }
    return name;
}

/* <call-offset> ::= h <number> _ | v <number> _ <number> _ */
static bool skip_call_offset(Text *text) {
    size_t numbers = text_starts_with(*text, TEXT("h")) ? 1 : text_starts_with(*text, TEXT("v")) ? 2 : 0;
    for (size_t i = 0; i < numbers; i++) {
        const char *end = memchr(text->data, '_', text->length);
        if (!end)
            return false;
        *text = text_after(*text, (size_t)(end + 1 - text->data));
    }
    return numbers;
}

/* A thunk is _ZT <call-offset> <encoding>, or _ZTc with two offsets. */
Text name_origin(Arena *arena, Text name) {
    name = without_clone_number(name);
    if (!text_starts_with(name, TEXT("_ZT")))
        return name;
    bool covariant = text_starts_with(name, TEXT("_ZTc"));
    Text encoding = text_after(name, covariant ? 4 : 3);
    if (!skip_call_offset(&encoding) || (covariant && !skip_call_offset(&encoding)))
        return name;
    return text_of(arena_format(arena, "_Z%.*s", TEXT_ARG(encoding)));
}
