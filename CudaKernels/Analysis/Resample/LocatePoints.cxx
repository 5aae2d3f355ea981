#include "Analysis/Resample/LocatePoints.h"

#include "Core/Math/Triangle.h"
#include "Mesh/Locate/Single/FilteredWalker.h"

// Neighbouring points mostly lie in neighbouring cells, and a walk costs far less than a search. So only the
// first point of each run is searched for, and the others are reached from it. Where a walk ends early, as at
// the end of an image's row, the next round starts a run. What is still left is searched for at the end.

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kRunLength = 32;
constexpr int kRounds = 3;
/// A longer walk, in lengths of its first cell, would cost more than a search.
constexpr double kLongestWalk = 4;

/// The piece of a point that a search has found in no cell.
constexpr Index kSearched = 0;

struct Placements {
  Span<Vec3> points;
  Span<CellLocation> where;
  Span<Fit> fits;

  GYRE_FN bool IsPending(Index i) const { return where[i].cell == kNone && where[i].piece != kSearched; }

  GYRE_FN void Set(Index i, const Found& found) const {
    where[i] = found.Exists() ? found.where : CellLocation{kNone, kSearched};
    points[i] = found.Exists() ? found.point : points[i];
    if (!fits.Empty()) {
      fits[i] = {found.miss, found.cellLength};
    }
  }
};

void SearchFor(const Locator& locator, const Placements& placed, Span<const Index> chosen) {
  ForEachLong(
      "search for points", chosen.Count(), 32,
      GYRE_LAMBDA(Index i) { placed.Set(chosen[i], locator.Find({placed.points[chosen[i]]})); });
}

template <class Walker>
void WalkAlongRuns(const Walker& walker, const Placements& placed, Span<const Index> starts) {
  ForEachLong(
      "walk along points", starts.Count(), 64, GYRE_LAMBDA(Index run) {
        const Index first = starts[run];
        const Index last = Min(first | (kRunLength - 1), placed.points.Count() - 1);
        if (placed.where[first].cell == kNone) {
          return;
        }
        typename Walker::Cursor cursor = walker.Open(placed.where[first]);
        const double longest = kLongestWalk * walker.CellLength(cursor);
        Vec3 from = placed.points[first];
        for (Index i = first; i < last; ++i) {
          Vec3 to = placed.points[i + 1];
          Exit exit;
          if (!(SquaredNorm(to - from) <= longest * longest) || !walker.Walk(cursor, from, to, exit)) {
            return;
          }
          placed.where[i + 1] = cursor.where;
          if (!placed.fits.Empty()) {
            placed.fits[i + 1] = {0, walker.CellLength(cursor)};
          }
          from = to;
        }
      });
}

/// The nearest point of an image or a rectilinear grid.
GYRE_FN Vec3 ClampToGrid(const MeshView& mesh, const GridBlock& grid, const Vec3& point) {
  const Vec3 origin{grid.origin[0], grid.origin[1], grid.origin[2]};
  Vec3 clamped = origin;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction = MeshView::AxisDirection(grid, axis);
    const double first = mesh.AxisCoordinate(grid, axis, 0);
    const double last = mesh.AxisCoordinate(grid, axis, grid.points[axis] - 1);
    clamped += direction * Min(Max(first, last), Max(Min(first, last), Dot(point - origin, direction)));
  }
  return clamped;
}

/// The nearest place of the mesh within a distance. The search narrows as it finds places.
GYRE_FN Found FindWithin(const Locator& locator, const Vec3& point, double distance) {
  const MeshView& mesh = locator.solids.mesh;
  Vec3 nearest{kNotANumber, 0, 0};
  const auto consider = [&](const Vec3& place) {
    if (Norm(place - point) <= distance) {
      distance = Norm(place - point);
      nearest = place;
    }
  };
  const auto considerCell = [&](Index c) {
    const Cell cell = mesh.CellAt(c);
    for (int f = 0; f < (mesh.dimension == 3 ? FaceCount(cell) : PieceCount(cell)); ++f) {
      const Face face = mesh.dimension == 3 ? FaceOf(cell, f) : PieceOf(cell, f);
      const Vec3 hub = VertexMean(mesh, face, face.size);
      ForEachFanTriangle(mesh, face, hub, [&](const Vec3& a, const Vec3& b) {
        consider(hub + ClosestPlaceOn({{Vec3{}, a, b}}, point - hub));
      });
    }
  };
  const auto& tree = locator.tree.tree;
  tree.ForEachPassing([&](Index node) { return tree.boxes[node].Overlaps(Box::Around(point, distance)); },
                      considerCell);
  locator.gridBvh.ForEachOverlap(Box::Around(point, distance),
                                 [&](Index g) { consider(ClampToGrid(mesh, mesh.grids[g], point)); });
  Found found = locator.Find({nearest});
  found.miss += distance;
  return found;
}

void SearchAround(const Locator& locator, const Placements& placed, Span<const Index> chosen,
                  double tolerance) {
  ForEachLong(
      "search around points", chosen.Count(), 256, GYRE_LAMBDA(Index i) {
        placed.Set(chosen[i], FindWithin(locator, placed.points[chosen[i]], tolerance));
      });
}

} // namespace

Buffer<CellLocation> LocatePoints(const DeviceMesh& mesh, const MeshLocator& locator, const SplitMesh* split,
                                  Span<Vec3> points, double tolerance, Span<Fit> fits) {
  Buffer<CellLocation> where = Buffer<CellLocation>::AllBitsSet(points.Size());
  const Placements placed{points, where.Write(), fits};
  // A walk on a surface leaves the straight line, and one in overlapping cells would miss the finer.
  const int rounds = mesh.Dimension() == 3 && !mesh.HasOverlaps() ? kRounds : 0;
  for (int round = 0; round <= rounds; ++round) {
    const bool isLast = round == rounds;
    const Buffer<Index> starts = Select(
        "select starts of runs", points.Count(), GYRE_LAMBDA(Index i) {
          return placed.IsPending(i) && (isLast || i % kRunLength == 0 || !placed.IsPending(i - 1));
        });
    if (starts.Empty()) {
      break;
    }
    SearchFor(locator.Locate(), placed, starts.Read());
    if (!isLast) {
      WithFilteredWalker(split, locator,
                         [&](const auto& walker) { WalkAlongRuns(walker, placed, starts.Read()); });
    }
  }
  if (tolerance > 0) {
    const auto isOutside = GYRE_LAMBDA(Index i) {
      return placed.where[i].cell == kNone;
    };
    SearchAround(locator.Locate(), placed, Select("select points outside", points.Count(), isOutside).Read(),
                 tolerance);
  }
  return where;
}

} // namespace gyre::GYRE_BACKEND
