#include "Toolkit/Surface/SurfaceShare.h"

namespace gyre::GYRE_BACKEND {

SpreadSets SurfaceShare::JoinAtPoints(const TriangleMeshView& mesh, Span<const Index> partOfPoint) const {
  if (!isSpread_) {
    return {};
  }
  const TriangleOwners owners = Owners();
  const auto list = GYRE_LAMBDA(Index p, Emit<Joint> & emit) {
    bool hasOwn = false;
    bool hasGhost = false;
    mesh.ForEachSpoke(p, [&](Index spoke) { (owners.Owns(spoke / 3) ? hasOwn : hasGhost) = true; });
    if (hasOwn && hasGhost) {
      const Address name = owners.OfHalfEdge(mesh.spokes[p]);
      emit({name.Key(), name.rank, partOfPoint[p]});
    }
  };
  return SpreadSets(Download(Expand<Joint>("list joints of a surface", mesh.PointCount(), list).items));
}

} // namespace gyre::GYRE_BACKEND
