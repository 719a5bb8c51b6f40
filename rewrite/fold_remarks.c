#include "rewrite/fold_remarks.h"

/* Each follows the name of the function that is the cause. */
static const char *const entrances[] = {
    [SIZE_VISIBLE] = "is visible to other modules; pass --whole-program if none calls it",
    [SIZE_SHARED] = "is visible, and another input names it",
    [SIZE_WEAK] = "is weak, so the linker may keep this copy for the kernels of other modules",
    [SIZE_ALIASED] = "has an alias, through which it can be called",
    [SIZE_ADDRESS_TAKEN] = "has its address taken, so any kernel may call it",
    [SIZE_UNIFIED] = "has an .attribute, by which the host may know its address",
};

static Span stated_at(const Symbol *kernel, Extent extent) {
    const Statement *directive = function_directive(kernel->definition, extent_directive(extent));
    return directive ? directive->span : kernel->definition->name_span;
}

static void remark_dispute(Rewrite *rewrite, LaunchSizes *sizes, const Operand *read, Extent extent,
                           const Symbol *const kernels[2]) {
    const Module *module = rewrite->module;
    Diagnostic *diagnostic =
        remark(rewrite, read->span, "%.*s was not folded: kernels '%.*s' and '%.*s' reach it and disagree",
               TEXT_ARG(operand_text(module, read)), TEXT_ARG(name_text(module, kernels[0]->name)),
               TEXT_ARG(name_text(module, kernels[1]->name)));
    for (unsigned i = 0; i < 2; i++)
        report_note(rewrite, diagnostic, stated_at(kernels[i], extent), "in '%.*s' it is %u",
                    TEXT_ARG(name_text(module, kernels[i]->name)),
                    launch_size(sizes, kernels[i], extent).size);
}

void remark_unknown_size(Rewrite *rewrite, LaunchSizes *sizes, const Symbol *reader, const Operand *read,
                         Extent extent) {
    if (!diagnostics_want(rewrite->diagnostics, DIAGNOSTIC_REMARK))
        return;
    LaunchSize size = launch_size(sizes, reader, extent);
    const Symbol *const causes[] = {sizes->symbols->all.items[size.cause],
                                    sizes->symbols->all.items[size.rival]};
    Text name = operand_text(rewrite->module, read), cause = name_text(rewrite->module, causes[0]->name);
    const char *directive = directive_spelling(extent_directive(extent));
    bool in_caller = causes[0] != reader;
    switch (size.verdict) {
    case SIZE_UNREACHED:
        remark(rewrite, read->span, "%.*s was not folded: no kernel calls '%.*s'", TEXT_ARG(name),
               TEXT_ARG(cause));
        break;
    case SIZE_DISPUTED:
        remark_dispute(rewrite, sizes, read, extent, causes);
        break;
    case SIZE_UNSTATED:
        remark(rewrite, read->span, "%.*s was not folded: kernel '%.*s'%s has no %s", TEXT_ARG(name),
               TEXT_ARG(cause), in_caller ? " reaches it and" : "", directive);
        break;
    case SIZE_BEYOND_LIMITS:
        remark(rewrite, read->span,
               "%.*s was not folded: the %s of kernel '%.*s' is beyond the hardware's limits", TEXT_ARG(name),
               directive, TEXT_ARG(cause));
        break;
    default:
        remark(rewrite, read->span, "%.*s was not folded: '%.*s'%s %s", TEXT_ARG(name), TEXT_ARG(cause),
               in_caller ? " reaches it and" : "", entrances[size.verdict]);
    }
}
