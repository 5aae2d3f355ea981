#include "Mesh/Boundary/BoundaryFaces.h"

namespace gyre::GYRE_BACKEND {

Buffer<ClassifiedFace> ListBoundaryFaces(const MeshView& mesh, const SkinView& skin,
                                         const SkinMatchView& match, Span<const BoundaryKind> kinds) {
  const Buffer<Index> selection = Select(
      "select boundary faces", skin.ownFacetCount, GYRE_LAMBDA(Index i) {
        const FacetMatch found = match.Of(i);
        return skin.facets[i].role == Role::Mesh &&
               (found.cover != kNone || (skin.facets[i].exposed && found.twin == kNone));
      });
  const Span<const Index> facets = selection.Read();
  return Tabulate<ClassifiedFace>(
      "measure boundary faces", facets.Count(), GYRE_LAMBDA(Index i) {
        const Facet& facet = skin.facets[facets[i]];
        const Cell cell = mesh.CellAt(facet.cell.id);
        const Face face = FaceOf(cell, facet.face);
        const FaceGeometry geometry = GeometryOfFace(mesh, cell, facet.face, face);
        const Box bounds = BoundsOf(mesh, face, face.size);
        const double edge = ShortestEdge(mesh, cell);
        const Index cover = match.Of(facets[i]).cover;
        const Index patch = cover == kNone ? kNone : skin.facets[cover].patch;
        return ClassifiedFace{geometry.centroid,
                              geometry.area *
                                  (mesh.dimension == 3 && HandednessOf(mesh, cell) < 0 ? -1.0 : 1.0),
                              Max(Norm(bounds.high - bounds.low), edge),
                              edge,
                              facets[i],
                              patch,
                              kNone,
                              patch == kNone ? BoundaryKind::Unknown : kinds[patch],
                              {}};
      });
}

} // namespace gyre::GYRE_BACKEND
