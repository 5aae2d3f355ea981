// Gradients of point data, at the points or in the cells, by Green-Gauss or by least squares.
#include "Core/Math/SymmetricEigen.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Toolkit/Derivatives/AcrossMortars.h"
#include "Toolkit/Derivatives/HighOrderGradient.h"
#include "Toolkit/Derivatives/Packs.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The normal equations of a linear least-squares fit: the gradient times `covariance` equals
/// `crossCovariance`.
template <int N>
struct NormalEquations {
  Mat3 covariance;
  Mat<N> crossCovariance;

  GYRE_FN NormalEquations& operator+=(const NormalEquations& other) {
    covariance += other.covariance;
    crossCovariance += other.crossCovariance;
    return *this;
  }

  friend GYRE_FN NormalEquations Transformed(const Rigid& transform, const NormalEquations& fit) {
    return {Transformed(transform, fit.covariance), Transformed(transform, fit.crossCovariance)};
  }
};

/// Fits to the corners of the cells around a point, with weights of one over distance squared.
template <int N>
GYRE_FN NormalEquations<N> FitAroundPoint(const MeshView& mesh, FieldView<N> field, Index p) {
  const Sample<N> here{mesh.Position(p), field[p]};
  NormalEquations<N> fit{};
  mesh.ForEachCellAround(p, [&](Index c) {
    const Cell cell = mesh.CellAt(c);
    int first = 0;
    int last = cell.CornerCount();
    if (cell.shape == Shape::Strip || cell.shape == Shape::PolyLine) {
      const int k = cell.Find(p);
      first = Max(first, k - cell.Dimension());
      last = Min(last, k + cell.Dimension() + 1);
    }
    double farthest = 0;
    for (int k = first; k < last; ++k) {
      farthest = Max(farthest, SquaredNorm(mesh.Position(cell[k]) - here.position));
    }
    for (int k = first; k < last; ++k) {
      const Vec3 offset = mesh.Position(cell[k]) - here.position;
      const double squared = SquaredNorm(offset);
      if (!(squared <= 1e-18 * farthest)) {
        fit += {Outer(offset, offset / squared), Outer(field[cell[k]] - here.value, offset / squared)};
      }
    }
  });
  return fit;
}

template <int N>
void FitAtPoints(const DeviceMesh& deviceMesh, FieldView<N> field, GradientRows<N> out) {
  const MeshView mesh = deviceMesh.View();
  const auto fits = SumAroundPoints<NormalEquations<N>>(
      "fit on seams", deviceMesh, GYRE_LAMBDA(Index p) { return FitAroundPoint(mesh, field, p); });
  const auto fitAt = fits.Read();
  const int dimension = mesh.dimension;
  ForEach(
      "fit at points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const NormalEquations<N> fit = fitAt(p);
        const bool isPlain = dimension == 3 && IsWellConditioned(fit.covariance);
        out.Set(p, fit.crossCovariance *
                       (isPlain ? Inverse(fit.covariance)
                                : PseudoInverse(fit.covariance, dimension, 1e-14 * Trace(fit.covariance))));
      });
}

template <int N>
GYRE_COLD_FN Mat<N> FitToCorners(const MeshView& mesh, FieldView<N> field, const Cell& cell) {
  const int corners = cell.CornerCount();
  const Vec3 origin = mesh.Position(cell[0]);
  Vec3 middle{};
  for (int k = 1; k < corners; ++k) {
    middle += (mesh.Position(cell[k]) - origin) / corners;
  }
  const Mat3 normals = NormalProjector(mesh, cell);
  NormalEquations<N> fit{};
  for (int k = 0; k < corners; ++k) {
    Vec3 offset = mesh.Position(cell[k]) - origin - middle;
    offset -= normals * offset;
    fit += {Outer(offset, offset), Outer(field[cell[k]] - field[cell[0]], offset)};
  }
  const Mat3 covariance = fit.covariance + normals * Trace(fit.covariance);
  return fit.crossCovariance *
         (IsWellConditioned(covariance) ? Inverse(covariance) : PseudoInverse(covariance, 3, 0));
}

/// Green-Gauss in a cell of an image or a rectilinear grid, which reduces to the mean difference along each
/// axis.
template <int N>
GYRE_FN bool TryBoxCell(const MeshView& mesh, FieldView<N> field, Index c, const Cell& cell,
                        Mat<N>& gradient) {
  const GridPlace place = mesh.PlaceOfCell(c);
  const GridBlock& grid = *place.grid;
  if (!grid.isBox) {
    return false;
  }
  const Vec<N> first = field[cell[0]];
  Vec<N> differences[3] = {};
  for (int k = 1; k < cell.size; ++k) {
    const Vec<N> value = field[cell[k]] - first;
    differences[0] += value * (((k + 1) & 2) != 0 ? 1.0 : -1.0);
    differences[1] += value * ((k & 2) != 0 ? 1.0 : -1.0);
    differences[2] += value * ((k & 4) != 0 ? 1.0 : -1.0);
  }
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimension) {
      const Index i = place.at[axis];
      const double width = mesh.AxisCoordinate(grid, axis, i + 1) - mesh.AxisCoordinate(grid, axis, i);
      gradient += Outer(differences[axis], MeshView::AxisDirection(grid, axis) / (0.5 * cell.size * width));
    }
  }
  return true;
}

template <int N>
void DifferentiateInCells(const DeviceMesh& deviceMesh, FieldView<N> field, bool fits, GradientRows<N> out) {
  const CornerGradient<N> corners{deviceMesh.View(), field, {}};
  const auto sums = SumAroundPoints<GradientSum<N>>("differentiate on seams", deviceMesh, corners);
  const auto atPoint = sums.Read();
  const DoneCells doneBuffer = fits ? DoneCells() : IntegratePacks(corners.mesh, field, out);
  const Span<const std::uint8_t> done = doneBuffer.Read();
  Buffer<std::uint8_t> flatBuffer(corners.mesh.cellCount);
  const Span<std::uint8_t> isFlat = flatBuffer.Write();
  ForEach(
      "differentiate in cells", corners.mesh.cellCount, GYRE_LAMBDA(Index c) {
        isFlat[c] = 0;
        if (IsDone(done, c)) {
          return;
        }
        const MeshView& mesh = corners.mesh;
        const Cell cell = mesh.CellAt(c);
        Mat<N> gradient{};
        if (mesh.IsMesh(c) && !(c >= mesh.storedCellCount && TryBoxCell(mesh, field, c, cell, gradient))) {
          const GradientSum<N> whole = corners.OfWholeCell(cell);
          isFlat[c] = whole.weight == 0;
          // A fit to a tetrahedron's four corners is its Green-Gauss gradient.
          const bool needsFit = fits && whole.weight != 0 && cell.shape != Shape::Tetrahedron;
          gradient = needsFit ? FitToCorners(mesh, field, cell) : whole.Mean();
        }
        out.Set(c, gradient);
      });
  ForEach(
      "fill flat cells", corners.mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (isFlat[c] != 0) {
          const Cell cell = corners.mesh.CellAt(c);
          GradientSum<N> around{};
          for (int k = 0; k < cell.CornerCount(); ++k) {
            around += atPoint(cell[k]);
          }
          out.Set(c, around.Mean());
        }
      });
}

template <int N>
struct GradientOfCorner {
  CornerGradient<N> corners;

  GYRE_FN GradientSum<N> operator()(Index c, Index p) const {
    GradientSum<N> total{};
    corners.AddCorner(c, corners.mesh.CellAt(c), p, {corners.mesh.Position(p), corners.field[p]}, total);
    return total;
  }
};

template <int N, class SumAround>
void WriteMeans(const DeviceMesh& mesh, const SumAround& sumAround, GradientRows<N> out) {
  const auto sums = SumAroundPoints<GradientSum<N>>("differentiate on seams", mesh, sumAround);
  const auto atPoint = sums.Read();
  ForEach(
      "differentiate at points", mesh.UnlinkedView().pointCount, GYRE_LAMBDA(Index p) {
        out.rows.Prefetch(p);
        out.Set(p, atPoint(p).Mean());
      });
}

#ifdef __CUDACC__

template <int N>
void DifferentiateAtPoints(const DeviceMesh& deviceMesh, FieldView<N> field, GradientRows<N> out) {
  CornerGradient<N> corners{deviceMesh.View(), field, {}};
  Buffer<GradientSum<N>> polyhedra(corners.mesh.polyhedronFaces.Empty() ? 0 : corners.mesh.listedCellCount);
  const Span<GradientSum<N>> ofPolyhedra = polyhedra.Write();
  ForEach(
      "differentiate polyhedra", polyhedra.Count(), GYRE_LAMBDA(Index c) {
        const Cell cell = corners.mesh.CellAt(c);
        if (cell.shape == Shape::Polyhedron && corners.mesh.IsMesh(c)) {
          ofPolyhedra[c] = corners.OfWholeCell(cell);
        }
      });
  corners.ofPolyhedra = ofPolyhedra;
  WriteMeans(deviceMesh, corners, out);
}

#else

template <int N>
void DifferentiateAtPoints(const DeviceMesh& deviceMesh, FieldView<N> field, GradientRows<N> out) {
  const CornerGradient<N> corners{deviceMesh.UnlinkedView(), field, {}};
  const Buffer<GradientSum<N>> listedBuffer = ScatterCorners(corners);
  const Span<const GradientSum<N>> listed = listedBuffer.Read();
  WriteMeans(
      deviceMesh, [=](Index p) { return p < listed.Count() ? listed[p] : corners(p); }, out);
}

#endif

} // namespace

template <int N>
void DifferentiatePointData(DeviceMesh& mesh, FieldView<N> field, const GradientScheme& scheme,
                            GradientRows<N> out) {
  const bool fits = scheme.method == GradientMethod::LeastSquares;
  if (scheme.resultLocation == Location::Cells) {
    DifferentiateInCells(mesh, field, fits, out);
    DifferentiatePolynomialsInCells(mesh, field, out);
    return;
  }
  if (mesh.HasParts()) {
    DifferentiatePolynomialsAtPoints(mesh, field, out);
    return;
  }
  (fits ? FitAtPoints<N> : DifferentiateAtPoints<N>)(mesh, field, out);
  if (mesh.FaceMortars().exist) {
    BlendAcrossMortars(mesh, GradientOfCorner<N>{{mesh.View(), field, {}}}, out);
  }
}

template void DifferentiatePointData<1>(DeviceMesh&, FieldView<1>, const GradientScheme&, GradientRows<1>);
template void DifferentiatePointData<3>(DeviceMesh&, FieldView<3>, const GradientScheme&, GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
