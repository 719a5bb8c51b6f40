#ifndef ISA_SUPPLIED_H
#define ISA_SUPPLIED_H

#include "base/text.h"

/* Whether the driver or a runtime supplies this function to a module that does not define it. */
bool name_is_supplied(Text name);

#endif
