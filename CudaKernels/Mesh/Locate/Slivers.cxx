#include "Mesh/Locate/Slivers.h"

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

Slivers FindSlivers(DeviceMesh& mesh) {
  const MortarsView mortars = mesh.FaceMortars().Read();
  const auto hasSliver = GYRE_LAMBDA(Index i) {
    return mortars.faces[i].coupling == kNone && mortars.WidestGapOf(i) > mortars.faces[i].reach;
  };
  const Buffer<Index> faceBuffer = Select("select slivers", mesh.FaceMortars().faces.ownCount, hasSliver);
  const Span<const Index> faces = faceBuffer.Read();
  const auto sliverOf = GYRE_LAMBDA(Index i) {
    return Sliver{mortars.WidestGapOf(faces[i]), mortars.faces[faces[i]].cell.id};
  };
  const auto boxOf = GYRE_LAMBDA(Index i) {
    Box box;
    for (const MortarCorner& corner : mortars.corners[faces[i]]) {
      box += Box::Around(corner.position, mortars.WidestGapOf(faces[i]));
    }
    return box;
  };
  return {Tabulate<Sliver>("measure slivers", faces.Count(), sliverOf),
          BuildBvh(Tabulate<Box>("bound slivers", faces.Count(), boxOf).Read())};
}

} // namespace gyre::GYRE_BACKEND
