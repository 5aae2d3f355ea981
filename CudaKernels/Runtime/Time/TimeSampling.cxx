#include "Runtime/Time/TimeSampling.h"

namespace gyre {
namespace {

/// Whether the velocity's second difference over three even times is small. It passes for small where there
/// is no velocity or the mesh changes too much for this use, since closer samples would not help.
bool IsNearlyLinear(const std::vector<double>& times, const StepReader& read, SampleUse use) {
  // The limit as a fraction of the top speed. Linear interpolation errs by an eighth of the second
  // difference.
  constexpr double kMaxSecondDifference = 4e-3;
  SnapshotTaker taker;
  Timeline<Snapshot> timeline;
  const auto steps = timeline.Hold(times, [&](double time) { return taker.Take(time, read(time)); });
  if (!steps[0]->data || !steps[1]->data || !steps[2]->data) {
    return true;
  }
  const Snapshot& first = *steps[0]->data;
  if (use == SampleUse::Blend &&
      (first.HasMovedOnAnyRank(*steps[1]->data) || first.HasMovedOnAnyRank(*steps[2]->data))) {
    return true;
  }
  return first.RelativeSecondDifference(*steps[1]->data, *steps[2]->data) <= kMaxSecondDifference;
}

} // namespace

LoadedStep<Snapshot> SnapshotTaker::Take(double time, const std::optional<VelocityStep>& step) {
  if (!step || hasTopologyChanged_) {
    return {time, nullptr, nullptr};
  }
  const std::uint64_t cells = HashOfCells(step->mesh.input);
  const std::uint64_t geometry = step->mesh.identity.Hash(MeshIdentity::kGeometry);
  if (first_ == nullptr) {
    firstCells_ = cells;
    firstGeometry_ = geometry;
  }
  hasTopologyChanged_ = Ranks().Any(cells != firstCells_);
  if (hasTopologyChanged_) {
    return {time, nullptr, nullptr};
  }
  std::unique_ptr<Snapshot> snapshot =
      TakeSnapshot({step->mesh.input, step->velocity}, geometry == firstGeometry_ ? first_ : nullptr);
  first_ = first_ != nullptr ? first_ : snapshot.get();
  return {time, nullptr, std::move(snapshot)};
}

TimeSteps ResolveInTime(TimeSteps steps, double from, double to, const StepReader& read, SampleUse use) {
  constexpr int kProbes = 5;
  // No samples are close enough at a jump in time, so the refinement must stop.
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
    while (doublings < kMaxDoublings && !IsNearlyLinear(steps.Around(time, kShareOfSpacing), read, use) &&
           steps.DoubleSamples()) {
      ++doublings;
    }
  }
  return steps;
}

} // namespace gyre
