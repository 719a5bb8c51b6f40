/* Tells why a read of a size was not folded. */
#ifndef REWRITE_FOLD_REMARKS_H
#define REWRITE_FOLD_REMARKS_H

#include "ir/launch_sizes.h"
#include "step/step.h"

void remark_unknown_size(Rewrite *rewrite, LaunchSizes *sizes, const Symbol *reader, const Operand *read,
                         Extent extent);

#endif
