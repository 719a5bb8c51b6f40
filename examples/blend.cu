// The source of blend.ptx: nvcc -ptx -arch=sm_90 blend.cu
// A register-hungry function behind a pointer. Its caller keeps almost nothing across the call.
extern "C" __device__ __noinline__ float blend_wide(const float *samples) {
  float held[32], sum = 0;
  for (int i = 0; i < 32; i++) sum += held[i] = ((const volatile float *)samples)[i];
  float blended = 0;
  for (int i = 0; i < 32; i++) blended = blended * sum + held[i];
  return blended;
}
extern "C" __device__ __noinline__ float blend_first(const float *samples) { return samples[0]; }

__device__ float (*filters[])(const float *) = {blend_wide, blend_first};

extern "C" __global__ void resample(float *out, const float *samples, int filter) {
  out[threadIdx.x] = filters[filter](samples + 32 * threadIdx.x);
}
