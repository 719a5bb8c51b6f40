/* include/ptxrw.h, over the pipeline that the command uses. */
#include "api/pipeline.h"
#include "api/render.h"
#include "base/limits.h"
#include "contract/contract.h"

#include <ptxrw.h>
#include <stdlib.h>

static const char out_of_memory[] = "ptxrw: error: out of memory\n";

struct ptxrw_options {
    Arena arena;
    RewriteOptions rewrite;
    Contract *contract;
    ptxrw_status status;
    Buffer said;
};

struct ptxrw_result {
    Arena arena;
    Text text;
    const char *said;
};

/* A contract serves many modules, so a rule that misses one of them is not worth a warning. */
static const RewriteOptions defaults = {.passes = PASSES_ALL,
                                        .policy.enabled[DIAGNOSTIC_UNUSED_RULE] = CHOICE_NO};

static ptxrw_status status_of(const Diagnostics *diagnostics) {
    if (diagnostics->status == STATUS_OK)
        return PTXRW_OK;
    return diagnostics->status == STATUS_USAGE ? PTXRW_BAD_OPTION : PTXRW_ERRORS;
}

/* The lexer needs a NUL after its input, which the caller does not promise. */
static bool copy_input(Arena *arena, const char *name, Text *text, Diagnostics *diagnostics) {
    if (text->length > MAX_MODULE_SIZE) {
        pipeline_refuse_size(name, diagnostics);
        return false;
    }
    text->data = arena_string(arena, *text);
    return true;
}

ptxrw_options *ptxrw_options_new(void) {
    ptxrw_options *options = calloc(1, sizeof *options);
    if (options)
        options->rewrite = defaults;
    return options;
}

void ptxrw_options_free(ptxrw_options *options) {
    if (options)
        arena_release(&options->arena);
    free(options);
}

/* One call that changes the options. */
typedef struct Update {
    void (*make)(const struct Update *update, Diagnostics *diagnostics);
    ptxrw_options *options;
    const char *name;
    Text text;
} Update;

static void set_option(const Update *update, Diagnostics *diagnostics) {
    ptxrw_options *options = update->options;
    const char *fault = options_set(&options->arena, &options->rewrite, update->name);
    if (!fault)
        fault = options_conflict(&options->rewrite);
    if (fault)
        diagnose(diagnostics, DIAGNOSTIC_USAGE, NOWHERE, "%s", fault);
}

static void add_contract(const Update *update, Diagnostics *diagnostics) {
    ptxrw_options *options = update->options;
    Arena *arena = &options->arena;
    const char *name = arena_string(arena, text_of(update->name));
    Text text = update->text;
    if (!options->contract)
        options->rewrite.contract = options->contract = contract_new(arena);
    if (copy_input(arena, name, &text, diagnostics))
        contract_read(options->contract, source_new(arena, name, text), diagnostics);
}

static void make_update(void *context) {
    const Update *update = context;
    ptxrw_options *options = update->options;
    Diagnostics diagnostics = {.arena = &options->arena, .policy = &options->rewrite.policy};
    update->make(update, &diagnostics);
    render_diagnostics(&options->arena, &options->said, &diagnostics, 0, false);
    buffer_text(&options->arena, &options->said);
    options->status = status_of(&diagnostics);
}

static ptxrw_status try_update(Update update) {
    ptxrw_options *options = update.options;
    if (options->status == PTXRW_OK && !arena_try(&options->arena, make_update, &update))
        options->status = PTXRW_OUT_OF_MEMORY;
    return options->status;
}

ptxrw_status ptxrw_options_set(ptxrw_options *options, const char *option) {
    return try_update((Update){.make = set_option, .options = options, .name = option});
}

ptxrw_status ptxrw_options_add_contract(ptxrw_options *options, const char *name, const char *text,
                                        size_t size) {
    return try_update((Update){add_contract, options, name, {text, size}});
}

const char *ptxrw_options_diagnostics(const ptxrw_options *options) {
    if (options->status == PTXRW_OUT_OF_MEMORY)
        return out_of_memory;
    return options->said.count ? options->said.items : "";
}

typedef struct {
    const ptxrw_options *options;
    const char *name;
    Text text;
    ptxrw_result *result;
    ptxrw_status status;
} Request;

static void rewrite_module(Request *request, const RewriteOptions *options) {
    ptxrw_result *result = request->result;
    Arena *work = arena_child(&result->arena);
    Diagnostics diagnostics = {.arena = work, .policy = &options->policy};
    const Rewrite *rewrite =
        copy_input(work, request->name, &request->text, &diagnostics)
            ? pipeline_run_alone(work, request->name, request->text, options, &diagnostics)
            : NULL;
    if (rewrite)
        result->text = pipeline_text(&result->arena, rewrite->module);
    Buffer said = {0};
    render_diagnostics(&result->arena, &said, &diagnostics, 0, false);
    result->said = buffer_text(&result->arena, &said).data;
    request->status = rewrite ? PTXRW_OK : PTXRW_ERRORS;
    arena_release(work);
}

static void serve(void *context) {
    Request *request = context;
    if (request->status == PTXRW_OK)
        rewrite_module(request, request->options ? &request->options->rewrite : &defaults);
    else
        request->result->said =
            arena_string(&request->result->arena, text_of(ptxrw_options_diagnostics(request->options)));
}

ptxrw_status ptxrw_rewrite(const ptxrw_options *options, const char *name, const char *ptx, size_t size,
                           ptxrw_result **result) {
    Request request = {
        options, name, {ptx, size}, calloc(1, sizeof **result), options ? options->status : PTXRW_OK};
    if (!request.result || request.status == PTXRW_OUT_OF_MEMORY ||
        !arena_try(&request.result->arena, serve, &request)) {
        ptxrw_result_free(request.result);
        *result = NULL;
        return PTXRW_OUT_OF_MEMORY;
    }
    *result = request.result;
    return request.status;
}

const char *ptxrw_result_text(const ptxrw_result *result, size_t *size) {
    if (size)
        *size = result->text.length;
    return result->text.data;
}

const char *ptxrw_result_diagnostics(const ptxrw_result *result) {
    return result ? result->said : out_of_memory;
}

void ptxrw_result_free(ptxrw_result *result) {
    if (result)
        arena_release(&result->arena);
    free(result);
}
