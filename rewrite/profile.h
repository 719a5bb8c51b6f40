/* What --profile-generate prints and leaves in a module, for those who read either. */
#ifndef REWRITE_PROFILE_H
#define REWRITE_PROFILE_H

#include "tree/tree.h"

/* Every line starts with the mark and the version. A reader must go on taking each version that was released.
 */
#define PROFILE_MARK "ptxrw-profile/"
enum { PROFILE_VERSION = 1 };
/* Stands for any 64-bit value that does not fit in 32 bits, since that may be an address. */
#define PROFILE_HIDDEN (INT64_C(1) << 32)

/* Every name that the pass adds starts so, after its % or $. */
#define PROFILE_STEM "ptxrw_profile"

bool kernel_is_profiled(const Module *module, const Function *kernel);
/* With their variables, and the caps that ptxrw chose. False if there were none. */
bool remove_prologues_and_versions(Module *module);

#endif
