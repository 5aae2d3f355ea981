// The finite-volume gradient, as OpenFOAM's `Gauss linear` takes it: each face's value is interpolated
// between its two cells by their distances along its normal. A face with nothing behind it is extrapolated to
// with the cell's least-squares gradient, since giving it the cell's value would halve the gradient at walls.
#include "Toolkit/Derivatives/CellData/FiniteVolume.h"

#include "Toolkit/Derivatives/CellData/CellMethods.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A finite-volume solver takes each face as flat, and the cell as pyramids on them. Where faces are warped
/// that moves the centre a little. The size is negative for an inverted cell, and 0 for a flat one.
GYRE_FN CellMeasure MeasureByPyramids(const MeshView& mesh, const Cell& cell) {
  const Vec3 origin = mesh.Position(cell[0]);
  const int dimension = cell.Dimension();
  Vec3 apex{};
  ForEachFace(
      cell, [&](int f, const Face& face) { apex += GeometryOfFace(mesh, cell, f, face).centroid - origin; });
  apex = origin + apex / FaceCount(cell);
  double size = 0;
  double extent = 0;
  Vec3 moment{};
  Vec3 areas{};
  ForEachFace(cell, [&](int f, const Face& face) {
    const FaceGeometry base = GeometryOfFace(mesh, cell, f, face);
    const Vec3 height = base.centroid - apex;
    size += Dot(base.area, height);
    moment += height * Dot(base.area, height);
    areas += Abs(base.area);
    extent = Max(extent, MaxAbs(height));
  });
  if (IsFlat(mesh, size / dimension, areas, origin, extent)) {
    return {apex, 0};
  }
  return {apex + moment * (dimension / ((dimension + 1) * size)), size / dimension};
}

Buffer<CellMeasure> MeasureAllByPyramids(const MeshView& mesh) {
  return Tabulate<CellMeasure>(
      "measure finite volumes", mesh.cellCount, GYRE_LAMBDA(Index c) {
        return mesh.IsMesh(c) ? MeasureByPyramids(mesh, mesh.CellAt(c)) : CellMeasure{};
      });
}

template <int N>
GYRE_FN bool NeedsFit(const CellSamples<N>& samples, Index c) {
  bool needsFit = samples.measures.stored[c].size == 0;
  ForEachFace(samples.mesh.CellAt(c), [&](int f, const Face& face) {
    const Behind kind = samples.BehindFace(c, f, face).kind;
    needsFit = needsFit ||
               (kind == Behind::Nothing && FaceKey(face, face.size, samples.mesh.dimension) != 0) ||
               (kind == Behind::Cell && IsMortar(samples.contacts, c, f));
  });
  return needsFit;
}

} // namespace

FiniteVolumes::FiniteVolumes(const MeshView& mesh) : measures(MeasureAllByPyramids(mesh)) {}

template <int N>
void FiniteVolumeInCells(DeviceMesh& mesh, const PointMeans<N>& means, Span<const std::uint8_t> carried,
                         bool useWalls, GradientRows<N> out) {
  CellSamples<N> samples = means.partial.samples;
  samples.measures = mesh.Derived<FiniteVolumes>().Read();
  const Buffer<SampleBehind<N>> behindContacts = FetchBehindContacts(mesh, samples, carried, useWalls);
  samples.behindContacts = behindContacts.Read();

  const PendingCells pending = Tabulate<std::uint8_t>(
      "find open cells", samples.mesh.cellCount,
      GYRE_LAMBDA(Index c) { return samples.mesh.IsMesh(c) && NeedsFit(samples, c); });
  const Span<const std::uint8_t> isFitted = pending.Read();
  LeastSquaresInCells(means, mesh, isFitted, out);
  ForEach(
      "finite volume in cells", samples.mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Mat<N> fitted = isFitted[c] != 0 ? out.Get(c) : Mat<N>{};
        out.Set(c, samples.measures.stored[c].size == 0 ? fitted : SumOverFaces(samples, c, fitted));
      });
}

template void FiniteVolumeInCells<1>(DeviceMesh&, const PointMeans<1>&, Span<const std::uint8_t>, bool,
                                     GradientRows<1>);
template void FiniteVolumeInCells<3>(DeviceMesh&, const PointMeans<3>&, Span<const std::uint8_t>, bool,
                                     GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
