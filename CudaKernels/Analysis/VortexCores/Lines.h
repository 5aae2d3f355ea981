#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Whether a port leads through a periodic face.
GYRE_FN bool Wraps(Span<const CorePoint> corePoints, Index port) {
  const CorePoint& corePoint = corePoints[port / 2];
  return port % 2 == 1 && corePoint.coupling != kNone && corePoint.links[1] != kNone;
}

/// A chain of core points.
struct CoreLine {
  /// The port by which the line leaves its first core point.
  Index start;
  /// Core points that coincide count once.
  Index points;
  /// Whether the line comes back to its first point without passing a periodic face.
  bool isClosed;
  double length;
  /// The length in cells, including the line's images in mirrors and periodic copies.
  double span;
  /// The mean of its core points'.
  double roundness;
};

/// Cores in the order of the output.
struct Cores {
  Buffer<CoreLine> lines;
  /// For each point of each core, the port by which the core leaves it.
  Lists<Index> ports;
  /// What they are sorted by. Empty in a serial run.
  Buffer<Tuple<std::uint64_t, 2>> keys;
};

/// Each core's place in that order among those of all ranks. Collective if they are spread.
Buffer<Index> NumberCores(const Cores& cores, bool areSpread);

/// The core points at which the line runs within this many degrees of the axis of swirl.
///
/// A line of parallel vectors cannot end, so where a vortex fades it folds back, as a line of saddles. With
/// `isSigned` that branch counts as running against the axis.
Buffer<CorePoint> KeepAligned(Span<const CorePoint> corePoints, Span<const Rigid> transforms,
                              double maximumAngle, bool isSigned);

/// Drops the core points on periodic faces that lead nowhere on their own side, and so would be polylines of
/// one point.
Buffer<CorePoint> DropLooseTwins(Span<const CorePoint> corePoints);

/// All chains, each running downstream, or with its vorticity where nothing flows along it.
Buffer<CoreLine> TraceLines(Span<const CorePoint> corePoints, const Vec3& referenceVelocity);

/// The unit direction of the core at each of its points; where it has none, the axis of swirl.
Buffer<Axis> ListTangents(Span<const CorePoint> corePoints, Span<const Rigid> transforms, const Cores& cores);

/// The numbers of all the cores' points. Of a core that crosses dozens of slivers in each cell's length, it
/// lists only evenly spaced ones, starting with the first.
Buffer<Index> ListUncrowded(Span<const CorePoint> corePoints, const Cores& cores);

/// The lines as cores, longest first.
Cores ListLines(Span<const CorePoint> corePoints, Span<const CoreLine> lines);

/// Each core point as a core of its own, strongest first.
Cores ListCentres(Span<const CorePoint> corePoints);

} // namespace gyre::GYRE_BACKEND
