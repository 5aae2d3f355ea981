#include "Toolkit/Derivatives/AcrossMortars.h"
#include "Toolkit/Derivatives/CellData/CellMethods.h"
#include "Toolkit/Derivatives/CellData/StackedCells.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// In thick images nearly every cell takes finite differences, and never asks for a point's mean.
bool IsMostlyBoxInterior(const DeviceMesh& mesh) {
  const auto isThickBox = [](const GridBlock& grid) {
    return grid.isBox && *std::min_element(grid.cells, grid.cells + std::max(grid.dimension, 1)) >= 48;
  };
  return mesh.View().storedCellCount == 0 &&
         std::all_of(mesh.Grids().begin(), mesh.Grids().end(), isThickBox);
}

template <int N>
void DifferentiateInCells(DeviceMesh& mesh, FieldView<N> field, Span<const std::uint8_t> carried,
                          const GradientScheme& scheme, GradientRows<N> out) {
  const bool isGreenGauss = scheme.method == GradientMethod::GreenGauss;
  CellSamples<N> samples{mesh.View(),
                         field,
                         mesh.Derived<CellMeasures>().Read(),
                         isGreenGauss ? AdjacencyView() : mesh.Derived<Adjacency>().Read(),
                         mesh.FaceContacts().Read(),
                         {}};
  const Buffer<SampleBehind<N>> behindContacts =
      FetchBehindContacts(mesh, samples, carried, scheme.useBoundaryValues);
  samples.behindContacts = behindContacts.Read();
  auto means = SumAroundPoints<MeanSample<N>>("means at points", mesh, MeanAroundPoint<N>{samples});
  if (!isGreenGauss || !IsMostlyBoxInterior(mesh)) {
    means.Store(samples.mesh.pointCount);
  }
  if (scheme.method == GradientMethod::FiniteVolume) {
    FiniteVolumeInCells(mesh, means.Read(), carried, scheme.useBoundaryValues, out);
    return;
  }
  const PendingCells pending =
      isGreenGauss ? GreenGaussInCells(means.Read(), mesh.Groups().twoSided.Read(), out) : PendingCells();
  LeastSquaresInCells(means.Read(), mesh, pending.Read(), out);
  CorrectInStacks(mesh, field, out);
}

template <int N>
void AverageAtPoints(DeviceMesh& deviceMesh, Span<const Mat<N>> inCells, GradientRows<N> out) {
  const MeshView mesh = deviceMesh.View();
  const CellMeasuresView measures = deviceMesh.Derived<CellMeasures>().Read();
  const auto sumAround = GYRE_LAMBDA(Index p) {
    GradientSum<N> total{};
    mesh.ForEachCellAround(
        p, [&](Index c) { total += GradientSum<N>::OfCell(inCells[c], measures.Of(mesh, c).size); });
    return total;
  };
  const auto sums = SumAroundPoints<GradientSum<N>>("average on seams", deviceMesh, sumAround);
  const auto atPoint = sums.Read();
  ForEach(
      "average at points", mesh.pointCount, GYRE_LAMBDA(Index p) { out.Set(p, atPoint(p).Mean()); });
  BlendAcrossMortars(deviceMesh, GradientOfCell<N>{inCells}, out);
}

} // namespace

template <int N>
void DifferentiateCellData(DeviceMesh& mesh, FieldView<N> field, Span<const std::uint8_t> carried,
                           const GradientScheme& scheme, GradientRows<N> out) {
  if (scheme.resultLocation == Location::Cells) {
    DifferentiateInCells(mesh, field, carried, scheme, out);
    return;
  }
  Buffer<Mat<N>> inCells(mesh.View().cellCount);
  DifferentiateInCells<N>(mesh, field, carried, scheme,
                          {RealRows(inCells.Write().Data(), ScalarType::Float64, 3 * N)});
  AverageAtPoints<N>(mesh, inCells.Read(), out);
}

template void DifferentiateCellData<1>(DeviceMesh&, FieldView<1>, Span<const std::uint8_t>,
                                       const GradientScheme&, GradientRows<1>);
template void DifferentiateCellData<3>(DeviceMesh&, FieldView<3>, Span<const std::uint8_t>,
                                       const GradientScheme&, GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
