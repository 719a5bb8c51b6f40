/* Stands in for the parts that are still to come, so that the program links. */
#include "cli/report.h"
#include "cli/session.h"
#include "cli/stand_in.h"
#include "driver/binaries.h"
#include "driver/pending.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

static Status refuse(Invocation *invocation) { return usage_error(invocation, "this command is not built yet"); }
#define PENDING(name, bit) WEAK const Command command_##name = {#name, bit, "", "not built yet", "", "", refuse};
PENDING(info, COMMAND_INFO)
PENDING(verify, COMMAND_VERIFY)
PENDING(tune, COMMAND_TUNE)
PENDING(wrap, COMMAND_WRAP)
PENDING(extract, COMMAND_EXTRACT)

WEAK bool stand_in_run(Arena *arena, int count, char **arguments, int *exit_status) { return false; }
WEAK void reports_write(const Invocation *invocation, Batch *batch, const ReportDetails *details) {}
WEAK Binaries *binaries_begin(Batch *batch, BinaryOptions options) { return NULL; }
WEAK void binaries_visit(Binaries *binaries, Job *job, const TextPieces *output) {}
WEAK BinaryOutcome binaries_finish(Binaries *binaries, const Input *input, Arena *arena, Text *bytes) { return BINARY_FAILED; }
WEAK Text emit_formatted(Arena *arena, const Module *module) { __builtin_trap(); }
WEAK void emit_diff(Arena *arena, Buffer *out, Source *source, const TextEdits *edits) { __builtin_trap(); }
WEAK TextEdits emit_edits_between(Arena *arena, const Source *source, Text changed) { __builtin_trap(); }
