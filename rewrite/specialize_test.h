/* The test that stands before a version. */
#ifndef REWRITE_SPECIALIZE_TEST_H
#define REWRITE_SPECIALIZE_TEST_H

#include "rewrite/specialize_rules.h"

/* Queues it before the body's statement at `place`. It goes to `otherwise` unless the launch fits. */
void insert_version_test(Module *module, Function *kernel, uint32_t place, const KernelVersion *version,
                         NameId otherwise);

#endif
