/* The labels by which ptxrw knows its own work in a kernel, since embedded PTX loses its comments.
 *
 *     $ptxrw_test1:                   { the first test, which jumps to the next label of these if it fails }
 *     $ptxrw_version1_CONDITIONS:     { the first copy, whose labels are $ptxrw_v1_N }
 *     $ptxrw_test2: ...
 *     $ptxrw_original:                the body as it was; or, under .only,
 *     $ptxrw_trap:                    trap;
 */
#ifndef IR_OWN_NAMES_H
#define IR_OWN_NAMES_H

#include "tree/tree.h"

#define TEST_LABEL "$ptxrw_test"
#define VERSION_LABEL "$ptxrw_version"
#define COPY_LABEL "$ptxrw_v"
#define ORIGINAL_LABEL "$ptxrw_original"
#define TRAP_LABEL "$ptxrw_trap"
/* The first of the CONDITIONS, if the version has one. */
#define BLOCK_CONDITION "_ntid"
/* Followed by the count of a .maxnreg that ptxrw chose. */
#define CAP_LABEL "$ptxrw_cap"

static inline bool is_own_label(const Module *module, const Statement *statement, const char *start) {
    return statement->kind == STATEMENT_LABEL &&
           text_starts_with(name_text(module, statement->name), text_of(start));
}

/* The threads of the largest block that does not trap for want of a version, or 0 if any may run. */
uint64_t only_versions_threads(const Module *module, const Function *kernel);

#endif
