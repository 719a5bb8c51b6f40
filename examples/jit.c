/* A JIT that compiles its source once, and makes a version of the PTX for each launch in hand. It prints what
 * it would give to cuModuleLoadData, and needs no GPU.
 *   cc jit.c -I$CUDA_HOME/include -L$CUDA_HOME/lib64 -lnvrtc $(pkg-config --cflags --libs ptxrw)
 *   ./a.out 256 96 56 */
#include <nvrtc.h>
#include <ptxrw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "extern \"C\" __global__ void transpose(float *y, const float *x, int n, int rows, int cols) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n)\n"
    "        y[i] = x[(i / rows / cols * rows + i % rows) * cols + i / rows % cols];\n"
    "}\n";

typedef struct {
    long threads, rows, cols;
} Launch;

/* The caller frees the PTX. NULL after a message. */
static char *compile(size_t *size) {
    const char *flags[] = {"--gpu-architecture=compute_90"};
    nvrtcProgram program = NULL;
    char *ptx = NULL;
    nvrtcResult status = nvrtcCreateProgram(&program, source, "transpose.cu", 0, NULL, NULL);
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

/* The rule is also the key under which to cache the module. It leaves out n, so any count may use it. */
static ptxrw_status specialize(const char *ptx, size_t size, Launch launch) {
    ptxrw_options *options = ptxrw_options_new();
    if (!options)
        return PTXRW_OUT_OF_MEMORY;
    char rule[160];
    snprintf(rule, sizeof rule, ".specialize transpose .ntid %ld .param 3 = %ld .param 4 = %ld .only",
             launch.threads, launch.rows, launch.cols);
    ptxrw_options_add_contract(options, "launch", rule, strlen(rule));

    /* NVRTC's size counts a final NUL, which ptxrw drops. */
    ptxrw_result *result;
    ptxrw_status status = ptxrw_rewrite(options, "transpose.ptx", ptx, size, &result);
    fputs(ptxrw_result_diagnostics(result), stderr);
    if (status == PTXRW_OK)
        fputs(ptxrw_result_text(result, NULL), stdout);
    ptxrw_result_free(result);
    ptxrw_options_free(options);
    return status;
}

int main(int count, char **arguments) {
    if (count != 4) {
        fprintf(stderr, "usage: %s THREADS ROWS COLS\n", arguments[0]);
        return 2;
    }
    Launch launch = {strtol(arguments[1], NULL, 10), strtol(arguments[2], NULL, 10),
                     strtol(arguments[3], NULL, 10)};
    size_t size = 0;
    char *ptx = compile(&size);
    int failed = !ptx || specialize(ptx, size, launch) != PTXRW_OK;
    free(ptx);
    return failed;
}
