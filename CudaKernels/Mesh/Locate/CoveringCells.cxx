#include "Mesh/Locate/CoveringCells.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Mesh/Cells/CellFrames.h"
#include "Mesh/Cells/CellParts.h"
#include "Mesh/Locate/CellBvh.h"
#include "Mesh/Locate/RankQueries.h"
#include "Mesh/Locate/Walk/GridWalker.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// How far off a 2D cell's plane a point may lie, as a share of the cell's length.
constexpr double kOffPlane = 1e-4;

/// A separating axis test along the normals of the first six faces. It rejects most of the points in a thin,
/// slanted cell's box.
GYRE_FN bool IsClearlyOutside(const MeshView& mesh, const Cell& cell, const Vec3& point) {
  for (int f = 0; f < Min(FaceCount(cell), 6); ++f) {
    const Face face = FaceOf(cell, f);
    const Vec3 normal = Cross(mesh.Position(face[face.size / 2]) - mesh.Position(face[0]),
                              mesh.Position(face[face.size - 1]) - mesh.Position(face[1]));
    double low = kInfinity;
    double high = -kInfinity;
    for (int k = 0; k < cell.CornerCount(); ++k) {
      const double height = Dot(normal, mesh.Position(cell[k]) - point);
      low = Min(low, height);
      high = Max(high, height);
    }
    if (Max(low, -high) > 1e-6 * (high - low)) {
      return true;
    }
  }
  return false;
}

/// The minimum of a point's barycentric coordinates in a triangle or tetrahedron.
GYRE_FN double DepthIn(const CellPart& part, const Vec3& point) {
  const Vec3* x = part.corners;
  const Vec3 normal = Cross(x[1] - x[0], x[2] - x[0]);
  const bool isSolid = part.count == 4;
  const Mat3 edges{{x[1] - x[0], x[2] - x[0], isSolid ? x[3] - x[0] : normal / std::sqrt(Norm(normal))}};
  const Vec3 at = Cofactors(edges) * (point - x[0]) / Determinant(edges);
  if (!IsFinite(at) || (!isSolid && std::fabs(at[2]) > kOffPlane)) {
    return -kInfinity;
  }
  const double third = isSolid ? at[2] : 0;
  return Min(Min(at[0], at[1]), Min(isSolid ? third : at[0], 1 - at[0] - at[1] - third));
}

/// Tests by the winding number, so the cell need not be convex. Its boundary counts as inside.
GYRE_COLD_FN bool CellContains(const MeshView& mesh, Index c, Vec3 point) {
  constexpr double kRounding = 1e-7;
  const Cell cell = mesh.CellAt(c);
  if (mesh.dimension == 3 && IsClearlyOutside(mesh, cell, point)) {
    return false;
  }
  const Vec3 origin = VertexMean(mesh, cell, cell.CornerCount());
  const double handedness = mesh.dimension == 3 ? HandednessOf(mesh, cell) : 1;
  CellParts parts(mesh, cell, origin, true);
  double winding = 0;
  for (CellPart part{}; parts.Next(part);) {
    const double sign = part.sign * handedness;
    winding += DepthIn(part, point - origin) > -sign * kRounding ? sign : 0;
  }
  return winding > 0;
}

GYRE_FN bool Admits(const CoverProbe& probe, Word precedence) {
  return precedence < probe.below && AddressOfPrecedence(precedence).Key() != probe.except.Key();
}

/// Images and rectilinear grids are indexed directly.
Buffer<Word> SearchBoxGrids(const MeshView& mesh, Span<const CoverProbe> probes) {
  const Index rank = Ranks().Rank();
  const Bvh gridBvh = BuildGridBvh(mesh);
  const BvhView grids = gridBvh.Read();
  const GridWalker walker{mesh, {}};
  return Tabulate<Word>(
      "find covers in grids", probes.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 point = probes[i].point;
        Word best = kNoPrecedence;
        grids.ForEachOverlap({point, point}, [&](Index g) {
          const Found found = walker.FindIn(walker.mesh.grids[g], point, [](double length) {
            return LocateTolerance{1e-7 * length, kOffPlane * length, 0};
          });
          const Word precedence = found.Exists() ? PrecedenceOf(walker.mesh, rank, found.where.cell) : best;
          best = precedence < best && Admits(probes[i], precedence) ? precedence : best;
        });
        return best;
      });
}

/// The search is inverted for all other cells: the BVH is over the probes, which are few, and each cell
/// queries it.
void SearchOtherCells(const MeshView& mesh, Span<const CoverProbe> probes, Span<Word> best) {
  const Index rank = Ranks().Rank();
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return Box::Around(probes[i].point);
  };
  const Bvh probeTree = BuildBvh(Tabulate<Box>("bound probes", probes.Count(), boxOf).Read());
  const BvhView tree = probeTree.Read();
  ForEach(
      "find covers among cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (!mesh.IsMesh(c) || IsBoxCell(mesh, c)) {
          return;
        }
        const Cell cell = mesh.CellAt(c);
        const Box box = BoundsOf(mesh, cell, cell.CornerCount());
        const double margin = kOffPlane * MaxAbs(box.high - box.low);
        Word precedence = 0;
        tree.ForEachOverlap(Box::Around(box.low, margin) + Box::Around(box.high, margin), [&](Index i) {
          if (probes[i].except.Key() == Address{rank, c}.Key()) {
            return;
          }
          precedence = precedence == 0 ? PrecedenceOf(mesh, rank, c) : precedence;
          if (Admits(probes[i], precedence) && precedence < AtomicLoad(best[i]) &&
              CellContains(mesh, c, probes[i].point)) {
            AtomicMin(best[i], precedence);
          }
        });
      });
}

Buffer<Cover> FindOwnCovers(const MeshView& mesh, Span<const CoverProbe> probes) {
  if (probes.Empty()) {
    return {};
  }
  Buffer<Word> bestBuffer = SearchBoxGrids(mesh, probes);
  if (!HasOnlyBoxes(mesh)) {
    SearchOtherCells(mesh, probes, bestBuffer.Write());
  }
  const Span<const Word> best = bestBuffer.Read();
  return Tabulate<Cover>(
      "describe covers", probes.Count(), GYRE_LAMBDA(Index i) {
        Cover cover{best[i]};
        const Cell cell = cover.Exists() ? mesh.CellAt(cover.CellAddress().id) : Cell{};
        double nearest = kInfinity;
        for (int k = 0; k < cell.CornerCount(); ++k) {
          if (const double squared = SquaredNorm(mesh.Position(cell[k]) - probes[i].point);
              squared < nearest) {
            nearest = squared;
            cover.corner = {cover.CellAddress().rank, cell[k]};
          }
        }
        return cover;
      });
}

} // namespace

Buffer<Cover> FindCovers(const MeshView& mesh, const Neighbourhood& neighbourhood,
                         Span<const CoverProbe> probes) {
  if (Ranks().Size() == 1) {
    return FindOwnCovers(mesh, probes);
  }
  std::vector<Cover> best(probes.Size());
  QueryRanks<Cover>(
      Download(probes),
      [](const CoverProbe& probe) { return Box::Around(probe.point, 1e-7 * MaxAbs(probe.point)); },
      neighbourhood.BoundsOfRanks(),
      [&](Span<const CoverProbe> received) { return FindOwnCovers(mesh, received); },
      [&](std::size_t i, int /*rank*/, const Cover& cover) {
        best[i] = cover.precedence < best[i].precedence ? cover : best[i];
      });
  return Upload(best);
}

} // namespace gyre::GYRE_BACKEND
