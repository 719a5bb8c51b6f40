/* What `wrap` and the stand-ins share. Each way into a build has a file, cli/wrap/NAME.c. */
#ifndef CLI_WRAP_H
#define CLI_WRAP_H

#include "tool/session/invocation.h"
#include "tool/system/process.h"
#include "tool/toolchain/words.h"

/* The names under which the program is a stand-in. Only the first is for users. */
#define STAND_IN_PTXAS "ptxrw-ptxas"
#define STAND_IN_FOR_NVCC "cicc"
#define STAND_IN_FOR_CLANG "ptxrw-clang-ptxas"
#define STAND_IN_FOR_CCACHE "ptxrw-wrap"

/* What a stand-in finds in its environment. Only the first is for users. */
#define OPTIONS_VARIABLE "PTXRW_OPTIONS"
#define FOLDER_VARIABLE "PTXRW_WRAP_FOLDER"
#define TOOL_VARIABLE "PTXRW_WRAP_TOOL"
#define SOURCES_VARIABLE "PTXRW_WRAP_SOURCES"

typedef struct {
    const char *name;
    Text text;      /* followed by a NUL */
    Text rewritten; /* set by wrap_rewrite */
} WrappedModule;

typedef struct {
    Arena *arena;
    Invocation *invocation;
    const char *options;  /* ptxrw's own, as in $PTXRW_OPTIONS */
    const char **command; /* ends in NULL */
    const char *folder;   /* private, and gone when the work is done */
    bool is_inner;        /* a wrap further out owns the folder, and waits for records in it */
    bool writes_reports;

    VECTOR(WrappedModule) modules; /* all that were seen, for the reports */
    bool modules_are_linked;
    ProcessResult ended; /* how the tool that ran last did */
} Wrap;

/* What goes wrong in these is left in the invocation's diagnostics and in `ended`. */
typedef void WrapWork(Wrap *wrap);
WrapWork wrap_any, wrap_nvcc, wrap_clang, wrap_ptxas, wrap_ccache;
WrapWork stand_in_for_nvcc, stand_in_for_ccache, stand_in_for_ptxas, stand_in_tell_version;

/* tool/wrap/run.c */

/* Loads the contracts, does the work in a private folder, shows the diagnostics and writes the reports.
 * Returns the exit status, or ends the process by the signal that ended the tool. */
int wrap_main(Wrap *wrap, WrapWork *work);
/* The last of that alone. */
int wrap_finish(Wrap *wrap);
/* False if it did not succeed. */
bool wrap_run(Wrap *wrap, ProcessRequest request);
/* Puts this program in the folder under that name, and returns its path. */
const char *wrap_place_stand_in(Wrap *wrap, const char *name);
/* These set the environment of what is run from now on. */
void wrap_set_variable(Wrap *wrap, const char *name, const char *value);
void wrap_put_folder_on_path(Wrap *wrap);
/* Changes whenever the options, a contract or ptxrw's release does. */
const char *wrap_fingerprint(const Wrap *wrap);
/* A usage error, and true, if --whole-program cannot be trusted. */
bool wrap_refuses_whole_program(Wrap *wrap, bool relocatable);

/* tool/wrap/modules.c. Those that return bool do so after a diagnostic if it is false. */

/* "k.cu:sm_90". `architecture` may be NULL. */
const char *wrap_module_name(Arena *arena, const char *source, const char *architecture);
/* Adds the file at `path` to wrap->modules. */
bool wrap_read_module(Wrap *wrap, const char *path, const char *name);
/* Rewrites the modules from index `first` on, as ones that are linked together. */
bool wrap_rewrite(Wrap *wrap, size_t first);
/* Reads, rewrites and writes one module. */
bool wrap_rewrite_file(Wrap *wrap, const char *path, const char *name, const char *destination);
/* A path from which a tool can read the rewritten module: `path` if that will do, or else a private one
 * with the same last part. NULL after a diagnostic. */
const char *wrap_path_of_result(Wrap *wrap, const WrappedModule *module, const char *path);
/* Adds those that stand-ins have rewritten to wrap->modules, and returns their number. */
size_t wrap_collect_modules(Wrap *wrap);
void wrap_write_reports(Wrap *wrap);

#endif
