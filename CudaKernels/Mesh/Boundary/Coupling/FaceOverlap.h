#pragma once

#include "Mesh/Boundary/OpenFaces.h"

namespace gyre::GYRE_BACKEND {

/// The overlap of two opposing faces, projected along the mean of their normals.
struct FaceOverlap {
  /// Zero if they do not overlap.
  double area;
  /// The overlap's centroid, on the first face.
  Vec3 centroid;
  /// The widest distance between the two there.
  double gap;
};

/// A face as another one sees it, which may be through a periodic pair.
struct PlacedFace {
  const OpenFace& face;
  Span<const MortarCorner> corners;
  const Rigid* transform;

  GYRE_FN Vec3 Place(const Vec3& point) const { return transform == nullptr ? point : (*transform)(point); }
  GYRE_FN Vec3 Corner(int k) const { return Place(corners[k % corners.Count()].position); }
  GYRE_FN Vec3 Centroid() const { return Place(face.centroid); }
  GYRE_FN Vec3 Normal() const { return transform == nullptr ? face.normal : transform->linear * face.normal; }
};

/// Sutherland-Hodgman clipping in the plane between two faces. A face that may not be convex is a signed sum
/// of triangles.
class FaceClipper {
public:
  GYRE_FN FaceClipper(const PlacedFace& own, const PlacedFace& other)
      : own_(own), other_(other), origin_(own.Centroid()),
        normal_(Normalized(own.Normal() - other.Normal())) {}

  GYRE_FN const Vec3& Normal() const { return normal_; }

  GYRE_FN FaceOverlap Clip() const {
    FaceOverlap overlap = own_.corners.Count() == 2 ? ClipSegments() : ClipPolygons();
    if (!(overlap.area > 0)) {
      return {};
    }
    overlap.centroid = OnPlaneOf(own_, overlap.centroid / overlap.area) + origin_;
    return overlap;
  }

private:
  /// Two quads overlap in at most eight corners.
  struct Polygon {
    Vec3 corners[8];
    int count;
    double sign;
  };

  GYRE_FN Vec3 Flatten(const Vec3& point) const {
    return point - origin_ - normal_ * Dot(point - origin_, normal_);
  }

  GYRE_FN Vec3 OnPlaneOf(const PlacedFace& face, const Vec3& flat) const {
    return flat +
           normal_ * (Dot(face.Centroid() - origin_ - flat, face.Normal()) / Dot(normal_, face.Normal()));
  }

  GYRE_FN double Turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return Dot(Cross(b - a, c - a), normal_);
  }

  /// Edges of a bent surface may pass each other in any direction.
  GYRE_FN FaceOverlap ClipSegments() const {
    const Vec3 ownEdge = own_.Corner(1) - own_.Corner(0);
    const Vec3 otherEdge = other_.Corner(1) - other_.Corner(0);
    const Vec3 along =
        Normalized(Normalized(ownEdge) + Normalized(otherEdge) * std::copysign(1.0, Dot(ownEdge, otherEdge)));
    const Vec3 toOther = other_.Centroid() - origin_;
    const double ownHalf = 0.5 * Dot(ownEdge, along);
    const double otherHalf = 0.5 * std::fabs(Dot(otherEdge, along));
    const double low = Max(-ownHalf, Dot(toOther, along) - otherHalf);
    const double high = Min(ownHalf, Dot(toOther, along) + otherHalf);
    const auto onOwn = [&](double at) { return ownEdge * (0.5 * at / ownHalf); };
    const auto gapAt = [&](double at) {
      return Norm(toOther + otherEdge * ((at - Dot(toOther, along)) / Dot(otherEdge, along)) - onOwn(at));
    };
    return {high - low, onOwn(0.5 * (low + high)) * (high - low), Max(gapAt(low), gapAt(high))};
  }

  GYRE_FN bool IsConvex(const PlacedFace& face) const {
    if (face.corners.Count() != 4) {
      return face.corners.Count() == 3;
    }
    const Vec3 x[4] = {face.Corner(0), face.Corner(1), face.Corner(2), face.Corner(3)};
    return Turn(x[0], x[1], x[2]) * Turn(x[2], x[3], x[0]) > 0 &&
           Turn(x[1], x[2], x[3]) * Turn(x[3], x[0], x[1]) > 0;
  }

  /// The whole face, or the fan triangle from corner k. Its sign tells how it is wound.
  GYRE_FN Polygon PartOf(const PlacedFace& face, bool isWhole, int k) const {
    Polygon part{{}, isWhole ? face.corners.Count() : 3, 1};
    for (int i = 0; i < part.count; ++i) {
      part.corners[i] = Flatten(isWhole || i < 2 ? face.Corner(k + i) : face.Centroid());
    }
    part.sign = std::copysign(1.0, Turn(part.corners[0], part.corners[1], part.corners[2]));
    return part;
  }

  GYRE_FN Polygon CutBy(const Polygon& subject, const Vec3& from, const Vec3& to, double sign) const {
    Polygon kept{{}, 0, subject.sign};
    for (int i = 0; i < subject.count; ++i) {
      const Vec3& a = subject.corners[i];
      const Vec3& b = subject.corners[i + 1 == subject.count ? 0 : i + 1];
      const double heightA = Turn(from, to, a) * sign;
      const double heightB = Turn(from, to, b) * sign;
      if (heightA >= 0 && kept.count < 8) {
        kept.corners[kept.count++] = a;
      }
      if (heightA * heightB < 0 && kept.count < 8) {
        kept.corners[kept.count++] = a + (b - a) * (heightA / (heightA - heightB));
      }
    }
    return kept;
  }

  /// The centroid comes times the area.
  GYRE_FN FaceOverlap ClipPolygons() const {
    const bool isOwnWhole = IsConvex(own_);
    const bool isOtherWhole = IsConvex(other_);
    FaceOverlap sum{};
    for (int i = 0; i < (isOwnWhole ? 1 : own_.corners.Count()); ++i) {
      for (int j = 0; j < (isOtherWhole ? 1 : other_.corners.Count()); ++j) {
        const Polygon window = PartOf(other_, isOtherWhole, j);
        Polygon part = PartOf(own_, isOwnWhole, i);
        if (Turn(window.corners[0], window.corners[1], window.corners[2]) == 0) {
          continue;
        }
        for (int k = 0; k < window.count; ++k) {
          part = CutBy(part, window.corners[k], window.corners[(k + 1) % window.count], window.sign);
        }
        Add(part, window.sign, sum);
      }
    }
    // Either face may be wound either way.
    return {std::fabs(sum.area), sum.centroid * std::copysign(1.0, sum.area), sum.gap};
  }

  GYRE_FN void Add(const Polygon& part, double sign, FaceOverlap& sum) const {
    const Vec3* x = part.corners;
    for (int k = 0; k < part.count; ++k) {
      sum.gap = Max(sum.gap, Norm(OnPlaneOf(own_, x[k]) - OnPlaneOf(other_, x[k])));
      if (k >= 2) {
        const double area = 0.5 * sign * Turn(x[0], x[k - 1], x[k]);
        sum.area += area;
        sum.centroid += (x[0] + x[k - 1] + x[k]) * (area / 3);
      }
    }
  }

  const PlacedFace& own_;
  const PlacedFace& other_;
  Vec3 origin_;
  Vec3 normal_;
};

/// The overlap of two axis-aligned rectangles, such as the faces of refinement levels, given as their boxes.
GYRE_FN FaceOverlap OverlapOfRectangles(const Box& own, const Box& other, const Vec3& normal) {
  FaceOverlap overlap{1, {}, std::fabs(Dot(other.low - own.low, normal))};
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double low = Max(own.low[axis], other.low[axis]);
    const double high = Min(own.high[axis], other.high[axis]);
    overlap.area *= normal[axis] == 0 ? Max(high - low, 0.0) : 1;
    overlap.centroid[axis] = normal[axis] == 0 ? 0.5 * (low + high) : own.low[axis];
  }
  return overlap;
}

/// Whether the gap is one that faceting or rounding explains, and so no solid. Two facets of one surface that
/// overlap nearly whole also nearly coincide, however curved it is.
GYRE_FN bool AreInContact(const OpenFace& a, const OpenFace& b, const FaceOverlap& overlap) {
  const double reach = Max(a.reach, b.reach);
  const double smaller = Min(a.area, b.area);
  if (!(overlap.area > 1e-9 * smaller + Min(reach / Min(a.size, b.size), 1e-4) * smaller)) {
    return false;
  }
  const double misfit = Min(1.0, Max(0.0, 4 * (1 - overlap.area / Max(a.area, b.area))));
  const bool isExplained = a.isDeclared * b.isDeclared + a.isCrack * b.isCrack > 0;
  // A rough wall has a large sag too, but even a hexagon's sagitta is below this share of its side.
  constexpr double kMostSag = 0.15;
  const double ofFacets = Min(2 * Max(a.sag, b.sag) * misfit, kMostSag * Max(a.size, b.size));
  return overlap.gap <= (isExplained ? Max(a.Allowance(), b.Allowance()) : reach + ofFacets);
}

} // namespace gyre::GYRE_BACKEND
