#include "Gradient/GreenGauss.h"
#include "Mesh/Exposure.h"
#include "Mesh/PointSums.h"
#include "Poisson/LiveMesh.h"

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
      "blank holes", live.liveCells.Empty() && live.passages.Empty() ? 0 : live.mesh.listedCellCount,
      GYRE_LAMBDA(Index c) { return live.IsNode(c) ? Role::Mesh : Role::Blank; });
  MeshView withHoles = live.mesh;
  withHoles.roles = roles.Read();
  return MarkExposedPoints(withHoles);
}

GYRE_FN bool MayTouchRim(const LiveMesh& live, Span<const std::uint8_t> isAtEdge, Index c) {
  if (c >= live.mesh.listedCellCount) {
    return !live.liveCells.Empty() || !live.passages.Empty() || !IsInsideGrid(live.mesh, c);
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
          Contains(face, layer.PartnerOf(face[0]))) {
        emit({c, f});
      }
    });
  };
  return Expand<RimFace>("list rim faces", live.mesh.cellCount, facesOf);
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
  const auto isFacedAt = GYRE_LAMBDA(Index i, Index p) {
    bool isFaced = false;
    live.ForEachLiveCellAround(p, [&](Index c) {
      for (Index j = faces.offsets[c]; j < faces.offsets[c + 1]; ++j) {
        isFaced = isFaced || (Dot(normals[i], normals[j]) < -0.99 && c != faces.items[i].cell &&
                              Contains(FaceOf(mesh.CellAt(c), faces.items[j].face), p));
      }
    });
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

Lists<RimPiece> RimOfCells(const MeshView& mesh, const CellMeasuresView& measures, Lists<RimFace> faceLists) {
  const Span<const RimFace> faces = faceLists.items.Read();
  const auto measure = GYRE_LAMBDA(Index i) {
    const auto [c, f] = faces[i];
    const Cell cell = mesh.CellAt(c);
    const FaceGeometry face = GeometryOfFace(mesh, cell, f, FaceOf(cell, f));
    const Vec3 offset = face.centroid - measures.Of(mesh, c).centroid;
    const Vec3 area = face.area * OutwardSign(HandednessOfAny(mesh, cell), face.area, offset);
    return RimPiece{area, offset, ConductanceOf(area, offset, mesh.dimension), c, f};
  };
  return {std::move(faceLists.offsets), Tabulate<RimPiece>("measure rim faces", faces.Count(), measure)};
}

/// A point's share of the rim's area vector, and in the last place how many faces give to it.
struct RimAroundPoint {
  LiveMesh live;
  ListsView<RimFace> faces;
  /// Of each face's cell.
  Span<const double> signs;
  Span<const std::uint8_t> isOnRim;

  GYRE_FN Vec<4> operator()(Index root) const {
    Vec<4> sum{};
    live.ForEachInCluster(root, [&](Index p) { sum += isOnRim[p] != 0 ? Sum(p) : Vec<4>{}; });
    return sum;
  }

  GYRE_COLD_FN Vec<4> Sum(Index p) const {
    const MeshView& mesh = live.mesh;
    Vec<4> sum{};
    live.ForEachLiveCellAround(p, [&](Index c) {
      for (Index i = faces.offsets[c]; i < faces.offsets[c + 1]; ++i) {
        const Cell cell = mesh.CellAt(c);
        const int f = faces.items[i].face;
        const auto take = [&](Index corner, const Vec3&, const Vec3& share) {
          if (corner == p) {
            sum += {share[0] * signs[i], share[1] * signs[i], share[2] * signs[i], 1};
          }
        };
        ShareOutFace(mesh, f, FaceOf(cell, f), mesh.Position(p),
                     mesh.dimension < 3 ? CellAxis(mesh, cell) : Vec3{}, take);
      }
    });
    return sum;
  }
};

Lists<RimPiece> RimOfPoints(const PointGroups& groups, const LiveMesh& live, ListsView<RimFace> faces,
                            Span<const std::uint8_t> present) {
  const MeshView mesh = live.mesh;
  Buffer<std::uint8_t> marks = Buffer<std::uint8_t>::Zeros(mesh.pointCount);
  const Span<std::uint8_t> isOnRim = marks.Write();
  const Buffer<double> signs = Tabulate<double>(
      "mark rim points", faces.items.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(faces.items[i].cell);
        const Face face = FaceOf(cell, faces.items[i].face);
        for (int k = 0; k < face.size; ++k) {
          AtomicStore<std::uint8_t>(isOnRim[face[k]], 1);
        }
        return static_cast<double>(HandednessOfAny(mesh, cell));
      });
  const auto sums = SumAroundPoints<Vec<4>>("share out the rim", groups,
                                            RimAroundPoint{live, faces, signs.Read(), isOnRim});
  const auto sumAt = sums.Read();
  const auto pieceOf = GYRE_LAMBDA(Index p, Emit<RimPiece> & emit) {
    const Vec<4> sum = present[p] != 0 ? sumAt(p) : Vec<4>{};
    if (sum[3] > 0) {
      emit({{sum[0], sum[1], sum[2]}, {}, 0, p, kNone});
    }
  };
  return Expand<RimPiece>("list rim points", mesh.pointCount, pieceOf);
}

} // namespace

void FindRim(DeviceMesh& mesh, const LiveMesh& live, const SheetView& layer, Network& network) {
  Lists<RimFace> faces = ListRimFaces(live, layer);
  const Index unmatched = faces.items.Count();
  if (live.mesh.dimension == 3 && live.mesh.listedCellCount > 0) {
    faces = WithoutCracks(live, faces.Read());
  }
  if (network.location == Location::Cells) {
    network.unpairedFaces = unmatched - faces.items.Count();
    network.rim = RimOfCells(live.mesh, mesh.Derived<CellMeasures>().Read(), std::move(faces));
  } else {
    network.rim = RimOfPoints(mesh.Groups(), live, faces.Read(), network.present.Read());
  }
}

} // namespace gyre::GYRE_BACKEND
