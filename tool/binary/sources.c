#include "tool/binary/sources.h"

static const Entry *module_for(const Container *container, const Bundle *bundle, Target target) {
    for_each_entry (entry, container, bundle)
        if (entry->kind == ENTRY_PTX && target_equals(entry->target, target))
            return entry;
    return NULL;
}

/* PTX for another number may be other code, by way of __CUDA_ARCH__, and never counts. */
Sources cubin_sources(const Container *container, const Entry *entry, const Cubin *cubin) {
    static const char suffixes[] = {'a', 'f', 0};
    Sources sources = {.is_guess = entry->target.suffix || !cubin->source_number};
    Target target = cubin_source_target(entry, cubin);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        target.suffix = suffixes[i];
        const Entry *module = module_for(container, &container->bundles.items[entry->bundle], target);
        if (module && (!target.suffix || (entry->target.suffix && target_runs_on(target, entry->target))))
            sources.items[sources.count++] = module;
    }
    return sources;
}
