// Checks a kernel's quotients against the host's, and says whether it can be launched with another block size.
#include "../fixtures/kernels/block_index.cu"

#include <cstdio>

int main() {
    const unsigned threads = 256, count = 64 * threads;
    unsigned *index;
    if (cudaError_t error = cudaMallocManaged(&index, 3 * count * sizeof *index)) {
        fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(error));
        return 1;
    }
    unsigned *block = index + count, *lane = block + count, wrong = 0;
    for (unsigned i = 0; i < count; i++)
        index[i] = (i + 1) * 2654435761u;
    owner_of<<<count / threads, threads>>>(block, lane, index);
    wrong += cudaDeviceSynchronize() != cudaSuccess;
    for (unsigned i = 0; i < count; i++)
        wrong += block[i] != index[i] / threads || lane[i] != index[i] % threads;

    owner_of<<<1, threads / 2>>>(block, lane, index);
    bool runs = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
    printf("%u wrong; another block size %s\n", wrong, runs ? "runs" : "is refused");
}
