/* A JIT that learns its block size at run time: it compiles with NVRTC, folds that size into the PTX, and
 * prints what it would give to cuModuleLoadData. It needs no GPU.
 *   cc nvrtc.c -I$CUDA_HOME/include -L$CUDA_HOME/lib64 -lnvrtc $(pkg-config --cflags --libs ptxrw)
 *   ./a.out 96 */
#include <nvrtc.h>
#include <ptxrw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] = "extern \"C\" __global__ void tile(unsigned *items) {\n"
                             "    items[threadIdx.x] /= blockDim.x;\n"
                             "}\n";

/* The caller frees the PTX. NULL after a message. */
static char *compile(size_t *size) {
    const char *flags[] = {"--gpu-architecture=compute_90"};
    nvrtcProgram program = NULL;
    char *ptx = NULL;
    nvrtcResult status = nvrtcCreateProgram(&program, source, "tile.cu", 0, NULL, NULL);
    if (status == NVRTC_SUCCESS)
        status = nvrtcCompileProgram(program, 1, flags);
    if (status == NVRTC_SUCCESS)
        status = nvrtcGetPTXSize(program, size);
    if (status == NVRTC_SUCCESS)
        status = (ptx = malloc(*size)) ? nvrtcGetPTX(program, ptx) : NVRTC_ERROR_OUT_OF_MEMORY;
    nvrtcDestroyProgram(&program);
    if (status == NVRTC_SUCCESS)
        return ptx;
    fprintf(stderr, "NVRTC: %s\n", nvrtcGetErrorString(status));
    free(ptx);
    return NULL;
}

static ptxrw_status specialize(const char *ptx, size_t size, unsigned long threads) {
    ptxrw_options *options = ptxrw_options_new();
    if (!options)
        return PTXRW_OUT_OF_MEMORY;
    char rule[64];
    snprintf(rule, sizeof rule, ".entry tile .reqntid %lu", threads);
    ptxrw_options_add_contract(options, "launch", rule, strlen(rule));

    /* NVRTC's size counts a final NUL, which ptxrw drops. */
    ptxrw_result *result;
    ptxrw_status status = ptxrw_rewrite(options, "tile.ptx", ptx, size, &result);
    fputs(ptxrw_result_diagnostics(result), stderr);
    if (status == PTXRW_OK)
        fputs(ptxrw_result_text(result, NULL), stdout);
    ptxrw_result_free(result);
    ptxrw_options_free(options);
    return status;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: %s THREADS\n", arguments[0]);
        return 2;
    }
    size_t size = 0;
    char *ptx = compile(&size);
    int failed = !ptx || specialize(ptx, size, strtoul(arguments[1], NULL, 10)) != PTXRW_OK;
    free(ptx);
    return failed;
}
