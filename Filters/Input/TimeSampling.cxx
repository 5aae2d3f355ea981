#include "Input/TimeSampling.h"

#include "Core/Exec/Run.h"
#include "Core/FieldSnapshot.h"

#include <vtkAlgorithm.h>

#include <cmath>

namespace gyre {
namespace {

/// Whether the vectors' second difference over three even times is small. It passes for small where there are
/// none, or the mesh changes, since closer samples would not help.
bool IsNearlyLinear(vtkAlgorithm* filter, int port, const std::vector<double>& times,
                    const std::string& maskName) {
  // Of the top speed. Linear interpolation errs by an eighth of it.
  constexpr double kMaxSecondDifference = 4e-3;
  std::vector<Snapshot> snapshots;
  for (const double time : times) {
    UpdateInputAt(filter, port, time);
    const std::vector<Block> blocks = ListBlocks(filter->GetInputDataObject(port, 0));
    if (!Ranks().Any(!blocks.empty())) {
      return true;
    }
    snapshots.push_back(
        TakeSnapshot(SelectField(blocks, filter->GetInputArrayInformation(0), "Vectors", FieldKind::Vector),
                     blocks, maskName));
    if (!snapshots.back().HasMeshOf(snapshots.front())) {
      return true;
    }
  }
  double difference = 0;
  double speed = 0;
  for (std::size_t i = 0; i < snapshots[0].vectors.size(); ++i) {
    const double before = snapshots[0].vectors[i];
    const double now = snapshots[1].vectors[i];
    const double after = snapshots[2].vectors[i];
    if (std::isfinite(before + now + after)) {
      difference = std::max(difference, std::fabs(before - 2 * now + after));
      speed = std::max({speed, std::fabs(before), std::fabs(now), std::fabs(after)});
    }
  }
  difference = Ranks().Max(difference);
  return difference <= kMaxSecondDifference * Ranks().Max(speed);
}

} // namespace

TimeSteps ResolveInTime(vtkAlgorithm* filter, int port, TimeSteps steps, double from, double to,
                        const std::string& maskName) {
  constexpr int kProbes = 5;
  // At a jump no samples are close enough.
  constexpr int kMaxDoublings = 8;
  // The probes' places and spacing are irrational shares, so that no period hides between them.
  constexpr double kGoldenShare = 0.6180339887498949;
  constexpr double kShareOfSpacing = 0.9189385332046727;
  if (!steps.IsContinuous()) {
    return steps;
  }
  from = std::clamp(from, steps.First(), steps.Last());
  to = std::clamp(to, from, steps.Last());
  int doublings = 0;
  for (int probe = 1; probe <= (to > from ? kProbes : 1); ++probe) {
    const double time = from + (to - from) * std::fmod(probe * kGoldenShare, 1.0);
    while (doublings < kMaxDoublings &&
           !IsNearlyLinear(filter, port, steps.Around(time, kShareOfSpacing), maskName) &&
           steps.DoubleSamples()) {
      ++doublings;
    }
  }
  return steps;
}

} // namespace gyre
