#pragma once

#include "Analysis/VortexCores/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// Wide, so that CorePoint has no padding. A ring is reversed where port 1 faces against the growing angle.
enum class CorePointPlace : Index { Inside, OnMirror, OnRing, OnReversedRing };

/// A crossing with all that the later steps need of the mesh, so that it can leave its rank.
struct CorePoint {
  Vec3 position;
  Vec3 velocity;
  Mat3 gradient;
  /// The axis of swirl. Zero where the crossing is no vortex: without swirl, on a wall at rest, or a false
  /// root.
  Vec3 axis;
  /// At a loose end, the direction in which the core goes on, scaled to the distance within which its next
  /// part may begin. Otherwise zero.
  Vec3 continuation;
  double strength;
  /// The swirling strength over half the vorticity about the axis: 1 where streamlines are circles.
  double roundness;
  /// On a ridge of swirl, the radius over which the strength would fall by half; otherwise 0.
  double width;
  /// The distance to each neighbour, in cells; 0 where the two are one point in all but round-off.
  double spans[2];
  /// A key that is equal for the core points that the two cells on a seam found on their common face;
  /// otherwise 0.
  std::uint64_t seam;
  /// For each of its ports, the crossing's port on the rank that found it.
  Address sources[2];
  /// The cell that found it.
  Index cell;
  /// The side by which a true core leaves when it runs along `axis`; kNone where that cannot be told.
  Index forward;
  /// The port that each of its own two is linked to, or kNone. Core point i has ports 2 i and 2 i + 1.
  Index links[2];
  /// The coupling of the periodic face through which port 1 leads to its twin on the far side of the mesh;
  /// otherwise kNone.
  Index coupling;
  CorePointPlace place;
  /// The port that `continuation` belongs to.
  Index looseSide;
  /// 1 where a cell of higher precedence holds it.
  Index isCovered;
};

/// The direction in which a line should run.
GYRE_FN Vec3 HeadingOf(const CorePoint& corePoint, const Crossing& crossing) {
  return SquaredNorm(corePoint.axis) > 0 ? corePoint.axis : Normalized(crossing.winding.common);
}

/// One core point for each crossing, not yet linked. Collective.
Buffer<CorePoint> MakeCorePoints(const DeviceMesh& mesh, const NodeFlowView& flow,
                                 const Crossings& crossings);

/// The core points that pass the test, with the links to all others cut.
template <class Test>
Buffer<CorePoint> KeepCorePoints(const char* label, Span<const CorePoint> corePoints, const Test& test) {
  Index count = 0;
  const Buffer<Index> placeBuffer = OffsetsFromCounts(
      label, corePoints.Count(), GYRE_LAMBDA(Index i) { return test(i) ? 1 : 0; }, count);
  const Span<const Index> places = placeBuffer.Read();
  Buffer<CorePoint> keptBuffer(count);
  const Span<CorePoint> kept = keptBuffer.Write();
  ForEach(
      "keep core points", corePoints.Count(), GYRE_LAMBDA(Index i) {
        if (places[i + 1] > places[i]) {
          CorePoint corePoint = corePoints[i];
          for (Index& link : corePoint.links) {
            const Index other = link / 2;
            link = link != kNone && places[other + 1] > places[other] ? 2 * places[other] + link % 2 : kNone;
          }
          kept[places[i]] = corePoint;
        }
      });
  return keptBuffer;
}

} // namespace gyre::GYRE_BACKEND
