#include "ir/own_names.h"

#include "ir/launch_bounds.h"

/* It stops growing past the largest block. */
static uint64_t take_count(Text *text) {
    uint64_t count = 0;
    for (; text->length && isdigit((unsigned char)text->data[0]); *text = text_after(*text, 1))
        count = count > MAX_BLOCK_THREADS ? count : 10 * count + (uint64_t)(text->data[0] - '0');
    return count;
}

static uint64_t version_threads(Text label) {
    text_take(&label, TEXT(VERSION_LABEL));
    take_count(&label);
    uint64_t threads = text_take(&label, TEXT(BLOCK_CONDITION)) ? take_count(&label) : 0;
    for (int i = 0; i < 2 && text_take(&label, TEXT("x")); i++)
        threads *= take_count(&label);
    return threads <= MAX_BLOCK_THREADS ? threads : 0;
}

uint64_t only_versions_threads(const Module *module, const Function *kernel) {
    uint64_t most = 0;
    for_each_statement (statement, &kernel->body) {
        if (is_own_label(module, statement, TRAP_LABEL))
            return most;
        if (!is_own_label(module, statement, VERSION_LABEL))
            continue;
        uint64_t threads = version_threads(name_text(module, statement->name));
        if (!threads)
            break;
        most = threads > most ? threads : most;
    }
    return 0;
}
