#include "Core/Exec/Error.h"
#include "Runtime/Time/Timeline.h"
#include "Runtime/Update.h"

#include <gmock/gmock.h>

namespace gyre {
namespace {

using testing::ElementsAre;

Job JobThat(std::function<void()> execute) {
  return {"test", true, [] { return 0.0; }, std::move(execute), [](double) { return true; }};
}

UpdateReport UpdateOnce(const Job& job) {
  Communicator serial;
  return Updater().Update(job, {}, serial);
}

TEST(Update, AutoStartsAgainWhenTheGpuFails) {
  int attempts = 0;
  const UpdateReport report = UpdateOnce(JobThat([&] {
    Warn(Text("attempt ", ++attempts));
    if (attempts == 1) {
      throw GpuUnavailable("It fell off the bus.");
    }
  }));
  EXPECT_EQ(report.outcome, Outcome::Done);
  EXPECT_THAT(report.warnings, ElementsAre("It fell off the bus. Falling back to the CPU.", "attempt 2"));
  EXPECT_THAT(report.device, testing::StartsWith("CPU"));
}

TEST(Update, AFailureReportsItsCauseAndNoWarnings) {
  const UpdateReport report = UpdateOnce(JobThat([] {
    Warn("never shown");
    throw Error("The cause.");
  }));
  EXPECT_EQ(report.outcome, Outcome::Failed);
  EXPECT_EQ(report.error, "The cause.");
  EXPECT_TRUE(report.warnings.empty() && report.device.empty());
}

TEST(Update, AnUpdateUpstreamKeepsItsOwnWarnings) {
  UpdateReport inner;
  const UpdateReport outer = UpdateOnce(JobThat([&] {
    inner = UpdateOnce(JobThat([] { Warn("inner"); }));
    Warn("outer");
    Warn("outer");
  }));
  EXPECT_THAT(inner.warnings, ElementsAre("inner"));
  EXPECT_THAT(outer.warnings, ElementsAre("outer"));
}

TEST(Timeline, LoadsEachStepOnceAndFreesBeforeItLoads) {
  const gyre::Run run({});
  const auto token = std::make_shared<int>();
  Timeline<std::shared_ptr<int>> timeline;
  std::vector<double> loaded;
  const auto load = [&](double time) -> LoadedStep<std::shared_ptr<int>> {
    EXPECT_LE(token.use_count() - 1, 1);
    loaded.push_back(time);
    return {time, nullptr, std::make_unique<std::shared_ptr<int>>(token)};
  };
  for (const double time : {0.0, 1.0, 1.0, 2.0, 7.0}) {
    EXPECT_EQ(timeline.Hold({time, time + 1}, load)[1]->time, time + 1);
  }
  EXPECT_THAT(loaded, ElementsAre(0, 1, 2, 3, 7, 8));
}

TEST(Timeline, StepsOnDifferentMeshesEachHoldForHalfTheInterval) {
  const FlowStep earlier{1, std::make_shared<CachedMesh>(), std::make_unique<LoadedFlow>()};
  FlowStep later{3, earlier.mesh, std::make_unique<LoadedFlow>()};
  const std::vector<FlowInterval> blended = BlendInTime(earlier, later, 1, 3);
  ASSERT_EQ(blended.size(), 1U);
  EXPECT_EQ(blended[0].interval.later, later.data.get());

  later.mesh = std::make_shared<CachedMesh>();
  const std::vector<FlowInterval> halves = BlendInTime(earlier, later, 1, 3);
  EXPECT_EQ(halves[0].interval.later, earlier.data.get());
  EXPECT_EQ(halves[0].interval.endTime, 2);
  EXPECT_EQ(halves[1].flow, later.data.get());
}

} // namespace
} // namespace gyre
