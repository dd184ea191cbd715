// Allocations, copies, sets and symbols.
#pragma once
#include <hip/hip_fp16.h>

#include "check.h"

__constant__ int weights[4] = {1, 2, 3, 4};
static __device__ int total = 100;
__managed__ int visits = 7;

struct Node {
  int value;
  Node *next;
};

__global__ void weigh(const int *values) {
  atomicAdd(&total, weights[threadIdx.x] * values[threadIdx.x]);
  atomicAdd(&visits, 1);
}

__global__ void walk(Node head) {
  for (Node *node = head.next; node; node = node->next) node->value += head.value;
}

void copies() {
  int *from = onDevice(ramp(256)), *to = onDevice(std::vector<int>(256));
  OK(hipMemcpy(to, from + 6, 250 * sizeof(int), hipMemcpyDefault));
  CHECK(onHost(to, 250) == ramp(250, 6));
  OK(hipMemset(to + 1, 0x1ab, 4));
  OK(hipMemsetD16(to + 2, 0x1234, 2));
  OK(hipMemsetD32Async(to + 3, -5, 1, 0));
  CHECK(onHost(to, 5) == std::vector<int>({6, int(0xabababab), 0x12341234, -5, 10}));

  const std::vector<int> large = ramp(3 << 20);
  CHECK(onHost(onDevice(large), large.size()) == large);

  size_t before, after, all;
  OK(hipMemGetInfo(&before, &all));
  OK(hipFree(from));
  OK(hipMemGetInfo(&after, &all));
  CHECK(after - before == 256 * sizeof(int) && after < all);
  OK(hipFree(nullptr));

  // A program that takes all the memory can still launch a kernel.
  OK(hipMalloc(&from, after));
  add<<<1, 64>>>(to, 1);
  CHECK(onHost(to, 1)[0] == 7);
  OK(hipFree(from));
}

void pitched() {
  int *image, corner[2][2];
  size_t pitch;
  OK(hipMallocPitch((void **)&image, &pitch, 5 * sizeof(int), 3));
  CHECK(pitch > 5 * sizeof(int));
  OK(hipMemcpy2D(image, pitch, ramp(15).data(), 20, 20, 3, hipMemcpyHostToDevice));
  OK(hipMemset2D(image, pitch, 0, sizeof(int), 3));
  OK(hipMemcpy2DAsync(corner, 8, (char *)image + pitch, pitch, 8, 2, hipMemcpyDeviceToHost));
  CHECK(corner[0][0] == 0 && corner[0][1] == 6 && corner[1][0] == 0 && corner[1][1] == 11);

  std::vector<int> column(5000);
  OK(hipMemcpy2D(column.data(), 4, onDevice(ramp(10000)), 8, 4, 5000, hipMemcpyDeviceToHost));
  CHECK(column[4095] == 8190 && column[4096] == 8192 && column[4999] == 9998);

  hip_Memcpy2D part = {};
  part.srcMemoryType = hipMemoryTypeDevice, part.srcDevice = image, part.srcPitch = pitch;
  part.srcXInBytes = 12, part.srcY = 1;
  part.dstMemoryType = hipMemoryTypeHost, part.dstHost = corner, part.dstPitch = 8;
  part.WidthInBytes = 8, part.Height = 2;
  OK(hipMemcpyParam2D(&part));
  CHECK(corner[0][0] == 8 && corner[1][1] == 14);

  std::vector<int> cube = ramp(24);
  hipMemcpy3DParms box = {};
  box.extent = make_hipExtent(16, 3, 2);
  box.srcPtr = make_hipPitchedPtr(cube.data(), 16, 16, 3);
  OK(hipMalloc3D(&box.dstPtr, box.extent));
  OK(hipMemset3D(box.dstPtr, 0xff, box.extent));
  box.extent.depth = 1, box.srcPos.z = 1, box.kind = hipMemcpyHostToDevice;
  OK(hipMemcpy3D(&box));
  const auto row = [&](int at) {
    return onHost((int *)box.dstPtr.ptr + at * box.dstPtr.pitch / 4, 4);
  };
  CHECK(row(2) == ramp(4, 20) && row(5) == std::vector<int>(4, -1));
}

__global__ void square(__half2 *pair, __half bias) {
  *pair = __hfma2(*pair, *pair, __half2half2(bias));
}

/** The host's conversions need routines from the compiler's own library. */
void halves() {
  volatile float low = 1.5f;
  __half *pair = onDevice<__half>({__float2half(low), __half(double(2 * low))});
  square<<<1, 1>>>((__half2 *)pair, __float2half(low));
  const std::vector<__half> squares = onHost(pair, 2);
  CHECK(__half2float(squares[0]) == 3.75f && __half2float(squares[1]) == 10.5f);
}

void symbols() {
  const int ten = 10;
  int sum, *address;
  size_t size;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(weights), &ten, sizeof ten, 3 * sizeof(int)));
  visits *= 2;
  weigh<<<1, 4>>>(onDevice(ramp(4, 1)));
  OK(hipMemcpyFromSymbol(&sum, HIP_SYMBOL(total), sizeof sum));
  CHECK(sum == 100 + 1 + 4 + 9 + 40 && visits == 18);
  OK(hipGetSymbolSize(&size, HIP_SYMBOL(weights)));
  OK(hipGetSymbolAddress((void **)&address, HIP_SYMBOL(weights)));
  CHECK(onHost(address, size / sizeof(int)) == std::vector<int>({1, 2, 3, 10}));
}

void hostMemory() {
  int *pinned, *mapped;
  OK(hipHostMalloc(&pinned, 64 * sizeof(int)));
  for (int round = 1; round <= 2; round++) {
    pinned[63] = round;
    add<<<1, 64>>>(pinned, 10);
    OK(hipDeviceSynchronize());
    CHECK(pinned[0] == 10 * round && pinned[63] == 10 + round);
  }

  std::vector<int> own = ramp(64);
  OK(hipHostRegister(own.data(), 64 * sizeof(int), hipHostRegisterMapped));
  OK(hipHostGetDevicePointer((void **)&mapped, own.data(), 0));
  add<<<1, 64>>>(mapped, 1);
  OK(hipDeviceSynchronize());
  add<<<1, 64>>>(own.data(), 1);
  OK(hipDeviceSynchronize());
  CHECK(own == ramp(64, 2));
  OK(hipHostUnregister(own.data()));

  // Only the first node's address is an argument: the others are found through memory.
  Node *first, *last;
  OK(hipMallocManaged(&first, sizeof(Node)));
  OK(hipMallocManaged(&last, sizeof(Node)));
  Node *middle = onDevice<Node>({{2, last}});
  *first = {1, middle};
  *last = {3, nullptr};
  OK(hipMemPrefetchAsync(first, sizeof(Node), 0));
  walk<<<1, 1>>>({100, first});
  OK(hipDeviceSynchronize());
  CHECK(first->value == 101 && onHost(middle, 1)[0].value == 102 && last->value == 103);

  hipPointerAttribute_t about;
  OK(hipPointerGetAttributes(&about, last));
  CHECK(about.isManaged && about.hostPointer == last);
  OK(hipPointerGetAttributes(&about, middle));
  CHECK(about.memoryType == hipMemoryTypeDevice && about.devicePointer == middle);
  OK(hipHostFree(pinned));
  OK(hipFree(last));
}
