// What a rank sends in whole analyses, when each has a cube of cells and their number grows. docs/parallel.md
// has the counts that this prints.
#include "Analysis/Gradient/Gradient.h"
#include "Analysis/Poisson/Poisson.h"
#include "Analysis/Streamlines/Streamlines.h"
#include "Analysis/SurfaceCurvature/SurfaceCurvature.h"
#include "Runtime/NodeShare.h"
#include "SlicedCube.h"
#include "ThreadRanks.h"

#include <utility>

namespace gyre {
namespace {

constexpr Index kCellsOnSide = 6;

/// Of the rank that sends the most.
struct Traffic {
  std::size_t messages;
  std::size_t bytes;
};

FieldInput Constant(Location location, Index rows, const std::vector<double>& row) {
  FieldInput field{location, HostColumn<double>(static_cast<int>(row.size())), HostColumn<std::uint8_t>()};
  field.values.Append(rows, [row](std::size_t, std::size_t count, double* out) {
    for (std::size_t i = 0; i < count; ++i) {
      std::copy(row.begin(), row.end(), out + i * row.size());
    }
  });
  return field;
}

/// Lines from the middle of a piece, each twice as long as that is wide.
void TraceAcrossPieces(Mesh& mesh, const TestFlowOptions& piece, Index pointCount) {
  const double cell = 2.0 / piece.resolution;
  std::vector<LineStart> starts;
  for (int i = 0; i < 16; ++i) {
    const auto at = [&](int axis) { return -1 + cell * (piece.first[axis] + 1.1 + 0.23 * i); };
    starts.push_back({{at(0), at(1), at(2)}, 0, 1});
  }
  TraceOptions options;
  options.maxLength = 2 * kCellsOnSide * cell;
  TraceFlow(*LoadFlow(mesh, Constant(Location::Points, pointCount, {1, 0.3, 0.2}), {}, {}), starts, options);
}

std::map<std::string, Traffic> CountTraffic(int side) {
  std::map<std::string, Traffic> counts;
  OnRanks(side * side * side, [&](ThreadRank& ranks) {
    const auto note = [&](const char* step) {
      const Traffic own{ranks.messagesSent, ranks.bytesSent};
      const Traffic most{ranks.Max(own.messages), ranks.Max(own.bytes)};
      ranks.messagesSent = ranks.bytesSent = 0;
      if (ranks.Rank() == 0) {
        counts[step] = most;
      }
    };
    RunOptions options;
    options.communicator = &ranks;
    const Run run(options);
    const TestFlowOptions piece = PieceOfCube(Flow::Linear, side, kCellsOnSide, ranks.Rank());
    const SlicedCube cube(piece);
    const std::unique_ptr<Mesh> mesh = BuildMesh(cube.input, {});
    note("mesh");
    GradientOptions inCells;
    inCells.scheme.resultLocation = Location::Cells;
    ComputeGradient(*mesh, Constant(Location::Cells, cube.input.cellCount, {1, 2, 3}), inCells);
    note("gradient");
    TraceAcrossPieces(*mesh, piece, cube.input.pointCount);
    note("lines");
    const PoissonInput problem{Constant(Location::Cells, cube.input.cellCount, {1})};
    const auto iterate = [&](int count) {
      SolvePoisson(*mesh, problem, {PoissonSolver::Multigrid, 1e-30, count});
    };
    iterate(1);
    note("solver's set-up");
    iterate(1);
    const Traffic ofOne{std::exchange(ranks.messagesSent, 0), std::exchange(ranks.bytesSent, 0)};
    iterate(2);
    ranks.messagesSent -= ofOne.messages;
    ranks.bytesSent -= ofOne.bytes;
    note("solver's iteration");
  });
  for (const auto& [step, traffic] : counts) {
    std::printf("%d ranks, %s: %zu messages, %zu bytes\n", side * side * side, step.c_str(), traffic.messages,
                traffic.bytes);
  }
  return counts;
}

// From 64 ranks on, some rank has all 26 neighbours, and eight times as many ranks have 1.5 times the
// logarithm. They also give multigrid a second distributed level, with a set-up of its own.
TEST(Traffic, OfWholeAnalysesGrowsWithTheLogarithmOfTheRanks) {
  CountTraffic(2);
  const std::map<std::string, Traffic> few = CountTraffic(4);
  for (const auto& [step, many] : CountTraffic(8)) {
    const std::size_t levels = step == "solver's set-up" ? 2 : 1;
    // A cycle swaps six halos on a level.
    const std::size_t ofSecondLevel = step == "solver's iteration" ? 6 * 26 : 0;
    EXPECT_LE(many.messages, levels * few.at(step).messages * 3 / 2 + ofSecondLevel) << step;
    EXPECT_LE(many.bytes, levels * few.at(step).bytes * 3 / 2) << step;
  }
}

// The cube's surface grows fourfold, and so would what a rank receives that gathered it.
TEST(Traffic, NoRankReceivesAWholeSurface) {
  const auto mostReceived = [](int side) {
    std::size_t most = 0;
    OnRanks(side * side * side, [&](ThreadRank& ranks) {
      RunOptions options;
      options.communicator = &ranks;
      const gyre::Run run(options);
      const SlicedCube cube(PieceOfCube(Flow::Linear, side, 2 * kCellsOnSide, ranks.Rank()));
      const std::unique_ptr<Mesh> mesh = BuildMesh(cube.input, {});
      ranks.bytesReceived = 0;
      ComputeCurvature(*mesh, {});
      const std::size_t ofAll = ranks.Max(ranks.bytesReceived);
      if (ranks.Rank() == 0) {
        most = ofAll;
      }
    });
    return most;
  };
  EXPECT_LT(mostReceived(4), 2 * mostReceived(2));
}

TEST(Traffic, RanksCountThoseOnTheirMachine) {
  OnRanks(11, [](Communicator& ranks) { EXPECT_EQ(FindNodeShare(ranks).localRank, ranks.Rank()); });
}

} // namespace
} // namespace gyre
