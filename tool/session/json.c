#include "tool/session/json.h"

#include "base/utf8.h"

static Arena *values;

static void *allocate(size_t size) {
    return arena_alloc(values, size);
}

static void leave(void *memory) {
    (void)memory;
}

void json_use_arena(Arena *arena) {
    values = arena;
    json_set_alloc_funcs(allocate, leave);
}

json_t *json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text)
        return string;
    Buffer mended = {0};
    for (Text rest = text_of(text); rest.length;) {
        size_t length = utf8_length(rest);
        buffer_append(values, &mended, length ? (Text){rest.data, length} : TEXT(UTF8_REPLACEMENT));
        rest = text_after(rest, length ? length : 1);
    }
    return json_stringn(mended.items, mended.count);
}

json_t *json_count(size_t count) {
    return count ? json_integer((json_int_t)count) : json_null();
}

json_t *json_version(Version version) {
    return version ? json_sprintf("%u.%u", VERSION_ARG(version)) : json_null();
}

json_t *json_target(Target target) {
    return target.number ? json_string(target_name(target).text) : json_null();
}

static int append(const char *bytes, size_t size, void *buffer) {
    buffer_append(values, buffer, (Text){bytes, size});
    return 0;
}

Text json_print(const json_t *value) {
    Buffer out = {0};
    json_dump_callback(value, append, &out, JSON_INDENT(2));
    buffer_append(values, &out, TEXT("\n"));
    return buffer_text(values, &out);
}
