#include "cli/info_report.h"
#include "cli/listing.h"
#include "cli/session.h"

#include <sys/stat.h>

static void visit(Job *job, void *context) {
    (void)context;
    job->result = inventory_take(&job->kept, job->module);
}

static bool is_input(const char *path) {
    struct stat status;
    return holds_code(path) ||
           (!stat(path, &status) ? S_ISDIR(status.st_mode)
                                 : *path == '@' || text_ends_with(text_of(path), TEXT(".ptx")));
}

/* "info --json k.ptx" can only mean that k.ptx is to be read. */
static void reclaim_input(Invocation *invocation) {
    Strings operands = {0};
    VECTOR_PUSH(invocation->arena, &operands, invocation->json);
    for_each_item (operand, &invocation->operands)
        VECTOR_PUSH(invocation->arena, &operands, *operand);
    invocation->operands = operands;
    invocation->json = "-";
}

static Status run(Invocation *invocation) {
    if (invocation->json && is_input(invocation->json))
        reclaim_input(invocation);
    Batch batch = session_open_batch(invocation);
    batch.parse_only = true;
    batch.visit = visit;
    batch_run(&batch);
    return listing_close(invocation, &batch, inventory_print,
                         &(ReportDetails){inventory_describe, arena_child(invocation->arena)});
}

const Command command_info = {
    .name = "info",
    .bit = COMMAND_INFO,
    .operands = "[INPUT...]",
    .summary = "List kernels, functions and prototypes, and the lowest header that would do",
    .description =
        "Shows what a contract can name: demangled names, signatures and each prototype's index. Also\n"
        "linkage, launch bounds, contracts, whose address is taken, and what reads or divides by %ntid.",
    .example = "ptxrw info kernels/ --json info.json",
    .run = run,
};
