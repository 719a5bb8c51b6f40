/* Tells of the bytes in comments and strings that recent releases of ptxas refuse. */
#include "step/step.h"

void check_non_ascii(Rewrite *rewrite) {
    for_each_item (span, &rewrite->module->non_ascii)
        report(rewrite, DIAGNOSTIC_NON_ASCII, *span,
               "ptxas 12.9 and later refuse the byte 0x%02X, even in a comment or string; use only ASCII",
               (unsigned char)rewrite->module->source->text[span->start]);
}
