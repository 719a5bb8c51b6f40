#include "tool/repack/rebuild.h"

/* The cubin's own record comes first: nvcc leaves -ewp and -Ofc out of the one beside the PTX, and clang
 * everything. */
Rebuild rebuild_like(Arena *arena, const Cubin *model, const Entry *source) {
    bool has_own_record = model && model->tool.length;
    Text recorded = has_own_record ? model->tool_options : source->recorded;
    Rebuild rebuild = {
        .options = recorded_options_read(arena, (Text){arena_string(arena, recorded), recorded.length}),
        .options_are_known = has_own_record || recorded.length,
        .is_relocatable = model && model->is_relocatable,
        .release = model ? model->release : 0};
    if (model && model->is_extensible && !has_own_record)
        VECTOR_PUSH(arena, &rebuild.options.arguments, "-ewp");
    return rebuild;
}
