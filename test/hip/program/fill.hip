// A second source file, which is also built alone as a module.
#include <hip/hip_runtime.h>

__device__ int answer = 42;

extern "C" __global__ void fill(int *values, int value) { values[threadIdx.x] = value; }

void launchFill(int *values, int threads, int value) { fill<<<1, threads>>>(values, value); }
