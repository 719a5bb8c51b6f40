/* Linking the cubins of a batch with nvlink, to see whether they fit together. */
#ifndef TOOL_VERIFY_DEVICE_LINK_H
#define TOOL_VERIFY_DEVICE_LINK_H

#include "tool/batch/batch.h"

typedef struct {
    const char *ptxas;  /* nvlink is looked for beside it */
    const char *folder; /* where the cubins wait */
    double time_limit;
} DeviceLink;

/* Safe on many threads. `run` tells a module's cubins apart. */
void device_link_keep(const DeviceLink *link, Job *job, size_t run, Text cubin);
/* Links every job's cubin of that run. The modules that nvlink complains of get a link_fault. */
void device_link(const DeviceLink *link, Batch *batch, size_t run, Target architecture);

#endif
