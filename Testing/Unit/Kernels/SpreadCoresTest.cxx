#include "Analysis/VortexCores/VortexCores.h"
#include "Analysis/VortexTracks/Tracker.h"
#include "SlicedCube.h"
#include "ThreadRanks.h"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

namespace gyre {
namespace {

/// For each core's id, the position and the radius at each of its points.
using CoreRows = std::map<Index, std::vector<double>>;

void AddRows(const VortexCoreResult& found, CoreRows& cores) {
  const auto* offsets = found.offsets.Values<std::int64_t>();
  for (std::size_t cell = 0; cell < found.ids.rows; ++cell) {
    const auto [core, isNew] = cores.try_emplace(found.ids.Values<Index>()[cell]);
    EXPECT_TRUE(isNew);
    for (std::int64_t k = offsets[cell]; k < offsets[cell + 1]; ++k) {
      const std::int64_t point = found.connectivity.Values<std::int64_t>()[k];
      const double* position = found.positions.Values<double>() + 3 * point;
      core->second.insert(core->second.end(), position, position + 3);
      const double radius = found.radius.Values<double>()[point];
      core->second.push_back(std::isnan(radius) ? -1 : radius);
    }
  }
}

CoreRows FindOnRanks(Index side, double pointsOfOwner, std::set<int>& owners) {
  CoreRows cores;
  std::mutex mutex;
  OnRanks(side * side * side, [&](Communicator& ranks) {
    RunOptions run;
    run.communicator = &ranks;
    const Run current(run);
    TestFlowOptions piece = PieceOfCube(Flow::Abc, side, 24 / side, ranks.Rank());
    // It makes the cores' lengths differ, so that their order is no matter of rounding.
    piece.jitter = 0.2;
    const SlicedCube cube(piece);
    VortexCoreOptions options;
    options.pointsOfOwner = pointsOfOwner;
    const VortexCoreResult found = FindVortexCores(*BuildMesh(cube.input, {}), cube.velocity, options);
    EXPECT_EQ(found.places.ranks.size(), found.positions.rows);
    EXPECT_EQ(ranks.Sum(found.places.cells.size()), ranks.Sum(found.positions.rows));
    const std::lock_guard lock(mutex);
    AddRows(found, cores);
    if (found.ids.rows > 0) {
      owners.insert(ranks.Rank());
    }
  });
  return cores;
}

TEST(SpreadCores, AreThoseOfOneRankWithTheSameIds) {
  std::set<int> owners;
  const CoreRows whole = FindOnRanks(1, 1e9, owners);
  ASSERT_GT(whole.size(), 5U);
  for (const double pointsOfOwner : {1e9, 40.0, 1.0}) {
    owners.clear();
    const CoreRows spread = FindOnRanks(3, pointsOfOwner, owners);
    EXPECT_EQ(owners.size() > 1, pointsOfOwner < 1e9);
    ASSERT_EQ(spread.size(), whole.size());
    for (const auto& [id, rows] : whole) {
      EXPECT_THAT(spread.at(id), testing::Pointwise(testing::DoubleNear(1e-9), rows)) << id;
    }
  }
}

constexpr int kPointsOfColumn = 500;

/// A vortex along z that drifts along y, by ten radii in a unit of time.
Vortex ColumnAt(int core, double x, double time) {
  Vortex vortex{{core, time, {x, time, 0.5}, 1, 0.1}, {}};
  for (int k = 0; k < kPointsOfColumn; ++k) {
    vortex.points.push_back(
        {{x, time, (k + 0.5) / kPointsOfColumn}, {0, 1, 0}, {0, 0, 1}, 0.1, 1.0 / kPointsOfColumn});
  }
  return vortex;
}

TEST(SpreadCores, KeepTheirTracksFromRankToRankAndAreNotGathered) {
  constexpr int kColumns = 64;
  for (const int rankCount : {1, 8}) {
    OnRanks(rankCount, [&](ThreadRank& ranks) {
      RunOptions run;
      run.communicator = &ranks;
      const gyre::Run current(run);
      Tracker tracker;
      for (int step = 0; step < 4; ++step) {
        // Each step renumbers the cores, and so moves them to other ranks. The last column is missed once.
        const int count = step == 2 ? kColumns - 1 : kColumns;
        std::vector<Vortex> own;
        std::vector<int> columns;
        for (int core = 0; core < count; ++core) {
          columns.push_back((core + 3 * step) % count);
          if (core % rankCount == ranks.Rank()) {
            own.push_back(ColumnAt(core, columns.back(), step));
          }
        }
        ranks.bytesReceived = 0;
        tracker.AddStep(std::move(own), {});
        EXPECT_LT(ranks.bytesReceived, sizeof(VortexPoint) * kPointsOfColumn * kColumns / 4);
        EXPECT_EQ(tracker.TracksAt(step), columns);
      }
      const std::vector<TrackRow> rows = tracker.RowsUpTo(3);
      EXPECT_EQ(rows.size(), ranks.Rank() == 0 ? 4U * kColumns - 1 : 0U);
      for (const TrackRow& row : rows) {
        EXPECT_EQ(row.position[0], row.track);
        EXPECT_EQ(row.event, TrackEvent::None);
      }
    });
  }
}

/// What measuring a vortex along z sends to the far corner of 125 ranks, which none of its rings reaches.
std::size_t BytesOfRingsInCorner(Index cellsOnSide) {
  constexpr Index kRanksOnSide = 5;
  std::size_t ofRings = 0;
  OnRanks(kRanksOnSide * kRanksOnSide * kRanksOnSide, [&](ThreadRank& ranks) {
    RunOptions run;
    run.communicator = &ranks;
    const Run current(run);
    const SlicedCube cube(PieceOfCube(Flow::LambOseen, kRanksOnSide, cellsOnSide, ranks.Rank()));
    const std::unique_ptr<Mesh> mesh = BuildMesh(cube.input, {});
    const auto bytesFor = [&](bool measures) {
      VortexCoreOptions options;
      options.vectors = {CoreVector::Velocity, CoreVector::Vorticity};
      options.thresholds.minimumStrength = 1;
      options.measures = measures;
      ranks.bytesReceived = 0;
      const std::size_t points = FindVortexCores(*mesh, cube.velocity, options).positions.rows;
      const std::size_t bytes = ranks.bytesReceived;
      EXPECT_EQ(ranks.Sum(points), static_cast<std::size_t>(kRanksOnSide) * cellsOnSide + 1);
      return bytes;
    };
    // The first update also builds the locator.
    bytesFor(true);
    const std::size_t measured = bytesFor(true);
    const std::size_t unmeasured = bytesFor(false);
    if (ranks.Rank() == ranks.Size() - 1) {
      ofRings = measured - unmeasured;
    }
  });
  return ofRings;
}

// Forty more core points have 16 spokes each, with six samples in each round.
TEST(SpreadCores, AreMeasuredWithoutTheRanksFarFromThem) {
  EXPECT_LT(BytesOfRingsInCorner(13), BytesOfRingsInCorner(5) + sizeof(double) * 40 * 16 * 6);
}

} // namespace
} // namespace gyre
