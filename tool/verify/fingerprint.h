/* A digest of a function that an edit to another one leaves as it is. */
#ifndef TOOL_VERIFY_FINGERPRINT_H
#define TOOL_VERIFY_FINGERPRINT_H

#include "base/arena.h"
#include "tool/system/digest.h"

/* Two texts have the same one if they differ only in their // comments, in the function's number within
 * LLVM's $L__BB7_2 and __local_depot7, and by a one-to-one change of the line numbers of .loc. A NUL must
 * come somewhere after the text. */
Digest fingerprint(Arena *scratch, Text function);

/* Whether it holds a name that may differ between texts of one fingerprint. */
bool fingerprint_hides(Text text);

#endif
