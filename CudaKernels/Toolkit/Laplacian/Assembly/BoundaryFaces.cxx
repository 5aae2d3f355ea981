// Finds the Laplacian's boundary: the faces of live cells with no live cell behind them.
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Topology/Skin/Exposure.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct ExposedFace {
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

/// Marks the points of the faces that have no live cell of the same block behind them.
Buffer<std::uint8_t> MarkPointsOnExposedFaces(const LiveMesh& live) {
  const Buffer<Role> roles = Tabulate<Role>(
      "blank holes", live.liveCells.Empty() && live.passThrough.Empty() ? 0 : live.mesh.listedCellCount,
      GYRE_LAMBDA(Index c) { return live.IsNode(c) ? Role::Mesh : Role::Blank; });
  MeshView withHoles = live.mesh;
  withHoles.roles = roles.Read();
  return MarkExposedPoints(withHoles);
}

GYRE_FN bool MayTouchBoundary(const LiveMesh& live, Span<const std::uint8_t> isExposed, Index c) {
  if (c >= live.mesh.listedCellCount) {
    return !live.liveCells.Empty() || !live.passThrough.Empty() || !IsInsideGrid(live.mesh, c);
  }
  const Cell cell = live.mesh.CellAt(c);
  int cornersAtEdges = 0;
  for (int k = 0; k < cell.CornerCount(); ++k) {
    cornersAtEdges += isExposed[cell[k]];
  }
  return cornersAtEdges >= live.mesh.dimension ||
         (!live.contacts.all.Empty() && !live.contacts.ofCell[c].Empty());
}

/// Spares the search for a neighbour behind the other faces of such a cell.
GYRE_FN bool MayBeExposed(const LiveMesh& live, Span<const std::uint8_t> isExposed, Index c, int f,
                          const Face& face) {
  if (c >= live.mesh.listedCellCount) {
    return true;
  }
  int cornersAtEdges = 0;
  for (int k = 0; k < face.size; ++k) {
    cornersAtEdges += isExposed[face[k]];
  }
  return cornersAtEdges >= live.mesh.dimension || live.contacts.Find(c, f) != kNone;
}

Lists<ExposedFace> ListExposedFaces(const LiveMesh& live, const SheetView& layer) {
  const Buffer<std::uint8_t> marks = MarkPointsOnExposedFaces(live);
  const Span<const std::uint8_t> isExposed = marks.Read();
  const auto facesOf = GYRE_LAMBDA(Index c, Emit<ExposedFace> & emit) {
    if (!live.IsNode(c) || !MayTouchBoundary(live, isExposed, c)) {
      return;
    }
    ForEachFace(live.mesh.CellAt(c), [&](int f, const Face& face) {
      if (MayBeExposed(live, isExposed, c, f, face) && live.Behind(c, f, face) == kNone &&
          FaceKey(face, face.size, live.mesh.dimension) != 0 && Contains(face, layer.PartnerOf(face[0])) &&
          live.UncoveredShareOf(c, f) > 0) {
        emit({c, f});
      }
    });
  };
  return Expand<ExposedFace>("list exposed faces", live.mesh.cellCount, facesOf);
}

/// Lists at each point the faces that have it as a corner, each face once.
Lists<Index> FacesAtPoints(const MeshView& mesh, Span<const ExposedFace> faces) {
  const auto pointsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
    for (int k = 0; k < face.size; ++k) {
      if (IsDistinctInLoop(face, face.size, k)) {
        emit(face[k]);
      }
    }
  };
  return GroupByKey("link points to exposed faces", mesh.pointCount, faces.Count(), pointsOf);
}

/// A face that is split differently for its two cells leaves a crack: faces that seem exposed, but have an
/// opposing face at each corner. Mortars close most cracks, but a mesh has none when its points are not
/// merged. Without this test, a Dirichlet condition would then apply inside the mesh.
Lists<ExposedFace> WithoutCracks(const LiveMesh& live, ListsView<ExposedFace> faces) {
  const MeshView mesh = live.mesh;
  const Buffer<Vec3> normalBuffer = Tabulate<Vec3>(
      "orient exposed faces", faces.items.Count(), GYRE_LAMBDA(Index i) {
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
  const auto keepExposed = GYRE_LAMBDA(Index c, Emit<ExposedFace> & emit) {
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
  return Expand<ExposedFace>("leave out cracks", mesh.cellCount, keepExposed);
}

Lists<BoundaryFace> BoundaryOfCells(const LiveMesh& live, const CellMeasuresView& measures,
                                    Lists<ExposedFace> faceLists) {
  const MeshView mesh = live.mesh;
  const Span<const ExposedFace> faces = faceLists.items.Read();
  const auto measure = GYRE_LAMBDA(Index i) {
    const auto [c, f] = faces[i];
    const Cell cell = mesh.CellAt(c);
    const FaceGeometry face = GeometryOfFace(mesh, cell, f, FaceOf(cell, f));
    const Vec3 offset = face.centroid - measures.Of(mesh, c).centroid;
    const Vec3 area = face.area * OutwardSign(HandednessOfAny(mesh, cell), face.area, offset);
    const double weight = live.WeightOf(FaceOf(cell, f), FaceOf(cell, f).size) * live.UncoveredShareOf(c, f);
    return BoundaryFace{area * weight, offset, ConductanceOf(area, offset, mesh.dimension) * weight, c, f};
  };
  return {std::move(faceLists.offsets),
          Tabulate<BoundaryFace>("measure boundary faces", faces.Count(), measure)};
}

/// A point's share of the boundary's area vector, and the number of faces that contribute to it.
using BoundaryShare = WeightedSum<3>;

struct BoundaryAroundPoint {
  LiveMesh live;
  Span<const ExposedFace> faces;
  /// For each face, its cell's handedness times its weight.
  Span<const double> signs;
  ListsView<Index> atPoint;

  GYRE_FN BoundaryShare operator()(Index root) const {
    BoundaryShare sum{};
    live.ForEachInCluster(root, [&](Index p) { sum += atPoint[p].Empty() ? BoundaryShare{} : Sum(p); });
    return sum;
  }

  /// Where a mortar meets a faceted wall, a strip of its faces stays uncovered. The corners beside the strip
  /// take all of it, so that the other corners do not become boundary points.
  GYRE_FN double CornerFactor(const ExposedFace& exposed, Index p) const {
    constexpr double kMaxStrip = 0.3;
    if (live.UncoveredShareOf(exposed.cell, exposed.face) > kMaxStrip) {
      return 1;
    }
    const Index mortar = live.contacts.all[live.contacts.Find(exposed.cell, exposed.face)].mortar;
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

  GYRE_COLD_FN BoundaryShare Sum(Index p) const {
    const MeshView& mesh = live.mesh;
    BoundaryShare sum{};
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

Lists<BoundaryFace> BoundaryOfPoints(const DeviceMesh& deviceMesh, const LiveMesh& live,
                                     ListsView<ExposedFace> faces, const DiscreteLaplacian& laplacian) {
  const Span<const std::uint8_t> present = laplacian.present.Read();
  const Span<const double> imageWeights = laplacian.imageWeights.Read();
  const MeshView mesh = live.mesh;
  const Lists<Index> atPoint = FacesAtPoints(mesh, faces.items);
  const Buffer<double> signs = Tabulate<double>(
      "weigh boundary faces", faces.items.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(faces.items[i].cell);
        const Face face = FaceOf(cell, faces.items[i].face);
        return HandednessOfAny(mesh, cell) * live.WeightOf(face, face.size) *
               live.UncoveredShareOf(faces.items[i].cell, faces.items[i].face);
      });
  const BoundaryAroundPoint around{live, faces.items, signs.Read(), atPoint.Read()};
  const auto sums =
      laplacian.isCoupled
          ? SumAroundPoints<BoundaryShare>("share out the boundary", deviceMesh, around)
          : SumAroundPoints<BoundaryShare>("share out the boundary", deviceMesh.Groups(), around);
  const auto sumAt = sums.Read();
  const auto boundaryFaceOf = GYRE_LAMBDA(Index p, Emit<BoundaryFace> & emit) {
    const BoundaryShare sum = present[p] != 0 ? sumAt(p) : BoundaryShare{};
    if (sum.weight > 0) {
      emit({sum.sum * (imageWeights.Empty() ? 1 : imageWeights[p]), {}, 0, p, kNone});
    }
  };
  return Expand<BoundaryFace>("list boundary points", mesh.pointCount, boundaryFaceOf);
}

} // namespace

void FindBoundary(DeviceMesh& mesh, const LiveMesh& live, const SheetView& layer,
                  DiscreteLaplacian& laplacian) {
  Lists<ExposedFace> faces = ListExposedFaces(live, layer);
  const Index unmatched = faces.items.Count();
  if (live.mesh.dimension == 3 && live.mesh.listedCellCount > 0) {
    faces = WithoutCracks(live, faces.Read());
  }
  if (laplacian.location == Location::Cells) {
    laplacian.unpairedFaces = unmatched - faces.items.Count();
    laplacian.boundary = BoundaryOfCells(live, mesh.Derived<CellMeasures>().Read(), std::move(faces));
  } else {
    laplacian.boundary = BoundaryOfPoints(mesh, live, faces.Read(), laplacian);
  }
}

} // namespace gyre::GYRE_BACKEND
