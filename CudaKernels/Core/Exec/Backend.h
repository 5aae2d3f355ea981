#pragma once

// Code that is compiled once a device lives in gyre::GYRE_BACKEND. Were the two builds to share a name, the
// linker would keep one of them, and the GPU entry would silently run the CPU body.

#include "Core/Exec/Compiler.h"
#include "Core/Exec/Types.h"

#if defined(__CUDACC__) || defined(GYRE_CUDA_HOST_CODE)
#define GYRE_BACKEND on_cuda
#define GYRE_THIS_DEVICE Device::Cuda
#else
#define GYRE_BACKEND on_cpu
#define GYRE_THIS_DEVICE Device::Cpu
#endif

// GYRE_FN: callable inside kernels. GYRE_HOST_FN: on the host as well. GYRE_COLD_FN: a rare, large path.
#ifdef __CUDACC__
#define GYRE_FN __device__ inline
#define GYRE_HOST_FN __host__ __device__ __forceinline__
#define GYRE_COLD_FN __device__ __noinline__ inline
#define GYRE_LAMBDA [=] __device__
#define GYRE_UNROLL _Pragma("unroll")
#else
#define GYRE_FN inline
#define GYRE_HOST_FN GYRE_ATTRIBUTES(always_inline) inline
#define GYRE_COLD_FN GYRE_ATTRIBUTES(noinline) inline
#define GYRE_LAMBDA [=]
#define GYRE_UNROLL GYRE_GNU_PRAGMA("GCC unroll 8")
#endif

// From Volta on, a kernel can read its parameter in place, without a copy for each thread.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GYRE_GRID_CONSTANT
#else
#define GYRE_GRID_CONSTANT __grid_constant__
#endif

namespace gyre::GYRE_BACKEND {

constexpr Device kThisDevice = GYRE_THIS_DEVICE;
constexpr bool kOnGpu = kThisDevice == Device::Cuda;

} // namespace gyre::GYRE_BACKEND
