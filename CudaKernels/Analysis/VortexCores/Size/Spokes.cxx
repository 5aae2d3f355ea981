#include "Analysis/VortexCores/Size/Spokes.h"

#include "Mesh/Locate/Folding.h"
#include "Mesh/Locate/RankQueries.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kCostOfSpoke = 32;

Buffer<Found> FindOwnCells(const MeshLocator& meshLocator, Span<const Vec3> points) {
  const Locator locator = meshLocator.Locate();
  Buffer<Found> result(points.Size());
  const Span<Found> found = result.Write();
  ForEachLong(
      "find starts of spokes", points.Count(), kCostOfSpoke,
      GYRE_LAMBDA(Index i) { found[i] = IsFinite(points[i]) ? locator.Find({points[i]}) : Found(); });
  return result;
}

template <class Walker>
Buffer<Hub> DescribeHubs(const Walker& walker, FieldView<3> velocities, Span<const Found> found) {
  return Tabulate<Hub>(
      "describe hubs", found.Count(), GYRE_LAMBDA(Index i) {
        if (!found[i].Exists()) {
          return Hub();
        }
        return Hub{found[i], Interpolate(walker, walker.Open(found[i].where), found[i].point, velocities),
                   ShortestEdge(walker.mesh, walker.mesh.CellAt(found[i].where.cell))};
      });
}

Buffer<Hub> FindOwnHubs(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Vec3> points) {
  const Buffer<Found> found = FindOwnCells(meshLocator, points);
  Buffer<Hub> hubs;
  meshLocator.WithWalker([&](const auto& walker) { hubs = DescribeHubs(walker, velocities, found.Read()); });
  return hubs;
}

/// Empty unless the mesh repeats. Collective.
Buffer<Rigid> FoldSamples(const MeshLocator& meshLocator, double unit, Span<const Spoke> spokes) {
  if (!meshLocator.Boundaries().Repeats()) {
    return {};
  }
  const Buffer<Vec3> places = Tabulate<Vec3>(
      "place samples", spokes.Count() * kRingsInRound,
      GYRE_LAMBDA(Index i) { return spokes[i / kRingsInRound].PlaceOf(unit, i % kRingsInRound); });
  return FoldIntoMesh(meshLocator, places.Read(), true);
}

template <class Walker>
void WalkSpokes(const Walker& walker, const Locator& locator, FieldView<3> velocities, double unit,
                Span<const Spoke> spokes, Span<const Rigid> folds, Span<Found> tips,
                Span<SpokeSpeeds> speeds) {
  ForEachLong(
      "sample spokes", spokes.Count(), kCostOfSpoke, GYRE_LAMBDA(Index i) {
        const Spoke& spoke = spokes[i];
        bool isBlocked = spoke.tip == kNone;
        const Found tip = isBlocked ? Found() : tips[spoke.tip];
        bool isInside = tip.Exists();
        typename Walker::Cursor cursor{};
        if (isInside) {
          cursor = walker.Open(tip.where);
        }
        Vec3 at = tip.point;
        Rigid lastFold;
        for (int ring = 0; ring < kRingsInRound; ++ring) {
          const Rigid fold = folds.Empty() ? Rigid() : folds[i * kRingsInRound + ring];
          Vec3 target = fold(spoke.PlaceOf(unit, ring));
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
          speeds[i][ring] =
              isBlocked  ? kInfinity
              : isInside ? Dot(Interpolate(walker, cursor, at, velocities), fold.linear * spoke.tangent) -
                               spoke.drift
                         : kNotANumber;
        }
        if (folds.Empty() && !isBlocked) {
          tips[spoke.tip].where = isInside ? cursor.where : CellLocation{};
          tips[spoke.tip].point = at;
        }
      });
}

/// Samples what lies in this rank's cells. Collective.
Buffer<SpokeSpeeds> SampleOwnCells(const MeshLocator& meshLocator, FieldView<3> velocities, double unit,
                                   Span<const Spoke> spokes, Span<Found> tips) {
  const Buffer<Rigid> folds = FoldSamples(meshLocator, unit, spokes);
  Buffer<SpokeSpeeds> speeds(spokes.Size());
  meshLocator.WithWalker([&](const auto& walker) {
    WalkSpokes(walker, meshLocator.Locate(), velocities, unit, spokes, folds.Read(), tips, speeds.Write());
  });
  return speeds;
}

struct SpokeQuery {
  Spoke spoke;
  /// NaN outside the mesh.
  Vec3 tip;
  /// The box of the tip and the samples.
  Box reach;
};

struct SpokeAnswer {
  SpokeSpeeds speeds;
  Found tip;
};

Buffer<SpokeQuery> ListSpokeQueries(const MeshLocator& meshLocator, double unit, Span<const Spoke> spokes,
                                    Span<const Found> tips) {
  const Buffer<Rigid> foldBuffer = FoldSamples(meshLocator, unit, spokes);
  const Span<const Rigid> folds = foldBuffer.Read();
  return Tabulate<SpokeQuery>(
      "bound spokes", spokes.Count(), GYRE_LAMBDA(Index i) {
        SpokeQuery query{spokes[i], {kNotANumber, 0, 0}, Box()};
        if (const Index tip = spokes[i].tip; tip != kNone) {
          query.tip = tips[tip].Exists() ? tips[tip].point : query.tip;
          query.reach = Box::Around(query.tip);
          for (int ring = 0; ring < kRingsInRound; ++ring) {
            const Vec3 place = spokes[i].PlaceOf(unit, ring);
            query.reach += Box::Around(folds.Empty() ? place : folds[i * kRingsInRound + ring](place));
          }
        }
        return query;
      });
}

Buffer<SpokeAnswer> AnswerSpokes(const MeshLocator& meshLocator, FieldView<3> velocities, double unit,
                                 Span<const SpokeQuery> queries) {
  const auto startOf = GYRE_LAMBDA(Index i) {
    return queries[i].tip;
  };
  const auto spokeOf = GYRE_LAMBDA(Index i) {
    Spoke spoke = queries[i].spoke;
    spoke.tip = i;
    return spoke;
  };
  Buffer<Found> tipBuffer =
      FindOwnCells(meshLocator, Tabulate<Vec3>("unpack tips", queries.Count(), startOf).Read());
  const Span<Found> tips = tipBuffer.Write();
  const Buffer<SpokeSpeeds> speedBuffer = SampleOwnCells(
      meshLocator, velocities, unit, Tabulate<Spoke>("unpack spokes", queries.Count(), spokeOf).Read(), tips);
  const Span<const SpokeSpeeds> speeds = speedBuffer.Read();
  return Tabulate<SpokeAnswer>(
      "answer spokes", queries.Count(), GYRE_LAMBDA(Index i) {
        return SpokeAnswer{speeds[i], tips[i]};
      });
}

/// A sample on a seam counts on the first rank that has it, and a wall on any rank ends a spoke.
void AddAnswer(const SpokeAnswer& answer, SpokeAnswer& sum) {
  for (int ring = 0; ring < kRingsInRound; ++ring) {
    if (std::isnan(sum.speeds[ring]) || answer.speeds[ring] == kInfinity) {
      sum.speeds[ring] = answer.speeds[ring];
    }
  }
  sum.tip = sum.tip.Exists() ? sum.tip : answer.tip;
}

} // namespace

Buffer<Hub> FindHubs(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Vec3> points) {
  if (Ranks().Size() == 1) {
    return FindOwnHubs(meshLocator, velocities, points);
  }
  std::vector<Hub> hubs(points.Size());
  QueryRanks<Hub>(
      Download(points), [](const Vec3& point) { return Box::Around(point); }, meshLocator.BoundsOfRanks(),
      [&](Span<const Vec3> asked) { return FindOwnHubs(meshLocator, velocities, asked); },
      [&](std::size_t i, int /*rank*/, const Hub& hub) {
        hubs[i] = hub.found.Beats(hubs[i].found) ? hub : hubs[i];
      });
  return Upload(hubs);
}

Buffer<SpokeSpeeds> SampleSpokes(const MeshLocator& meshLocator, FieldView<3> velocities, double unit,
                                 Span<const Spoke> spokes, Span<Found> tips) {
  if (Ranks().Size() == 1) {
    return SampleOwnCells(meshLocator, velocities, unit, spokes, tips);
  }
  const std::vector<SpokeQuery> queries = Download(ListSpokeQueries(meshLocator, unit, spokes, tips));
  std::vector<SpokeAnswer> sums(queries.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    std::fill_n(sums[i].speeds.items, kRingsInRound, queries[i].spoke.tip == kNone ? kInfinity : kNotANumber);
  }
  QueryRanks<SpokeAnswer>(
      queries, [](const SpokeQuery& query) { return query.reach; }, meshLocator.BoundsOfRanks(),
      [&](Span<const SpokeQuery> asked) { return AnswerSpokes(meshLocator, velocities, unit, asked); },
      [&](std::size_t i, int /*rank*/, const SpokeAnswer& answer) { AddAnswer(answer, sums[i]); });
  const Buffer<SpokeAnswer> answerBuffer = Upload(sums);
  const Span<const SpokeAnswer> answers = answerBuffer.Read();
  return Tabulate<SpokeSpeeds>(
      "take answers to spokes", spokes.Count(), GYRE_LAMBDA(Index i) {
        if (spokes[i].tip != kNone) {
          tips[spokes[i].tip] = answers[i].tip;
        }
        return answers[i].speeds;
      });
}

} // namespace gyre::GYRE_BACKEND
