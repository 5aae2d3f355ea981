// Weighted least squares for cell data. Face neighbours, weighted by one over distance squared, carry the fit
// in thin layers. All other cells that share a point come in through moments summed at the points; they make
// the fit well posed at walls and corners, and cross seams with no ghost cells.
#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Derivatives/CellData/CellMethods.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Second moments of some samples about their mean. Two sets combine by the pairwise update of Chan, Golub
/// and LeVeque (1979).
template <int N>
struct Moments {
  MeanSample<N> mean;
  Mat3 covariance;
  Mat<N> crossCovariance;

  GYRE_FN Moments& operator+=(const Moments& other) {
    if (mean.weight != 0 && other.mean.weight != 0) {
      const Vec3 offset = other.mean.position - mean.position;
      const Vec3 scaled = offset * (mean.weight * other.mean.weight / (mean.weight + other.mean.weight));
      covariance += Outer(offset, scaled);
      crossCovariance += Outer(other.mean.value - mean.value, scaled);
    }
    covariance += other.covariance;
    crossCovariance += other.crossCovariance;
    mean += other.mean;
    return *this;
  }

  friend GYRE_FN Moments Transformed(const Rigid& transform, const Moments& moments) {
    return {Transformed(transform, moments.mean), Transformed(transform, moments.covariance),
            Transformed(transform, moments.crossCovariance)};
  }
};

template <int N>
struct MomentsAroundPoint {
  CellSamples<N> samples;

  GYRE_COLD_FN Moments<N> operator()(Index p) const {
    Sample<N> first{};
    Moments<N> sum{};
    samples.ForEachAround(p, [&](const Sample<N>& sample, Index) {
      if (sum.mean.weight == 0) {
        first = sample;
      }
      const Vec3 offset = sample.position - first.position;
      const Vec<N> delta = sample.value - first.value;
      sum.mean.position += offset;
      sum.mean.value += delta;
      sum.mean.weight += 1;
      sum.covariance += Outer(offset, offset);
      sum.crossCovariance += Outer(delta, offset);
    });
    if (sum.mean.weight == 0) {
      return {};
    }
    const Vec3 shift = sum.mean.position / sum.mean.weight;
    return {{{first.position + shift, first.value + sum.mean.value / sum.mean.weight}, sum.mean.weight},
            sum.covariance - Outer(sum.mean.position, shift),
            sum.crossCovariance - Outer(sum.mean.value, shift)};
  }
};

/// The pseudo-inverse of `covariance` in the directions where the samples reach out further than a thousandth
/// of the cell. Measuring in the cell's own shape tells a thin cell from a direction without data.
GYRE_COLD_FN Mat3 InvertWhereSampled(const Mat3& covariance, const Mat3& cellShape, double weight) {
  const SymmetricEigen shape = EigenOfSymmetric(cellShape);
  if (shape.values[0] <= 0) {
    return PseudoInverse(covariance, 3, 1e-6 * Trace(covariance));
  }
  Mat3 whiten;
  for (int i = 0; i < 3; ++i) {
    const bool isFlat = shape.values[i] <= 1e-15 * shape.values[0];
    whiten[i] = shape.vectors[i] / std::sqrt(shape.values[isFlat ? 0 : i]);
  }
  const Mat3 back = Transposed(whiten);
  return back * PseudoInverse(whiten * covariance * back, 3, 1e-6 * weight) * whiten;
}

template <int N, class MomentsAt>
GYRE_FN Mat<N> FitInCell(const PointMeans<N>& means, const MomentsAt& momentsAt,
                         Span<const std::uint8_t> twoSided, Index c) {
  const CellSamples<N>& samples = means.partial.samples;
  const MeshView& mesh = samples.mesh;
  const Cell cell = mesh.CellAt(c);
  const Sample<N> own = samples.OfCell(c);
  const int corners = cell.CornerCount();
  Mat3 covariance{};
  Mat<N> crossCovariance{};
  Mat3 cellShape{};
  double totalWeight = 0;
  for (int k = 0; k < corners; ++k) {
    const Vec3 toCorner = mesh.Position(cell[k]) - own.position;
    cellShape += Outer(toCorner, toCorner / corners);
    if (!twoSided.Empty() && twoSided[cell[k]] != 0) {
      continue;
    }
    const Moments<N> around = momentsAt(cell[k]);
    const double count = around.mean.weight;
    const Vec3 offset = around.mean.position - own.position;
    const double reach = Trace(around.covariance) + count * (SquaredNorm(offset) + SquaredNorm(toCorner));
    if (reach != 0) {
      covariance += (around.covariance + Outer(offset, offset * count)) / reach;
      crossCovariance +=
          (around.crossCovariance + Outer(around.mean.value - own.value, offset * count)) / reach;
      totalWeight += count / reach;
    }
  }
  ForEachFace(cell, [&](int f, const Face& face) {
    const SampleBehind<N> behind = samples.BehindFace(c, f, face);
    const Vec3 offset = behind.sample.position - own.position;
    const double squared = SquaredNorm(offset);
    if (behind.kind != Behind::Nothing && squared > 1e-18 * Trace(cellShape)) {
      covariance += Outer(offset, offset / squared);
      crossCovariance += Outer(behind.sample.value - own.value, offset / squared);
      totalWeight += 1 / squared;
    }
  });

  const Vec3 thin = FindUnsampledDirection(mesh, cell, means);
  const Mat3 across = NormalProjector(mesh, cell) + Outer(thin, thin);
  const Mat3 along = Identity() - across;
  if (Trace(across) != 0) {
    covariance = along * covariance * along;
    crossCovariance = crossCovariance * along;
  }
  const Mat3 padded = covariance + across * Trace(covariance);
  // A cell without neighbours has nothing but round-off in `covariance`, whose trace otherwise counts them.
  if (Trace(covariance) > 1e-6 && IsWellConditioned(padded)) {
    return crossCovariance * Inverse(padded);
  }
  return crossCovariance * InvertWhereSampled(covariance, along * cellShape * along, totalWeight);
}

} // namespace

template <int N>
void LeastSquaresInCells(const PointMeans<N>& means, const DeviceMesh& deviceMesh,
                         Span<const std::uint8_t> pending, GradientRows<N> out) {
  const MeshView& mesh = means.partial.samples.mesh;
  const Buffer<Index> selection = Select(
      "select cells to fit", pending.Count(), GYRE_LAMBDA(Index c) { return pending[c] != 0; });
  const Span<const Index> selected = selection.Read();
  const Index count = pending.Empty() ? mesh.cellCount : selected.Count();
  // Few cells are left to fit as a rule, so most seams need no moments. Images need all groups.
  const bool needsAll = Ranks().Any(pending.Empty() && count > 0) || deviceMesh.Images().exist;
  const PointGroups nearby = needsAll ? PointGroups() : GroupsOfCells(mesh, deviceMesh.Groups(), selected);
  const MomentsAroundPoint<N> around{means.partial.samples};
  auto moments = needsAll ? SumAroundPoints<Moments<N>>("moments at points", deviceMesh, around)
                          : SumAroundPoints<Moments<N>>("moments at points", nearby, around);
  if (count > mesh.pointCount / 4) {
    moments.Store(mesh.pointCount);
  }
  const auto momentsAt = moments.Read();
  const Span<const std::uint8_t> twoSided = deviceMesh.Groups().twoSided.Read();
  ForEach(
      "least squares in cells", count, GYRE_LAMBDA(Index i) {
        const Index c = selected.Empty() ? i : selected[i];
        out.Set(c,
                means.partial.samples.mesh.IsMesh(c) ? FitInCell(means, momentsAt, twoSided, c) : Mat<N>{});
      });
}

template void LeastSquaresInCells<1>(const PointMeans<1>&, const DeviceMesh&, Span<const std::uint8_t>,
                                     GradientRows<1>);
template void LeastSquaresInCells<3>(const PointMeans<3>&, const DeviceMesh&, Span<const std::uint8_t>,
                                     GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
