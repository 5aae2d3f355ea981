#pragma once

#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Winds each piece alike and connects it. A closed piece then faces outward, and an open one as most of its
/// area did. One that has only one side keeps its windings, and is cut where they meet.
ConnectedMesh ConnectOutward(Span<const Vec3> points, Span<Corners> triangles);

} // namespace gyre::GYRE_BACKEND
