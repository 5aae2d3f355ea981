#include "Toolkit/Surface/Denoise.h"

#include "Toolkit/Surface/Patches.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Windows have the radii of a ladder, each twice the one before. A point climbs at most this many rungs.
constexpr int kMaxWindows = 8;
/// The ladder reaches this many rungs above and below that of the usual point.
constexpr int kRungsFromUsual = 12;
constexpr int kCostOfWindow = 8;

/// Between the principal curvatures.
GYRE_FN double SquaredChange(const Curvature& a, const Curvature& b) {
  const double ofMean = a.mean - b.mean;
  const double ofSpread = a.Spread() - b.Spread();
  return ofMean * ofMean + ofSpread * ofSpread;
}

/// The neighbours' mean value, less the point's own.
template <class ValueAt>
GYRE_FN double UmbrellaAt(const TriangleMeshView& mesh, Index p, const ValueAt& valueAt) {
  double sum = 0;
  int count = 0;
  mesh.ForEachNeighbour(p, [&](Index q, Index) {
    sum += valueAt(q);
    ++count;
  });
  return sum / count - valueAt(p);
}

/// In two rings. A point amid tiny triangles, where an isosurface grazes a node, has the scale of the others.
GYRE_FN double LongestEdgeNear(const TriangleMeshView& mesh, Span<const PointFrame> frames, Index p) {
  double squared = 0;
  mesh.ForEachNeighbour(p, [&](Index q, Index) { squared = Max(squared, SquaredNorm(frames[q].along)); });
  return std::sqrt(squared);
}

/// 1 at each point near which the mean curvature is not smooth, by its fourth difference.
Buffer<std::uint8_t> MarkRough(const TriangleMeshView& mesh, Span<const PointFrame> frames,
                               Span<const Curvature> curvatures) {
  constexpr double kRoughShare = 0.005;
  // In radians along an edge. Less is the rounding of a plane.
  constexpr double kNegligibleTurn = 1e-7;
  const Buffer<double> excessBuffer = Tabulate<double>(
      "compare curvatures", mesh.PointCount(),
      GYRE_LAMBDA(Index p) { return UmbrellaAt(mesh, p, [&](Index q) { return curvatures[q].mean; }); });
  const Span<const double> excesses = excessBuffer.Read();
  const Buffer<std::uint8_t> markBuffer = Tabulate<std::uint8_t>(
      "find rough points", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const Curvature& own = curvatures[p];
        return std::fabs(UmbrellaAt(mesh, p, [&](Index q) { return excesses[q]; })) >
               kRoughShare * (std::fabs(own.mean) + own.Spread()) + kNegligibleTurn / Norm(frames[p].along);
      });
  const Span<const std::uint8_t> marks = markBuffer.Read();
  return Tabulate<std::uint8_t>(
      "widen rough places", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        bool isRough = marks[p] != 0;
        mesh.ForEachNeighbour(p, [&](Index q, Index) { isRough = isRough || marks[q] != 0; });
        return isRough && std::isfinite(curvatures[p].mean) && SquaredNorm(curvatures[p].normal) > 0;
      });
}

struct Windows {
  Span<const SurfacePatch> patches;
  Span<const Index> clusterOf;
  ListsView<Index> nearby;
  double radius;

  explicit Windows(const Clusters& clusters)
      : patches(clusters.patches.Read()), clusterOf(clusters.ofPoints.Read()), nearby(clusters.nearby.Read()),
        radius(clusters.radius) {}

  GYRE_FN Span<const Index> NearbyAt(Index p) const { return nearby[clusterOf[p]]; }

  /// The biweight kernel. Clusters that face away are another sheet.
  GYRE_FN double WeightOf(Index cluster, const Vec3& centre, const Vec3& normal) const {
    const SurfacePatch& patch = patches[cluster];
    const double nearness = Max(0.0, 1 - SquaredNorm((patch.centroid - centre) / radius));
    return nearness * nearness * Min(1.0, Max(0.0, 4 * Dot(patch.normal, normal)));
  }

  /// The shape operator as the slope of the normals against position (Rusinkiewicz 2004), here of clusters
  /// and not of a triangle's corners. Slivers count by their area, and spheres and cylinders have no bias.
  /// Returns false where the window wraps round the surface, or is all in a line.
  GYRE_FN bool Fit(Index p, const Vec3& centre, const Vec3& normal, Curvature& result) const {
    constexpr double kMinMeanNormal = 0.7;
    constexpr double kMinRoundness = 0.02;
    double total = 0;
    Vec3 meanOffset{};
    Vec3 meanNormal{};
    Tuple<Vec3, 3> offsetMoments{};
    Tuple<Vec3, 3> normalMoments{};
    for (const Index other : NearbyAt(p)) {
      if (const double weight = WeightOf(other, centre, normal) * patches[other].area; weight > 0) {
        const Vec3 offset = patches[other].centroid - centre;
        total += weight;
        meanOffset += offset * weight;
        meanNormal += patches[other].normal * weight;
        GYRE_UNROLL
        for (int k = 0; k < 3; ++k) {
          offsetMoments[k] += offset * (weight * offset[k]);
          normalMoments[k] += patches[other].normal * (weight * offset[k]);
        }
      }
    }
    meanOffset = meanOffset / total;
    meanNormal = meanNormal / total;
    const Vec3 up = Normalized(meanNormal);
    const Vec3 x = Normalized(Cross(up, std::fabs(up[0]) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    const Vec3 y = Cross(up, x);
    const auto covariance = [&](const Tuple<Vec3, 3>& moments, const Vec3& mean, const Vec3& along) {
      return (moments[0] * along[0] + moments[1] * along[1] + moments[2] * along[2]) / total -
             mean * Dot(meanOffset, along);
    };
    const double xx = Dot(covariance(offsetMoments, meanOffset, x), x);
    const double xy = Dot(covariance(offsetMoments, meanOffset, x), y);
    const double yy = Dot(covariance(offsetMoments, meanOffset, y), y);
    const double determinant = xx * yy - xy * xy;
    const Vec3 withX = covariance(normalMoments, meanNormal, x);
    const Vec3 withY = covariance(normalMoments, meanNormal, y);
    const Vec3 slopeX = (withX * yy - withY * xy) / determinant;
    const Vec3 slopeY = (withY * xx - withX * xy) / determinant;
    const double twist = 0.5 * (Dot(slopeX, y) + Dot(slopeY, x));
    const Vec3 shift = slopeX * Dot(meanOffset, x) + slopeY * Dot(meanOffset, y);
    const Vec3 tilt = x * Dot(shift, x) + y * Dot(shift, y);
    result = {Normalized(up * std::sqrt(Max(0.0, 1 - SquaredNorm(tilt))) - tilt),
              0.5 * (Dot(slopeX, x) + Dot(slopeY, y)), Dot(slopeX, x) * Dot(slopeY, y) - twist * twist, 0};
    return Norm(meanNormal) > kMinMeanNormal && determinant > kMinRoundness * (xx + yy) * (xx + yy);
  }
};

/// A point's way up the ladder.
struct Climb {
  /// Its last two fits.
  Curvature narrower;
  Curvature wider;
  /// SquaredChange() from the rings to the first window, and those of the last two doublings.
  double firstChange;
  double previousChange;
  double change;
  Index firstRung;
  /// The windows fitted so far; kNone once it has stopped.
  Index windows;

  GYRE_FN bool IsOn(int rung) const { return windows != kNone && firstRung <= rung; }
  /// Noise in a curvature falls fourfold or more with each doubling. This asks for twofold, squared.
  GYRE_FN double AllowedChange() const { return std::ldexp(firstChange, 2 * (1 - windows)); }
};

/// Sums by area.
struct NoiseVotes {
  double all;
  double climbing;
  double forNoise;
  double againstNoise;
  double forWider;
  double firstChanges;
  double allowedChanges;

  GYRE_FN void Add(const NoiseVotes& other, double weight) {
    all += other.all * weight;
    climbing += other.climbing * weight;
    forNoise += other.forNoise * weight;
    againstNoise += other.againstNoise * weight;
    forWider += other.forWider * weight;
    firstChanges += other.firstChanges * weight;
    allowedChanges += other.allowedChanges * weight;
  }

  GYRE_FN bool FindNoise() const { return 2 * forNoise > all; }
  GYRE_FN bool Widen() const { return FindNoise() && 2 * forWider > all; }
  GYRE_FN bool Stop() const { return 2 * againstNoise >= all; }
  /// A feature amid noise changes by more than the noise around it may.
  GYRE_FN bool IsFeature(double change) const {
    constexpr double kMaxExcess = 4;
    return 2 * climbing > all && change * climbing > kMaxExcess * allowedChanges;
  }
  /// Whether noise like that around could have put a point's curvature this far off.
  GYRE_FN bool Explain(double change) const {
    constexpr double kMaxDeviations = 8;
    return change * climbing < kMaxDeviations * kMaxDeviations * firstChanges;
  }
};

GYRE_FN NoiseVotes VoteOf(const Climb& climb) {
  if (climb.windows < 2) {
    // A point that has stopped is against, and one with too few fits abstains.
    return {1, 0, 0, climb.windows == kNone ? 1.0 : 0.0, 0, 0, 0};
  }
  const double isNoise = climb.change < climb.AllowedChange() ? 1 : 0;
  const double hasFallen = climb.change < climb.previousChange ? 1 : 0;
  return {1, 1, isNoise, 1 - isNoise, hasFallen, climb.firstChange, climb.AllowedChange()};
}

void FitWindows(const TriangleMeshView& mesh, const Windows& windows, int rung, Span<Climb> climbs) {
  ForEachLong(
      "fit windows", climbs.Count(), kCostOfWindow, GYRE_LAMBDA(Index p) {
        Climb& climb = climbs[p];
        if (climb.IsOn(rung)) {
          climb.narrower = climb.wider;
          const bool fits = windows.Fit(p, mesh.points[p], climb.narrower.normal, climb.wider);
          climb.previousChange = climb.change;
          climb.change = SquaredChange(climb.narrower, climb.wider);
          climb.firstChange = climb.windows == 0 ? climb.change : climb.firstChange;
          climb.windows = fits && climb.windows < kMaxWindows ? climb.windows + 1 : kNone;
        }
      });
}

Buffer<NoiseVotes> CollectVotes(const Clusters& clusters, Span<const SurfacePatch> ofPoints,
                                Span<const Climb> climbs) {
  const ListsView<Index> members = clusters.members.Read();
  return Tabulate<NoiseVotes>(
      "collect votes", clusters.patches.Count(), GYRE_LAMBDA(Index c) {
        NoiseVotes sum{};
        for (const Index p : members[c]) {
          sum.Add(VoteOf(climbs[p]), ofPoints[p].area);
        }
        return sum;
      });
}

/// Takes the narrower window where the votes in the wider one say so.
void ChooseWindows(const TriangleMeshView& mesh, const Windows& narrower, const Windows& wider,
                   Span<const NoiseVotes> votes, Span<Climb> climbs, Span<Curvature> curvatures) {
  ForEachLong(
      "choose windows", climbs.Count(), kCostOfWindow, GYRE_LAMBDA(Index p) {
        Climb& climb = climbs[p];
        if (climb.windows == 0 || climb.windows == 1) {
          return;
        }
        const Vec3 point = mesh.points[p];
        const Vec3 normal = curvatures[p].normal;
        NoiseVotes sum{};
        for (const Index other : wider.NearbyAt(p)) {
          sum.Add(votes[other], wider.WeightOf(other, point, normal));
        }
        if (climb.windows != kNone) {
          climb.windows = sum.Stop() || sum.IsFeature(climb.change) ? kNone : climb.windows;
          curvatures[p] = climb.windows != kNone && sum.Widen() ? climb.narrower : curvatures[p];
          return;
        }
        // Where an isosurface runs along its grid, its noise is a few kinks in a smooth cap. That stops a
        // climb, until the windows reach past the cap.
        Curvature narrow;
        Curvature wide;
        if (sum.FindNoise() && narrower.Fit(p, point, normal, narrow) && wider.Fit(p, point, normal, wide) &&
            !sum.IsFeature(SquaredChange(narrow, wide)) &&
            sum.Explain(SquaredChange(narrow, curvatures[p]))) {
          curvatures[p] = narrow;
        }
      });
}

/// 1 at the points that need a window on this rung: its climbers, or all where those are many.
Buffer<std::uint8_t> MarkWanted(Span<const Climb> climbs, int rung) {
  constexpr Index kManyIsOneIn = 10;
  const auto isOn = GYRE_LAMBDA(Index p) {
    return climbs[p].IsOn(rung);
  };
  const bool areMany = CountIf("count climbers", climbs.Count(), isOn) > climbs.Count() / kManyIsOneIn;
  return Tabulate<std::uint8_t>(
      "mark climbers", climbs.Count(), GYRE_LAMBDA(Index p) { return areMany || isOn(p); });
}

} // namespace

void Denoise(const TriangleMeshView& mesh, Span<const PointFrame> frames, Span<Curvature> curvatures) {
  // Of the longest edge near a point: the least radius of its first window, and that of the usual point's.
  constexpr double kMinRadius = 1.4;
  constexpr double kUsualRadius = 2.1;
  const Buffer<std::uint8_t> roughBuffer = MarkRough(mesh, frames, curvatures);
  const Span<const std::uint8_t> isRough = roughBuffer.Read();
  const auto edgeAt = GYRE_LAMBDA(Index p) {
    return isRough[p] != 0 ? Vec<2>{std::log2(LongestEdgeNear(mesh, frames, p)), 1} : Vec<2>{};
  };
  const Vec<2> sums = Reduce("find the usual edge", mesh.PointCount(), Vec<2>{}, edgeAt, Plus());
  if (sums[1] == 0) {
    return;
  }
  const double usualRadius = kUsualRadius * std::exp2(sums[0] / sums[1]);
  Buffer<Climb> climbBuffer = Tabulate<Climb>(
      "start climbs", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const double rung = std::ceil(std::log2(kMinRadius * LongestEdgeNear(mesh, frames, p) / usualRadius));
        const bool climbs = isRough[p] != 0 && std::fabs(rung) <= kRungsFromUsual;
        return Climb{{}, curvatures[p], 0, 0, 0, climbs ? static_cast<Index>(rung) : 0, climbs ? 0 : kNone};
      });
  const Span<Climb> climbs = climbBuffer.Write();
  const Buffer<SurfacePatch> ofPoints = PatchesOfPoints(mesh);
  const Components pieces(mesh);
  Clusters previous;
  for (int rung = -kRungsFromUsual; rung <= kRungsFromUsual + kMaxWindows; ++rung) {
    // The lowest rung from this one on that has a point.
    const auto depthAt = GYRE_LAMBDA(Index p) {
      return climbs[p].windows == kNone ? -kMaxIndex : -Max<Index>(rung, climbs[p].firstRung);
    };
    rung = -Reduce<Index>("find the next rung", climbs.Count(), -kMaxIndex, depthAt, Maximum());
    if (rung == kMaxIndex) {
      return;
    }
    Clusters clusters = ClusterPoints(mesh, ofPoints.Read(), pieces.roots.Read(),
                                      std::ldexp(usualRadius, rung), MarkWanted(climbs, rung).Read());
    FitWindows(mesh, Windows(clusters), rung, climbs);
    if (!previous.patches.Empty()) {
      ChooseWindows(mesh, Windows(previous), Windows(clusters),
                    CollectVotes(clusters, ofPoints.Read(), climbs).Read(), climbs, curvatures);
    }
    previous = std::move(clusters);
  }
}

} // namespace gyre::GYRE_BACKEND
