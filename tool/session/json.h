/* Jansson in an arena: no value needs freeing, and no allocation returns NULL. For the main thread. */
#ifndef TOOL_SESSION_JSON_H
#define TOOL_SESSION_JSON_H

#include "base/vector.h"
#include "isa/target.h"

#include <jansson.h>

/* Values are made in this arena from now on. */
void json_use_arena(Arena *arena);

/* A string, with U+FFFD for each byte that is not UTF-8; or null for NULL. */
json_t *json_text(const char *text);
/* Each is null for 0. */
json_t *json_count(size_t count);
json_t *json_version(Version version);
json_t *json_target(Target target);

/* Indented, with a newline at the end. */
Text json_print(const json_t *value);

#endif
