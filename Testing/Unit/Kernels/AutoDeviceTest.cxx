#include "Runtime/DeviceChoice.h"

#include <gtest/gtest.h>

namespace gyre {
namespace {

TEST(AutoDevice, StartsCudaAtOnceOnlyForWorkThatOutlastsTheStart) {
  const AutoDevice choice;
  EXPECT_FALSE(choice.WantsGpu("gradient", 0.1, 1, false));
  EXPECT_TRUE(choice.WantsGpu("gradient", 1, 1, false));
  EXPECT_FALSE(choice.WantsGpu("gradient", 1, 16, false));
}

TEST(AutoDevice, StartsCudaWhenTheSameFilterRunsAgain) {
  AutoDevice choice;
  choice.NoteCpuUpdate("gradient", 0.1, 1);
  EXPECT_TRUE(choice.WantsGpu("gradient", 0.1, 1, false));
  EXPECT_FALSE(choice.WantsGpu("cores", 0.1, 1, false));
  EXPECT_TRUE(choice.WantsGpu("cores", 0.1, 1, true));
}

TEST(AutoDevice, ComputesInSingleOnlyForSingleInputAndSlowDoubles) {
  EXPECT_TRUE(AutoWantsSingle(true, 32));
  EXPECT_TRUE(AutoWantsSingle(true, 64));
  EXPECT_FALSE(AutoWantsSingle(false, 64));
  EXPECT_FALSE(AutoWantsSingle(true, 2));
}

TEST(AutoDevice, LeavesTinyWorkToTheCpu) {
  AutoDevice choice;
  choice.NoteCpuUpdate("gradient", 1e-4, 1);
  EXPECT_FALSE(choice.WantsGpu("gradient", 0.1, 1, false));
  EXPECT_FALSE(choice.WantsGpu("gradient", 1e-4, 1, true));
}

} // namespace
} // namespace gyre
