#pragma once

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// A point on a mortar (a non-conforming interface) has cells on one side only, or finer ones on one side, so
/// its mean gradient holds at a place off the interface. The same is true of the face behind it, in the
/// opposite direction. Blending the two so that these offsets cancel gives the gradient at the point, to
/// second order.

/// Gradients, and the offsets from the point to where they hold.
template <int N>
struct OffsetGradient {
  Mat<N> gradient;
  Vec3 offset;
  /// The sum of the normals of the mortars that it was read through. They cancel at a point that both sides
  /// share.
  Vec3 normal;
  double weight;

  GYRE_FN OffsetGradient& operator+=(const OffsetGradient& other) {
    gradient += other.gradient;
    offset += other.offset;
    normal += other.normal;
    weight += other.weight;
    return *this;
  }

  GYRE_FN OffsetGradient Times(double factor) const {
    return {gradient * factor, offset * factor, normal * factor, weight * factor};
  }

  GYRE_FN OffsetGradient Mean() const { return weight > 0 ? Times(1 / weight) : OffsetGradient{}; }

  friend GYRE_FN OffsetGradient Transformed(const Rigid& transform, const OffsetGradient& sum) {
    return {Transformed(transform, sum.gradient), Transformed(transform, sum.offset),
            Transformed(transform, sum.normal), sum.weight};
  }
};

/// A place in the fan triangle between a face's corners k and k + 1 and their mean.
struct FanPlace {
  int corner;
  /// The barycentric coordinates of the two corners.
  Vec<2> weights;
  /// The least barycentric coordinate: negative outside.
  double depth;
};

GYRE_FN FanPlace PlaceInFan(Span<const MortarCorner> corners, const Vec3& normal, const Vec3& point) {
  const int count = corners.Count();
  Vec3 hub{};
  for (const MortarCorner& corner : corners) {
    hub += (corner.position - point) / count;
  }
  FanPlace best{0, {}, -kInfinity};
  for (int k = 0; k < (count == 2 ? 1 : count); ++k) {
    const Vec3 a = corners[k].position - point;
    const Vec3 b = corners[(k + 1) % count].position - point;
    const Vec<2> weights = count == 2 ? Vec<2>{Dot(b, b - a), Dot(a, a - b)} / SquaredNorm(b - a)
                                      : Vec<2>{Dot(Cross(b, hub), normal), Dot(Cross(hub, a), normal)} /
                                            Dot(Cross(a - hub, b - hub), normal);
    const double depth = Min(Min(weights[0], weights[1]), count == 2 ? 1 : 1 - weights[0] - weights[1]);
    best = depth > best.depth ? FanPlace{k, weights, depth} : best;
  }
  return best;
}

/// Interpolates the gradients on the faces behind a point's mortars to that point.
template <int N>
struct GradientBehind {
  MeshView mesh;
  ContactsView contacts;
  MortarsView mortars;
  ListsView<OffsetGradient<N>> atCorners;

  GYRE_FN OffsetGradient<N> operator()(Index p) const {
    OffsetGradient<N> sum{};
    for (const Index i : contacts.BoundariesAt(p)) {
      if (contacts.all[i].mortar != kNone) {
        sum += Behind(contacts.all[i], mesh.Position(p));
      }
    }
    return sum;
  }

  GYRE_COLD_FN OffsetGradient<N> Behind(const Contact& contact, Vec3 point) const {
    constexpr double kMinDepth = -0.1;
    const bool isPeriodic = contact.coupling != kNone;
    point = isPeriodic ? contacts.transforms[contact.coupling ^ 1](point) : point;
    FanPlace best{0, {}, kMinDepth};
    Index face = kNone;
    for (const MortarPiece& piece : mortars.pieces[contact.mortar]) {
      const FanPlace place = mortars.IsFringe(piece) ? best
                                                     : PlaceInFan(mortars.corners[piece.partner],
                                                                  mortars.faces[piece.partner].normal, point);
      face = place.depth > best.depth ? piece.partner : face;
      best = place.depth > best.depth ? place : best;
    }
    OffsetGradient<N> sum{};
    const Span<const OffsetGradient<N>> corners =
        face == kNone ? Span<const OffsetGradient<N>>() : atCorners[face];
    for (int k = 0; k < corners.Count(); ++k) {
      sum += corners[k].Times((1 - best.weights[0] - best.weights[1]) / corners.Count() +
                              (k == best.corner ? best.weights[0] : 0) +
                              (k == (best.corner + 1) % corners.Count() ? best.weights[1] : 0));
    }
    sum = isPeriodic ? Transformed(contacts.transforms[contact.coupling], sum) : sum;
    sum.normal = mortars.faces[contact.mortar].normal * sum.weight;
    return sum;
  }
};

/// Replaces the gradients at the points on mortars. gradientIn(c, p) gives a GradientSum of one cell at one
/// of its corners. Collective.
template <int N, class GradientIn>
void BlendAcrossMortars(const DeviceMesh& deviceMesh, const GradientIn& gradientIn, GradientRows<N> out) {
  if (!deviceMesh.FaceMortars().exist) {
    return;
  }
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const MortarsView mortars = deviceMesh.FaceMortars().Read();
  const auto countMortars = GYRE_LAMBDA(Index p) {
    Index count = 0;
    for (const Index i : contacts.BoundariesAt(p)) {
      const Index face = contacts.all[i].mortar;
      count += face != kNone && !mortars.IsFringe(mortars.pieces[face][0]) ? 1 : 0;
    }
    return count;
  };
  const auto counts = SumAroundPoints<Index>("count mortars at points", deviceMesh, countMortars);
  const auto countAt = counts.Read();
  const Buffer<std::uint8_t> marks = Tabulate<std::uint8_t>(
      "mark points on mortars", mesh.pointCount, GYRE_LAMBDA(Index p) { return countAt(p) > 0; });
  const Span<const std::uint8_t> isOnMortar = marks.Read();
  // Weights of one over the distance cancel the offsets at a point that both sides share.
  const auto sumAround = GYRE_LAMBDA(Index p) {
    OffsetGradient<N> sum{};
    if (isOnMortar[p] != 0) {
      mesh.ForEachCellAround(p, [&](Index c) {
        const Cell cell = mesh.CellAt(c);
        const Vec3 offset = VertexMean(mesh, cell, cell.CornerCount()) - mesh.Position(p);
        if (const GradientSum<N> own = gradientIn(c, p); own.weight != 0) {
          sum += OffsetGradient<N>{own.Mean(), offset, {}, 1}.Times(1 / Norm(offset));
        }
      });
    }
    return sum;
  };
  const auto ownSums = SumAroundPoints<OffsetGradient<N>>("differentiate on mortars", deviceMesh, sumAround);
  const auto ownAt = ownSums.Read();
  const Buffer<OffsetGradient<N>> atCorners = deviceMesh.FaceMortars().points.Fetch<OffsetGradient<N>>(
      "read gradients behind mortars", GYRE_LAMBDA(Index p) { return ownAt(p).Mean(); });
  const auto behindSums = SumAroundPoints<OffsetGradient<N>>(
      "interpolate behind mortars", deviceMesh,
      GradientBehind<N>{mesh, contacts, mortars, {mortars.corners.offsets, atCorners.Read()}});
  const auto behindAt = behindSums.Read();
  const Buffer<Index> selection = Select(
      "select points on mortars", mesh.pointCount, GYRE_LAMBDA(Index p) { return isOnMortar[p] != 0; });
  const Span<const Index> points = selection.Read();
  ForEach(
      "blend across mortars", points.Count(), GYRE_LAMBDA(Index i) {
        const OffsetGradient<N> own = ownAt(points[i]).Mean();
        const OffsetGradient<N> behind = behindAt(points[i]).Mean();
        const double before = -Dot(own.offset, behind.normal);
        const double after = Max(0.0, Dot(behind.offset, behind.normal));
        const double share = SquaredNorm(behind.normal) > 0.1 && before > 0 ? before / (before + after) : 0;
        if (own.weight > 0) {
          out.Set(points[i],
                  share > 0 ? own.gradient + (behind.gradient - own.gradient) * share : own.gradient);
        }
      });
}

} // namespace gyre::GYRE_BACKEND
