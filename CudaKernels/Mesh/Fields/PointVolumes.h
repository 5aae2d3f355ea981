#pragma once

#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// Each point's equal share of the sizes of this block's cells around it. Get it through
/// DeviceMesh::Derived().
struct PointVolumes {
  explicit PointVolumes(const MeshView& mesh);
  Span<const double> Read() const { return shares.Read(); }

  Buffer<double> shares;
};

} // namespace gyre::GYRE_BACKEND
