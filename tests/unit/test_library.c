/* libptxrw, through its header alone. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <ptxrw.h>
#include <stdio.h>
#include <string.h>

static const char contract[] = ".entry k .reqntid 128";
static const char module[] = ".version 9.0\n.target sm_90\n"
                             ".entry k { .reg .b32 %r; mov.u32 %r, %ntid.x; ret; }\n";

static ptxrw_options *options_with(const char *rules) {
    ptxrw_options *options = ptxrw_options_new();
    ptxrw_options_add_contract(options, "rules", rules, strlen(rules));
    return options;
}

static ptxrw_result *rewritten(const ptxrw_options *options, const char *ptx, ptxrw_status expected) {
    ptxrw_result *result;
    cr_assert_eq(ptxrw_rewrite(options, "k.ptx", ptx, strlen(ptx), &result), expected);
    return result;
}

static void assert_refused(ptxrw_options *options, const char *ptx, ptxrw_status status, const char *reason) {
    ptxrw_result *result = rewritten(options, ptx, status);
    ptxrw_options_free(options);
    cr_assert_null(ptxrw_result_text(result, NULL));
    cr_assert_not_null(strstr(ptxrw_result_diagnostics(result), reason), "%s",
                       ptxrw_result_diagnostics(result));
    ptxrw_result_free(result);
}

Test(library, a_result_outlives_its_options_and_its_input) {
    ptxrw_options *options = options_with(contract);
    char *input = strdup(module);
    ptxrw_result *result = rewritten(options, input, PTXRW_OK);
    ptxrw_options_free(options);
    free(input);
    size_t size;
    const char *text = ptxrw_result_text(result, &size);
    cr_assert_eq(size, strlen(text));
    cr_assert_not_null(strstr(text, "mov.u32 %r, 128;"));
    cr_assert_str_empty(ptxrw_result_diagnostics(result));
    ptxrw_result_free(result);
}

Test(library, the_size_may_count_a_final_nul) {
    ptxrw_result *result;
    cr_assert_eq(ptxrw_rewrite(NULL, "k.ptx", module, sizeof module, &result), PTXRW_OK);
    size_t size;
    cr_assert_str_eq(ptxrw_result_text(result, &size), module);
    cr_assert_eq(size, strlen(module));
    ptxrw_result_free(result);
}

Test(library, options_take_effect) {
    ptxrw_options *options = options_with(contract);
    cr_assert_eq(ptxrw_options_set(options, "--remarks"), PTXRW_OK);
    cr_assert_eq(ptxrw_options_set(options, "--passes=contract"), PTXRW_OK);
    cr_assert_eq(ptxrw_options_set(options, "--set-version=min"), PTXRW_OK);
    ptxrw_result *result = rewritten(options, module, PTXRW_OK);
    const char *text = ptxrw_result_text(result, NULL);
    cr_assert(strstr(text, ".version 7.8") && strstr(text, ".reqntid 128") && strstr(text, "%ntid.x"));
    cr_assert_not_null(strstr(ptxrw_result_diagnostics(result), "remark"));
    ptxrw_result_free(result);
    ptxrw_options_free(options);
}

Test(library, errors_give_no_text) {
    assert_refused(NULL, ".version 9.0\n.target sm_90\n.entry k( {", PTXRW_ERRORS, "k.ptx:3:");
    assert_refused(NULL, ".version 7.0\n.target sm_90\n", PTXRW_ERRORS, "[target-gate]");
    ptxrw_options *strict = options_with(".func absent .abi_preserve 8");
    ptxrw_options_set(strict, "-Werror=unused-rule");
    assert_refused(strict, module, PTXRW_ERRORS, "unused-rule");
}

Test(library, a_failure_of_the_options_sticks) {
    ptxrw_options *options = options_with(".func f .abi_preserve foobar");
    cr_assert_not_null(strstr(ptxrw_options_diagnostics(options), "rules:1:23"));
    cr_assert_eq(ptxrw_options_add_contract(options, "more", contract, strlen(contract)), PTXRW_ERRORS);
    assert_refused(options, module, PTXRW_ERRORS, "[contract]");

    options = options_with(contract);
    cr_assert_eq(ptxrw_options_set(options, "--in-place"), PTXRW_BAD_OPTION);
    assert_refused(options, module, PTXRW_BAD_OPTION, "--in-place");
}

Test(library, options_in_conflict) {
    ptxrw_options *options = ptxrw_options_new();
    ptxrw_options_set(options, "--raise-version");
    ptxrw_options_set(options, "--set-version=8.0");
    assert_refused(options, module, PTXRW_BAD_OPTION, "--raise-version");
}

/* Returns the options if every result was right. */
static void *rewrite_often(void *options) {
    int right = 0;
    for (int round = 0; round < 200; round++) {
        ptxrw_result *result;
        if (ptxrw_rewrite(options, "k.ptx", module, sizeof module, &result) == PTXRW_OK)
            right += strstr(ptxrw_result_text(result, NULL), "%r, 128;") != NULL;
        ptxrw_result_free(result);
    }
    return right == 200 ? options : NULL;
}

Test(library, threads_share_options) {
    enum { THREADS = 8 };
    ptxrw_options *options = options_with(contract);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, rewrite_often, options), 0);
    for (int i = 0; i < THREADS; i++) {
        void *returned;
        pthread_join(threads[i], &returned);
        cr_assert_eq(returned, options);
    }
    ptxrw_options_free(options);
}

static void *rewrite_the_deepest(void *options) {
    enum { NAME = 8000, NESTING = 2000 };
    char pointers[NAME + 1] = {0}, operators[NESTING + 1] = {0}, *ptx;
    memset(pointers, 'P', NAME);
    memset(operators, '~', sizeof operators - 1);
    cr_assert(asprintf(&ptx, "%s.func _Z1f%si() { ret; }\n.global .b32 x = %s1;\n", module, pointers,
                       operators) > 0);
    ptxrw_result_free(rewritten(options, ptx, PTXRW_OK));
    free(ptx);
    return NULL;
}

Test(library, the_stated_stack_is_enough) {
    ptxrw_options *options = options_with(".func \"f(int)\" .abi_preserve 4");
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 << 20);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, &attributes, rewrite_the_deepest, options), 0);
    pthread_join(thread, NULL);
    ptxrw_options_free(options);
}
