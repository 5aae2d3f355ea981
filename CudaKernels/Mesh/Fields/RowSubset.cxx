#include "Mesh/Fields/RowSubset.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Returns the input's row for each slot.
std::vector<Index> AssignSlots(const DeviceMesh& deviceMesh, Location location,
                               Span<const std::uint8_t> marks, Span<Index> slots) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Span<const Index> groups = deviceMesh.Groups().groupOfPoint.Read();
  const Span<const Index> images = deviceMesh.Images().slotOfPoint.Read();
  const auto isWanted = GYRE_LAMBDA(Index row) {
    return marks[row] != 0 || (location == Location::Cells ? mesh.RoleOf(row) == Role::Boundary
                                                           : (!groups.Empty() && groups[row] != kNone) ||
                                                                 (!images.Empty() && images[row] != kNone));
  };
  const Buffer<Index> chosenBuffer =
      SelectInOrder("select rows", marks.Count(), deviceMesh.InputOrder(location), isWanted);
  const Span<const Index> chosen = chosenBuffer.Read();
  const RowMap inputRow = deviceMesh.InputRows(location);
  return Download(Tabulate<Index>(
      "assign slots", chosen.Count() + 1, GYRE_LAMBDA(Index slot) {
        if (slot == 0) {
          return 0;
        }
        slots[chosen[slot - 1]] = slot;
        return inputRow(chosen[slot - 1]);
      }));
}

} // namespace

RowSubset::RowSubset(const DeviceMesh& mesh, Location location, Span<const std::uint8_t> marks) {
  // Bezier cells and rotating walls change values all over a point field.
  if (location == Location::Cells || !(mesh.HighOrder().HasBezierCells() || mesh.Frames().Exist())) {
    slots_ = Buffer<Index>::Zeros(marks.Size());
    inputRows_ = AssignSlots(mesh, location, marks, slots_.Write());
  }
}

} // namespace gyre::GYRE_BACKEND
