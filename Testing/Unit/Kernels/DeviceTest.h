#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Run.h"

#include <gtest/gtest.h>

namespace gyre::GYRE_BACKEND {

inline RunOptions OnThisDevice(int threads = 3) {
  RunOptions options;
  options.device = kThisDevice;
  options.threads = threads;
  return options;
}

inline void RunOrSkip(void (*body)()) {
  if (kOnGpu && gpu::Probe().count == 0) {
    GTEST_SKIP() << gpu::Probe().whyNone;
  }
  const Run run(OnThisDevice());
  body();
}

} // namespace gyre::GYRE_BACKEND

#ifdef __CUDACC__
#define GYRE_REGISTER_TEST(suite, name) TEST(suite, name##_CUDA)
#else
#define GYRE_REGISTER_TEST(suite, name) TEST(suite, name##_CPU)
#endif

/// A test that runs once a device. Its body is a free function, as nvcc allows no kernel in a private member.
#define GYRE_DEVICE_TEST(suite, name)                                                                        \
  void suite##name();                                                                                        \
  GYRE_REGISTER_TEST(suite, name) {                                                                          \
    RunOrSkip(suite##name);                                                                                  \
  }                                                                                                          \
  void suite##name()
