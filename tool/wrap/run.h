/* The frame around every wrapped tool: folder, environment, exit status. */
#ifndef TOOL_WRAP_RUN_H
#define TOOL_WRAP_RUN_H

#include "tool/wrap/wrap.h"

/* Loads the contracts, does the work in a private folder, shows the diagnostics, and writes the reports or
 * leaves a record. Returns the exit status, or ends the process by the signal that ended the tool. */
int wrap_main(Wrap *wrap, WrapWork *work);
/* The last of that alone. */
int wrap_exit_status(Wrap *wrap);

/* False if it did not succeed. */
bool wrap_run(Wrap *wrap, ProcessRequest request);
/* Puts this program in the folder under that name, and returns its path. NULL after a diagnostic. */
const char *wrap_place_stand_in(Wrap *wrap, const char *name);
/* These set the environment of what is run from now on. */
void wrap_set_variable(Wrap *wrap, const char *name, const char *value);
void wrap_put_folder_on_path(Wrap *wrap);
/* A line that changes whenever the options, a contract or ptxrw's own source does. */
const char *wrap_fingerprint(const Wrap *wrap);
/* A usage error, and true, if --whole-program cannot be trusted under wrap->fate. */
bool wrap_refuses_whole_program(Wrap *wrap);

#endif
