#pragma once

#include "Analysis/VortexCores/CorePoints.h"

/// Cores in meshes with an axis of rotation: wedges, meridional meshes and sectors. A core along the axis
/// runs along the edge of such a mesh, where no face can catch it, and holds by symmetry whatever the
/// criterion.
namespace gyre::GYRE_BACKEND {

/// In a body of revolution: the places in one meridional plane that a ring passes through.
Crossings FindRingCrossings(const DeviceMesh& mesh, const NodeFlowView& flow, bool preFilter);

/// Appends two crossings for each edge on an axis, one at each end.
void AddAxisCrossings(const DeviceMesh& mesh, Crossings& crossings);

/// Joins the beads of those edges, and gives no strength to the others that lie on an axis.
void JoinAlongAxes(const DeviceMesh& mesh, Span<const Crossing> crossings, Span<CorePoint> corePoints);

/// Marks the beads on an axis that lie between two of at least this strength, and have half of it. Noise
/// cannot have put them there, so a dip in the swirl need not cut the core. Empty without an axis.
/// Collective.
Buffer<std::uint8_t> MarkDipsOnAxis(const DeviceMesh& mesh, Span<const Crossing> crossings,
                                    Span<const CorePoint> corePoints, double strength);

/// Repeats each bead of a ring all round the axis.
Buffer<CorePoint> CloseRings(const Revolution& body, Span<const CorePoint> corePoints);

} // namespace gyre::GYRE_BACKEND
