#include "Toolkit/Walls/OuterSurface.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Toolkit/Isosurface/WeldedPoints.h"

#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

/// Faces whose normals are more than 53 degrees apart meet in a crease.
constexpr double kCreaseCosine = 0.6;
/// The faces that each is compared with around a point, which bounds the work at a pole.
constexpr Index kMaxCompared = 32;

struct NamedCorner {
  Vec3 position;
  std::uint64_t name;
};

void GatherFaces(DeviceMesh& deviceMesh, OuterSurface& surface, Buffer<NamedCorner>& corners) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Span<const OuterFace> faces = OuterFacesOf(deviceMesh).all.Read();
  const WeldedPoints welded = WeldPoints(deviceMesh);
  const WeldedPointsView names = welded.Read();
  const auto cornersOf = GYRE_LAMBDA(Index i, Emit<NamedCorner> & emit) {
    const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
    for (int k = 0; k < face.size; ++k) {
      emit({mesh.Position(face[k]), names.NameOf(face[k])});
    }
  };
  corners = GatherOnFirstRank(Expand<NamedCorner>("name corners", faces.Count(), cornersOf).items);
  surface.faces = GatherOnFirstRank(Tabulate<SurfaceFace>(
      "describe outer faces", faces.Count(), GYRE_LAMBDA(Index i) {
        return SurfaceFace{faces[i].centroid, faces[i].area, faces[i].patch,
                           FaceOf(mesh.CellAt(faces[i].cell), faces[i].face).size};
      }));
  const std::vector<Index> counts = Ranks().AllGather(faces.Count());
  const Index first = std::accumulate(counts.begin(), counts.begin() + Ranks().Rank(), 0);
  surface.toOwners = GatherPlan(Tabulate<Address>(
                                    "address outer faces", faces.Count(),
                                    GYRE_LAMBDA(Index i) {
                                      return Address{0, first + i};
                                    })
                                    .Read());
}

/// For each corner, the first of those that are the same point and are not parted from it by a crease.
Buffer<Index> WeldCorners(Span<const SurfaceFace> faces, Span<const Index> starts,
                          Span<const NamedCorner> corners) {
  Buffer<Vec3> normalBuffer(corners.Size());
  const Span<Vec3> normals = normalBuffer.Write();
  ForEach(
      "find corner normals", faces.Count(), GYRE_LAMBDA(Index f) {
        for (Index k = starts[f]; k < starts[f + 1]; ++k) {
          normals[k] = Normalized(faces[f].area);
        }
      });
  Buffer<std::uint64_t> nameBuffer = Tabulate<std::uint64_t>(
      "key corners", corners.Count(), GYRE_LAMBDA(Index k) { return corners[k].name; });
  const Buffer<Index> orderBuffer = SortKeys(nameBuffer, 64);
  const Span<const std::uint64_t> names = nameBuffer.Read();
  const Span<const Index> order = orderBuffer.Read();
  return ConnectedRoots(
      "weld corners", corners.Count(), corners.Count(), GYRE_LAMBDA(Index i, const DisjointSets& sets) {
        for (Index j = i - 1; j >= Max(0, i - kMaxCompared) && names[j] == names[i]; --j) {
          if (Dot(normals[order[i]], normals[order[j]]) > kCreaseCosine) {
            sets.Join(order[i], order[j]);
          }
        }
      });
}

void ConnectNodes(Span<const NamedCorner> corners, OuterSurface& surface) {
  const Span<const SurfaceFace> faces = surface.faces.Read();
  Index count = 0;
  surface.nodesOfFace.offsets = OffsetsFromCounts(
      "count corners", faces.Count(), GYRE_LAMBDA(Index f) { return faces[f].size; }, count);
  const Buffer<Index> rootBuffer = WeldCorners(faces, surface.nodesOfFace.offsets.Read(), corners);
  const Span<const Index> roots = rootBuffer.Read();
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "number nodes", roots.Count(), GYRE_LAMBDA(Index k) { return roots[k] == k ? 1 : 0; }, count);
  const Span<const Index> numbers = numberBuffer.Read();
  surface.positions = Buffer<Vec3>(count);
  const Span<Vec3> positions = surface.positions.Write();
  surface.nodesOfFace.items = Tabulate<Index>(
      "list nodes", roots.Count(), GYRE_LAMBDA(Index k) {
        if (roots[k] == k) {
          positions[numbers[k]] = corners[k].position;
        }
        return numbers[roots[k]];
      });
  const ListsView<Index> nodes = surface.nodesOfFace.Read();
  surface.facesOfNode = GroupByKey(
      "link nodes to faces", count, faces.Count(), GYRE_LAMBDA(Index f, const EmitKey& emit) {
        for (const Index node : nodes[f]) {
          emit(node);
        }
      });
}

void FindRegions(OuterSurface& surface) {
  const OuterSurfaceView view = surface.Read();
  const auto join = GYRE_LAMBDA(Index node, const DisjointSets& sets) {
    const Span<const Index> around = view.facesOfNode[node];
    for (Index i = 1; i < around.Count(); ++i) {
      for (Index j = Max(0, i - kMaxCompared); j < i; ++j) {
        if (view.faces[around[i]].patch == view.faces[around[j]].patch) {
          sets.Join(around[i], around[j]);
        }
      }
    }
  };
  std::vector<Index>& regions = surface.regionOfFace;
  regions = Download(ConnectedRoots("find smooth regions", view.faces.Count(), view.positions.Count(), join));
  const std::vector<SurfaceFace> faces = Download(surface.faces);
  for (Index f = 0; f < view.faces.Count(); ++f) {
    if (regions[f] == f) {
      regions[f] = static_cast<Index>(surface.patchOfRegion.size());
      surface.patchOfRegion.push_back(faces[f].patch);
    } else {
      regions[f] = regions[regions[f]];
    }
  }
}

OuterSurface BuildOuterSurface(DeviceMesh& mesh) {
  OuterSurface surface;
  Buffer<NamedCorner> corners;
  GatherFaces(mesh, surface, corners);
  ConnectNodes(corners.Read(), surface);
  FindRegions(surface);
  return surface;
}

} // namespace

const OuterSurface& OuterSurfaceOf(DeviceMesh& mesh) {
  return mesh.DerivedOnAllRanks(BuildOuterSurface);
}

} // namespace gyre::GYRE_BACKEND
