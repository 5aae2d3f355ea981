#include "Analysis/VortexCores/Ridges/Peaks.h"

#include "Mesh/Locate/Bvh.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// How far a vortex reaches, in its widths. That is about twice its radius.
constexpr double kReach = 3;
/// Between two peaks this many widths apart, the strength dips by less than a tenth.
constexpr double kLeastWidths = 1.7;
/// A peak within the reach of a vortex, and with less than this share of its strength, is a ripple on its
/// arm.
constexpr double kLeastShare = 0.4;

GYRE_FN bool IsPartOf(const CorePoint& peak, const CorePoint& other) {
  const Vec3 apart = other.position - peak.position;
  // Twins tie but for round-off, and their places then decide.
  const bool isWeaker = std::fabs(other.strength - peak.strength) < 1e-6 * peak.strength
                            ? Dot(apart, Vec3{0.7548776662466927, 0.5698402909980532, 0.3247179572447460}) < 0
                            : peak.strength < other.strength;
  return isWeaker && Dot(other.axis, peak.axis) > 0 && Norm(apart) < kReach * other.width &&
         (Norm(apart) < kLeastWidths * peak.width || peak.strength < kLeastShare * other.strength);
}

} // namespace

Buffer<CorePoint> KeepDistinctPeaks(Span<const CorePoint> peaks) {
  const Buffer<Box> boxes = Tabulate<Box>(
      "bound peaks", peaks.Count(),
      GYRE_LAMBDA(Index i) { return Box::Around(peaks[i].position, kReach * peaks[i].width); });
  const Bvh bvh = BuildBvh(boxes.Read());
  const BvhView tree = bvh.Read();
  return KeepCorePoints(
      "keep distinct peaks", peaks, GYRE_LAMBDA(Index i) {
        bool isDistinct = true;
        tree.ForEachOverlap({peaks[i].position, peaks[i].position},
                            [&](Index k) { isDistinct = isDistinct && !IsPartOf(peaks[i], peaks[k]); });
        return isDistinct;
      });
}

} // namespace gyre::GYRE_BACKEND
