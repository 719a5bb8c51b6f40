/* clang gives its PTX to ptxas and then, from the same file, to fatbinary. A stand-in for ptxas that
 * rewrites the file in place therefore changes both. */
#include "tool/binary/bytes.h"
#include "tool/session/session.h"
#include "tool/system/file.h"
#include "tool/wrap/compiler.h"
#include "tool/wrap/link.h"
#include "tool/wrap/modules.h"
#include "tool/wrap/ptxas.h"
#include "tool/wrap/run.h"

#include <stdlib.h>

#define SOURCES_VARIABLE "PTXRW_WRAP_SOURCES"

#define BITCODE_MAGIC TEXT("BC\xC0\xDE")
#define OFFLOAD_MAGIC TEXT("\x10\xFF\x10\xAD")

/* How each image starts in an object's .llvm.offloading section. Its triple follows, and then the image. */
typedef struct {
    uint32_t magic, version;
    uint64_t size, entry_offset, entry_size;
    uint16_t image_kind, offload_kind;
    uint32_t flags;
    uint64_t strings_offset, string_count, image_offset;
} OffloadHeader;

static bool is_device_bitcode(Text offload) {
    OffloadHeader header;
    return bytes_load(offload, 0, &header, sizeof header) && header.image_offset < offload.length &&
           text_starts_with(text_after(offload, header.image_offset), BITCODE_MAGIC) &&
           bytes_include((Text){offload.data, header.image_offset}, TEXT("nvptx"));
}

static bool holds_device_bitcode(Text bytes, bool is_all_for_device) {
    if (is_all_for_device)
        return bytes_include(bytes, BITCODE_MAGIC);
    for (const char *at; (at = memmem(bytes.data, bytes.length, OFFLOAD_MAGIC.data, OFFLOAD_MAGIC.length));) {
        bytes = text_after(bytes, offset_in(bytes, (Text){at, 0}));
        if (is_device_bitcode(bytes))
            return true;
        bytes = text_after(bytes, 1);
    }
    return false;
}

/* The flag or the file for which the link would make machine code from LLVM IR, or NULL. */
static const char *cause_of_lto(Wrap *wrap, Words link) {
    const char *cause = NULL;
    for (Words word = wrap->command; *word; word++)
        if (after_prefix(*word, "-foffload-lto") || !strcmp(*word, "-fno-offload-lto"))
            cause = after_prefix(*word, "-fno-") ? NULL : *word;
    Strings inputs = link_inputs(wrap->arena, link);
    Arena *scratch = arena_child(wrap->arena);
    for (size_t i = 0; !cause && i < inputs.count; i++) {
        Text bytes;
        if (!strstr(basename(inputs.items[i]), ".so") &&
            !file_read(scratch, inputs.items[i], PTRDIFF_MAX, &bytes) &&
            holds_device_bitcode(bytes, strstr(basename(link[0]), "nvlink")))
            cause = inputs.items[i];
        arena_release(scratch);
    }
    return cause;
}

static bool insert_stand_ins(Wrap *wrap, const Plan *plan, size_t *calls) {
    const char *cause = plan->device_link ? cause_of_lto(wrap, plan->device_link) : NULL;
    if (cause) {
        usage_error(
            wrap->invocation,
            "because of '%s', clang would link device code from LLVM IR, so there is no PTX to rewrite; "
            "compile and link without -foffload-lto and -flto",
            cause);
        return false;
    }
    *calls = plan->tool_calls;
    if (!plan->tool)
        return true;
    const char *stand_in = wrap_place_stand_in(wrap, STAND_IN_FOR_CLANG);
    if (!stand_in)
        return false;
    wrap_set_variable(wrap, TOOL_VARIABLE, plan->tool);
    wrap_set_variable(wrap, SOURCES_VARIABLE,
                      words_join(wrap->arena, plan->sources.items, plan->sources.count));
    const char *option = arena_format(wrap->arena, "--ptxas-path=%s", stand_in);
    wrap->command = words_insert(wrap->arena, wrap->command, words_end_of_options(wrap->command), &option, 1);
    return true;
}

/* clang's linker finds nvlink by itself, so there is no standing in for that. */
static void check_output(Wrap *wrap, const Plan *plan) {
    const char *linked = plan->device_link ? words_value(plan->device_link, "-o") : NULL;
    if (linked && !file_is_stream(linked))
        link_check_output(wrap, linked);
}

void wrap_clang(Wrap *wrap) {
    wrap_compiler(wrap, &(Compiler){"-###", WORDS("-###", "--version", "--help"), plan_of_clang,
                                    insert_stand_ins, check_output});
}

/* clang names its PTX after the source, up to the first dot, and a dash. */
static const char *name_by_source(Arena *arena, const char *path, const char *architecture) {
    const char *sources = getenv(SOURCES_VARIABLE);
    const char *best = path;
    size_t best_length = 0;
    for (Words source = words_split(arena, sources ? sources : ""); *source; source++) {
        size_t length = strcspn(*source, ".");
        if (length > best_length && !strncmp(basename(path), *source, length)) {
            best = *source;
            best_length = length;
        }
    }
    return wrap_module_name(arena, best, architecture);
}

void stand_in_for_clang(Wrap *wrap) {
    ptxas_run_on_rewritten(wrap, name_by_source);
}
