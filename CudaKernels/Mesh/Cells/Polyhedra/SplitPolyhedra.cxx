// The reader leaves the first piece in its parent's place and appends the others, face by face. The hub is
// the last point of each, and a face of more than four corners becomes a fan of quads and perhaps a last
// triangle.

#include "Mesh/Cells/Polyhedra/SplitPolyhedra.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Cells/Geometry.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

/// The last point of a tetrahedron or pyramid; kNone for a cell that cannot be a piece.
GYRE_FN Index HubOf(const MeshView& mesh, Index c) {
  const Shape shape = mesh.ListedShapeOf(c);
  const Span<const Index> ids = mesh.ListedPointsOf(c);
  const bool mayBePiece =
      (shape == Shape::Tetrahedron || shape == Shape::Pyramid) && ids.Count() == FixedCornerCount(shape);
  return mayBePiece && mesh.IsMesh(c) ? ids[ids.Count() - 1] : kNone;
}

/// The face of its parent that a piece stands on, or a part of it.
GYRE_FN Span<const Index> BaseOf(const MeshView& mesh, Index c) {
  const Span<const Index> ids = mesh.ListedPointsOf(c);
  return ids.Slice(0, ids.Size() - 1);
}

/// Calls visit(p) once for each point of the pieces' bases.
template <class Visit>
GYRE_FN void ForEachCornerOfPieces(const MeshView& mesh, Span<const Index> pieces, const Visit& visit) {
  for (Index i = 0; i < pieces.Count(); ++i) {
    for (const Index p : BaseOf(mesh, pieces[i])) {
      bool isNew = true;
      for (Index j = i - 1; isNew && j >= 0; --j) {
        for (const Index q : BaseOf(mesh, pieces[j])) {
          isNew = isNew && q != p;
        }
      }
      if (isNew) {
        visit(p);
      }
    }
  }
}

/// Whether the cells around a point are numbered as pieces are, and close around it, with it at their middle.
GYRE_FN bool IsHub(const MeshView& mesh, Index hub) {
  const Span<const Index> pieces = mesh.links[hub];
  const Index count = pieces.Count();
  if (count < 4 || pieces[1] <= pieces[0] + 1 || pieces[count - 1] != pieces[1] + count - 2) {
    return false;
  }
  std::uint64_t openEdges = 0;
  for (const Index c : pieces) {
    if (HubOf(mesh, c) != hub) {
      return false;
    }
    const Span<const Index> base = BaseOf(mesh, c);
    for (Index k = 0; k < base.Count(); ++k) {
      openEdges ^= Scramble(Scramble(base[k]) + Scramble(base[(k + 1) % base.Count()]));
    }
  }
  Vec3 sum{};
  double extent = 0;
  int corners = 0;
  ForEachCornerOfPieces(mesh, pieces, [&](Index p) {
    sum += mesh.points[p] - mesh.points[hub];
    extent = Max(extent, MaxAbs(mesh.points[p] - mesh.points[hub]));
    ++corners;
  });
  return openEdges == 0 &&
         MaxAbs(sum) <= corners * (1e-3 * extent + 16 * mesh.roundoff * MaxAbs(mesh.points[hub]));
}

/// A hash of a position. Patches have points of their own, whose coordinates match the mesh's bit for bit.
GYRE_FN std::uint64_t KeyOfPoint(const Vec3& point) {
  std::uint64_t bits[3];
  memcpy(bits, &point, sizeof(bits));
  return Scramble(bits[0] ^ Scramble(bits[1] ^ Scramble(bits[2])));
}

GYRE_FN std::uint64_t KeyOfEdge(const MeshView& mesh, Index a, Index b) {
  return KeyOfPoint(mesh.points[a]) + KeyOfPoint(mesh.points[b]);
}

GYRE_FN std::uint64_t KeyOfDiagonal(const MeshView& mesh, Index a, Index b) {
  return ~KeyOfEdge(mesh, a, b);
}

/// The sorted keys of the edges of the patches' faces, and of the diagonals of those faces that the reader
/// splits.
Buffer<std::uint64_t> ListKeysOfPatches(const MeshView& mesh) {
  constexpr Index kMaxCorners = 64;
  const auto keysOf = GYRE_LAMBDA(Index c, Emit<std::uint64_t> & emit) {
    const Span<const Index> ids = mesh.ListedPointsOf(c);
    const Index count = mesh.RoleOf(c) == Role::Boundary && ids.Count() <= kMaxCorners ? ids.Count() : 0;
    for (Index k = 0; k < count; ++k) {
      emit(KeyOfEdge(mesh, ids[k], ids[(k + 1) % count]));
      for (Index m = k + 2; count > 4 && m < count - (k == 0 ? 1 : 0); ++m) {
        emit(KeyOfDiagonal(mesh, ids[k], ids[m]));
      }
    }
  };
  Buffer<std::uint64_t> keys =
      Expand<std::uint64_t>("list edges of patches", mesh.listedCellCount, keysOf).items;
  SortKeys(keys, 64);
  return keys;
}

/// Tells the diagonals of a fan from the edges between two faces that start at one point.
struct FanJoiner {
  MeshView split;
  /// The mesh with the regrouped polyhedra's points and links, but not yet their faces.
  MeshView whole;
  Span<const std::uint64_t> patchKeys;

  GYRE_FN void EmitFaces(Index parent, Span<const Index> pieces, Emit<Index>& emit) const {
    Index faceCount = 0;
    for (Index first = 0; first < pieces.Count(); first = EndOfFan(parent, pieces, first)) {
      ++faceCount;
    }
    emit(faceCount);
    for (Index first = 0, end = 0; first < pieces.Count(); first = end) {
      end = EndOfFan(parent, pieces, first);
      const Span<const Index> start = BaseOf(split, pieces[first]);
      const bool runsOn = end > first + 1 && BaseOf(split, pieces[first + 1])[1] == start[3];
      emit(2 * (end - first) - 2 + BaseOf(split, pieces[end - 1]).Count());
      emit(start[0]);
      // Bases face the hub, so each is read backwards.
      for (Index i = 0; i < end - first; ++i) {
        const Span<const Index> base = BaseOf(split, pieces[runsOn ? end - 1 - i : first + i]);
        for (Index k = base.Count() - (i == 0 ? 1 : 2); k > 0; --k) {
          emit(base[k]);
        }
      }
    }
  }

private:
  GYRE_FN Index EndOfFan(Index parent, Span<const Index> pieces, Index first) const {
    Index end = first + 1;
    while (end < pieces.Count() &&
           GoesOn(parent, BaseOf(split, pieces[end - 1]), BaseOf(split, pieces[end]))) {
      ++end;
    }
    return end;
  }

  GYRE_FN bool GoesOn(Index parent, Span<const Index> quad, Span<const Index> next) const {
    if (quad.Count() != 4 || next[0] != quad[0] ||
        (next[1] != quad[3] && next[next.Count() - 1] != quad[1])) {
      return false;
    }
    const Index shared = next[1] == quad[3] ? quad[3] : quad[1];
    if (IsOnPatch(KeyOfDiagonal(split, quad[0], shared)) || HasCellBehind(parent, quad, next)) {
      return true;
    }
    if (IsOnPatch(KeyOfEdge(split, quad[0], shared)) || HasCellBehind(parent, quad, quad) ||
        HasCellBehind(parent, next, next)) {
      return false;
    }
    // Without a patch, only the fold between the two can tell. A triangle on a hanging node has no area.
    const Vec3 area = GeometryOfPolygon(split, {quad.Count(), quad.Data(), {}}).area;
    const Vec3 nextArea = GeometryOfPolygon(split, {next.Count(), next.Data(), {}}).area;
    return Norm(nextArea) < 1e-3 * Norm(area) || Dot(Normalized(area), Normalized(nextArea)) > 0.7;
  }

  GYRE_FN bool Holds(Index c, Span<const Index> points) const {
    const Span<const Index> ids = whole.ListedPointsOf(c);
    const Cell cell{Shape::Polyhedron, ids.Count(), ids.Data()};
    bool holds = true;
    for (const Index p : points) {
      holds = holds && cell.Find(p) != kNone;
    }
    return holds;
  }

  GYRE_FN bool HasCellBehind(Index parent, Span<const Index> base, Span<const Index> other) const {
    for (const Index c : whole.links[base[0]]) {
      if (c != parent && Holds(c, base) && Holds(c, other)) {
        return true;
      }
    }
    return false;
  }

  GYRE_FN bool IsOnPatch(std::uint64_t key) const {
    const Index at = FirstAtOrAfter(patchKeys, key, [](std::uint64_t each) { return each; });
    return at < patchKeys.Count() && patchKeys[at] == key;
  }
};

} // namespace

Buffer<Index> FindSplitPolyhedra(const CellStore& store) {
  MeshView mesh = store.View();
  const auto startsRun = GYRE_LAMBDA(Index c) {
    const Index hub = HubOf(mesh, c);
    return hub != kNone && HubOf(mesh, c + 1) == hub && HubOf(mesh, c + 2) == hub;
  };
  if (mesh.dimension < 3 || mesh.offsets.Empty() ||
      CountIf("look for pieces", mesh.listedCellCount - 2, startsRun) == 0) {
    return {};
  }
  const Lists<Index> links = LinkPointsToCells(mesh);
  mesh.links = links.Read();
  const Buffer<Index> hubBuffer = Select(
      "find hubs", mesh.listedPointCount, GYRE_LAMBDA(Index p) { return IsHub(mesh, p); });
  const Span<const Index> hubs = hubBuffer.Read();
  Buffer<Index> parentBuffer = Buffer<Index>::AllBitsSet(hubs.Empty() ? 0 : mesh.listedCellCount);
  const Span<Index> parents = parentBuffer.Write();
  ForEach(
      "name parents", hubs.Count(), GYRE_LAMBDA(Index i) {
        for (const Index c : mesh.links[hubs[i]]) {
          parents[c] = mesh.links[hubs[i]][0];
        }
      });
  return parentBuffer;
}

void RegroupPolyhedra(CellStore& store, Span<const Index> parentOfCell) {
  const MeshView split = store.View();
  const Lists<Index> pieceLists = GroupByKey(
      "list pieces", split.listedCellCount, split.listedCellCount, GYRE_LAMBDA(Index c, const EmitKey& emit) {
        if (parentOfCell[c] != kNone) {
          emit(parentOfCell[c]);
        }
      });
  const ListsView<Index> piecesOf = pieceLists.Read();
  const auto pointsOf = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    if (parentOfCell[c] == c) {
      ForEachCornerOfPieces(split, piecesOf[c], [&](Index p) { emit(p); });
      emit(HubOf(split, c));
      return;
    }
    for (const Index p : split.ListedPointsOf(c)) {
      emit(p);
    }
  };
  Lists<Index> cells = Expand<Index>("list points of polyhedra", split.listedCellCount, pointsOf);
  Buffer<Shape> shapes = Tabulate<Shape>(
      "shape polyhedra", split.listedCellCount,
      GYRE_LAMBDA(Index c) { return parentOfCell[c] == c ? Shape::HubPolyhedron : split.shapes[c]; });
  Buffer<Role> roles = Tabulate<Role>(
      "retire pieces", split.cellCount, GYRE_LAMBDA(Index c) {
        return c < parentOfCell.Count() && parentOfCell[c] != kNone && parentOfCell[c] != c ? Role::Copy
                                                                                            : split.RoleOf(c);
      });

  MeshView whole = split;
  whole.offsets = cells.offsets.Read();
  whole.connectivity = cells.items.Read();
  whole.roles = roles.Read();
  Buffer<Word> reach = SurveyCells(whole);
  whole.reach = reach.Read();
  const Lists<Index> links = LinkPointsToCells(whole);
  whole.links = links.Read();
  const Buffer<std::uint64_t> patchKeys = ListKeysOfPatches(split);
  const FanJoiner joiner{split, whole, patchKeys.Read()};
  const auto facesOf = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    if (parentOfCell[c] == c) {
      joiner.EmitFaces(c, piecesOf[c], emit);
    } else if (!split.polyhedronFaces.Empty()) {
      for (const Index entry : split.polyhedronFaces[c]) {
        emit(entry);
      }
    }
  };
  store.polyhedronFaces = Expand<Index>("list faces of polyhedra", split.listedCellCount, facesOf);
  store.offsets = std::move(cells.offsets);
  store.connectivity = std::move(cells.items);
  store.shapes = std::move(shapes);
  store.roles = std::move(roles);
  store.reach = std::move(reach);
}

} // namespace gyre::GYRE_BACKEND
