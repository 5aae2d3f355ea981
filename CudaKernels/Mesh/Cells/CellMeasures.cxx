#include "Mesh/Cells/CellMeasures.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<CellMeasure> MeasureStoredCells(const MeshView& mesh) {
  return Tabulate<CellMeasure>(
      "measure cells", mesh.storedCellCount,
      GYRE_LAMBDA(Index c) { return mesh.IsMesh(c) ? MeasureCell(mesh, mesh.CellAt(c)) : CellMeasure{}; });
}

} // namespace

CellMeasures::CellMeasures(const MeshView& mesh) : stored(MeasureStoredCells(mesh)) {}

} // namespace gyre::GYRE_BACKEND
