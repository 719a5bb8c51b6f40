/* What the unit tests share. Criterion runs each test in a process of its own. */
#ifndef TESTS_UNIT_SUPPORT_H
#define TESTS_UNIT_SUPPORT_H

#include "api/pipeline.h"

#include <criterion/criterion.h>

#define TEST_HEADER ".version 9.0\n.target sm_90\n.address_size 64\n"

#define expect_text(actual, expected) cr_expect_str_eq(arena_string(test_arena(), actual), expected)
#define expect_contains(string, part)                                                                        \
    cr_expect(strstr(string, part), "\"%s\" is not in:\n%s", (const char *)(part), (const char *)(string))

/* Lives as long as the test. */
Arena *test_arena(void);
/* An empty list, with the default policy. */
Diagnostics *test_diagnostics(void);
/* The messages alone, one a line. */
const char *test_messages(const Diagnostics *diagnostics);

/* Each ends the test if the module has errors. */
Module *test_parse(const char *ptx);
const char *test_rewrite(const char *ptx, const RewriteOptions *options);

#endif
