/* Rewrites a module in memory, with nothing but the library.
 *   cc embed.c $(pkg-config --cflags --libs ptxrw) */
#include <ptxrw.h>
#include <stdio.h>
#include <string.h>

static const char contract[] = ".entry width .reqntid 128\n";

static const char ptx[] = ".version 9.0\n"
                          ".target sm_90\n"
                          ".address_size 64\n"
                          ".visible .entry width(.param .u64 out)\n"
                          "{\n"
                          "    .reg .b32 %r1;\n"
                          "    .reg .b64 %rd1;\n"
                          "    ld.param.u64 %rd1, [out];\n"
                          "    mov.u32 %r1, %ntid.x;\n"
                          "    st.u32 [%rd1], %r1;\n"
                          "    ret;\n"
                          "}\n";

int main(void) {
    ptxrw_options *options = ptxrw_options_new();
    if (!options)
        return 1;
    /* A failure here shows in ptxrw_rewrite too. */
    ptxrw_options_add_contract(options, "width.contract", contract, strlen(contract));

    ptxrw_result *result;
    ptxrw_status status = ptxrw_rewrite(options, "width.ptx", ptx, strlen(ptx), &result);
    fputs(ptxrw_result_diagnostics(result), stderr);
    if (status == PTXRW_OK)
        fputs(ptxrw_result_text(result, NULL), stdout);

    ptxrw_result_free(result);
    ptxrw_options_free(options);
    return status == PTXRW_OK ? 0 : 1;
}
