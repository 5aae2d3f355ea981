#pragma once

#include "Analysis/FlowRates/FlowRates.h"
#include "Mesh/Cells/Geometry.h"

/// Clips a cutter to a cell. The cell's section with the cutter's plane is a signed sum of simplices, so the
/// cell need not be convex. Points on the plane count as above it, and so the sections of all cells tile the
/// plane, also where it lies in their faces.
namespace gyre::GYRE_BACKEND {

/// Moments of a section about a point.
struct SectionMoments {
  double size;
  Vec3 first;
  Mat3 second;

  /// A simplex of two or three corners, with a size of either sign.
  GYRE_FN void Add(double signedSize, const Vec3* corners, int count) {
    Vec3 sum{};
    Mat3 squares{};
    for (int k = 0; k < count; ++k) {
      sum += corners[k];
      squares += Outer(corners[k], corners[k]);
    }
    size += signedSize;
    first += sum * (signedSize / count);
    second += (squares + Outer(sum, sum)) * (signedSize / (count * (count + 1)));
  }
};

class SectionClipper {
public:
  /// A segment is extruded along `axis`, which is the normal of a 2D cell and otherwise zero.
  GYRE_FN SectionClipper(const MeshView& mesh, const Cutter& cutter, const Vec3& origin, const Vec3& axis)
      : mesh_(mesh), origin_(origin), axis_(axis), roundoff_(cutter.roundoff + mesh.sourceRoundoff),
        sideCount_(cutter.cornerCount) {
    for (int k = 0; k < 3; ++k) {
      corners_[k] = {cutter.corners[k][0], cutter.corners[k][1], cutter.corners[k][2]};
    }
    const Vec3 edge = corners_[1] - corners_[0];
    normal_ = Normalized(Cross(edge, sideCount_ == 3 ? corners_[2] - corners_[0] : axis));
    for (int k = 0; k < sideCount_; ++k) {
      inwards_[k] = Normalized(sideCount_ == 3 ? Cross(normal_, corners_[(k + 1) % 3] - corners_[k])
                                               : edge * (1.0 - 2 * k));
    }
  }

  /// The normal of the section, which in a 2D cell lies in the cell's plane.
  GYRE_FN Vec3 Normal() const { return normal_ - axis_ * Dot(normal_, axis_); }

  /// Zero where rounding explains it.
  GYRE_FN double HeightOf(Index p) const {
    const Vec3 position = mesh_.Position(p);
    const double height = Dot(position - corners_[0], normal_);
    return std::fabs(height) <= 2 * roundoff_ * Dot(Abs(normal_), Abs(position) + Abs(corners_[0])) ? 0
                                                                                                    : height;
  }

  /// Adds the part of a cell's section that this face bounds.
  GYRE_FN void AddCrossings(const Face& face) {
    if (face.size == 2) {
      const bool startsBelow = HeightOf(face[0]) < 0;
      if (startsBelow != (HeightOf(face[1]) < 0)) {
        const Vec3 crossing = CrossingOf(face[0], face[1]);
        AddSegment(startsBelow ? HubOr(crossing) : crossing, startsBelow ? crossing : HubOr(crossing));
      }
      return;
    }
    int start = 0;
    while (start < face.size && HeightOf(face[start]) < 0) {
      ++start;
    }
    Vec3 down{};
    bool isBelow = false;
    for (int k = 0; start < face.size && k < face.size; ++k) {
      const int at = (start + k) % face.size;
      if (isBelow != (HeightOf(face.Next(at)) < 0)) {
        const Vec3 crossing = CrossingOf(face[at], face.Next(at));
        if (isBelow) {
          AddTriangle(HubOr(crossing), down, crossing);
        }
        down = crossing;
        isBelow = !isBelow;
      }
    }
  }

  /// Adds a face that lies in the plane.
  GYRE_FN void AddWhole(const Face& face) {
    const auto corner = [&](int k) { return mesh_.Position(face[k]) - origin_; };
    if (face.size == 2) {
      AddSegment(corner(0), corner(1));
    }
    for (int k = 2; k < face.size; ++k) {
      AddTriangle(corner(0), corner(k - 1), corner(k));
    }
  }

  /// About the origin. The size is 0 where the cutter misses the cell.
  GYRE_FN SectionMoments Moments() const {
    const double sign = whole_ < 0 ? -1 : 1;
    return sign * moments_.size > 1e-13 * sign * whole_
               ? SectionMoments{sign * moments_.size, moments_.first * sign, moments_.second * sign}
               : SectionMoments{};
  }

private:
  GYRE_FN Vec3 CrossingOf(Index p, Index q) const {
    const Vec3 from = mesh_.Position(p) - origin_;
    return from + (mesh_.Position(q) - origin_ - from) * (HeightOf(p) / (HeightOf(p) - HeightOf(q)));
  }

  /// The first crossing is a corner of all simplices.
  GYRE_FN Vec3 HubOr(const Vec3& crossing) {
    hub_ = hasHub_ ? hub_ : crossing;
    hasHub_ = true;
    return hub_;
  }

  GYRE_FN double DepthOf(const Vec3& offset, int side) const {
    return Dot(origin_ - corners_[side] + offset, inwards_[side]);
  }

  /// Sutherland and Hodgman's (1974) clipping.
  GYRE_FN void AddTriangle(const Vec3& a, const Vec3& b, const Vec3& c) {
    constexpr int kMaxCorners = 8;
    whole_ += Dot(Cross(b - a, c - a), normal_) / 2;
    Vec3 polygons[2][kMaxCorners] = {{a, b, c}};
    int count = 3;
    for (int side = 0; side < 3; ++side) {
      const Vec3* from = polygons[side % 2];
      Vec3* to = polygons[1 - side % 2];
      int kept = 0;
      for (int k = 0; k < count && kept + 2 <= kMaxCorners; ++k) {
        const Vec3& next = from[(k + 1) % count];
        const double depth = DepthOf(from[k], side);
        const double nextDepth = DepthOf(next, side);
        if (depth >= 0) {
          to[kept++] = from[k];
        }
        if ((depth >= 0) != (nextDepth >= 0)) {
          to[kept++] = from[k] + (next - from[k]) * (depth / (depth - nextDepth));
        }
      }
      count = kept;
    }
    for (int k = 2; k < count; ++k) {
      const Vec3 part[3] = {polygons[1][0], polygons[1][k - 1], polygons[1][k]};
      moments_.Add(Dot(Cross(part[1] - part[0], part[2] - part[0]), normal_) / 2, part, 3);
    }
  }

  GYRE_FN void AddSegment(const Vec3& a, const Vec3& b) {
    const double length = Dot(b - a, Normalized(Cross(axis_, normal_)));
    whole_ += length;
    double low = 0;
    double high = 1;
    for (int side = 0; side < sideCount_; ++side) {
      const double atA = DepthOf(a, side);
      const double atB = DepthOf(b, side);
      const double noise = 2 * roundoff_ * Dot(Abs(inwards_[side]), Abs(origin_) + Abs(corners_[side]));
      if (Max(std::fabs(atA), std::fabs(atB)) <= noise && std::fabs(Dot(inwards_[side], axis_)) > 1e-3) {
        // Of two triangles whose common edge lies in the mesh's plane, the upper one counts.
        high = Dot(inwards_[side], axis_) > 0 ? high : 0;
      } else if (atA < 0 && atB < 0) {
        return;
      } else if (atA < 0) {
        low = Max(low, atA / (atA - atB));
      } else if (atB < 0) {
        high = Min(high, atA / (atA - atB));
      }
    }
    if (high > low) {
      const Vec3 part[2] = {a + (b - a) * low, a + (b - a) * high};
      moments_.Add(length * (high - low), part, 2);
    }
  }

  const MeshView& mesh_;
  Vec3 origin_;
  Vec3 axis_;
  double roundoff_;
  int sideCount_;
  Vec3 corners_[3] = {};
  Vec3 inwards_[3] = {};
  Vec3 normal_{};
  Vec3 hub_{};
  bool hasHub_ = false;
  /// The signed size of the section before it is clipped, whose sign is that of the cell's winding.
  double whole_ = 0;
  SectionMoments moments_{};
};

} // namespace gyre::GYRE_BACKEND
