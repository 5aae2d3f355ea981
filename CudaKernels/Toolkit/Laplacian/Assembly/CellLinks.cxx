// Cell-centred finite volumes with two-point fluxes: one link for each face between two live cells. Each
// face's area vector is split into a part along the link and a non-orthogonal correction (Jasak 1996).
#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// On a curved surface or line, two cells disagree on their face's normal. This area vector follows the chord
/// between their centres, and so is the same for both.
GYRE_FN Vec3 AlongChord(const MeshView& mesh, const Face& face, const Vec3& offset) {
  if (mesh.dimension == 1) {
    return Normalized(offset);
  }
  const Vec3 edge = mesh.Position(face[1]) - mesh.Position(face[0]);
  return Cross(edge, Normalized(Cross(offset, edge)));
}

} // namespace

void LinkCells(DeviceMesh& deviceMesh, const LiveMesh& live, DiscreteLaplacian& laplacian) {
  const MeshView mesh = live.mesh;
  const CellMeasuresView measures = deviceMesh.Derived<CellMeasures>().Read();
  laplacian.layout.Connect();
  laplacian.positions = laplacian.layout.Tabulate<Vec3>(
      "place nodes",
      GYRE_LAMBDA(Index c) { return live.IsNode(c) ? measures.Of(mesh, c).centroid : Vec3{}; });
  laplacian.volumes = Tabulate<double>(
      "size nodes", mesh.cellCount,
      GYRE_LAMBDA(Index c) { return live.IsNode(c) ? measures.Of(mesh, c).size * live.WeightOfCell(c) : 0; });

  // Until it is measured, a link's value is the number of its face.
  const auto listFaces = GYRE_LAMBDA(Index c, RowWriter & write) {
    if (live.IsNode(c)) {
      ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
        const Index other = live.Behind(c, f, face);
        if (other != kNone) {
          write(other, f);
        }
      });
    }
  };
  laplacian.conductances = ListRows("link cells", mesh.cellCount, listFaces);
  laplacian.skews = Buffer<Vec3>(laplacian.conductances.columns.Size());
  if (laplacian.isCoupled) {
    laplacian.linkTransforms = Buffer<Index>(laplacian.skews.Size());
    laplacian.transforms = Copy(live.contacts.transforms);
  }
  const Span<Index> linkTransforms = laplacian.linkTransforms.Write();
  const CsrView links = laplacian.conductances.Read();
  const Span<double> values = laplacian.conductances.values.Write();
  const Span<Vec3> skews = laplacian.skews.Write();
  const Span<const Vec3> centres = laplacian.positions.Read();
  ForEach(
      "measure links", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (links.offsets[c] == links.offsets[c + 1]) {
          return;
        }
        const Cell cell = mesh.CellAt(c);
        const int handedness = HandednessOfAny(mesh, cell);
        for (Index entry = links.offsets[c]; entry < links.offsets[c + 1]; ++entry) {
          const auto f = static_cast<int>(values[entry]);
          const Face face = FaceOf(cell, f);
          Vec3 end = centres[links.columns[entry]];
          if (!linkTransforms.Empty()) {
            const Index contact = live.contacts.Find(c, f);
            const Index coupling = linkTransforms[entry] =
                contact == kNone ? kNone : live.contacts.all[contact].coupling;
            end = coupling == kNone ? end : live.contacts.transforms[coupling](end);
          }
          const Vec3 offset = end - centres[c];
          Vec3 area = mesh.dimension == 3 ? AreaOfPolygon(mesh, face) : AlongChord(mesh, face, offset);
          area *= mesh.dimension == 3 ? OutwardSign(handedness, area, offset) : 1;
          const double weight = live.WeightOf(face, face.size);
          values[entry] = ConductanceOf(area, offset, mesh.dimension) * weight;
          skews[entry] = area * weight - offset * values[entry];
        }
      });
}

} // namespace gyre::GYRE_BACKEND
