#pragma once
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(condition)                                                      \
  do {                                                                        \
    if (!(condition)) {                                                       \
      fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
      exit(99);                                                               \
    }                                                                         \
  } while (0)
#define OK(call) CHECK((call) == hipSuccess)

template <class T>
T *onDevice(const std::vector<T> &values) {
  T *copy;
  OK(hipMalloc(&copy, values.size() * sizeof(T)));
  OK(hipMemcpy(copy, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  return copy;
}

template <class T>
std::vector<T> onHost(const T *values, size_t count) {
  std::vector<T> copy(count);
  OK(hipMemcpy(copy.data(), values, count * sizeof(T), hipMemcpyDeviceToHost));
  return copy;
}

inline std::vector<int> ramp(int count, int first = 0) {
  std::vector<int> values(count);
  for (int &value : values) value = first++;
  return values;
}

__global__ void add(int *values, int amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}
