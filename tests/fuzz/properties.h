/* What the fuzz targets share. A property that does not hold aborts, so that libFuzzer keeps the input. */
#ifndef TESTS_FUZZ_PROPERTIES_H
#define TESTS_FUZZ_PROPERTIES_H

#include "api/pipeline.h"

/* Each target defines this. `input` is followed by a NUL. */
void fuzz(Arena *arena, Text input);

void require(bool holds, const char *property);
/* Both texts are followed by a NUL. */
void require_same(Text expected, Text actual, const char *property);
void require_accepted(bool succeeded, const Diagnostics *diagnostics, const char *property);
/* A step must fail if it reports an error, and only then. All that it reports must be printable. */
void require_explained(bool succeeded, const Diagnostics *diagnostics);

/* With every diagnostic and remark on. */
Diagnostics *every_diagnostic(Arena *arena);
Contract *require_contract(Arena *arena, const char *rules);

/* If the module can be rewritten, the result parses and a second rewrite leaves it as it is. */
void require_stable_rewrite(Arena *arena, Text ptx, RewriteOptions options);

#endif
