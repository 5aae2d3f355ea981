#pragma once

#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {

/// A triangle, or a right-handed tetrahedron or convex hexahedron. A cell is the sum of its parts, each
/// counted with its sign, so it need not be convex. All signs turn in an inverted cell.
struct CellPart {
  Vec3 corners[8];
  int count;
  double sign;

  /// The area of a triangle, or the volume of a tetrahedron.
  GYRE_FN double Size() const {
    const Vec3 normal = Cross(corners[1] - corners[0], corners[2] - corners[0]);
    return count == 3 ? Norm(normal) / 2 : Dot(normal, corners[3] - corners[0]) / 6;
  }
};

/// Goes through a cell's parts, relative to `origin`, which must be the mean of its corners.
class CellParts {
public:
  GYRE_FN CellParts(const MeshView& mesh, const Cell& cell, const Vec3& origin, bool onlySimplices)
      : mesh_(mesh), cell_(cell), origin_(origin), faceCount_(FaceCount(cell)),
        triesWhole_(cell.shape == Shape::Triangle || cell.shape == Shape::Tetrahedron ||
                    (cell.shape == Shape::Hexahedron && !onlySimplices)),
        axis_(cell.Dimension() == 2 ? CellAxis(mesh, cell) : Vec3{}) {}

  /// Returns false after the last.
  GYRE_COLD_FN bool Next(CellPart& part) {
    if (triesWhole_) {
      triesWhole_ = false;
      if (TakeWhole(part)) {
        faceCount_ = 0;
        return true;
      }
    }
    while (side_ >= face_.size) {
      if (nextFace_ >= faceCount_) {
        return false;
      }
      face_ = FaceOf(cell_, nextFace_++);
      side_ = 0;
      hub_ = face_.size > 3 ? VertexMean(mesh_, face_, face_.size) - origin_ : Vec3{};
    }
    part.corners[0] = {};
    part.corners[1] = Local(face_[side_]);
    part.corners[2] = Local(face_.Next(side_));
    part.corners[3] = face_.size == 3 ? Local(face_[2]) : hub_;
    part.count = cell_.Dimension() + 1;
    side_ = face_.size > 3 ? side_ + 1 : face_.size;
    Orient(part);
    return true;
  }

private:
  GYRE_FN Vec3 Local(Index p) const { return mesh_.Position(p) - origin_; }

  GYRE_FN void Orient(CellPart& part) const {
    const Vec3* x = part.corners;
    part.sign = Dot(Cross(x[1] - x[0], x[2] - x[0]), part.count == 3 ? axis_ : x[3] - x[0]) < 0 ? -1 : 1;
    if (part.sign < 0) {
      Swap(part.corners[1], part.corners[2]);
    }
  }

  GYRE_FN bool TakeWhole(CellPart& part) const {
    part.count = cell_.CornerCount();
    for (int k = 0; k < part.count; ++k) {
      part.corners[k] = Local(cell_[k]);
    }
    if (part.count < 8) {
      Orient(part);
      return true;
    }
    const Vec3* x = part.corners;
    part.sign = Dot(Cross(x[1] - x[0], x[3] - x[0]), x[4] - x[0]) < 0 ? -1 : 1;
    for (int k = 0; k < 4 && part.sign < 0; ++k) {
      Swap(part.corners[k], part.corners[k + 4]);
    }
    for (int f = 0; f < 6; ++f) {
      const char* face = FaceTable(Shape::Hexahedron) + std::ptrdiff_t{4} * f;
      const Vec3 first = x[face[0] - '0'];
      const Vec3 normal = Cross(x[face[2] - '0'] - first, x[face[3] - '0'] - x[face[1] - '0']);
      // The origin is the mean of the corners, so this is about half the cell's thickness.
      const double depth = Dot(normal, first);
      int onFace = 0;
      int behind = 0;
      for (int k = 0; k < 8; ++k) {
        const double height = Dot(normal, x[k] - first);
        onFace += std::fabs(height) < 2e-14 * depth ? 1 : 0;
        behind += height < -1e-3 * depth ? 1 : 0;
      }
      if (onFace != 4 || behind != 4) {
        return false;
      }
    }
    return true;
  }

  const MeshView& mesh_;
  Cell cell_;
  Vec3 origin_;
  int faceCount_;
  bool triesWhole_;
  Vec3 axis_;
  Face face_{};
  Vec3 hub_{};
  int nextFace_ = 0;
  int side_ = 0;
};

} // namespace gyre::GYRE_BACKEND
