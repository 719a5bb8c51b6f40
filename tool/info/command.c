#include "tool/info/info_report.h"
#include "tool/session/binary_listing.h"
#include "tool/session/file_guess.h"
#include "tool/session/listing.h"
#include "tool/session/session.h"

static void visit(Job *job, void *context) {
    (void)context;
    job->result = inventory_take(&job->kept, job->module);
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
    if (invocation->json && names_an_input(invocation->json))
        reclaim_input(invocation);
    Batch batch = session_open_batch(invocation);
    batch.parse_only = true;
    batch.visit = visit;
    batch.lists_binaries = true;
    batch_run(&batch);
    if (!reports_use_stdout(invocation))
        binaries_print(&batch);
    return listing_close(invocation, &batch, inventory_print,
                         &(ReportDetails){inventory_describe, .context = arena_child(invocation->arena)});
}

const Command command_info = {
    .name = "info",
    .bit = COMMAND_INFO,
    .operands = "[INPUT]...",
    .summary = "list kernels, functions, prototypes and the lowest header",
    .description = "Shows what a contract can name: demangled names, signatures and the index of\n"
                   "each prototype. Also linkage, launch bounds, contracts, whose address is taken,\n"
                   "what reads or divides by %ntid, the parameters for which a version would pay,\n"
                   "and the lowest header that would do.\n",
    .example = "ptxrw info kernels/ --json info.json\n",
    .run = run,
};
