#include "Toolkit/Derivatives/AcrossMortars.h"
#include "Toolkit/Derivatives/CellData/CellMethods.h"
#include "Toolkit/Derivatives/HoopTerms.h"

// Interpolation from cells to points, with a limited linear correction.
//
// The mean of the cells around a point holds at the mean of their centroids. Two estimates carry it to the
// point: the mean gradient times that offset, and each cell's own gradient times its own. Both are exact for
// a linear field, and their errors are opposite, so the least correction between them is taken, as minmod
// does.
//
// On a curved wall the point lies off that mean by the chord's sag, which may be many thin cells. Only a
// linear field can be extrapolated that far; any other keeps the mean, which lies within its cells' range.

namespace gyre::GYRE_BACKEND {
namespace {

/// Sums over the cells and walls around a point.
template <int N>
struct PointStencil {
  GradientSum<N> gradient;
  MeanSample<N> mean;
  /// The changes from the samples to the point by their own gradients, with the mean's weights.
  Vec<N> deltas;
  /// Sums over the cells: of their squared distances, and of the sizes of the boxes that they would be cut
  /// from.
  double distances;
  double boxes;
  double cells;
  double noSlipWalls;

  GYRE_FN PointStencil& operator+=(const PointStencil& other) {
    gradient += other.gradient;
    mean += other.mean;
    deltas += other.deltas;
    distances += other.distances;
    boxes += other.boxes;
    cells += other.cells;
    noSlipWalls += other.noSlipWalls;
    return *this;
  }

  friend GYRE_FN PointStencil Transformed(const Rigid& transform, PointStencil stencil) {
    stencil.gradient = Transformed(transform, stencil.gradient);
    stencil.mean = Transformed(transform, stencil.mean);
    stencil.deltas = Transformed(transform, stencil.deltas);
    return stencil;
  }

  /// A quick test that an offset is short beside the cells' thickness.
  GYRE_FN bool IsWellWithinCells(const Vec3& offset, int dimension) const {
    const double side = dimension == 3 ? distances : std::sqrt(distances * cells);
    return dimension < 2 || Norm(offset) * side < 0.3 * boxes;
  }
};

GYRE_FN double CellsInBox(const MeshView& mesh, Index c) {
  switch (c < mesh.listedCellCount ? mesh.ListedShapeOf(c) : Shape::Hexahedron) {
  case Shape::Tetrahedron: return 6;
  case Shape::Pyramid: return 3;
  case Shape::Triangle:
  case Shape::Wedge: return 2;
  default: return 1;
  }
}

template <int N>
struct StencilAroundPoint {
  CellSamples<N> samples;
  Span<const Mat<N>> inCells;

  GYRE_FN PointStencil<N> operator()(Index p) const {
    const MeshView& mesh = samples.mesh;
    const Vec3 position = mesh.Position(p);
    PointStencil<N> sum{};
    // Summing differences from the first value keeps large offsets from costing digits.
    Vec<N> first{};
    const auto add = [&](const Sample<N>& sample, const Mat<N>& gradient, double weight) {
      first = sum.mean.weight == 0 ? sample.value : first;
      const Vec3 offset = (sample.position - position) * weight;
      sum.mean.position += offset;
      sum.mean.value += (sample.value - first) * weight;
      sum.mean.weight += weight;
      sum.deltas -= gradient * offset;
    };
    mesh.ForEachCellAround(p, [&](Index c) {
      const CellMeasure measure = samples.measures.Of(mesh, c);
      const Mat<N> gradient = inCells[c];
      add({measure.centroid, samples.field[c]}, gradient, 1);
      sum.gradient += GradientSum<N>::OfCell(gradient, measure.size);
      sum.distances += SquaredNorm(measure.centroid - position);
      sum.boxes += measure.size * CellsInBox(mesh, c);
      sum.cells += 1;
    });
    for (const Index contact : samples.contacts.BoundariesAt(p)) {
      if (const SampleBehind<N> behind = samples.BehindContact(contact); behind.kind != Behind::Nothing) {
        const bool isWall = behind.kind == Behind::Wall;
        add(behind.sample, inCells[samples.contacts.all[contact].cell],
            samples.WeightOf(isWall ? contact : kNone));
        sum.noSlipWalls += isWall && SquaredNorm(behind.sample.value) == 0 ? 1 : 0;
      }
    }
    if (sum.mean.weight > 0) {
      sum.mean.position = position + sum.mean.position / sum.mean.weight;
      sum.mean.value = first + sum.mean.value / sum.mean.weight;
    }
    return sum;
  }
};

/// An offset's length in the cell's own thicknesses: the greatest along the normals of its first faces.
GYRE_COLD_FN double ThicknessesIn(const MeshView& mesh, Index c, Vec3 offset) {
  const Cell cell = mesh.CellAt(c);
  double greatest = 0;
  for (int f = 0; f < Min(FaceCount(cell), 24); ++f) {
    const Vec3 area = GeometryOfFace(mesh, cell, f, FaceOf(cell, f)).area;
    double low = 0;
    double high = 0;
    for (int k = 1; k < cell.CornerCount(); ++k) {
      const double height = Dot(area, mesh.Position(cell[k]) - mesh.Position(cell[0]));
      low = Min(low, height);
      high = Max(high, height);
    }
    greatest = high > low ? Max(greatest, std::fabs(Dot(area, offset)) / (high - low)) : greatest;
  }
  return greatest;
}

/// 1 up to `whole`, and 0 from `none` on.
GYRE_FN double RampDown(double x, double whole, double none) {
  return Min(1.0, Max(0.0, (none - x) / (none - whole)));
}

} // namespace

template <int N>
NodalValues<N> MoveCellValuesToPoints(DeviceMesh& deviceMesh, const DeviceField& field, int first,
                                      bool useBoundaryValues) {
  const MeshView mesh = deviceMesh.View();
  Buffer<Mat<N>> cellBuffer(mesh.cellCount);
  DifferentiateCellData<N>(deviceMesh, field.Components<N>(first), field.Carried(),
                           {GradientMethod::GreenGauss, Location::Cells, useBoundaryValues},
                           {RealRows(cellBuffer.Write().Data(), ScalarType::Float64, 3 * N)});
  const Span<const Mat<N>> inCells = cellBuffer.Read();
  CellSamples<N> samples{mesh, field.Components<N>(first),       deviceMesh.Derived<CellMeasures>().Read(),
                         {},   deviceMesh.FaceContacts().Read(), {}};
  const Buffer<SampleBehind<N>> behindContacts =
      FetchBehindContacts(deviceMesh, samples, field.Carried(), useBoundaryValues);
  samples.behindContacts = behindContacts.Read();
  const auto stencils = SumAroundPoints<PointStencil<N>>("sum stencils on seams", deviceMesh,
                                                         StencilAroundPoint<N>{samples, inCells});
  const auto stencilAt = stencils.Read();

  NodalValues<N> nodal{Buffer<Vec<N>>(mesh.pointCount), Buffer<Mat<N>>(mesh.pointCount)};
  const Span<Vec<N>> values = nodal.values.Write();
  const Span<Mat<N>> gradients = nodal.gradients.Write();
  Buffer<std::uint8_t> limitBuffer(mesh.pointCount);
  const Span<std::uint8_t> needsLimiting = limitBuffer.Write();
  const auto correctionOf =
      GYRE_LAMBDA(const PointStencil<N>& stencil, const Vec3& offset, double& linearity) {
    const Vec<N> byMean = stencil.gradient.Mean() * offset;
    const Vec<N> step = stencil.deltas / stencil.mean.weight - byMean;
    const double share =
        SquaredNorm(step) > 0 ? Min(1.0, Max(0.0, -Dot(byMean, step) / SquaredNorm(step))) : 0;
    linearity = SquaredNorm(byMean) > 0 ? RampDown(Norm(step) / Norm(byMean), 1e-4, 1e-3) : 1;
    return byMean + step * share;
  };
  ForEach(
      "move cell values to points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const PointStencil<N> stencil = stencilAt(p);
        const Vec3 offset = mesh.Position(p) - stencil.mean.position;
        const bool isZero = stencil.noSlipWalls > 0 || stencil.cells == 0;
        double linearity = 1;
        gradients[p] = stencil.gradient.Mean();
        values[p] = isZero ? Vec<N>{} : stencil.mean.value + correctionOf(stencil, offset, linearity);
        needsLimiting[p] = linearity < 1 && !stencil.IsWellWithinCells(offset, mesh.dimension);
      });

  const auto thicknessesAround = GYRE_LAMBDA(Index p) {
    double sum = 0;
    if (needsLimiting[p] != 0) {
      const Vec3 offset = mesh.Position(p) - stencilAt(p).mean.position;
      mesh.ForEachCellAround(p, [&](Index c) { sum += ThicknessesIn(mesh, c, offset); });
    }
    return sum;
  };
  const auto thicknesses = SumAroundPoints<double>("measure offsets on seams", deviceMesh, thicknessesAround);
  const auto thicknessesAt = thicknesses.Read();
  const Buffer<Index> limited = Select(
      "select far points", mesh.pointCount, GYRE_LAMBDA(Index p) { return needsLimiting[p] != 0; });
  const Span<const Index> distant = limited.Read();
  ForEach(
      "limit far points", distant.Count(), GYRE_LAMBDA(Index i) {
        const PointStencil<N> stencil = stencilAt(distant[i]);
        double linearity = 0;
        const Vec<N> correction =
            correctionOf(stencil, mesh.Position(distant[i]) - stencil.mean.position, linearity);
        values[distant[i]] =
            stencil.mean.value +
            correction * Max(linearity, RampDown(thicknessesAt(distant[i]) / stencil.cells, 0.8, 1.2));
      });

  const RealRows rows(gradients.Data(), ScalarType::Float64, 3 * N);
  BlendAcrossMortars<N>(deviceMesh, GradientOfCell<N>{inCells}, {rows});
  return nodal;
}

template NodalValues<1> MoveCellValuesToPoints(DeviceMesh&, const DeviceField&, int, bool);
template NodalValues<3> MoveCellValuesToPoints(DeviceMesh&, const DeviceField&, int, bool);

NodalVectors MoveCellVectorsToPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues) {
  NodalVectors nodal = MoveCellValuesToPoints<3>(mesh, field, 0, useBoundaryValues);
  AddHoopTerms(mesh, field, Location::Points, AsRows(nodal.gradients));
  return nodal;
}

} // namespace gyre::GYRE_BACKEND
