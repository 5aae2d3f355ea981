#include "Toolkit/Surface/Soup.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Topology/Adjacency.h"
#include "Toolkit/Surface/Triangulate.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

template <class Ids>
GYRE_FN void EmitPolygon(const MeshView& mesh, const Ids& ids, int size, Emit<Corners>& emit) {
  if (size == 3) {
    emit({ids[0], ids[1], ids[2]});
    return;
  }
  const auto at = [&](int k) { return mesh.Position(ids[k]); };
  Triangulator<decltype(at)>(size, at).Cut([&](int i, int j, int k) { emit({ids[i], ids[j], ids[k]}); });
}

Buffer<Corners> ListTriangles(DeviceMesh& deviceMesh, RowMap cellOrder) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const AdjacencyView adjacency =
      mesh.dimension == 3 ? deviceMesh.Derived<Adjacency>().Read() : AdjacencyView();
  const Buffer<Index> ownCells = InverseOf(cellOrder);
  const RowMap ownCell{ownCells.Read()};
  const auto list = GYRE_LAMBDA(Index row, Emit<Corners> & emit) {
    const Index c = ownCell(row);
    if (!mesh.IsMesh(c)) {
      return;
    }
    const Cell cell = mesh.CellAt(c);
    const bool isSolid = mesh.dimension == 3;
    const int count = isSolid ? FaceCount(cell) : PieceCount(cell);
    for (int f = 0; f < count; ++f) {
      const Face face = isSolid ? FaceOf(cell, f) : PieceOf(cell, f);
      const Index contact = isSolid ? contacts.Find(c, f) : kNone;
      const bool isSeam = contact != kNone && contacts.all[contact].IsInner();
      if (!isSolid || (!isSeam && adjacency.Neighbour(mesh, c, f, face) == kNone)) {
        EmitPolygon(mesh, face, face.size, emit);
      }
    }
  };
  return Expand<Corners>("list triangles", mesh.cellCount, list).items;
}

/// Lists the triangles' corners, and every merged point, since the copy that represents a group need not be a
/// corner on its own rank.
Buffer<Index> ListSurfacePoints(const DeviceMesh& mesh, RowMap pointOrder, Span<const Corners> triangles) {
  Buffer<std::uint8_t> marks = Buffer<std::uint8_t>::Zeros(mesh.View().pointCount);
  const Span<std::uint8_t> isCorner = marks.Write();
  ForEach(
      "mark corners", triangles.Count(), GYRE_LAMBDA(Index t) {
        for (const Index p : triangles[t].items) {
          AtomicStore<std::uint8_t>(isCorner[p], 1);
        }
      });
  const Span<const Index> groups = mesh.Groups().groupOfPoint.Read();
  return SelectInOrder(
      "list surface points", isCorner.Count(), pointOrder,
      GYRE_LAMBDA(Index p) { return isCorner[p] != 0 || (!groups.Empty() && groups[p] != kNone); });
}

/// The number of this rank's first point. Ranks that each hold a copy of the same surface get the same
/// numbers.
Index FirstNumber(const MeshView& mesh, Span<const Index> given) {
  if (Ranks().Size() == 1) {
    return 0;
  }
  const auto hashAt = GYRE_LAMBDA(Index i) {
    std::uint64_t hash = i;
    const Vec3 position = mesh.Position(given[i]);
    for (const double x : position.items) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &x, sizeof(bits));
      hash = Scramble(hash ^ bits);
    }
    return hash;
  };
  const std::uint64_t own = Reduce<std::uint64_t>("hash surface points", given.Count(), 0, hashAt, Plus());
  const std::vector<std::uint64_t> hashes = Ranks().AllGather(own);
  const auto holder = std::find(hashes.begin(), hashes.end(), own) - hashes.begin();
  return Ranks().StartsOfRanks(given.Count(), "surface points")[holder];
}

Buffer<Index> NumberPoints(const DeviceMesh& mesh, Span<const Index> given) {
  const Index first = FirstNumber(mesh.View(), given);
  Buffer<Index> numberBuffer = Buffer<Index>::AllBitsSet(mesh.View().pointCount);
  const Span<Index> numbers = numberBuffer.Write();
  ForEach(
      "number surface points", given.Count(), GYRE_LAMBDA(Index i) { numbers[given[i]] = first + i; });
  const PointGroups& groups = mesh.Groups();
  const Buffer<Index> fetched = groups.members.Fetch<Index>(
      "read merged numbers", GYRE_LAMBDA(Index p) { return numbers[p]; });
  const ListsView<Index> copies{groups.memberOffsets.Read(), fetched.Read()};
  const Span<const Index> groupOfPoint = groups.groupOfPoint.Read();
  ForEach(
      "merge numbers", groupOfPoint.Count(), GYRE_LAMBDA(Index p) {
        if (groupOfPoint[p] != kNone) {
          numbers[p] = copies[groupOfPoint[p]][0];
        }
      });
  return numberBuffer;
}

/// Triangles are grouped by their corner of lowest valence, which is not the hub of a large fan.
GYRE_FN Index LeastUsed(const Corners& ids, Span<const Index> valences) {
  const Index lesser = valences[ids[1]] < valences[ids[0]] ? ids[1] : ids[0];
  return valences[ids[2]] < valences[lesser] ? ids[2] : lesser;
}

Buffer<Corners> DropDuplicates(Span<const Corners> triangles, Index pointCount) {
  Buffer<Index> valenceBuffer = Buffer<Index>::Zeros(pointCount);
  const Span<Index> valences = valenceBuffer.Write();
  ForEach(
      "count triangles at points", triangles.Count(), GYRE_LAMBDA(Index t) {
        for (const Index p : triangles[t].items) {
          AtomicAdd<Index>(valences[p], 1);
        }
      });
  const Lists<Index> lists = GroupByKey(
      "group triangles", pointCount, triangles.Count(),
      GYRE_LAMBDA(Index t, const EmitKey& emit) { emit(LeastUsed(Ascending(triangles[t]), valences)); });
  const ListsView<Index> grouped = lists.Read();
  const auto keep = GYRE_LAMBDA(Index t, Emit<Corners> & emit) {
    const Corners ids = Ascending(triangles[t]);
    bool isNew = ids[0] < ids[1] && ids[1] < ids[2];
    for (const Index other : grouped[LeastUsed(ids, valences)]) {
      const Corners others = Ascending(triangles[other]);
      isNew = isNew && !(other < t && others[0] == ids[0] && others[1] == ids[1] && others[2] == ids[2]);
    }
    if (isNew) {
      emit(triangles[t]);
    }
  };
  return Expand<Corners>("drop repeated triangles", triangles.Count(), keep).items;
}

} // namespace

Soup OwnSoup(DeviceMesh& deviceMesh, SoupOrder order) {
  const auto rowsOf = [&](Location location) {
    return order == SoupOrder::OfInput ? deviceMesh.InputOrder(location) : RowMap();
  };
  const MeshView mesh = deviceMesh.View();
  Buffer<Corners> own = ListTriangles(deviceMesh, rowsOf(Location::Cells));
  Soup soup;
  soup.given = ListSurfacePoints(deviceMesh, rowsOf(Location::Points), own.Read());
  soup.numbers = NumberPoints(deviceMesh, soup.given.Read());
  const Span<const Index> given = soup.given.Read();
  const Span<const Index> numbers = soup.numbers.Read();
  const Span<Corners> triangles = own.Write();
  ForEach(
      "renumber corners", triangles.Count(), GYRE_LAMBDA(Index t) {
        for (Index& p : triangles[t].items) {
          p = numbers[p];
        }
      });
  soup.points = Tabulate<Vec3>(
      "read surface points", given.Count(), GYRE_LAMBDA(Index i) { return mesh.Position(given[i]); });
  soup.triangles = std::move(own);
  return soup;
}

Soup GatherSoup(Soup own) {
  own.points = GatherOnFirstRank(std::move(own.points));
  own.triangles = DropDuplicates(GatherOnFirstRank(std::move(own.triangles)).Read(), own.points.Count());
  return own;
}

} // namespace gyre::GYRE_BACKEND
