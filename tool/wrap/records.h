/* Each stand-in leaves one record of what it saw and said in the outer wrap's folder. From those, that wrap
 * knows that none was missed, and writes the reports. */
#ifndef TOOL_WRAP_RECORDS_H
#define TOOL_WRAP_RECORDS_H

#include "tool/wrap/wrap.h"

void record_leave(Wrap *wrap);
/* Adds what the records in wrap->folder hold to the wrap, and returns their number. */
size_t records_collect(Wrap *wrap);

/* Copies all that `from` holds into the arena of `to`. What was shown stays shown. */
void diagnostics_append(Diagnostics *to, const Diagnostics *from);

#endif
