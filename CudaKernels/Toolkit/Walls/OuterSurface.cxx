#include "Toolkit/Walls/OuterSurface.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Core/Math/Hash.h"
#include "Toolkit/Isosurface/WeldedPoints.h"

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

/// Each outer face with each rank that has one of its points, this one included.
Buffer<Address> ListRecipients(const DeviceMesh& deviceMesh, Span<const OuterFace> faces) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const PointGroups& groups = deviceMesh.Groups();
  const Index here = Ranks().Rank();
  const Buffer<Index> rankBuffer = groups.members.Fetch<Index>(
      "find the ranks of copies", GYRE_LAMBDA(Index) { return here; });
  const ListsView<Index> ranksOfGroup{groups.memberOffsets.Read(), rankBuffer.Read()};
  const Span<const Index> groupOfPoint = groups.groupOfPoint.Read();
  const auto list = GYRE_LAMBDA(Index i, Emit<Address> & emit) {
    const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
    const auto rankAfter = [&](Index last) {
      Index next = here > last ? here : kMaxIndex;
      for (int k = 0; k < face.size; ++k) {
        const Index group = face[k] < groupOfPoint.Count() ? groupOfPoint[face[k]] : kNone;
        for (const Index rank : group == kNone ? Span<const Index>() : ranksOfGroup[group]) {
          next = rank > last ? Min(next, rank) : next;
        }
      }
      return next;
    };
    for (Index rank = rankAfter(kNone); rank != kMaxIndex; rank = rankAfter(rank)) {
      emit({rank, i});
    }
  };
  return Expand<Address>("list who needs faces", faces.Count(), list).items;
}

/// Sets the surface's faces, and returns their corners.
Buffer<NamedCorner> ShareFaces(DeviceMesh& deviceMesh, OuterSurface& surface) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Span<const OuterFace> faces = OuterFacesOf(deviceMesh).all.Read();
  const WeldedPoints welded = WeldPoints(deviceMesh);
  const WeldedPointsView names = welded.Read();
  const Buffer<Address> recipientBuffer = ListRecipients(deviceMesh, faces);
  const Span<const Address> recipients = recipientBuffer.Read();
  const Index here = Ranks().Rank();
  const auto faceOf = GYRE_LAMBDA(Index f) {
    return FaceOf(mesh.CellAt(faces[f].cell), faces[f].face);
  };
  const auto describe = GYRE_LAMBDA(Index f) {
    return SurfaceFace{faces[f].centroid, faces[f].area, {here, f}, faces[f].patch, faceOf(f).size};
  };
  const auto cornersOf = GYRE_LAMBDA(Index i, Emit<Address> & emit) {
    const Face face = faceOf(recipients[i].id);
    for (int k = 0; k < face.size; ++k) {
      emit({recipients[i].rank, face[k]});
    }
  };
  const auto name = GYRE_LAMBDA(Index p) {
    return NamedCorner{mesh.Position(p), names.NameOf(p)};
  };
  surface.faces = SendAlong<SurfaceFace>("describe outer faces", recipients, describe);
  const Span<const SurfaceFace> shared = surface.faces.Read();
  surface.ownCount = faces.Count();
  surface.firstOwn = CountIf(
      "count earlier faces", here > 0 ? shared.Count() : 0,
      GYRE_LAMBDA(Index f) { return shared[f].source.rank < here; });
  const auto sourceOf = GYRE_LAMBDA(Index f) {
    return shared[f].source;
  };
  surface.sources = GatherPlan(Tabulate<Address>("list sources of faces", shared.Count(), sourceOf).Read());
  const Buffer<Address> corners = Expand<Address>("route corners", recipients.Count(), cornersOf).items;
  return SendAlong<NamedCorner>("name corners", corners.Read(), name);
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
  surface.names = Buffer<std::uint64_t>(count);
  const Span<Vec3> positions = surface.positions.Write();
  const Span<std::uint64_t> names = surface.names.Write();
  const Span<const Index> starts = surface.nodesOfFace.offsets.Read();
  surface.nodesOfFace.items = Tabulate<Index>(
      "list nodes", roots.Count(), GYRE_LAMBDA(Index k) {
        if (roots[k] == k) {
          const Index& start = LastAtOrBefore(starts, k, [](Index each) { return each; });
          positions[numbers[k]] = corners[k].position;
          names[numbers[k]] = Scramble(faces[&start - starts.Data()].source.Key()) + (k - start);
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

GYRE_FN Index OwnFaceOf(const OuterSurfaceView& surface, Index f) {
  return f >= surface.firstOwn && f < surface.firstOwn + surface.ownCount ? f - surface.firstOwn : kNone;
}

/// Where a ghost touches an own face, whose place is the joint's `part`.
std::vector<Joint> ListJoints(const OuterSurfaceView& surface) {
  const auto list = GYRE_LAMBDA(Index node, Emit<Joint> & emit) {
    const Span<const Index> around = surface.facesOfNode[node];
    if (OwnFaceOf(surface, around[0]) != kNone && OwnFaceOf(surface, around[around.Count() - 1]) != kNone) {
      return;
    }
    for (const Index f : around) {
      if (OwnFaceOf(surface, f) != kNone) {
        emit({Scramble(surface.names[node]) + surface.faces[f].patch, surface.HomeOf(node),
              OwnFaceOf(surface, f)});
      }
    }
  };
  return Download(Expand<Joint>("list joints of regions", surface.positions.Count(), list).items);
}

void FindRegions(OuterSurface& surface) {
  const OuterSurfaceView view = surface.Read();
  const auto join = GYRE_LAMBDA(Index node, const DisjointSets& sets) {
    const Span<const Index> around = view.facesOfNode[node];
    for (Index i = 1; i < around.Count(); ++i) {
      for (Index j = Max(0, i - kMaxCompared); j < i; ++j) {
        const Index a = OwnFaceOf(view, around[i]);
        const Index b = OwnFaceOf(view, around[j]);
        if (a != kNone && b != kNone && view.faces[around[i]].patch == view.faces[around[j]].patch) {
          sets.Join(a, b);
        }
      }
    }
  };
  std::vector<Index>& parts = surface.partOfFace;
  parts = Download(ConnectedRoots("find smooth regions", view.ownCount, view.positions.Count(), join));
  const std::vector<SurfaceFace> faces = Download(view.faces.Slice(view.firstOwn, view.ownCount));
  for (Index f = 0; f < view.ownCount; ++f) {
    if (parts[f] == f) {
      parts[f] = static_cast<Index>(surface.patchOfPart.size());
      surface.patchOfPart.push_back(faces[f].patch);
    } else {
      parts[f] = parts[parts[f]];
    }
  }
  std::vector<Joint> joints = ListJoints(view);
  for (Joint& joint : joints) {
    joint.part = parts[joint.part];
  }
  surface.regions = SpreadSets(joints);
}

OuterSurface BuildOuterSurface(DeviceMesh& mesh) {
  OuterSurface surface;
  ConnectNodes(ShareFaces(mesh, surface).Read(), surface);
  FindRegions(surface);
  return surface;
}

} // namespace

const OuterSurface& OuterSurfaceOf(DeviceMesh& mesh) {
  return mesh.DerivedOnAllRanks(BuildOuterSurface);
}

} // namespace gyre::GYRE_BACKEND
