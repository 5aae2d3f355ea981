// Lists the boundary faces and interior patches as polygons, each with its kind.

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Topology/Adjacency.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct ShownFace {
  Index cell;
  Index face;
  Index kind;
  Index patch;
};

Buffer<ShownFace> ListShownFaces(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const AdjacencyView adjacency = deviceMesh.Derived<Adjacency>().Read();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputRows(Location::Cells));
  const RowMap ownCell{ownCells.Read()};
  const auto facesOf = GYRE_LAMBDA(Index row, Emit<ShownFace> & emit) {
    const Index c = ownCell(row);
    if (!mesh.IsMesh(c)) {
      return;
    }
    ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
      if (const Index i = contacts.Find(c, f); i != kNone) {
        if (const Contact& contact = contacts.all[i]; !contact.IsInner() || contact.patch != kNone) {
          emit({c, f, static_cast<Index>(contact.kind), contact.patch});
        }
      } else if (FaceKey(face, face.size, mesh.dimension) != 0 &&
                 adjacency.Neighbour(mesh, c, f, face) == kNone) {
        emit({c, f, static_cast<Index>(BoundaryKind::Unknown), kNone});
      }
    });
  };
  return Expand<ShownFace>("list boundary faces", mesh.cellCount, facesOf).items;
}

BoundarySurface ExtractFaces(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const Buffer<ShownFace> faceBuffer = ListShownFaces(deviceMesh);
  const Span<const ShownFace> faces = faceBuffer.Read();
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "size boundary faces", faces.Count(),
      GYRE_LAMBDA(Index i) { return FaceOf(mesh.CellAt(faces[i].cell), faces[i].face).size; }, total);
  const Span<const Index> starts = startBuffer.Read();
  DeviceResult positionResult(total, 3, ScalarType::Float64);
  DeviceResult offsetResult(starts.Size(), 1, ScalarType::Int32);
  DeviceResult connectivityResult(total, 1, ScalarType::Int32);
  DeviceResult kindResult(faces.Size(), 1, ScalarType::Int32);
  DeviceResult patchResult(faces.Size(), 1, ScalarType::Int32);
  const Span<Vec3> positions = positionResult.Write<Vec3>();
  const Span<Index> offsets = offsetResult.Write<Index>();
  const Span<Index> connectivity = connectivityResult.Write<Index>();
  const Span<Index> kinds = kindResult.Write<Index>();
  const Span<Index> patches = patchResult.Write<Index>();
  ForEach(
      "describe boundary faces", starts.Count(), GYRE_LAMBDA(Index i) {
        offsets[i] = starts[i];
        if (i < faces.Count()) {
          const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
          for (int k = 0; k < face.size; ++k) {
            positions[starts[i] + k] = mesh.Position(face[k]);
            connectivity[starts[i] + k] = starts[i] + k;
          }
          kinds[i] = faces[i].kind;
          patches[i] = faces[i].patch;
        }
      });
  return {positionResult.Deliver(), offsetResult.Deliver(), connectivityResult.Deliver(),
          kindResult.Deliver(), patchResult.Deliver()};
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::BoundarySurface gyre::ExtractBoundariesOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh) {
  return GYRE_BACKEND::ExtractFaces(GYRE_BACKEND::DeviceMesh::From(mesh));
}
