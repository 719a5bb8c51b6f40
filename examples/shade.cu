// The source of shade.ptx: nvcc -ptx -arch=sm_90 shade.cu
// A kernel that divides by its block size, and calls a material through a function pointer.
extern "C" __device__ __noinline__ float shade_matte(float light) { return 0.5f * light; }
extern "C" __device__ __noinline__ float shade_glossy(float light) { return light * light; }

__device__ float (*materials[])(float) = {shade_matte, shade_glossy};

extern "C" __global__ void render(float *image, const unsigned *hits) {
  unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned tile = hits[pixel] / blockDim.x;
  image[pixel] = materials[tile & 1](image[pixel]);
}
