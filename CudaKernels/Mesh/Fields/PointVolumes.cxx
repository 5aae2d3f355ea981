#include "Mesh/Fields/PointVolumes.h"

#include "Mesh/Cells/CellMeasures.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<double> ShareOutSizes(const MeshView& mesh) {
  const Buffer<double> shareBuffer = Tabulate<double>(
      "size cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (!mesh.IsMesh(c)) {
          return 0.0;
        }
        const Cell cell = mesh.CellAt(c);
        const CellMeasure measure =
            c < mesh.storedCellCount ? MeasureCell(mesh, cell) : CellMeasuresView().Of(mesh, c);
        return measure.size / cell.size;
      });
  const Span<const double> shares = shareBuffer.Read();
  return Tabulate<double>(
      "size points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        double sum = 0;
        mesh.ForEachCellAround(p, [&](Index c) { sum += shares[c]; });
        return sum;
      });
}

} // namespace

PointVolumes::PointVolumes(const MeshView& mesh) : shares(ShareOutSizes(mesh)) {}

} // namespace gyre::GYRE_BACKEND
