#include "ptxrw.h"

const char *ptxrw_version(void) {
    return PTXRW_BUILD_VERSION;
}
