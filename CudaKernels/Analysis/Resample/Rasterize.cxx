#include "Analysis/Resample/Rasterize.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// One thread tests all the points in a cell's box.
constexpr float kMaxPointsInBox = 4096;

/// The lowest claim on a point wins: a cell that holds it before one that it just misses, and then the first.
using Claim = std::uint32_t;
constexpr Claim kMisses = Claim{1} << 31;
constexpr Claim kUnclaimed = ~Claim{0};

using Place = Tuple<Index, 3>;

/// The lattice's points from `low` up to `high`, without that.
struct IndexBox {
  Place low;
  Place high;

  template <class Visit>
  GYRE_FN void ForEach(const Visit& visit) const {
    for (Index k = low[2]; k < high[2]; ++k) {
      for (Index j = low[1]; j < high[1]; ++j) {
        for (Index i = low[0]; i < high[0]; ++i) {
          visit(Place{{i, j, k}});
        }
      }
    }
  }
};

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
    const Vec3 start{lattice.Coordinate(0, 0), lattice.Coordinate(1, 0), lattice.Coordinate(2, 0)};
    const Vec3 pad{margin, margin, margin};
    if (IndexBox inside; FindPointsIn(box.low - start - pad, box.high - start + pad, density, inside)) {
      const auto cursor = walker.Open({c, 0});
      inside.ForEach([&](const Place& at) { ClaimExactly(cursor, at, margin); });
    }
  }

  /// The corners are offsets from the first point. Returns false for no points, or too many.
  template <class Real>
  GYRE_FN bool FindPointsIn(const Vec<3, Real>& low, const Vec<3, Real>& high, const Vec<3, Real>& perSpacing,
                            IndexBox& inside) const {
    float count = 1;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      // Truncating a number that is not negative rounds it down, and faster than floor() does.
      const auto pointsBefore = [&](Real x) {
        const Real place =
            Min(static_cast<Real>(lattice.counts[axis]), Max<Real>(0, x * perSpacing[axis] + 1));
        return Min(static_cast<Index>(place), lattice.counts[axis]);
      };
      inside.low[axis] = pointsBefore(low[axis]);
      inside.high[axis] = pointsBefore(high[axis]);
      count *= static_cast<float>(Max(inside.high[axis] - inside.low[axis], 0));
    }
    if (count > kMaxPointsInBox) {
      AtomicStore(isTooCoarse[0], 1);
    }
    return count > 0 && count <= kMaxPointsInBox;
  }

  GYRE_FN void Stake(const Place& at, Claim claim) const {
    AtomicMin(claims[at[0] + lattice.counts[0] * (at[1] + lattice.counts[1] * at[2])], claim);
  }

  /// `margin` bounds how far outside a point may lie.
  GYRE_FN void ClaimExactly(const SolidWalker<true>::Cursor& cursor, const Place& at, double margin) const {
    const Vec3 point{lattice.Coordinate(0, at[0]), lattice.Coordinate(1, at[1]),
                     lattice.Coordinate(2, at[2])};
    const double depth = MinCoordinate(cursor.BarycentricOf(point));
    const bool isInside = depth >= -cursor.slack;
    const Index c = cursor.where.cell;
    if (cursor.volume > cursor.slack &&
        (isInside || (depth >= -6 * MaxAbs(cursor.normals) * margin - cursor.slack && IsNear(c, point)))) {
      Stake(at, static_cast<Claim>(c) | (isInside ? 0 : kMisses));
    }
  }

  GYRE_COLD_FN bool IsNear(Index c, Vec3 point) const {
    return walker.FindIn(c, point, [&](double length) { return SeedTolerance(walker.mesh, point, length); })
        .Exists();
  }
};

/// Decides in single precision, but for the points that are near a face.
struct SingleRasterizer {
  Rasterizer exact;
  SingleSolidWalker<true> walker;
  /// Entry i has coordinate i along each axis.
  Span<const SplitPoint> ticks;
  Vec3f density;
  /// At least SeedTolerance() anywhere in the lattice, less the share of that which follows the cell's
  /// length.
  float tolerance;

  GYRE_FN void operator()(Index c) const {
    // It covers the rounding of the offsets.
    constexpr float kRounding = 1e-6F;
    const Index* ids = walker.exact.TetrahedronAt(c);
    Vec3f low = walker.points[ids[0]] - ticks[0];
    Vec3f high = low;
    GYRE_UNROLL
    for (int k = 1; k < 4; ++k) {
      const Vec3f offset = walker.points[ids[k]] - ticks[0];
      low = {Min(low[0], offset[0]), Min(low[1], offset[1]), Min(low[2], offset[2])};
      high = {Max(high[0], offset[0]), Max(high[1], offset[1]), Max(high[2], offset[2])};
    }
    const float length = SumOf(high - low);
    const float margin = Min(tolerance, 0.01F * length) + kRounding * (length + MaxAbs(high));
    const Vec3f pad{margin, margin, margin};
    if (IndexBox inside; exact.FindPointsIn(low - pad, high + pad, density, inside)) {
      const auto cursor = walker.Open({c, 0});
      inside.ForEach([&](const Place& at) {
        const SplitPoint point{{ticks[at[0]].high[0], ticks[at[1]].high[1], ticks[at[2]].high[2]},
                               {ticks[at[0]].low[0], ticks[at[1]].low[1], ticks[at[2]].low[2]}};
        if (walker.Holds(cursor, point)) {
          exact.Stake(at, static_cast<Claim>(c));
        } else if (!walker.Misses(cursor, point, margin)) {
          ClaimExactly(c, at, margin);
        }
      });
    }
  }

  GYRE_COLD_FN void ClaimExactly(Index c, Place at, double margin) const {
    exact.ClaimExactly(exact.walker.Open({c, 0}), at, margin);
  }
};

template <class Claimant>
void Rasterize(const MeshView& mesh, const Claimant& claimant) {
  ForEach(
      "rasterize tetrahedra", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (mesh.IsMesh(c)) {
          claimant(c);
        }
      });
}

void RasterizeInSingle(const Rasterizer& exact, const SplitMesh& split) {
  const SingleSolidWalker<true> walker = split.Beside(exact.walker);
  const SampleLattice& lattice = exact.lattice;
  std::vector<SplitPoint> ticks(std::max({lattice.counts[0], lattice.counts[1], lattice.counts[2], 1}));
  for (Index i = 0; i < static_cast<Index>(ticks.size()); ++i) {
    ticks[i] = walker.PointAt({lattice.Coordinate(0, i), lattice.Coordinate(1, i), lattice.Coordinate(2, i)});
  }
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    farthest = std::max({farthest, std::fabs(lattice.Coordinate(axis, 0)),
                         std::fabs(lattice.Coordinate(axis, lattice.counts[axis]))});
  }
  const Buffer<SplitPoint> tickBuffer = Upload(ticks);
  Rasterize(exact.walker.mesh,
            SingleRasterizer{exact, walker, tickBuffer.Read(), Converted<float>(exact.density),
                             static_cast<float>(2.1 * kSeedRoundoff * farthest)});
}

} // namespace

std::optional<Buffer<CellLocation>> RasterizeTetrahedra(DeviceMesh& mesh, const SplitMesh* split,
                                                        const SampleLattice& lattice) {
  const Vec3 density{1 / lattice.spacing[0], 1 / lattice.spacing[1], 1 / lattice.spacing[2]};
  // Only the locator knows of the cracks and overlaps where faces do not match.
  if (!IsFinite(density) || !mesh.Derived<CellKinds>().onlyTetrahedra || mesh.HasParts() ||
      mesh.FaceMortars().exist || mesh.HasOverlaps()) {
    return std::nullopt;
  }
  Buffer<Claim> claimBuffer = Buffer<Claim>::AllBitsSet(lattice.Count());
  Buffer<Index> isTooCoarse = Buffer<Index>::Zeros(1);
  const Rasterizer rasterizer{TetrahedraOf(mesh), lattice, density, claimBuffer.Write(), isTooCoarse.Write()};
  // Beyond these, a float could not hold the density.
  if (split != nullptr && MaxAbs(density) < 1e15 &&
      MaxAbs(Vec3{lattice.spacing[0], lattice.spacing[1], lattice.spacing[2]}) < 1e15) {
    RasterizeInSingle(rasterizer, *split);
  } else {
    Rasterize(rasterizer.walker.mesh, rasterizer);
  }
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
