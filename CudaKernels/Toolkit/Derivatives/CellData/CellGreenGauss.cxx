// Node-based Green-Gauss for cell data. Each point takes the plain mean of the values around it. That mean
// holds at the mean of their centroids, not at the point, so the same integral is taken of those positions
// and divided out. The result is exact for a linear field, and unlike a fit it holds up in thin, curved
// boundary layers.
#include "Toolkit/Derivatives/CellData/CellMethods.h"
#include "Toolkit/Derivatives/Packs.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <int N>
GYRE_COLD_FN bool TryThinCell(const PointMeans<N>& means, Index c, const GreenGauss<N>& sums,
                              Mat<N>& gradient) {
  const MeshView& mesh = means.partial.samples.mesh;
  const Vec3 thin = FindUnsampledDirection(mesh, mesh.CellAt(c), means);
  const Mat3 along = Identity() - Outer(thin, thin);
  const Mat3 ofPositions = sums.ofPositions * along + Outer(thin, thin);
  if (SquaredNorm(thin) == 0 || !SpansCell(ofPositions)) {
    return false;
  }
  gradient = sums.ofValues * along * Inverse(ofPositions);
  return true;
}

/// Inside an image or a rectilinear grid, the method reduces to central differences that are weighted 1 2 1
/// across: the Sobel stencil.
template <int N>
GYRE_FN bool TryBoxStencil(const CellSamples<N>& samples, Index c, Mat<N>& gradient) {
  const MeshView& mesh = samples.mesh;
  const GridPlace place = mesh.PlaceOfCell(c);
  const GridBlock& grid = *place.grid;
  Mat3 factors{};
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimension) {
      const Index i = place.at[axis];
      if (!grid.isBox || i == 0 || i + 1 == grid.cells[axis]) {
        return false;
      }
      const auto x = [&](Index offset) { return mesh.AxisCoordinate(grid, axis, i + offset); };
      const double span = ((x(2) - x(0)) + (x(1) - x(-1))) / 2;
      // A jump in cell size is for SpansCell() to judge.
      if (const double ratio = span / (x(1) - x(0)); ratio < 1.5 || ratio > 3) {
        return false;
      }
      factors[axis] = MeshView::AxisDirection(grid, axis) / (span * (1 << 2 * (grid.dimension - 1)));
    }
  }
  const Cell cell = mesh.CellAt(c);
  for (int k = 0; !samples.contacts.boundariesAtPoint.Empty() && k < cell.size; ++k) {
    if (!samples.contacts.BoundariesAt(cell[k]).Empty()) {
      return false;
    }
  }
  const Vec<N> own = samples.field[c];
  const int rows = grid.dimension >= 2 ? 1 : 0;
  const int layers = grid.dimension == 3 ? 1 : 0;
  Vec<N> differences[3] = {};
  for (int k = -layers; k <= layers; ++k) {
    for (int j = -rows; j <= rows; ++j) {
      const Index middle = c + grid.cells[0] * (j + grid.cells[1] * k);
      if (!mesh.IsMesh(middle - 1) || !mesh.IsMesh(middle) || !mesh.IsMesh(middle + 1)) {
        return false;
      }
      const Vec<N> low = samples.field[middle - 1] - own;
      const Vec<N> high = samples.field[middle + 1] - own;
      const Vec<N> smoothed = low + (samples.field[middle] - own) * 2.0 + high;
      const double acrossRows = j == 0 ? 1 + rows : 1;
      const double acrossLayers = k == 0 ? 1 + layers : 1;
      differences[0] += (high - low) * (acrossRows * acrossLayers);
      differences[1] += smoothed * (j * acrossLayers);
      differences[2] += smoothed * (k * acrossRows);
    }
  }
  gradient = Outer(differences[0], factors[0]) + Outer(differences[1], factors[1]) +
             Outer(differences[2], factors[2]);
  return true;
}

template <int N>
GYRE_FN bool TryGreenGauss(const PointMeans<N>& means, Span<const std::uint8_t> twoSided, Index c,
                           Mat<N>& gradient) {
  const CellSamples<N>& samples = means.partial.samples;

  const Cell cell = samples.mesh.CellAt(c);
  for (int k = 0; !twoSided.Empty() && k < cell.size; ++k) {
    if (twoSided[cell[k]] != 0) {
      return false;
    }
  }
  const GreenGauss<N> sums =
      IntegrateOverCell<N>(samples.mesh, cell, [&](Index p) -> Sample<N> { return means(p); });
  if (SpansCell(sums.ofPositions)) {
    gradient = sums.ofValues * Inverse(sums.ofPositions);
    return true;
  }
  if (sums.size == 0 || cell.shape == Shape::Tetrahedron) {
    return false;
  }
  // Copies keep the usual path's values in registers.
  const GreenGauss<N> sumsCopy = sums;
  Mat<N> thinGradient{};
  const bool isThin = TryThinCell(means, c, sumsCopy, thinGradient);
  gradient = thinGradient;
  return isThin;
}

/// Returns the cells that the stencil does not cover.
template <int N>
Buffer<Index> ApplyBoxStencils(const CellSamples<N>& samples, GradientRows<N> out,
                               Span<std::uint8_t> isPending) {
  ForEach(
      "box stencils", isPending.Count(), GYRE_LAMBDA(Index c) {
        Mat<N> gradient{};
        const bool isLeft = c < samples.mesh.storedCellCount ||
                            (samples.mesh.IsMesh(c) && !TryBoxStencil(samples, c, gradient));
        isPending[c] = isLeft ? 1 : 0;
        if (!isLeft) {
          out.Set(c, gradient);
        }
      });
  return Select(
      "select other cells", isPending.Count(), GYRE_LAMBDA(Index c) { return isPending[c] != 0; });
}

} // namespace

template <int N>
PendingCells GreenGaussInCells(const PointMeans<N>& means, Span<const std::uint8_t> twoSided,
                               GradientRows<N> out) {
  const DoneCells doneBuffer = IntegratePacks(means.partial.samples.mesh, means.table, twoSided, out);
  const Span<const std::uint8_t> done = doneBuffer.Read();
  const MeshView& mesh = means.partial.samples.mesh;
  PendingCells pending(mesh.cellCount);
  const Span<std::uint8_t> isPending = pending.Write();
  // A grid's outer cells get a launch of their own, since one of them would hold up a whole warp of stencils.
  const bool hasBoxes = mesh.storedCellCount < mesh.cellCount;
  const Buffer<Index> otherBuffer =
      hasBoxes ? ApplyBoxStencils(means.partial.samples, out, isPending) : Buffer<Index>();
  const Span<const Index> others = otherBuffer.Read();
  ForEach(
      "Green-Gauss in cells", hasBoxes ? others.Count() : mesh.cellCount, GYRE_LAMBDA(Index i) {
        const Index c = hasBoxes ? others[i] : i;
        if (IsDone(done, c)) {
          isPending[c] = 0;
          return;
        }
        Mat<N> gradient{};
        isPending[c] =
            means.partial.samples.mesh.IsMesh(c) && !TryGreenGauss(means, twoSided, c, gradient) ? 1 : 0;
        out.Set(c, gradient);
      });
  return pending;
}

template PendingCells GreenGaussInCells<1>(const PointMeans<1>&, Span<const std::uint8_t>, GradientRows<1>);
template PendingCells GreenGaussInCells<3>(const PointMeans<3>&, Span<const std::uint8_t>, GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
