#include "Toolkit/Surface/Denoise.h"

#include "Toolkit/Surface/Clusters.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The windows' radius doubles from one level to the next. A point tries at most this many levels.
constexpr int kMaxWindows = 8;
/// A point may start this many levels above or below that of the geometric mean of the edge lengths.
constexpr int kLevelsFromMean = 12;
constexpr int kCostOfWindow = 8;

/// The mean squared difference between two estimates' principal curvatures.
GYRE_FN double SquaredChange(const Curvature& a, const Curvature& b) {
  const double ofMean = a.mean - b.mean;
  const double ofSpread = a.Spread() - b.Spread();
  return ofMean * ofMean + ofSpread * ofSpread;
}

/// The umbrella operator: the neighbours' mean value, minus the point's own.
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

/// The longest edge in the two-ring. So a point amid tiny triangles, where an isosurface grazes a grid node,
/// gets the scale of its surroundings.
GYRE_FN double LongestEdgeNear(const TriangleMeshView& mesh, Span<const PointFrame> frames, Index p) {
  double squared = 0;
  mesh.ForEachNeighbour(p, [&](Index q, Index) { squared = Max(squared, SquaredNorm(frames[q].along)); });
  return std::sqrt(squared);
}

/// 1 at each own point near which the mean curvature is not smooth, by its fourth difference.
Buffer<std::uint8_t> MarkRough(const TriangleMeshView& mesh, const TriangleOwners& owners,
                               Span<const PointFrame> frames, Span<const Curvature> curvatures) {
  constexpr double kRoughShare = 0.005;
  // In radians along an edge. Less than this is rounding on a plane.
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
        return isRough && owners.OwnsPoint(mesh, p) && std::isfinite(curvatures[p].mean) &&
               SquaredNorm(curvatures[p].normal) > 0;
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
  /// Returns false where the window wraps round the surface, or its clusters are collinear.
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
    const Vec3 x = Perpendicular(up);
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

/// The state of a point's search for its window size.
struct ScaleSearch {
  /// The last two fits.
  Curvature narrower;
  Curvature wider;
  /// SquaredChange() from the two-ring fit to the first window, and those of the last two doublings.
  double firstChange;
  double previousChange;
  double change;
  Index firstLevel;
  /// The number of windows fitted so far, or kNone once the search has stopped.
  Index windows;

  GYRE_FN bool IsOn(int level) const { return windows != kNone && firstLevel <= level; }
  /// Noise in a curvature falls fourfold or more with each doubling. This asks for twofold, squared.
  GYRE_FN double AllowedChange() const { return std::ldexp(firstChange, 2 * (1 - windows)); }
};

/// Area-weighted votes of the points in a window, on whether their change of curvature is noise.
struct NoiseVotes {
  double all;
  double searching;
  double forNoise;
  double againstNoise;
  double forWider;
  double firstChanges;
  double allowedChanges;

  GYRE_HOST_FN void Add(const NoiseVotes& other, double weight) {
    all += other.all * weight;
    searching += other.searching * weight;
    forNoise += other.forNoise * weight;
    againstNoise += other.againstNoise * weight;
    forWider += other.forWider * weight;
    firstChanges += other.firstChanges * weight;
    allowedChanges += other.allowedChanges * weight;
  }

  GYRE_HOST_FN NoiseVotes& operator+=(const NoiseVotes& other) {
    Add(other, 1);
    return *this;
  }

  GYRE_FN bool FindNoise() const { return 2 * forNoise > all; }
  GYRE_FN bool Widen() const { return FindNoise() && 2 * forWider > all; }
  GYRE_FN bool Stop() const { return 2 * againstNoise >= all; }
  /// A feature amid noise changes by more than the noise around it may.
  GYRE_FN bool IsFeature(double change) const {
    constexpr double kMaxExcess = 4;
    return 2 * searching > all && change * searching > kMaxExcess * allowedChanges;
  }
  /// Whether noise like that around could have put a point's curvature this far off.
  GYRE_FN bool Explain(double change) const {
    constexpr double kMaxDeviations = 8;
    return change * searching < kMaxDeviations * kMaxDeviations * firstChanges;
  }
};

GYRE_FN NoiseVotes VoteOf(const ScaleSearch& search) {
  if (search.windows < 2) {
    // A point that has stopped is against, and one with too few fits abstains.
    return {1, 0, 0, search.windows == kNone ? 1.0 : 0.0, 0, 0, 0};
  }
  const double isNoise = search.change < search.AllowedChange() ? 1 : 0;
  const double hasFallen = search.change < search.previousChange ? 1 : 0;
  return {1, 1, isNoise, 1 - isNoise, hasFallen, search.firstChange, search.AllowedChange()};
}

void FitWindows(const TriangleMeshView& mesh, const Windows& windows, int level, Span<ScaleSearch> searches) {
  ForEachLong(
      "fit windows", searches.Count(), kCostOfWindow, GYRE_LAMBDA(Index p) {
        ScaleSearch& search = searches[p];
        if (search.IsOn(level)) {
          search.narrower = search.wider;
          const bool fits = windows.Fit(p, mesh.points[p], search.narrower.normal, search.wider);
          search.previousChange = search.change;
          search.change = SquaredChange(search.narrower, search.wider);
          search.firstChange = search.windows == 0 ? search.change : search.firstChange;
          search.windows = fits && search.windows < kMaxWindows ? search.windows + 1 : kNone;
        }
      });
}

Buffer<NoiseVotes> CollectVotes(const Clusters& clusters, Span<const SurfacePatch> ofPoints,
                                Span<const ScaleSearch> searches) {
  const ListsView<Index> members = clusters.members.Read();
  return clusters.SumOfParts(Tabulate<NoiseVotes>(
      "collect votes", members.offsets.Count() - 1, GYRE_LAMBDA(Index part) {
        NoiseVotes sum{};
        for (const Index p : members[part]) {
          sum.Add(VoteOf(searches[p]), ofPoints[p].area);
        }
        return sum;
      }));
}

/// Takes the narrower window where the votes in the wider one say so.
void ChooseWindows(const TriangleMeshView& mesh, const Windows& narrower, const Windows& wider,
                   Span<const NoiseVotes> votes, Span<ScaleSearch> searches, Span<Curvature> curvatures) {
  ForEachLong(
      "choose windows", searches.Count(), kCostOfWindow, GYRE_LAMBDA(Index p) {
        ScaleSearch& search = searches[p];
        if (search.windows == 0 || search.windows == 1) {
          return;
        }
        const Vec3 point = mesh.points[p];
        const Vec3 normal = curvatures[p].normal;
        NoiseVotes sum{};
        for (const Index other : wider.NearbyAt(p)) {
          sum.Add(votes[other], wider.WeightOf(other, point, normal));
        }
        if (search.windows != kNone) {
          search.windows = sum.Stop() || sum.IsFeature(search.change) ? kNone : search.windows;
          curvatures[p] = search.windows != kNone && sum.Widen() ? search.narrower : curvatures[p];
          return;
        }
        // Where an isosurface runs along its grid, its noise is a few kinks in a smooth cap. That stops a
        // search, until the windows reach past the cap.
        Curvature narrow;
        Curvature wide;
        if (sum.FindNoise() && narrower.Fit(p, point, normal, narrow) && wider.Fit(p, point, normal, wide) &&
            !sum.IsFeature(SquaredChange(narrow, wide)) &&
            sum.Explain(SquaredChange(narrow, curvatures[p]))) {
          curvatures[p] = narrow;
        }
      });
}

/// 1 at the points that need a window at this level: those still searching, or all if those are many.
Buffer<std::uint8_t> MarkWanted(const TriangleMeshView& mesh, const SurfaceShare& share,
                                Span<const ScaleSearch> searches, int level) {
  constexpr double kManyIsOneIn = 10;
  const TriangleOwners owners = share.Owners();
  const auto countAt = GYRE_LAMBDA(Index p) {
    return Vec<2>{searches[p].IsOn(level) ? 1.0 : 0.0, owners.OwnsPoint(mesh, p) ? 1.0 : 0.0};
  };
  const Vec<2> counts =
      share.Total(Reduce("count active points", searches.Count(), Vec<2>{}, countAt, Plus()), Plus());
  const bool areMany = counts[0] * kManyIsOneIn > counts[1];
  return Tabulate<std::uint8_t>(
      "mark active points", searches.Count(),
      GYRE_LAMBDA(Index p) { return areMany ? owners.OwnsPoint(mesh, p) : searches[p].IsOn(level); });
}

} // namespace

void Denoise(const TriangleMeshView& mesh, const SurfaceShare& share, Span<const PointFrame> frames,
             Span<Curvature> curvatures) {
  // In units of the longest edge near a point: the minimum radius of its first window, and that radius at a
  // point of mean edge length.
  constexpr double kMinRadius = 1.4;
  constexpr double kMeanRadius = 2.1;
  const Buffer<std::uint8_t> roughBuffer = MarkRough(mesh, share.Owners(), frames, curvatures);
  const Span<const std::uint8_t> isRough = roughBuffer.Read();
  const auto edgeAt = GYRE_LAMBDA(Index p) {
    return isRough[p] != 0 ? Vec<2>{std::log2(LongestEdgeNear(mesh, frames, p)), 1} : Vec<2>{};
  };
  const Vec<2> sums =
      share.Total(Reduce("average edge lengths", mesh.PointCount(), Vec<2>{}, edgeAt, Plus()), Plus());
  if (sums[1] == 0) {
    return;
  }
  const double meanRadius = kMeanRadius * std::exp2(sums[0] / sums[1]);
  Buffer<ScaleSearch> searchBuffer = Tabulate<ScaleSearch>(
      "start scale searches", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const double level = std::ceil(std::log2(kMinRadius * LongestEdgeNear(mesh, frames, p) / meanRadius));
        const bool starts = isRough[p] != 0 && std::fabs(level) <= kLevelsFromMean;
        return ScaleSearch{
            {}, curvatures[p], 0, 0, 0, starts ? static_cast<Index>(level) : 0, starts ? 0 : kNone};
      });
  const Span<ScaleSearch> searches = searchBuffer.Write();
  const ClusterBasis basis(mesh, share);
  Clusters previous;
  for (int level = -kLevelsFromMean; level <= kLevelsFromMean + kMaxWindows; ++level) {
    // Skips to the lowest level at which some point is searching.
    const auto depthAt = GYRE_LAMBDA(Index p) {
      return searches[p].windows == kNone ? -kMaxIndex : -Max<Index>(level, searches[p].firstLevel);
    };
    level = -share.Total(
        Reduce<Index>("find the next level", searches.Count(), -kMaxIndex, depthAt, Maximum()), Maximum());
    if (level == kMaxIndex) {
      return;
    }
    Clusters clusters = ClusterPoints(mesh, share, basis, std::ldexp(meanRadius, level),
                                      MarkWanted(mesh, share, searches, level).Read());
    FitWindows(mesh, Windows(clusters), level, searches);
    if (previous.radius > 0) {
      ChooseWindows(mesh, Windows(previous), Windows(clusters),
                    CollectVotes(clusters, basis.patches.Read(), searches).Read(), searches, curvatures);
    }
    previous = std::move(clusters);
  }
}

} // namespace gyre::GYRE_BACKEND
