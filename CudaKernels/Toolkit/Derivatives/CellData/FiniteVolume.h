#pragma once

#include "Toolkit/Derivatives/CellData/CellSamples.h"

namespace gyre::GYRE_BACKEND {

/// The cells' centres and signed sizes, as a finite-volume solver has them. Get it through
/// DeviceMesh::Derived().
struct FiniteVolumes {
  explicit FiniteVolumes(const MeshView& mesh);
  CellMeasuresView Read() const { return {measures.Read()}; }

  Buffer<CellMeasure> measures;
};

GYRE_FN bool IsMortar(const ContactsView& contacts, Index c, int f) {
  const Index contact = contacts.Find(c, f);
  return contact != kNone && contacts.all[contact].mortar != kNone;
}

/// Gauss's theorem in one cell, whose samples are measured as FiniteVolumes. `fitted` extrapolates to the
/// faces that have nothing behind them.
template <int N, class Field>
GYRE_FN Mat<N> SumOverFaces(const CellSamples<N, Field>& samples, Index c, const Mat<N>& fitted) {
  const Cell cell = samples.mesh.CellAt(c);
  const Sample<N> own = samples.OfCell(c);
  Mat<N> sum{};
  ForEachFace(cell, [&](int f, const Face& face) {
    const FaceGeometry geometry = GeometryOfFace(samples.mesh, cell, f, face);
    const SampleBehind<N> behind = samples.BehindFace(c, f, face);
    Vec<N> delta = behind.sample.value - own.value;
    if (behind.kind == Behind::Nothing) {
      delta = fitted * (geometry.centroid - own.position);
    } else if (behind.kind == Behind::Cell) {
      const double toOwn = std::fabs(Dot(geometry.area, geometry.centroid - own.position));
      const double toOther = std::fabs(Dot(geometry.area, behind.sample.position - geometry.centroid));
      const double share = toOwn + toOther == 0 ? 0.5 : toOwn / (toOwn + toOther);
      delta *= share;
      // A coarser cell's centre lies well to the side of a mortar face's.
      if (IsMortar(samples.contacts, c, f)) {
        delta +=
            fitted * (geometry.centroid - own.position - (behind.sample.position - own.position) * share);
      }
    }
    sum += Outer(delta, geometry.area);
  });
  return sum / samples.measures.stored[c].size;
}

} // namespace gyre::GYRE_BACKEND
