// Launches kernels as a model's layers would: the same few shapes again and again, on batches of changing size.
#include "../fixtures/kernels/versions/shapes.cu"

#include <chrono>
#include <cstdio>
#include <vector>

static int blocks(int n) { return (n + 255) / 256; }

static void step(float* y, float* x, int number) {
    int batch = 1 + number % 7, channels = number % 5 ? 96 : 48, n = batch * channels * 56 * 56;
    transpose<<<blocks(n), 256>>>(y, x, n, channels, 56, 56);
    avgpool<<<blocks(n / 4), 256>>>(x, y, n / 4, 56, 56, 2, 2, 28, 28);
    n = batch * 8 * 56 * 56;
    im2col<<<blocks(n), 256>>>(y, x, n, 56, 56, 3, 1, 1, 56, 56);
}

int main() {
    std::vector<float> host(1 << 22);
    size_t bytes = host.size() * sizeof(float);
    float* memory;
    if (cudaError_t error = cudaMalloc(&memory, 2 * bytes)) {
        fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(error));
        return 1;
    }
    float *x = memory, *y = memory + host.size();
    for (size_t i = 0; i < host.size(); i++) host[i] = i * 2654435761u % 1000;
    for (float* each : {x, y}) cudaMemcpy(each, host.data(), bytes, cudaMemcpyHostToDevice);

    step(y, x, 0);  // loads the kernels
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int number = 1; number <= 2000; number++) step(y, x, number);
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;

    cudaMemcpy(host.data(), y, bytes, cudaMemcpyDeviceToHost);
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    uint64_t checksum = 0;
    for (size_t i = 0; i < bytes; i++) checksum = checksum * 1099511628211u + ((unsigned char*)host.data())[i];
    printf("checksum %llx in %.1f microseconds\n", (unsigned long long)checksum, time.count());
}
