#pragma once

#include "Analysis/VortexCores/CorePoints.h"

/// Cores in meshes with an axis of rotation: wedges, meridional meshes and sectors. A core along the axis
/// runs along the edge of such a mesh, where no face can catch it, and holds by symmetry whatever the
/// criterion.
namespace gyre::GYRE_BACKEND {

/// In a body of revolution, finds where vortex rings pass through one meridional plane.
Crossings FindRingCrossings(const DeviceMesh& mesh, const NodeFlowView& flow, bool preFilter);

/// Appends two crossings for each edge on an axis, one at each end.
void AddAxisCrossings(const DeviceMesh& mesh, Crossings& crossings);

/// Links the core points of the edges on an axis, and gives no strength to any other that lies on an axis.
void LinkAlongAxes(const DeviceMesh& mesh, Span<const Crossing> crossings, Span<CorePoint> corePoints);

/// Marks the core points on an axis that lie between two of at least this strength, and have at least half of
/// it. Noise cannot have put them there, so a dip in the swirl need not cut the core. Empty without an axis.
/// Collective.
Buffer<std::uint8_t> MarkDipsOnAxis(const DeviceMesh& mesh, Span<const Crossing> crossings,
                                    Span<const CorePoint> corePoints, double strength);

/// Revolves each core point of a vortex ring about the axis, into a closed line.
Buffer<CorePoint> CloseRings(const Revolution& body, Span<const CorePoint> corePoints);

} // namespace gyre::GYRE_BACKEND
