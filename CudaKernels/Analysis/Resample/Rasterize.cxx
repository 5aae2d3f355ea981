#include "Analysis/Resample/Rasterize.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// One thread tests all the points in a cell's box.
constexpr double kMaxPointsInBox = 4096;

/// The lowest claim on a point wins: a cell that holds it before one that it just misses, and then the first.
using Claim = std::uint32_t;
constexpr Claim kMisses = Claim{1} << 31;
constexpr Claim kUnclaimed = ~Claim{0};

struct Rasterizer {
  SolidWalker<true> walker;
  SampleLattice lattice;
  /// One over the spacing.
  Vec3 density;
  Span<Claim> claims;
  Span<Index> isTooCoarse;

  GYRE_FN void operator()(Index c) const {
    const MeshView& mesh = walker.mesh;
    const Span<const Index> ids = mesh.ListedPointsOf(c);
    Box box;
    ForEachUnrolled<4>(4, [&](int k) { box += Box{mesh.points[ids[k]], mesh.points[ids[k]]}; });
    const Vec3 extent = box.high - box.low;
    const double margin =
        SeedTolerance(mesh, Abs(box.low) + extent, extent[0] + extent[1] + extent[2]).beside;
    Index low[3];
    Index high[3];
    double count = 1;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      // Truncating a number that is not negative rounds it down, and faster than floor() does.
      const auto pointsBefore = [&](double x) {
        const double place = (x - lattice.origin[axis]) * density[axis] - lattice.first[axis] + 1;
        return static_cast<Index>(Min<double>(lattice.counts[axis], Max(0.0, place)));
      };
      low[axis] = pointsBefore(box.low[axis] - margin);
      high[axis] = pointsBefore(box.high[axis] + margin);
      count *= Max(high[axis] - low[axis], 0);
    }
    if (count > kMaxPointsInBox) {
      AtomicStore(isTooCoarse[0], 1);
    } else if (count > 0) {
      ClaimPoints(c, low, high, margin);
    }
  }

  GYRE_FN void ClaimPoints(Index c, const Index (&low)[3], const Index (&high)[3], double margin) const {
    const auto cursor = walker.Open({c, 0});
    const double farOutside = -6 * MaxAbs(cursor.normals) * margin - cursor.slack;
    for (Index k = low[2]; k < high[2] && cursor.volume > cursor.slack; ++k) {
      for (Index j = low[1]; j < high[1]; ++j) {
        for (Index i = low[0]; i < high[0]; ++i) {
          const Vec3 point{lattice.Coordinate(0, i), lattice.Coordinate(1, j), lattice.Coordinate(2, k)};
          const double depth = MinCoordinate(cursor.BarycentricOf(point));
          if (depth >= -cursor.slack || (depth >= farOutside && IsNear(c, point))) {
            AtomicMin(claims[i + lattice.counts[0] * (j + lattice.counts[1] * k)],
                      static_cast<Claim>(c) | (depth >= -cursor.slack ? 0 : kMisses));
          }
        }
      }
    }
  }

  GYRE_COLD_FN bool IsNear(Index c, Vec3 point) const {
    return walker.FindIn(c, point, [&](double length) { return SeedTolerance(walker.mesh, point, length); })
        .Exists();
  }
};

} // namespace

std::optional<Buffer<CellLocation>> RasterizeTetrahedra(DeviceMesh& mesh, const SampleLattice& lattice) {
  const Vec3 density{1 / lattice.spacing[0], 1 / lattice.spacing[1], 1 / lattice.spacing[2]};
  // Only the locator knows of the cracks and overlaps where faces do not match.
  if (!IsFinite(density) || !mesh.Derived<CellKinds>().onlyTetrahedra || mesh.HasParts() ||
      mesh.FaceMortars().exist || mesh.HasOverlaps()) {
    return std::nullopt;
  }
  Buffer<Claim> claimBuffer = Buffer<Claim>::AllBitsSet(lattice.Count());
  Buffer<Index> isTooCoarse = Buffer<Index>::Zeros(1);
  const Rasterizer rasterizer{TetrahedraOf(mesh), lattice, density, claimBuffer.Write(), isTooCoarse.Write()};
  ForEach(
      "rasterize tetrahedra", rasterizer.walker.mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (rasterizer.walker.mesh.IsMesh(c)) {
          rasterizer(c);
        }
      });
  if (DownloadOne(isTooCoarse) != 0) {
    return std::nullopt;
  }
  const Span<const Claim> claims = claimBuffer.Read();
  return Tabulate<CellLocation>(
      "settle claims", claims.Count(), GYRE_LAMBDA(Index i) {
        return CellLocation{claims[i] == kUnclaimed ? kNone : static_cast<Index>(claims[i] & ~kMisses), 0};
      });
}

} // namespace gyre::GYRE_BACKEND
