/* libptxrw: applies contracts to PTX, folds block sizes and checks the result, all in memory.
 *
 * No function prints, opens a file or ends the process, and there is no global state. Any number of
 * threads may rewrite with the same options, as long as none is changing or freeing them. Arguments
 * are borrowed only for the length of a call. Pointers must not be NULL unless it says so. The deepest
 * nesting and the longest C++ names need a stack of 4 MiB. */
#ifndef PTXRW_H
#define PTXRW_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct ptxrw_options ptxrw_options;
typedef struct ptxrw_result ptxrw_result;

typedef enum ptxrw_status {
    PTXRW_OK = 0,         /* there may be warnings */
    PTXRW_ERRORS = 1,     /* the PTX or a contract has errors */
    PTXRW_BAD_OPTION = 2, /* an option is unknown, malformed or in conflict with another */
    PTXRW_OUT_OF_MEMORY = 3
} ptxrw_status;

/* The release and a digest of its source, such as "1.2.0+5f3a9c0d41b7e268", for the key of a cache. The
 * string is static. */
const char *ptxrw_version(void);

/* The defaults of `ptxrw rewrite`. The caller frees them. NULL if memory ran out. */
ptxrw_options *ptxrw_options_new(void);
/* Takes NULL too. Results that were made with the options stay valid. */
void ptxrw_options_free(ptxrw_options *options);

/* After a failure of either of the next two, every later call with these options fails the same way. So
 * half a contract is never applied, and it is enough to check ptxrw_rewrite. */

/* One option, spelt as for the command: --passes=LIST, --raise-version, --whole-program, --fold-clusters,
 * --set-version=X.Y, --set-target=sm_NN, --strip-debug, --profile-generate, --remarks, or a -W flag. */
ptxrw_status ptxrw_options_set(ptxrw_options *options, const char *option);
/* Adds rules after those already there. `name` is for diagnostics. `text` need not end in a NUL. */
ptxrw_status ptxrw_options_add_contract(ptxrw_options *options, const char *name, const char *text,
                                        size_t size);
/* What those two had to say, in gcc's form, or "". The options own it, until they change or are freed. */
const char *ptxrw_options_diagnostics(const ptxrw_options *options);

/* Rewrites one module. `options` may be NULL, for the defaults. `name` is for diagnostics. `size` may or
 * may not count a final NUL. The caller frees *result, which is NULL only with PTXRW_OUT_OF_MEMORY. */
ptxrw_status ptxrw_rewrite(const ptxrw_options *options, const char *name, const char *ptx, size_t size,
                           ptxrw_result **result);

/* The rewritten module, or NULL unless the status was PTXRW_OK. It ends in a NUL, which *size does not
 * count. `size` may be NULL. The result owns the text. */
const char *ptxrw_result_text(const ptxrw_result *result, size_t *size);
/* Errors, warnings and remarks in gcc's form, or "". The result owns them. If it is NULL, the string is
 * static and says that memory ran out. */
const char *ptxrw_result_diagnostics(const ptxrw_result *result);
/* Takes NULL too. */
void ptxrw_result_free(ptxrw_result *result);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
