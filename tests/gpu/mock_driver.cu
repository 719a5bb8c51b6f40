// A libcuda that runs no kernel. It is compiled against cuda.h, so it shows that the comparison's calls are well
// formed. A launch changes one byte; with MOCK_FAULT set, to a value that depends on the module.
#include <cuda.h>

#include <cstdlib>
#include <cstring>
#include <string>

struct CUmod_st {
    std::string text;
};

static CUresult require(bool condition) {
    return condition ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

template <typename Type, typename Value> static CUresult give(Type *result, Value value) {
    *result = (Type)value;
    return CUDA_SUCCESS;
}

// A handle that is cut to 32 bits does not survive.
static const uintptr_t HANDLE = 0x123456789abc;

CUresult cuInit(unsigned) { return getenv("MOCK_NO_DEVICE") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }
CUresult cuGetErrorName(CUresult, const char **name) { return give(name, "refused by the mock"); }
CUresult cuDeviceGet(CUdevice *device, int number) { return give(device, number); }
CUresult cuDeviceGetName(char *name, int size, CUdevice) { return require(strncpy(name, "mock", size)); }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) { return give(context, HANDLE); }
CUresult cuCtxSetCurrent(CUcontext context) { return require((uintptr_t)context == HANDLE); }
CUresult cuEventCreate(CUevent *event, unsigned) { return give(event, HANDLE); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return require((uintptr_t)event == HANDLE && !stream); }
CUresult cuEventSynchronize(CUevent event) { return require((uintptr_t)event == HANDLE); }
CUresult cuModuleLoadData(CUmodule *module, const void *ptx) { return give(module, new CUmod_st{(char *)ptx}); }
CUresult cuModuleUnload(CUmodule module) { return delete module, CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr *buffer, size_t size) { return give(buffer, malloc(size)); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return require(memcpy((void *)to, from, size)); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return require(memcpy(to, (void *)from, size)); }

// Drivers before 12.8 have only this first version of the call.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent, CUevent) { return give(milliseconds, 0); }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
    return require(*value || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    give(function, module);
    return require(module->text.find(std::string(".entry ") + name + "(") != std::string::npos);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y,
                        unsigned z, unsigned shared, CUstream stream, void **arguments, void **extra) {
    unsigned char *first = *(unsigned char **)arguments[0];
    *first += 1 + (getenv("MOCK_FAULT") ? ((CUmodule)function)->text.size() % 251 : 0);
    return require(grid_x && grid_y && grid_z && x * y * z - 1 < 1024 && !shared && !stream && !extra);
}
