#include "Analysis/VortexCores/Size/Rings.h"

#include "Analysis/VortexCores/Size/SwirlProfile.h"
#include "Mesh/Locate/Folding.h"

// The rings are sampled along spokes, since a walk outward costs far less than a search for each sample, and
// stops at a wall. Every rank has all the profiles of a batch, and samples the parts of the rings that lie in
// its cells.

namespace gyre::GYRE_BACKEND {
namespace {

/// Each is a bit of a word. A line is averaged along its length too, and so needs fewer.
constexpr int kSpokesOfCentre = 64;
constexpr int kSpokesOfLine = 16;
/// A ring with a smaller share of its samples ends the profile.
constexpr double kLeastCoverage = 0.33;
constexpr int kRingsInRound = 6;
constexpr int kMaxRounds = 24;
constexpr Index kPointsInBatch = 1 << 13;

/// A core point, as the rank that has its cell finds it.
struct Hub {
  Vec3 velocity;
  double cellLength;
  double shortestEdge;
};

struct Wheel {
  Axis axis;
  /// The hub's velocity is taken off, so that a stream cancels on a part of a ring too.
  Vec3 velocity;
  SwirlProfile profile;
  /// The spokes that have met a wall.
  std::uint64_t blocked;
  /// The first ring that has lacked a sample.
  std::int64_t firstCutRing;

  GYRE_FN Vec3 Spoke(int k, int spokes) const {
    // Spokes along a mesh's planes would leave it to rounding which cells they pass.
    const Vec3 first =
        Normalized(Cross(axis.direction, Vec3{0.5698402909980532, 0.7548776662466927, 0.3247179572447460}));
    const double angle = 2 * kPi * k / spokes;
    return first * std::cos(angle) + Cross(axis.direction, first) * std::sin(angle);
  }
};

/// What one round works on. Sample i is ring i % kRingsInRound of spoke i / kRingsInRound.
struct Round {
  Span<Wheel> wheels;
  /// For each spoke of each wheel, where its walk goes on in this rank's cells: at first, at the hub.
  Span<Found> tips;
  Span<const Index> open;
  double unit;
  int spokes;

  GYRE_FN Vec3 PlaceOf(const Wheel& wheel, const Vec3& spoke, int ring) const {
    return wheel.axis.origin + spoke * RadiusOfRing(unit, wheel.profile.nextRing + ring);
  }
};

/// Combines the ranks' lists entry by entry. Collective.
template <class T, class Combine>
Buffer<T> CombineOverRanks(Buffer<T> own, const Combine& combine) {
  return Ranks().Size() == 1 ? std::move(own) : Upload(Ranks().AllReduceEach(Download(own), combine));
}

template <class Walker>
Buffer<Hub> DescribeHubs(const Walker& walker, FieldView<3> velocities, Span<const Found> found) {
  return Tabulate<Hub>(
      "describe hubs", found.Count(), GYRE_LAMBDA(Index i) {
        if (!found[i].Exists()) {
          return Hub{{}, kInfinity, 0};
        }
        return Hub{Interpolate(walker, walker.Open(found[i].where), found[i].point, velocities),
                   found[i].cellLength, ShortestEdge(walker.mesh, walker.mesh.CellAt(found[i].where.cell))};
      });
}

/// The swirl speed at each sample: NaN where this rank has none, and infinite behind a wall.
template <class Walker>
Buffer<double> SampleSpokes(const Walker& walker, const Locator& locator, FieldView<3> velocities,
                            const Round& round, Span<const Rigid> folds) {
  Buffer<double> speedBuffer(round.open.Size() * round.spokes * kRingsInRound);
  const Span<double> speeds = speedBuffer.Write();
  ForEachLong(
      "sample spokes", round.open.Count() * round.spokes, 32, GYRE_LAMBDA(Index i) {
        const Wheel& wheel = round.wheels[round.open[i / round.spokes]];
        const Vec3 spoke = wheel.Spoke(i % round.spokes, round.spokes);
        const Vec3 tangent = Cross(wheel.axis.direction, spoke);
        Found& tip = round.tips[round.open[i / round.spokes] * round.spokes + i % round.spokes];
        bool isBlocked = (wheel.blocked >> (i % round.spokes) & 1) != 0;
        bool isInside = tip.Exists();
        typename Walker::Cursor cursor{};
        if (isInside) {
          cursor = walker.Open(tip.where);
        }
        Vec3 at = tip.point;
        Rigid lastFold;
        for (int ring = 0; ring < kRingsInRound; ++ring) {
          const Index sample = i * kRingsInRound + ring;
          const Rigid fold = folds.Empty() ? Rigid() : folds[sample];
          Vec3 target = fold(round.PlaceOf(wheel, spoke, ring));
          if (isInside && !isBlocked) {
            Exit exit{{}, {}, kNone};
            isInside = (folds.Empty() || AreSame(fold, lastFold, target, tip.cellLength)) &&
                       walker.Walk(cursor, at, target, exit);
            isBlocked =
                !isInside && exit.face != kNone && walker.faceNeighbours.IsWall(cursor.where.cell, exit.face);
          }
          if (!isInside && !isBlocked) {
            if (const Found found = locator.Find({target}); found.Exists()) {
              isInside = true;
              cursor = walker.Open(found.where);
              target = found.point;
            }
          }
          at = target;
          lastFold = fold;
          speeds[sample] = isBlocked ? kInfinity
                           : isInside
                               ? Dot(Interpolate(walker, cursor, at, velocities), fold.linear * tangent) -
                                     Dot(wheel.velocity, tangent)
                               : kNotANumber;
        }
        if (folds.Empty()) {
          tip.where = isInside ? cursor.where : CellLocation{};
          tip.point = at;
        }
      });
  return speedBuffer;
}

Buffer<Rigid> FoldSamples(const MeshLocator& meshLocator, const Round& round) {
  if (!meshLocator.Boundaries().Repeats()) {
    return {};
  }
  const Buffer<Vec3> places = Tabulate<Vec3>(
      "place samples", round.open.Count() * (round.spokes * kRingsInRound), GYRE_LAMBDA(Index i) {
        const Wheel& wheel = round.wheels[round.open[i / (round.spokes * kRingsInRound)]];
        return round.PlaceOf(wheel, wheel.Spoke(i / kRingsInRound % round.spokes, round.spokes),
                             i % kRingsInRound);
      });
  return FoldIntoMesh(meshLocator, places.Read(), true);
}

GYRE_FN double SpeedOf(Span<const double> speeds, int spokes, Index ring, int spoke) {
  return speeds[(ring / kRingsInRound * spokes + spoke) * kRingsInRound + ring % kRingsInRound];
}

void AddRings(const MeshLocator& meshLocator, FieldView<3> velocities, const Round& round) {
  const Buffer<Rigid> folds = FoldSamples(meshLocator, round);
  Buffer<double> speedBuffer;
  meshLocator.WithWalker([&](const auto& walker) {
    speedBuffer = SampleSpokes(walker, meshLocator.Locate(), velocities, round, folds.Read());
  });
  // A sample on a seam counts on the first rank that has it, and a wall on any rank ends a spoke.
  speedBuffer = CombineOverRanks(std::move(speedBuffer),
                                 [](double a, double b) { return std::isnan(a) || b == kInfinity ? b : a; });
  const Span<const double> speeds = speedBuffer.Read();
  ForEach(
      "extend swirl profiles", round.open.Count(), GYRE_LAMBDA(Index i) {
        Wheel& wheel = round.wheels[round.open[i]];
        for (Index ring = i * kRingsInRound; ring < (i + 1) * kRingsInRound && wheel.profile.isComplete == 0;
             ++ring) {
          double sum = 0;
          int found = 0;
          wheel.blocked = 0;
          for (int k = 0; k < round.spokes; ++k) {
            const double speed = SpeedOf(speeds, round.spokes, ring, k);
            sum += std::isfinite(speed) ? speed : 0;
            found += std::isfinite(speed) ? 1 : 0;
            wheel.blocked |= speed == kInfinity ? std::uint64_t{1} << k : 0;
          }
          if (found < round.spokes) {
            wheel.firstCutRing = Min<std::int64_t>(wheel.firstCutRing, wheel.profile.nextRing);
          }
          wheel.profile.Add(found >= kLeastCoverage * round.spokes ? sum / found : kNotANumber);
        }
      });
}

void MeasureBatch(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Axis> axes, int spokes,
                  Span<CoreSize> sizes) {
  const Locator locator = meshLocator.Locate();
  const Buffer<Rigid> hubFoldBuffer =
      meshLocator.Boundaries().Repeats()
          ? FoldIntoMesh(meshLocator,
                         Tabulate<Vec3>(
                             "list hubs", axes.Count(), GYRE_LAMBDA(Index i) { return axes[i].origin; })
                             .Read(),
                         false)
          : Buffer<Rigid>();
  const Span<const Rigid> hubFolds = hubFoldBuffer.Read();
  Buffer<Found> foundBuffer(axes.Size());
  const Span<Found> found = foundBuffer.Write();
  ForEachLong(
      "find hubs", axes.Count(), 32, GYRE_LAMBDA(Index i) {
        found[i] = locator.Find({hubFolds.Empty() ? axes[i].origin : hubFolds[i](axes[i].origin)});
      });
  Buffer<Hub> hubBuffer;
  meshLocator.WithWalker(
      [&](const auto& walker) { hubBuffer = DescribeHubs(walker, velocities, foundBuffer.Read()); });
  // Of the ranks that hold a hub, that with the smallest cell wins.
  hubBuffer = CombineOverRanks(
      std::move(hubBuffer), [](const Hub& a, const Hub& b) { return b.cellLength < a.cellLength ? b : a; });
  const Span<const Hub> hubs = hubBuffer.Read();
  const double unit = Norm(meshLocator.Bounds().high - meshLocator.Bounds().low);
  Buffer<Wheel> wheelBuffer = Tabulate<Wheel>(
      "start swirl profiles", axes.Count(), GYRE_LAMBDA(Index i) {
        const Rigid fold = hubFolds.Empty() ? Rigid() : hubFolds[i];
        const double firstRing =
            std::floor(kRingsPerOctave * std::log2(Max(0.4 * hubs[i].shortestEdge / unit, 1e-9)));
        Wheel wheel{{fold(axes[i].origin), fold.linear * axes[i].direction},
                    hubs[i].velocity,
                    SwirlProfile::From(static_cast<Index>(firstRing)),
                    0,
                    kMaxIndex};
        wheel.profile.isComplete =
            hubs[i].cellLength < kInfinity && SquaredNorm(axes[i].direction) > 0 ? 0 : 1;
        return wheel;
      });
  const Span<Wheel> wheels = wheelBuffer.Write();
  Buffer<Found> tips = Tabulate<Found>(
      "start spokes", axes.Count() * spokes, GYRE_LAMBDA(Index i) { return found[i / spokes]; });
  const auto isOpen = GYRE_LAMBDA(Index i) {
    return wheels[i].profile.isComplete == 0;
  };
  for (int round = 0; round < kMaxRounds; ++round) {
    const Buffer<Index> open = Select("list open profiles", wheels.Count(), isOpen);
    if (!Ranks().Any(!open.Empty())) {
      break;
    }
    AddRings(meshLocator, velocities, {wheels, tips.Write(), open.Read(), unit, spokes});
  }
  ForEach(
      "read swirl profiles", wheels.Count(), GYRE_LAMBDA(Index i) {
        const SwirlProfile& profile = wheels[i].profile;
        const double offset = profile.OffsetOfPeak();
        const double radius = RadiusOfRing(unit, profile.fastestRing + offset);
        const double speed = profile.SpeedAt(offset);
        const bool isWhole = wheels[i].firstCutRing > profile.fastestRing + SwirlProfile::kSide;
        sizes[i] = speed > 0 ? CoreSize{radius, 2 * kPi * radius * speed, isWhole ? 1 : 0} : CoreSize{};
      });
}

/// A ring may reach any rank, so each measures the batches of all.
void MeasureOnAllRanks(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Axis> axes,
                       int spokes, Span<CoreSize> sizes) {
  const std::vector<std::vector<Axis>> ofRanks = Ranks().AllGatherLists(Download(axes));
  const Buffer<Axis> all = UploadJoined(ofRanks);
  Buffer<CoreSize> ofAll(all.Size());
  MeasureBatch(meshLocator, velocities, all.Read(), spokes, ofAll.Write());
  const CoreSize* own = ofAll.Read().Data();
  for (int rank = 0; rank < Ranks().Rank(); ++rank) {
    own += ofRanks[rank].size();
  }
  CopyBytes(sizes.Data(), own, sizes.Size() * sizeof(CoreSize));
}

} // namespace

Buffer<CoreSize> MeasureOnRings(DeviceMesh& mesh, FieldView<3> velocities, Span<const Axis> allAxes,
                                Span<const Index> chosen, bool isSheet) {
  const Buffer<Axis> axes = Tabulate<Axis>(
      "choose axes", chosen.Count(), GYRE_LAMBDA(Index i) { return allAxes[chosen[i]]; });
  const int owners = Ranks().Sum(axes.Empty() ? 0 : 1);
  if (owners == 0) {
    return {};
  }
  const MeshLocator meshLocator(mesh);
  Buffer<CoreSize> sizes(axes.Size());
  for (Index first = 0, count = 0; Ranks().Any(first < axes.Count()); first += count) {
    count = std::min(std::max(kPointsInBatch / owners, 1), axes.Count() - first);
    (Ranks().Size() == 1 ? MeasureBatch : MeasureOnAllRanks)(
        meshLocator, velocities, axes.Read().Slice(first, count), isSheet ? kSpokesOfCentre : kSpokesOfLine,
        sizes.Write().Slice(first, count));
  }
  const Span<const CoreSize> measured = sizes.Read();
  return Tabulate<CoreSize>(
      "hand out sizes", allAxes.Count(), GYRE_LAMBDA(Index i) {
        return measured[&LastAtOrBefore(chosen, i, [](Index each) { return each; }) - chosen.Data()];
      });
}

Buffer<CoreSize> AverageAlongCores(Span<const CoreSize> sizes, Span<const Axis> axes,
                                   Span<const Index> offsets) {
  // In points, and in radii.
  constexpr Index kFarthestNeighbour = 256;
  constexpr double kFarthestStandIn = 4;
  // Damps the slope where the neighbours lie close together.
  constexpr double kLeastVariance = 0.03;
  return Tabulate<CoreSize>(
      "average along cores", sizes.Count(), GYRE_LAMBDA(Index i) {
        const Index* first = &LastAtOrBefore(offsets, i, [](Index offset) { return offset; });
        // Weighted sums of 1, the place along the core, and the logarithms of the radius and circulation.
        Vec<4> sums{};
        Vec<4> moments{};
        Index nearest = i;
        double nearestDistance = kInfinity;
        for (Index k = Max(first[0], i - kFarthestNeighbour); k < Min(first[1], i + kFarthestNeighbour + 1);
             ++k) {
          const double distance =
              sizes[k].isWhole != 0 ? Norm(axes[k].origin - axes[i].origin) / sizes[k].radius : kInfinity;
          if (distance < 1) {
            const Vec<4> term{1, k < i ? -distance : distance, std::log(sizes[k].radius),
                              std::log(sizes[k].circulation)};
            sums += term * (1 - distance);
            moments += term * (term[1] * (1 - distance));
          }
          nearest = distance < Min(nearestDistance, kFarthestStandIn) ? k : nearest;
          nearestDistance = Min(nearestDistance, distance);
        }
        if (sums[0] == 0) {
          return sizes[nearest];
        }
        // A straight line by least squares, since a mean would lag where a core that widens ends.
        const Vec<4> means = sums / sums[0];
        const Vec<4> covariances = moments / sums[0] - means * means[1];
        const Vec<4> here = means - covariances * (means[1] / (covariances[1] + kLeastVariance));
        return CoreSize{std::exp(here[2]), std::exp(here[3]), 1};
      });
}

} // namespace gyre::GYRE_BACKEND
