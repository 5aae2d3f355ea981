#include "Analysis/WallLoads/WallGeometry.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Toolkit/Isosurface/WeldedPoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A rank's outer faces on points of their own, which are welded across seams and in the input's order.
struct OuterPolygons {
  Lists<Index> corners;
  Buffer<Vec3> positions;
};

OuterPolygons ListOuterPolygons(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Span<const OuterFace> faces = OuterFacesOf(deviceMesh).all.Read();
  const WeldedPoints welded = WeldPoints(deviceMesh);
  const WeldedPointsView nodes = welded.Read();
  Buffer<Index> numberBuffer = Buffer<Index>::Zeros(mesh.pointCount);
  const Span<Index> numbers = numberBuffer.Write();
  const auto cornersOf = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    const Cell cell = mesh.CellAt(faces[i].cell);
    const Face face = FaceOf(cell, faces[i].face);
    const bool isReversed = Dot(GeometryOfFace(mesh, cell, faces[i].face, face).area, faces[i].area) < 0;
    for (int k = 0; k < face.size; ++k) {
      const Index p = nodes.NodeOf(face[isReversed ? face.size - 1 - k : k]);
      AtomicStore(numbers[p], 1);
      emit(p);
    }
  };
  Lists<Index> corners = Expand<Index>("list outer polygons", faces.Count(), cornersOf);
  const Buffer<Index> usedBuffer = SelectInOrder(
      "select outer points", mesh.pointCount, deviceMesh.InputOrder(Location::Points),
      GYRE_LAMBDA(Index p) { return numbers[p] != 0; });
  const Span<const Index> used = usedBuffer.Read();
  Buffer<Vec3> positions = Tabulate<Vec3>(
      "number outer points", used.Count(), GYRE_LAMBDA(Index i) {
        numbers[used[i]] = i;
        return mesh.Position(used[i]);
      });
  Rename(corners.items.Write(), {numbers});
  return {std::move(corners), std::move(positions)};
}

} // namespace

void DeliverWallGeometry(DeviceMesh& mesh, Span<const Index> walls, WallLoads& result) {
  const Span<const OuterFace> faces = OuterFacesOf(mesh).all.Read();
  const OuterPolygons& polygons = mesh.DerivedOnAllRanks(ListOuterPolygons);
  const ListsView<Index> corners = polygons.corners.Read();
  const Span<const Vec3> points = polygons.positions.Read();
  Buffer<Index> markBuffer = Buffer<Index>::Zeros(points.Size());
  const Span<Index> isUsed = markBuffer.Write();
  Index cornerCount = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "size walls", walls.Count(),
      GYRE_LAMBDA(Index i) {
        for (const Index p : corners[walls[i]]) {
          AtomicStore(isUsed[p], 1);
        }
        return corners[walls[i]].Count();
      },
      cornerCount);
  Index pointCount = 0;
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "number wall points", points.Count(), GYRE_LAMBDA(Index p) { return isUsed[p]; }, pointCount);
  const Span<const Index> starts = startBuffer.Read();
  const Span<const Index> numbers = numberBuffer.Read();

  DeviceResult positionResult(pointCount, 3, ScalarType::Float64);
  DeviceResult offsetResult(starts.Size(), 1, ScalarType::Int32);
  DeviceResult connectivityResult(cornerCount, 1, ScalarType::Int32);
  DeviceResult patchResult(walls.Size(), 1, ScalarType::Int32);
  const Span<Vec3> positions = positionResult.Write<Vec3>();
  const Span<Index> connectivity = connectivityResult.Write<Index>();
  const Span<Index> patches = patchResult.Write<Index>();
  CopyBytes(offsetResult.Write<Index>().Data(), starts.Data(), starts.Size() * sizeof(Index));
  ForEach(
      "store wall points", points.Count(), GYRE_LAMBDA(Index p) {
        if (isUsed[p] != 0) {
          positions[numbers[p]] = points[p];
        }
      });
  ForEach(
      "store walls", walls.Count(), GYRE_LAMBDA(Index i) {
        Index at = starts[i];
        for (const Index p : corners[walls[i]]) {
          connectivity[at++] = numbers[p];
        }
        patches[i] = faces[walls[i]].patch;
      });
  result.positions = positionResult.Deliver();
  result.offsets = offsetResult.Deliver();
  result.connectivity = connectivityResult.Deliver();
  result.patches = patchResult.Deliver();
}

} // namespace gyre::GYRE_BACKEND
