#pragma once

#include "Analysis/VolumeFractions/CellRegion.h"
#include "Analysis/VolumeFractions/CurvedMoments.h"
#include "Analysis/VolumeFractions/LocalWinding.h"
#include "Analysis/VolumeFractions/MomentSums.h"
#include "Core/Exec/Launch/Lockstep.h"

namespace gyre::GYRE_BACKEND {

/// A binary space partition of a convex part of a mixed cell by the planes of its items, until each piece
/// lies on one side of every flat boundary. One point then gives a piece's material. Rounds that still cross
/// a piece are nested, once it has been cut along their radical planes, and get their shares in closed form.
///
/// Only the path of planes is kept; the second side of a cut is clipped again from the part.
class BspClipper {
public:
  GYRE_FN BspClipper(const SceneView& scene, const MixedCell& cell, Index mixed, Span<const Index> items,
                     MomentSums sums)
      : scene_(scene), cell_(cell), mixed_(mixed), items_(items), sums_(sums),
        stride_(StrideFor(items.Count())), winding_(scene, items) {}

  /// Returns false if a significant piece needed a cut that could not be made. Each round takes one piece, so
  /// that the threads of a warp clip, search and measure together.
  GYRE_FN bool Run(CellParts parts, const CellRegion& region) {
    bool isExact = true;
    CellPart part;
    for (bool goesOn = true; CountInLockstep(goesOn) > 0;) {
      if (goesOn && !TurnToNextSide()) {
        goesOn = parts.Next(part);
        cursor_ = {0, 0};
        winding_.Reset();
      }
      RejoinLockstep();
      if (goesOn) {
        region.Clip(part, piece_);
      }
      for (int k = 0; CountInLockstep(k < depth_) > 0; ++k) {
        if (k < depth_) {
          piece_.Clip(path_[k].plane);
        }
      }
      const bool isWhole = Descend(goesOn);
      const bool hasPiece = goesOn && piece_.Count() > 0;
      const Mass mass = hasPiece ? piece_.Measure() : Mass{};
      isExact = isExact && (isWhole || !(mass.size > 1e-12 * cell_.size));
      RejoinLockstep();
      if (hasPiece) {
        AssignMaterials(mass, part.sign);
      }
    }
    return isExact;
  }

private:
  static constexpr int kMaxDepth = 40;
  /// A round this many times larger than the cell is cut as its tangent plane, which is then more accurate
  /// than the closed form.
  static constexpr double kFlatRadius = 1e5;

  /// Where the search for a cut resumes. An item's steps are its planes, its tangent plane, and then its
  /// radical plane with each earlier item.
  struct Cursor {
    Index turn;
    Index step;
  };

  struct BspNode {
    Plane plane;
    Cursor resume;
    bool isSecond;
  };

  /// A stride coprime to the count, which shuffles the items. Cutting parallel layers in their own order
  /// would make the tree as deep as their list.
  GYRE_FN static Index StrideFor(Index count) {
    for (Index stride = 1 + static_cast<Index>(0.618 * count);; ++stride) {
      Index divisor = stride;
      for (Index rest = count; rest > 0;) {
        const Index next = divisor % rest;
        divisor = rest;
        rest = next;
      }
      if (divisor == 1) {
        return stride;
      }
    }
  }

  /// Goes back to the last cut whose second side is still to do. Returns false if the part is done.
  GYRE_FN bool TurnToNextSide() {
    while (depth_ > 0 && path_[depth_ - 1].isSecond) {
      --depth_;
    }
    if (depth_ > 0) {
      BspNode& node = path_[depth_ - 1];
      node = {node.plane.Flipped(), node.resume, true};
      cursor_ = node.resume;
    }
    return depth_ > 0;
  }

  /// Takes the first side of each cut that the piece needs. Returns false if there was no room for one.
  GYRE_FN bool Descend(bool cuts) {
    bool hasRoom = true;
    while (CountInLockstep(cuts) > 0) {
      Plane plane;
      cuts = cuts && piece_.Count() > 0 && FindCut(cursor_, plane);
      RejoinLockstep();
      if (cuts) {
        cuts = hasRoom = depth_ < kMaxDepth && piece_.HasRoom();
      }
      if (cuts) {
        path_[depth_++] = {plane, cursor_, false};
        piece_.Clip(plane);
      }
    }
    return hasRoom;
  }

  GYRE_FN ConvexHull PieceHull() const { return {cell_.origin, piece_.Corners(), piece_.Count()}; }

  GYRE_FN bool IsCurvedIn(const Solid& solid, const ConvexHull& hull) const {
    return solid.IsRound() && solid.round.radius < kFlatRadius * cell_.extent &&
           hull.SideOf(solid.round) == Side::Both;
  }

  GYRE_COLD_FN bool FindCut(Cursor& cursor, Plane& plane) const {
    const ConvexHull hull = PieceHull();
    for (; cursor.turn < items_.Count(); cursor = {cursor.turn + 1, 0}) {
      const auto place = static_cast<Index>(std::int64_t{cursor.turn} * stride_ % items_.Count());
      const Solid& solid = scene_.SolidOf(items_[place]);
      if (solid.IsSurface() ? cursor.step++ == 0 && FindCutBy(scene_.triangles[items_[place]], hull, plane)
                            : FindCutBy(solid, place, hull, cursor.step, plane)) {
        return true;
      }
    }
    return false;
  }

  /// A triangle's plane only matters where the triangle meets the piece's section.
  GYRE_FN bool FindCutBy(const Triangle& triangle, const ConvexHull& hull, Plane& plane) const {
    if (!hull.IsCrossedByPlaneOf(triangle, plane)) {
      return false;
    }
    const Plane edges[3] = {hull.PlaneBeyondEdge(triangle, plane.normal, 0),
                            hull.PlaneBeyondEdge(triangle, plane.normal, 1),
                            hull.PlaneBeyondEdge(triangle, plane.normal, 2)};
    Vec3 reach{-kInfinity, -kInfinity, -kInfinity};
    piece_.ForEachEdge([&](const Vec3& a, const Vec3& b) {
      const double from = plane.HeightOf(a);
      const double to = plane.HeightOf(b);
      if ((from <= 0) != (to <= 0)) {
        const Vec3 crossing = CrossingBetween(a, from, b, to);
        GYRE_UNROLL
        for (int k = 0; k < 3; ++k) {
          reach[k] = Max(reach[k], edges[k].HeightOf(crossing));
        }
      }
    });
    return Min(Min(reach[0], reach[1]), reach[2]) > hull.Slack();
  }

  GYRE_FN bool FindCutBy(const Solid& solid, Index place, const ConvexHull& hull, Index& step,
                         Plane& plane) const {
    if (hull.SideOf(solid) != Side::Both) {
      return false;
    }
    while (step < solid.planeCount) {
      plane = hull.PlaneOf(solid, step);
      if (hull.SideOfPlane(solid, step++) == Side::Both) {
        return true;
      }
    }
    const SphereOrCylinder round = solid.round.From(cell_.origin);
    const Vec3 middle = hull.LocalInnerPoint();
    if (!IsCurvedIn(solid, hull)) {
      const Vec3 radius = round.RadiusTo(middle);
      plane = {Normalized(radius), Dot(Normalized(radius), middle) + round.radius - Norm(radius)};
      return step++ == solid.planeCount && round.radius >= kFlatRadius * cell_.extent &&
             hull.SideOf(plane) == Side::Both;
    }
    while (step - solid.planeCount < place) {
      const Solid& other = scene_.SolidOf(items_[step++ - solid.planeCount]);
      if (FindRadicalPlane(round, other, middle, plane) && IsCurvedIn(other, hull) &&
          hull.SideOf(plane) == Side::Both) {
        return true;
      }
    }
    return false;
  }

  /// The radical plane, on which two rounds have the same power. It is exact for a parallel pair, and
  /// otherwise a linearisation that holds in a small piece.
  GYRE_FN bool FindRadicalPlane(const SphereOrCylinder& round, const Solid& solid, const Vec3& middle,
                                Plane& plane) const {
    const SphereOrCylinder other = solid.round.From(cell_.origin);
    const Vec3 gradient = (round.RadiusTo(middle) - other.RadiusTo(middle)) * 2.0;
    const double slope = Norm(gradient);
    if (!solid.IsRound() || slope == 0 || round.IsNestedWith(other)) {
      return false;
    }
    plane = {gradient / slope,
             (Dot(gradient, middle) - round.PowerOf(middle) + other.PowerOf(middle)) / slope};
    return true;
  }

  GYRE_FN bool IsListed(Index item) const {
    return !items_.Empty() && LastAtOrBefore(items_, item, [](Index each) { return each; }) == item;
  }

  GYRE_FN void Accumulate(Index solid, const Mass& mass, double sign) const {
    if (mass.size > 0) {
      sums_.Add(mixed_, cell_, scene_.MaterialOf(solid), mass * sign);
    }
  }

  GYRE_COLD_FN void AssignMaterials(const Mass& whole, double sign) {
    const ConvexHull hull = PieceHull();
    const Vec3 point = hull.InnerPoint();
    const double diameter = Norm(hull.LocalBounds().high - hull.LocalBounds().low);
    // The volume over the square of the diameter bounds the piece's thickness from below.
    const bool isClear = whole.size > 1e4 * hull.Slack() * diameter * (piece_.IsFlat() ? 1 : diameter);
    const auto sharesPiece = [&](const Solid& solid) {
      return IsCurvedIn(solid, hull) && solid.IsWithinPlanes(point);
    };
    const Index background = scene_.LastCovering({point, point}, cell_.background, [&](Index s) {
      const Solid& solid = scene_.solids[s];
      if (solid.IsSurface()) {
        return solid.Fills(winding_.Around(s, point, isClear) != 0);
      }
      return !(solid.IsRound() && IsListed(solid.firstItem) && sharesPiece(solid)) &&
             scene_.Fills(solid, point);
    });
    // As the rounds are nested, what later ones have left is the shell between two.
    Mass inner{};
    Mass outer = whole;
    for (Index i = items_.Count() - 1;
         i >= 0 && scene_.owners[items_[i]] > background && inner.size < outer.size; --i) {
      const Solid& solid = scene_.SolidOf(items_[i]);
      if (sharesPiece(solid)) {
        Mass within = MomentsInside(piece_, diameter, solid.round.From(cell_.origin));
        within = within.size > inner.size ? (within.size < outer.size ? within : outer) : inner;
        Accumulate(scene_.owners[items_[i]], solid.Fills(true) ? within - inner : outer - within, sign);
        (solid.Fills(true) ? inner : outer) = within;
      }
    }
    Accumulate(background, outer - inner, sign);
  }

  const SceneView& scene_;
  MixedCell cell_;
  Index mixed_;
  Span<const Index> items_;
  MomentSums sums_;
  Index stride_;
  LocalWinding winding_;
  Polytope piece_;
  Cursor cursor_{0, 0};
  int depth_ = 0;
  BspNode path_[kMaxDepth];
};

} // namespace gyre::GYRE_BACKEND
