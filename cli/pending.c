/* Stands in for the parts that are still to come, so that the program links. */
#include "cli/session.h"
#include "cli/stand_in.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))

static Status refuse(Invocation *invocation) { return usage_error(invocation, "this command is not built yet"); }
#define PENDING(name, bit) WEAK const Command command_##name = {#name, bit, "", "not built yet", "", "", refuse};
PENDING(info, COMMAND_INFO)
PENDING(verify, COMMAND_VERIFY)
PENDING(tune, COMMAND_TUNE)
PENDING(wrap, COMMAND_WRAP)

WEAK bool stand_in_run(Arena *arena, int count, char **arguments, int *exit_status) { return false; }
