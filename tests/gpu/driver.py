"""The few calls of the CUDA driver that the comparison needs."""

import ctypes
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint64, c_void_p

from evaluator.device import three_sizes

CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76
NO_GPU = {34: "the driver is only a stub", 100: "the driver finds no device"}


class NoGpu(Exception):
    pass


class Gpu:
    def __init__(self):
        try:
            self.library = ctypes.CDLL("libcuda.so.1")
        except OSError:
            raise NoGpu("libcuda.so.1 was not found") from None
        if reason := NO_GPU.get(self.library.cuInit(0)):
            raise NoGpu(reason)
        self.call("cuInit", 0)
        device = self.make(c_int, "cuDeviceGet", 0)
        self.call("cuCtxSetCurrent", self.make(c_void_p, "cuDevicePrimaryCtxRetain", device))
        self.name = self.make(ctypes.c_char * 256, "cuDeviceGetName", 256, device).value.decode()
        major, minor = (
            self.make(c_int, "cuDeviceGetAttribute", part, device).value
            for part in (CAPABILITY_MAJOR, CAPABILITY_MINOR)
        )
        self.arch = f"sm_{major}{minor}"
        self.events = [self.make(c_void_p, "cuEventCreate", 0) for _ in range(2)]

    def call(self, name, *arguments):
        if status := getattr(self.library, name)(*arguments):
            text = c_char_p(b"an unknown error")
            self.library.cuGetErrorName(status, byref(text))
            raise RuntimeError(f"{name}: {status}, {text.value}")

    def make(self, kind, name, *arguments):
        """For a call whose first parameter receives its result."""
        result = kind()
        self.call(name, byref(result), *arguments)
        return result

    def load(self, ptx):
        return self.make(c_void_p, "cuModuleLoadData", ptx.encode())

    def unload(self, module):
        self.call("cuModuleUnload", module)

    def kernel(self, module, name):
        return self.make(c_void_p, "cuModuleGetFunction", module, name.encode())

    def allocate(self, size):
        return self.make(c_uint64, "cuMemAlloc_v2", c_size_t(size))

    def upload(self, buffer, data):
        self.call("cuMemcpyHtoD_v2", buffer, data, c_size_t(len(data)))

    def download(self, buffer, size):
        return self.make(ctypes.c_char * size, "cuMemcpyDtoH_v2", buffer, c_size_t(size)).raw

    def launch(self, kernel, grid, block, arguments):
        """Waits for the kernel, and returns its time in microseconds."""
        pointers = (c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
        start, stop = self.events
        self.call("cuEventRecord", start, None)
        self.call("cuLaunchKernel", kernel, *three_sizes(grid), *three_sizes(block), 0, None, pointers, None)
        self.call("cuEventRecord", stop, None)
        self.call("cuEventSynchronize", stop)
        return self.make(c_float, "cuEventElapsedTime", start, stop).value * 1000
