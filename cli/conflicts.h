/* Options that are each well formed, and yet cannot stand together or would destroy a file. */
#ifndef CLI_CONFLICTS_H
#define CLI_CONFLICTS_H

#include "cli/invocation.h"

/* True after a usage error. */
bool refuse_conflicts(Invocation *invocation);

#endif
