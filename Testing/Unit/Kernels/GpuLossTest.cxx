#include "Core/Exec/Cuda/Context.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>

namespace gyre {
namespace {

/// Auto falls back on GpuUnavailable, and asks for no GPU where there is none.
[[noreturn]] void ExitWithGpusAfter(cudaError_t status) {
  try {
    on_cuda::Check(status, "testing");
  } catch (const GpuUnavailable&) {
    std::fputs(gpu::Probe().whyNone.c_str(), stderr);
    std::_Exit(gpu::Probe().count);
  }
  std::abort();
}

// In a process of its own, since the loss is for good.
TEST(GpuLossDeathTest, ALaunchTimeoutLeavesTheWorkToTheCpu) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(ExitWithGpusAfter(cudaErrorLaunchTimeout), testing::ExitedWithCode(0), "timed out");
}

} // namespace
} // namespace gyre
