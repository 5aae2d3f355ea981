#pragma once

#include "Mesh/Cells/Geometry.h"
#include "Toolkit/Shapes/ConvexHull.h"

namespace gyre::GYRE_BACKEND {

/// Stores the corners that a cell's ConvexHull points to.
class CellHull {
public:
  GYRE_FN CellHull(const MeshView& mesh, Index c) : roundoff_(mesh.roundoff) {
    const Cell cell = mesh.CellAt(c);
    count_ = cell.CornerCount();
    origin = VertexMean(mesh, cell, count_);
    for (int k = 0; k < count_; ++k) {
      const Vec3 corner = corners_[k % kMaxCorners] = mesh.Position(cell[k]) - origin;
      box_ += {corner, corner};
    }
  }

  GYRE_FN ConvexHull Get() {
    return count_ > kMaxCorners ? ConvexHull::Of(origin, box_, corners_, roundoff_)
                                : ConvexHull(origin, corners_, count_, roundoff_);
  }

  Vec3 origin;

private:
  /// A cell with more corners is represented by its bounding box.
  static constexpr int kMaxCorners = 32;

  Vec3 corners_[kMaxCorners];
  Box box_;
  int count_;
  double roundoff_;
};

} // namespace gyre::GYRE_BACKEND
