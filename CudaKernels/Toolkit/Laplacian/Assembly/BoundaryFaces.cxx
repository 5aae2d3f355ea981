#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Topology/Skin/Exposure.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct RimFace {
  Index cell;
  Index face;
};

GYRE_FN bool Contains(const Face& face, Index p) {
  bool found = false;
  for (int k = 0; k < face.size; ++k) {
    found = found || face[k] == p;
  }
  return found;
}

/// Those on a face with no live cell of the same block behind it.
Buffer<std::uint8_t> MarkPointsAtEdges(const LiveMesh& live) {
  const Buffer<Role> roles = Tabulate<Role>(
      "blank holes", live.liveCells.Empty() && live.faceNeighbours.Empty() ? 0 : live.mesh.listedCellCount,
      GYRE_LAMBDA(Index c) { return live.IsNode(c) ? Role::Mesh : Role::Blank; });
  MeshView withHoles = live.mesh;
  withHoles.roles = roles.Read();
  return MarkExposedPoints(withHoles);
}

GYRE_FN bool MayTouchRim(const LiveMesh& live, Span<const std::uint8_t> isAtEdge, Index c) {
  if (c >= live.mesh.listedCellCount) {
    return !live.liveCells.Empty() || !live.faceNeighbours.Empty() || !IsInsideGrid(live.mesh, c);
  }
  const Cell cell = live.mesh.CellAt(c);
  int cornersAtEdges = 0;
  for (int k = 0; k < cell.CornerCount(); ++k) {
    cornersAtEdges += isAtEdge[cell[k]];
  }
  return cornersAtEdges >= live.mesh.dimension ||
         (!live.contacts.all.Empty() && !live.contacts.ofCell[c].Empty());
}

Lists<RimFace> ListRimFaces(const LiveMesh& live, const SheetView& layer) {
  const Buffer<std::uint8_t> marks = MarkPointsAtEdges(live);
  const Span<const std::uint8_t> isAtEdge = marks.Read();
  const auto facesOf = GYRE_LAMBDA(Index c, Emit<RimFace> & emit) {
    if (!live.IsNode(c) || !MayTouchRim(live, isAtEdge, c)) {
      return;
    }
    ForEachFace(live.mesh.CellAt(c), [&](int f, const Face& face) {
      if (live.Behind(c, f, face) == kNone && FaceKey(face, face.size, live.mesh.dimension) != 0 &&
          Contains(face, layer.PartnerOf(face[0])) && live.RimShareOf(c, f) > 0) {
        emit({c, f});
      }
    });
  };
  return Expand<RimFace>("list rim faces", live.mesh.cellCount, facesOf);
}

/// The faces that have each point, once.
Lists<Index> FacesAtPoints(const MeshView& mesh, Span<const RimFace> faces) {
  const auto pointsOf = GYRE_LAMBDA(Index i, const FileUnder& file) {
    const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
    for (int k = 0; k < face.size; ++k) {
      if (IsDistinctInLoop(face, face.size, k)) {
        file(face[k]);
      }
    }
  };
  return GroupByKey("link points to rim faces", mesh.pointCount, faces.Count(), pointsOf);
}

/// A face that is split differently for its two cells leaves a crack: faces that seem exposed, but have
/// at each corner another that looks straight back at them.
Lists<RimFace> WithoutCracks(const LiveMesh& live, ListsView<RimFace> faces) {
  const MeshView mesh = live.mesh;
  const Buffer<Vec3> normalBuffer = Tabulate<Vec3>(
      "orient rim faces", faces.items.Count(), GYRE_LAMBDA(Index i) {
        const auto [c, f] = faces.items[i];
        const Cell cell = mesh.CellAt(c);
        const bool mayBeCrack = c < mesh.listedCellCount && live.contacts.Find(c, f) == kNone;
        return mayBeCrack ? Normalized(AreaOfPolygon(mesh, FaceOf(cell, f))) * HandednessOfAny(mesh, cell)
                          : Vec3{};
      });
  const Span<const Vec3> normals = normalBuffer.Read();
  const Lists<Index> lists = FacesAtPoints(mesh, faces.items);
  const ListsView<Index> atPoint = lists.Read();
  const auto isFacedAt = GYRE_LAMBDA(Index i, Index p) {
    bool isFaced = false;
    for (const Index j : atPoint[p].Count() > kMaxCellsAround ? Span<const Index>() : atPoint[p]) {
      isFaced =
          isFaced || (Dot(normals[i], normals[j]) < -0.99 && faces.items[j].cell != faces.items[i].cell);
    }
    return isFaced;
  };
  const auto keepExposed = GYRE_LAMBDA(Index c, Emit<RimFace> & emit) {
    for (Index i = faces.offsets[c]; i < faces.offsets[c + 1]; ++i) {
      const Face face = FaceOf(mesh.CellAt(c), faces.items[i].face);
      bool isCrack = SquaredNorm(normals[i]) > 0;
      for (int k = 0; isCrack && k < face.size; ++k) {
        isCrack = isFacedAt(i, face[k]);
      }
      if (!isCrack) {
        emit(faces.items[i]);
      }
    }
  };
  return Expand<RimFace>("leave out cracks", mesh.cellCount, keepExposed);
}

Lists<RimPiece> RimOfCells(const LiveMesh& live, const CellMeasuresView& measures, Lists<RimFace> faceLists) {
  const MeshView mesh = live.mesh;
  const Span<const RimFace> faces = faceLists.items.Read();
  const auto measure = GYRE_LAMBDA(Index i) {
    const auto [c, f] = faces[i];
    const Cell cell = mesh.CellAt(c);
    const FaceGeometry face = GeometryOfFace(mesh, cell, f, FaceOf(cell, f));
    const Vec3 offset = face.centroid - measures.Of(mesh, c).centroid;
    const Vec3 area = face.area * OutwardSign(HandednessOfAny(mesh, cell), face.area, offset);
    const double weight = live.WeightOf(FaceOf(cell, f), FaceOf(cell, f).size) * live.RimShareOf(c, f);
    return RimPiece{area * weight, offset, ConductanceOf(area, offset, mesh.dimension) * weight, c, f};
  };
  return {std::move(faceLists.offsets), Tabulate<RimPiece>("measure rim faces", faces.Count(), measure)};
}

/// A point's share of the rim's area vector, and how many faces give to it.
using RimShare = WeightedSum<3>;

struct RimAroundPoint {
  LiveMesh live;
  Span<const RimFace> faces;
  /// For each face, the sign of its cell times its weight.
  Span<const double> signs;
  ListsView<Index> atPoint;

  GYRE_FN RimShare operator()(Index root) const {
    RimShare sum{};
    live.ForEachInCluster(root, [&](Index p) { sum += atPoint[p].Empty() ? RimShare{} : Sum(p); });
    return sum;
  }

  /// Where a mortar meets a faceted wall, a strip of its faces stays uncovered. The corners beside the strip
  /// take it all, so that the others are no rim.
  GYRE_FN double CornerFactor(const RimFace& rim, Index p) const {
    constexpr double kMaxStrip = 0.3;
    if (live.RimShareOf(rim.cell, rim.face) > kMaxStrip) {
      return 1;
    }
    const Index mortar = live.contacts.all[live.contacts.Find(rim.cell, rim.face)].mortar;
    const Vec3 middle = live.mortars.faces[mortar].centroid;
    const Vec3 shift = live.mortars.CentroidOfRest(mortar) - middle;
    double furthest = 0;
    for (const MortarCorner& corner : live.mortars.corners[mortar]) {
      furthest = Max(furthest, Dot(corner.position - middle, shift));
    }
    const auto isBeside = [&](const Vec3& corner) { return Dot(corner - middle, shift) >= 0.999 * furthest; };
    int count = 0;
    for (const MortarCorner& corner : live.mortars.corners[mortar]) {
      count += isBeside(corner.position) ? 1 : 0;
    }
    return isBeside(live.mesh.Position(p)) ? 1.0 * live.mortars.corners[mortar].Count() / count : 0;
  }

  GYRE_COLD_FN RimShare Sum(Index p) const {
    const MeshView& mesh = live.mesh;
    RimShare sum{};
    for (const Index i : atPoint[p]) {
      const Cell cell = mesh.CellAt(faces[i].cell);
      const int f = faces[i].face;
      const double factor = CornerFactor(faces[i], p);
      const auto take = [&](Index corner, const Vec3&, const Vec3& share) {
        if (corner == p && factor > 0) {
          sum += {share * (signs[i] * factor), 1};
        }
      };
      ShareOutFace(mesh, f, FaceOf(cell, f), mesh.Position(p),
                   mesh.dimension < 3 ? CellAxis(mesh, cell) : Vec3{}, take);
    }
    return sum;
  }
};

Lists<RimPiece> RimOfPoints(const DeviceMesh& deviceMesh, const LiveMesh& live, ListsView<RimFace> faces,
                            const DiscreteLaplacian& laplacian) {
  const Span<const std::uint8_t> present = laplacian.present.Read();
  const Span<const double> imageWeights = laplacian.imageWeights.Read();
  const MeshView mesh = live.mesh;
  const Lists<Index> atPoint = FacesAtPoints(mesh, faces.items);
  const Buffer<double> signs = Tabulate<double>(
      "weigh rim faces", faces.items.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(faces.items[i].cell);
        const Face face = FaceOf(cell, faces.items[i].face);
        return HandednessOfAny(mesh, cell) * live.WeightOf(face, face.size) *
               live.RimShareOf(faces.items[i].cell, faces.items[i].face);
      });
  const RimAroundPoint around{live, faces.items, signs.Read(), atPoint.Read()};
  const auto sums = laplacian.isCoupled
                        ? SumAroundPoints<RimShare>("share out the rim", deviceMesh, around)
                        : SumAroundPoints<RimShare>("share out the rim", deviceMesh.Groups(), around);
  const auto sumAt = sums.Read();
  const auto pieceOf = GYRE_LAMBDA(Index p, Emit<RimPiece> & emit) {
    const RimShare sum = present[p] != 0 ? sumAt(p) : RimShare{};
    if (sum.weight > 0) {
      emit({sum.sum * (imageWeights.Empty() ? 1 : imageWeights[p]), {}, 0, p, kNone});
    }
  };
  return Expand<RimPiece>("list rim points", mesh.pointCount, pieceOf);
}

} // namespace

void FindRim(DeviceMesh& mesh, const LiveMesh& live, const SheetView& layer, DiscreteLaplacian& laplacian) {
  Lists<RimFace> faces = ListRimFaces(live, layer);
  const Index unmatched = faces.items.Count();
  if (live.mesh.dimension == 3 && live.mesh.listedCellCount > 0) {
    faces = WithoutCracks(live, faces.Read());
  }
  if (laplacian.location == Location::Cells) {
    laplacian.unpairedFaces = unmatched - faces.items.Count();
    laplacian.rim = RimOfCells(live, mesh.Derived<CellMeasures>().Read(), std::move(faces));
  } else {
    laplacian.rim = RimOfPoints(mesh, live, faces.Read(), laplacian);
  }
}

} // namespace gyre::GYRE_BACKEND
