/* Options that are each well formed, and yet cannot stand together or would destroy a file. */
#ifndef TOOL_CLI_CONFLICTS_H
#define TOOL_CLI_CONFLICTS_H

#include "tool/session/invocation.h"

/* True after a usage error. */
bool refuse_conflicts(Invocation *invocation);

#endif
