/* One module from text to a checked tree. The command and the library both come through here. */
#ifndef API_PIPELINE_H
#define API_PIPELINE_H

#include "check/abi/summary.h"
#include "emit/writer.h"
#include "step/step.h"

/* `bytes` is borrowed and must be followed by a NUL. NULL, with a diagnostic, if it is too large or
 * is not PTX. */
Module *pipeline_parse(Arena *arena, const char *name, Text bytes, Diagnostics *diagnostics);
/* Reports that a module is larger than MAX_MODULE_SIZE. */
void pipeline_refuse_size(const char *name, Diagnostics *diagnostics);
/* Runs the passes and the checks, all but those of check/abi/link.h and unused-rule. */
Rewrite *pipeline_rewrite(Module *module, const RewriteOptions *options, Diagnostics *diagnostics);
Summary *pipeline_summary(Arena *arena, Rewrite *rewrite);

/* All of it, for a module that is linked with nothing else. NULL after errors. */
Rewrite *pipeline_run_alone(Arena *arena, const char *name, Text bytes, const RewriteOptions *options,
                            Diagnostics *diagnostics);
/* The rewritten module, followed by a NUL. */
Text pipeline_text(Arena *arena, const Module *module);

/* One option of the passes and checks, as one word: "--passes=fold", "-Werror". NULL, or what is wrong. */
const char *options_set(Arena *arena, RewriteOptions *options, const char *option);
/* NULL, or which options cannot stand together. */
const char *options_conflict(const RewriteOptions *options);

#endif
