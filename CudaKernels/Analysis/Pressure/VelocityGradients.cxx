#include "Analysis/Pressure/VelocityGradients.h"

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A cell in a corner may have too few neighbours to see every direction. It takes the rest from those that
/// do.
Buffer<Mat3> VelocityGradients(const DiscreteLaplacian& laplacian, Span<const Vec3> values,
                               const BoundaryData<3>& boundary) {
  const LaplacianView view = laplacian.Read();
  const VectorAt valueAt{values};
  Buffer<Mat3> gradientBuffer = laplacian.layout.Tabulate<Mat3>(
      "differentiate velocity",
      GYRE_LAMBDA(Index i) { return view.Has(i) ? GradientAt(view, boundary, valueAt, i) : Mat3{}; });
  const Span<Mat3> gradients = gradientBuffer.Write();
  const auto seenFrom = GYRE_LAMBDA(Index i) {
    return NormalMatrixAt(view, boundary.kinds, i) * InverseNormalMatrixAt(view, boundary.kinds, i);
  };
  const double directions = laplacian.SpannedDimension() - 0.5;
  Buffer<std::uint8_t> blindBuffer = laplacian.layout.Tabulate<std::uint8_t>(
      "find blind nodes", GYRE_LAMBDA(Index i) { return view.Has(i) && Trace(seenFrom(i)) < directions; });
  for (int ring = 1; ring < laplacian.dimension; ++ring) {
    const Span<const std::uint8_t> isBlind = blindBuffer.Read();
    blindBuffer = laplacian.layout.Tabulate<std::uint8_t>(
        "lend gradients", GYRE_LAMBDA(Index i) {
          if (isBlind[i] == 0) {
            return false;
          }
          GradientSum<3> around{};
          view.ForEachLink(i, [&](const NodeLink& link) {
            if (isBlind[link.other] == 0) {
              around += {link.Seen(gradients[link.other]), 1};
            }
          });
          gradients[i] += around.Mean() * (Identity() - seenFrom(i));
          return around.weight == 0;
        });
    laplacian.layout.Fill(gradients);
  }
  return gradientBuffer;
}

/// Under a wall function the velocity drops to the wall's within a layer that the cell does not resolve. A
/// fit through that drop leaks it into the derivatives along the wall, which the cell's full speed then
/// multiplies. So where the cells further in do not lead to the wall's value, its tangential part gives way
/// to theirs.
Buffer<Vec3> SlipOverUnresolvedLayers(const DiscreteLaplacian& laplacian, const NodeVectors& velocity) {
  // The share of the drop that they leave unexplained: none on a linear profile, 0.9 on a 1/7 power law.
  constexpr double kResolved = 0.3;
  constexpr double kUnresolved = 0.6;
  const Span<const BoundaryFace> faces = laplacian.boundary.items.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const BoundaryData<3> boundary = velocity.Boundary();
  const Buffer<ConditionKind> noKinds = Tabulate<ConditionKind>(
      "leave out wall values", faces.Count(), GYRE_LAMBDA(Index) { return ConditionKind::Unknown; });
  const Buffer<Mat3> innerBuffer = VelocityGradients(laplacian, values, {noKinds.Read(), {}});
  const Span<const Mat3> inner = innerBuffer.Read();
  return Tabulate<Vec3>(
      "slip over unresolved layers", faces.Count(), GYRE_LAMBDA(Index i) {
        const BoundaryFace& face = faces[i];
        const Vec3 normal = Normalized(face.area);
        const Vec3 drop = values[face.node] - boundary[i];
        const Vec3 unexplained = drop + inner[face.node] * face.offset;
        const Vec3 slip = unexplained - normal * Dot(unexplained, normal);
        const double share = SquaredNorm(drop) > 0 ? Dot(slip, drop) / SquaredNorm(drop) : 0;
        return boundary[i] + slip * Min(Max((share - kResolved) / (kUnresolved - kResolved), 0.0), 1.0);
      });
}

/// Deferred correction of a fitted gradient. A link's difference is the slope halfway along it, so the
/// gradient at its far end tells how much the slope changes.
struct BendCorrection {
  LaplacianView view;
  Span<const Vec3> values;
  Span<const ConditionKind> kinds;
  Span<const Mat3> gradients;

  /// Its product with a link's direction is 1 if the link has none opposite, and 0 for one of a pair, once it
  /// is multiplied by the inverse normal matrix.
  GYRE_FN Vec3 LeanAt(Index i) const {
    Vec3 lean{};
    view.ForEachLink(i, [&](const NodeLink& link) {
      lean += link.offset * (FitWeight(link.Area(), link.offset) * Norm(link.offset));
    });
    return lean;
  }

  /// shareOf(link) is how much of a link's bend the fit has in it.
  template <class ShareOf>
  GYRE_FN Mat3 Corrected(Index i, const Mat3& inverse, const ShareOf& shareOf) const {
    Mat3 bends{};
    view.ForEachLink(i, [&](const NodeLink& link) {
      const Vec3 bend =
          link.Seen(gradients[link.other]) * link.offset - (link.Seen(values[link.other]) - values[i]);
      bends += Outer(bend, link.offset * (shareOf(link) * FitWeight(link.Area(), link.offset)));
    });
    return gradients[i] - bends * inverse;
  }
};

/// A one-sided difference is of first order, which in a coarse vessel makes u . grad u as large as the
/// pressure drop. This makes it of second.
Buffer<Mat3> CorrectOpenNodes(const Halo& layout, const BendCorrection& correction,
                              Span<const std::uint8_t> isOpen) {
  return layout.Tabulate<Mat3>(
      "correct one-sided differences", GYRE_LAMBDA(Index i) {
        if (isOpen[i] == 0) {
          return correction.gradients[i];
        }
        const Mat3 inverse = InverseNormalMatrixAt(correction.view, correction.kinds, i);
        const Vec3 lean = inverse * correction.LeanAt(i);
        return correction.Corrected(i, inverse, [&](const NodeLink& link) {
          return Min(Max(Dot(lean, Normalized(link.offset)), 0.0), 1.0);
        });
      });
}

/// Central differences lose 1% of the pressure in a vortex of five cells' radius. This makes them of fourth
/// order, away from open boundaries.
Buffer<Mat3> CorrectInnerNodes(const Halo& layout, const BendCorrection& correction,
                               Span<const std::uint8_t> isOpen) {
  return layout.Tabulate<Mat3>(
      "correct central differences", GYRE_LAMBDA(Index i) {
        const LaplacianView& view = correction.view;
        bool isInner = view.Has(i) && isOpen[i] == 0;
        view.ForEachLink(i, [&](const NodeLink& link) { isInner = isInner && isOpen[link.other] == 0; });
        if (!isInner || !(Norm(correction.LeanAt(i)) < 1e-3 * view.volumes[i])) {
          return correction.gradients[i];
        }
        return correction.Corrected(i, InverseNormalMatrixAt(view, correction.kinds, i),
                                    [](const NodeLink&) { return 1.0 / 3; });
      });
}

} // namespace

Buffer<std::uint8_t> MarkOpenNodes(const DiscreteLaplacian& laplacian, Span<const ConditionKind> kinds) {
  const LaplacianView view = laplacian.Read();
  return laplacian.layout.Tabulate<std::uint8_t>(
      "mark open nodes", GYRE_LAMBDA(Index i) {
        bool isOpen = false;
        view.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace&) {
          isOpen = isOpen || kinds[p] != ConditionKind::Dirichlet;
        });
        return isOpen;
      });
}

Buffer<Mat3> DifferentiateVelocity(const DiscreteLaplacian& laplacian, const NodeVectors& velocity,
                                   bool hasBoundaryCells) {
  const Span<const Vec3> values = velocity.atNodes.Read();
  const BoundaryData<3> boundary = velocity.Boundary();
  const bool onPoints = laplacian.location == Location::Points;
  const bool hasWalls = hasBoundaryCells && !onPoints;
  const Buffer<Vec3> slipping = hasWalls ? SlipOverUnresolvedLayers(laplacian, velocity) : Buffer<Vec3>();
  Buffer<Mat3> gradients = VelocityGradients(
      laplacian, values, hasWalls ? BoundaryData<3>{boundary.kinds, slipping.Read()} : boundary);
  const Buffer<std::uint8_t> isOpen = MarkOpenNodes(laplacian, boundary.kinds);
  const auto correction = [&] {
    return BendCorrection{laplacian.Read(), values, boundary.kinds, gradients.Read()};
  };
  // Among skew cells the neighbours' gradients are of first order themselves.
  if (!laplacian.isSkewBeyondRounding) {
    gradients = CorrectOpenNodes(laplacian.layout, correction(), isOpen.Read());
  }
  // Cell data keeps the order of the solver that it comes from.
  if (onPoints) {
    gradients = CorrectInnerNodes(laplacian.layout, correction(), isOpen.Read());
  }
  return gradients;
}

} // namespace gyre::GYRE_BACKEND
