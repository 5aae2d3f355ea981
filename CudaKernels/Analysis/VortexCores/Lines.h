#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Whether a port leads through a periodic face.
GYRE_FN bool Wraps(Span<const CorePoint> corePoints, Index port) {
  const CorePoint& corePoint = corePoints[port / 2];
  return port % 2 == 1 && corePoint.coupling != kNone && corePoint.links[1] != kNone;
}

/// A chain of beads.
struct Line {
  /// The port by which it leaves its first bead.
  Index start;
  /// Beads that coincide count once.
  Index points;
  /// It comes back to its first bead, and does so without passing a periodic face.
  bool isClosed;
  double length;
  /// In cells, with the line's images in mirrors and periodic copies.
  double span;
};

/// Cores in the order of the output.
struct Cores {
  Buffer<Line> lines;
  /// For each point of each core, the port by which the core leaves it.
  Lists<Index> ports;
};

/// The beads at which the line runs within this many degrees of the axis of swirl.
///
/// A line of parallel vectors cannot end, so where a vortex fades it folds back, as a line of saddles. With
/// `isSigned` that branch counts as running against the axis.
Buffer<CorePoint> KeepAligned(Span<const CorePoint> corePoints, Span<const Rigid> transforms,
                              double maximumAngle, bool isSigned);

/// Without those on periodic faces that lead nowhere on their own side, and so would be polylines of one
/// point.
Buffer<CorePoint> DropLooseTwins(Span<const CorePoint> corePoints);

/// All chains, each running downstream, or with its vorticity where nothing flows along it.
Buffer<Line> TraceLines(Span<const CorePoint> corePoints, const Vec3& referenceVelocity);

/// Longest first.
Cores ListLines(Span<const CorePoint> corePoints, Span<const Line> lines);

/// Each bead as a core of one point, strongest first.
Cores ListCentres(Span<const CorePoint> corePoints);

} // namespace gyre::GYRE_BACKEND
