#include "Analysis/VortexCores/Size/Rings.h"

#include "Analysis/VortexCores/Size/Spokes.h"
#include "Mesh/Locate/Folding.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Each is a bit of a word. A line is averaged along its length too, and so needs fewer.
constexpr int kSpokesOfCentre = 64;
constexpr int kSpokesOfLine = 16;
/// A ring with a smaller share of its samples ends the profile.
constexpr double kLeastCoverage = 0.33;
constexpr int kMaxRounds = 24;
constexpr Index kPointsInBatch = 1 << 13;

struct Wheel {
  Axis axis;
  /// That of its hub.
  Vec3 velocity;
  SwirlProfile profile;
  /// The spokes that have met a wall.
  std::uint64_t blocked;
  /// The first ring that has lacked a sample.
  std::int64_t firstCutRing;
};

/// The next stretch of each spoke of each open wheel.
Buffer<Spoke> ListSpokes(Span<const Wheel> wheels, Span<const Index> open, int spokes) {
  return Tabulate<Spoke>(
      "list spokes", open.Count() * spokes, GYRE_LAMBDA(Index i) {
        const Wheel& wheel = wheels[open[i / spokes]];
        const int k = i % spokes;
        // Spokes along a mesh's planes would leave it to rounding which cells they pass.
        const Vec3 first = Normalized(
            Cross(wheel.axis.direction, Vec3{0.5698402909980532, 0.7548776662466927, 0.3247179572447460}));
        const double angle = 2 * kPi * k / spokes;
        const Vec3 direction = first * std::cos(angle) + Cross(wheel.axis.direction, first) * std::sin(angle);
        const Vec3 tangent = Cross(wheel.axis.direction, direction);
        const Index tip = (wheel.blocked >> k & 1) != 0 ? kNone : open[i / spokes] * spokes + k;
        return Spoke{wheel.axis.origin,      direction, tangent, Dot(wheel.velocity, tangent),
                     wheel.profile.nextRing, tip};
      });
}

void AddRings(Span<Wheel> wheels, Span<const Index> open, int spokes, Span<const SpokeSpeeds> speeds) {
  ForEach(
      "extend swirl profiles", open.Count(), GYRE_LAMBDA(Index i) {
        Wheel& wheel = wheels[open[i]];
        for (int ring = 0; ring < kRingsInRound && wheel.profile.isComplete == 0; ++ring) {
          double sum = 0;
          int found = 0;
          wheel.blocked = 0;
          for (int k = 0; k < spokes; ++k) {
            const double speed = speeds[i * spokes + k][ring];
            sum += std::isfinite(speed) ? speed : 0;
            found += std::isfinite(speed) ? 1 : 0;
            wheel.blocked |= speed == kInfinity ? std::uint64_t{1} << k : 0;
          }
          if (found < spokes) {
            wheel.firstCutRing = Min<std::int64_t>(wheel.firstCutRing, wheel.profile.nextRing);
          }
          wheel.profile.Add(found >= kLeastCoverage * spokes ? sum / found : kNotANumber);
        }
      });
}

/// Takes the axes about a body of revolution into its mesh. Collective.
Buffer<Axis> FoldAxes(const MeshLocator& meshLocator, Buffer<Axis> given) {
  if (!meshLocator.Boundaries().Repeats()) {
    return given;
  }
  const Span<const Axis> axes = given.Read();
  const Buffer<Vec3> origins = Tabulate<Vec3>(
      "list hubs", axes.Count(), GYRE_LAMBDA(Index i) { return axes[i].origin; });
  const Buffer<Rigid> foldBuffer = FoldIntoMesh(meshLocator, origins.Read(), false);
  const Span<const Rigid> folds = foldBuffer.Read();
  return Tabulate<Axis>(
      "fold axes", axes.Count(), GYRE_LAMBDA(Index i) {
        return Axis{folds[i](axes[i].origin), folds[i].linear * axes[i].direction};
      });
}

/// Collective.
void MeasureBatch(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Axis> axes, int spokes,
                  Span<CoreSize> sizes) {
  const auto originOf = GYRE_LAMBDA(Index i) {
    return axes[i].origin;
  };
  const Buffer<Hub> hubBuffer =
      FindHubs(meshLocator, velocities, Tabulate<Vec3>("list hubs", axes.Count(), originOf).Read());
  const Span<const Hub> hubs = hubBuffer.Read();
  const double unit = Norm(meshLocator.Bounds().high - meshLocator.Bounds().low);
  Buffer<Wheel> wheelBuffer = Tabulate<Wheel>(
      "start swirl profiles", axes.Count(), GYRE_LAMBDA(Index i) {
        const double firstRing =
            std::floor(kRingsPerOctave * std::log2(Max(0.4 * hubs[i].shortestEdge / unit, 1e-9)));
        Wheel wheel{axes[i], hubs[i].velocity, SwirlProfile::From(static_cast<Index>(firstRing)), 0,
                    kMaxIndex};
        wheel.profile.isComplete = hubs[i].found.Exists() && SquaredNorm(axes[i].direction) > 0 ? 0 : 1;
        return wheel;
      });
  const Span<Wheel> wheels = wheelBuffer.Write();
  Buffer<Found> tips = Tabulate<Found>(
      "start spokes", axes.Count() * spokes, GYRE_LAMBDA(Index i) { return hubs[i / spokes].found; });
  const auto isOpen = GYRE_LAMBDA(Index i) {
    return wheels[i].profile.isComplete == 0;
  };
  for (int round = 0; round < kMaxRounds; ++round) {
    const Buffer<Index> open = Select("list open profiles", wheels.Count(), isOpen);
    if (!Ranks().Any(!open.Empty())) {
      break;
    }
    const Buffer<SpokeSpeeds> speeds = SampleSpokes(
        meshLocator, velocities, unit, ListSpokes(wheels, open.Read(), spokes).Read(), tips.Write());
    AddRings(wheels, open.Read(), spokes, speeds.Read());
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

} // namespace

Buffer<CoreSize> MeasureOnRings(DeviceMesh& mesh, FieldView<3> velocities, Span<const Axis> allAxes,
                                Span<const Index> chosen, bool isSheet) {
  if (!Ranks().Any(!chosen.Empty())) {
    return {};
  }
  const MeshLocator meshLocator(mesh);
  const auto axisOf = GYRE_LAMBDA(Index i) {
    return allAxes[chosen[i]];
  };
  const Buffer<Axis> axes = FoldAxes(meshLocator, Tabulate<Axis>("choose axes", chosen.Count(), axisOf));
  Buffer<CoreSize> sizes(axes.Size());
  for (Index first = 0, count = 0; Ranks().Any(first < axes.Count()); first += count) {
    count = std::min(kPointsInBatch, axes.Count() - first);
    MeasureBatch(meshLocator, velocities, axes.Read().Slice(first, count),
                 isSheet ? kSpokesOfCentre : kSpokesOfLine, sizes.Write().Slice(first, count));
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
