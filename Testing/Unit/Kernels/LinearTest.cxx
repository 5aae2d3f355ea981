#include "DeviceTest.h"
#include "Toolkit/Linear/Aggregation.h"
#include "Toolkit/Linear/AlgebraicMultigrid.h"
#include "Toolkit/Linear/Cycle.h"
#include "Toolkit/Linear/DenseInverse.h"
#include "Toolkit/Linear/RecordedCycle.h"

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace gyre::GYRE_BACKEND {
namespace {

using HostMatrix = std::vector<std::map<Index, double>>;

CsrMatrix UploadMatrix(const HostMatrix& matrix) {
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  std::vector<double> values;
  for (const auto& row : matrix) {
    for (const auto& [column, value] : row) {
      columns.push_back(column);
      values.push_back(value);
    }
    offsets.push_back(static_cast<Index>(columns.size()));
  }
  return {Upload(offsets), Upload(columns), Upload(values)};
}

HostMatrix DownloadMatrix(const CsrMatrix& matrix) {
  const std::vector<Index> offsets = Download(matrix.offsets);
  const std::vector<Index> columns = Download(matrix.columns);
  const std::vector<double> values = Download(matrix.values);
  HostMatrix rows(matrix.Rows());
  for (Index row = 0; row < matrix.Rows(); ++row) {
    for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      EXPECT_TRUE(rows[row].emplace(columns[entry], values[entry]).second) << "a column is repeated";
    }
  }
  return rows;
}

HostMatrix HostProduct(const HostMatrix& left, const HostMatrix& right) {
  HostMatrix product(left.size());
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (const auto& [k, factor] : left[i]) {
      for (const auto& [j, value] : right[k]) {
        product[i][j] += factor * value;
      }
    }
  }
  return product;
}

/// Its entries are small integers, so sums are exact in any order. Some rows are empty.
HostMatrix RandomMatrix(Index rows, Index columns, Index maxPerRow) {
  std::mt19937 random(rows);
  HostMatrix matrix(rows);
  for (Index row = 0; row < rows; ++row) {
    for (Index k = 0; k < row % (maxPerRow + 1); ++k) {
      matrix[row][static_cast<Index>(random() % columns)] = 1.0 + static_cast<double>(random() % 9);
    }
  }
  return matrix;
}

/// -(u_xx + epsilon u_yy) + peclet u_x on a square of unit cells, with upwind advection.
HostMatrix FivePointMatrix(Index side, bool isDirichlet, double epsilon = 1, double peclet = 0) {
  HostMatrix matrix(std::size_t{1} * side * side);
  for (Index node = 0; node < side * side; ++node) {
    const auto couple = [&](bool isInside, Index other, double weight) {
      matrix[node][node] += isInside || isDirichlet ? weight : 0;
      if (isInside) {
        matrix[node][other] = -weight;
      }
    };
    couple(node % side > 0, node - 1, 1 + peclet);
    couple(node % side + 1 < side, node + 1, 1);
    couple(node >= side, node - side, epsilon);
    couple(node / side + 1 < side, node + side, epsilon);
  }
  return matrix;
}

std::vector<double> HostTimes(const HostMatrix& matrix, const std::vector<double>& x) {
  std::vector<double> product(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (const auto& [j, value] : matrix[i]) {
      product[i] += value * x[j];
    }
  }
  return product;
}

std::vector<double> RandomVector(std::size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<double> values(size);
  for (double& value : values) {
    value = static_cast<double>(random() % 2001) / 1000 - 1;
  }
  return values;
}

LinearMap ProductWith(const HostMatrix& matrix) {
  return [&matrix](Span<double> in, Span<double> out) {
    const Buffer<double> product = Upload(HostTimes(matrix, Download<double>(in)));
    CopyBytes(out.Data(), product.Read().Data(), out.Size() * sizeof(double));
  };
}

void LeaveUnpreconditioned(Span<double> in, Span<double> out) {
  CopyBytes(out.Data(), in.Data(), in.Size() * sizeof(double));
}

/// A system whose solution is known.
struct ManufacturedSystem {
  const HostMatrix& matrix;
  std::vector<double> exact = RandomVector(matrix.size());
  Halo layout{static_cast<Index>(matrix.size())};
  Buffer<double> rhs = Upload(HostTimes(matrix, exact));
  Buffer<double> x = Buffer<double>::Zeros(matrix.size());

  LinearSystem To(double tolerance, bool isSymmetric = true, int maxIterations = 1000) const {
    return {layout,        ProductWith(matrix), rhs.Read(),         tolerance,
            maxIterations, isSymmetric,         [](Span<double>) {}};
  }

  void ExpectSolved(double error) const {
    EXPECT_THAT(Download(x), testing::Pointwise(testing::DoubleNear(error), exact));
  }
};

/// The mean factor by which an iteration of AMG-preconditioned CG reduces the residual.
double AmgRate(const HostMatrix& matrix) {
  ManufacturedSystem system{matrix};
  const auto multigrid = BuildAlgebraicMultigrid(UploadMatrix(matrix), system.layout);
  const std::vector<double> residuals =
      SolveByKrylov(system.To(1e-9), multigrid->MakeCycle(), system.x.Write());
  EXPECT_LE(residuals.back(), 1e-9);
  return std::pow(residuals.back(), 1.0 / static_cast<double>(residuals.size() - 1));
}

GYRE_DEVICE_TEST(Linear, ProductsAreExactWhateverTheGuessAtTheirSize) {
  const HostMatrix left = RandomMatrix(300, 200, 30);
  const HostMatrix right = RandomMatrix(200, 500, 20);
  for (const Index guess : {1, 300}) {
    EXPECT_TRUE(DownloadMatrix(Multiply(UploadMatrix(left).Read(), {UploadMatrix(right).Read(), {}},
                                        guess)) == HostProduct(left, right));
  }
}

GYRE_DEVICE_TEST(Linear, TransposeTakesGhostRowsAndDropsGhostColumns) {
  const CsrMatrix own = UploadMatrix({{{0, 1}, {2, 2}}, {}, {{0, 3}, {1, 4}}});
  const CsrMatrix ghosts = UploadMatrix({{{1, 5}, {2, 6}}});
  EXPECT_EQ(DownloadMatrix(Transpose({own.Read(), ghosts.Read()}, 2)),
            (HostMatrix{{{0, 1}, {2, 3}}, {{2, 4}, {3, 5}}}));
}

GYRE_DEVICE_TEST(Linear, DenseInverseIsTheGreensFunctionOfAChain) {
  constexpr Index kSize = 9;
  HostMatrix chain(kSize);
  for (Index i = 0; i < kSize; ++i) {
    chain[i][i] = 2;
    if (i > 0) {
      chain[i][i - 1] = chain[i - 1][i] = -1;
    }
  }
  const CsrMatrix matrix = UploadMatrix(chain);
  const HostMatrix inverse = DownloadMatrix(InvertDense(matrix, DiagonalOf(matrix.Read()).Read()));
  for (Index i = 0; i < kSize; ++i) {
    for (Index j = 0; j < kSize; ++j) {
      EXPECT_NEAR(inverse[i].at(j), (std::min(i, j) + 1.0) * (kSize - std::max(i, j)) / (kSize + 1), 1e-13);
    }
  }
}

GYRE_DEVICE_TEST(Linear, DenseInverseSolvesACompatibleSingularSystem) {
  const HostMatrix neumann = FivePointMatrix(6, false, 0.3);
  const CsrMatrix matrix = UploadMatrix(neumann);
  const HostMatrix inverse = DownloadMatrix(InvertDense(matrix, DiagonalOf(matrix.Read()).Read()));
  const std::vector<double> rhs = HostTimes(neumann, RandomVector(neumann.size()));
  const std::vector<double> x = HostTimes(inverse, rhs);
  EXPECT_THAT(HostTimes(neumann, x), testing::Pointwise(testing::DoubleNear(1e-12), rhs));
  EXPECT_EQ(x.back(), 0);
}

GYRE_DEVICE_TEST(Linear, ConjugateGradientsTakeOneIterationAnEigenvalue) {
  HostMatrix matrix(100);
  for (Index i = 0; i < 100; ++i) {
    matrix[i][i] = 1 + i % 5;
  }
  ManufacturedSystem system{matrix};
  EXPECT_EQ(SolveByKrylov(system.To(1e-12), LeaveUnpreconditioned, system.x.Write()).size(), 1U + 5);
  system.ExpectSolved(1e-12);
}

GYRE_DEVICE_TEST(Linear, BiCgStabSolvesAdvectionAndDiffusion) {
  const HostMatrix matrix = FivePointMatrix(12, true, 1, 10);
  ManufacturedSystem system{matrix};
  EXPECT_LE(SolveByKrylov(system.To(1e-11, false), LeaveUnpreconditioned, system.x.Write()).back(), 1e-11);
  system.ExpectSolved(1e-9);
}

// On the model problem, Jacobi's spectral radius is cos(pi h), and red-black Gauss-Seidel's is its square.
GYRE_DEVICE_TEST(Linear, RelaxationConvergesAtItsSpectralRadius) {
  constexpr Index kNodes = 7;
  const HostMatrix matrix = FivePointMatrix(kNodes, true);
  std::vector<std::uint8_t> colours(matrix.size());
  for (std::size_t i = 0; i < colours.size(); ++i) {
    colours[i] = i % 2;
  }
  for (const int colourCount : {1, 2}) {
    ManufacturedSystem system{matrix};
    const std::vector<double> residuals = Relax(
        system.To(0, true, 100), Upload(std::vector<double>(matrix.size(), 0.25)).Read(),
        Upload(colours).Read().Slice(0, colourCount > 1 ? colours.size() : 0), colourCount, system.x.Write());
    ASSERT_EQ(residuals.size(), 101U);
    EXPECT_NEAR(residuals[100] / residuals[99],
                std::pow(std::cos(std::acos(-1.0) / (kNodes + 1)), colourCount), 1e-5);
  }
}

// Roots are at least three links apart, and every node is within two of one. On a five-point grid, a root
// thus has between 5 and 13 nodes to itself, or somewhat fewer at the sides.
GYRE_DEVICE_TEST(Linear, AggregationCoarsensAndInterpolatesConstants) {
  constexpr Index kRows = 40 * 40;
  Halo coarse;
  const HostMatrix prolongation = DownloadMatrix(
      SmoothedProlongation(UploadMatrix(FivePointMatrix(40, false)).Read(), Halo(kRows), coarse));
  EXPECT_GE(coarse.Owned(), kRows / 13);
  EXPECT_LE(coarse.Owned(), kRows / 5);
  EXPECT_THAT(HostTimes(prolongation, std::vector<double>(coarse.Owned(), 1)),
              testing::Each(testing::DoubleNear(1, 1e-14)));
}

GYRE_DEVICE_TEST(Linear, AggregatesDoNotCrossWeakCouplings) {
  constexpr Index kNodes = 30;
  Halo coarse;
  const HostMatrix prolongation = DownloadMatrix(SmoothedProlongation(
      UploadMatrix(FivePointMatrix(kNodes, false, 1e-3)).Read(), Halo(kNodes * kNodes), coarse));
  std::map<Index, Index> lineOfAggregate;
  for (Index node = 0; node < kNodes * kNodes; ++node) {
    for (const auto& [aggregate, weight] : prolongation[node]) {
      EXPECT_EQ(lineOfAggregate.emplace(aggregate, node / kNodes).first->second, node / kNodes);
    }
  }
  EXPECT_GE(lineOfAggregate.size(), std::size_t{kNodes} * kNodes / 5);
}

GYRE_DEVICE_TEST(Linear, AmgRateDoesNotDependOnSizeOrAnisotropy) {
  for (const Index side : {32, 128}) {
    EXPECT_LT(AmgRate(FivePointMatrix(side, true)), 0.2) << side;
    EXPECT_LT(AmgRate(FivePointMatrix(side, false)), 0.2) << side;
    EXPECT_LT(AmgRate(FivePointMatrix(side, true, 1e-3)), 0.2) << side;
  }
}

GYRE_DEVICE_TEST(Linear, AmgCycleIsSymmetric) {
  const HostMatrix matrix = FivePointMatrix(64, true);
  const Halo layout(static_cast<Index>(matrix.size()));
  const auto multigrid = BuildAlgebraicMultigrid(UploadMatrix(matrix), layout);
  const LinearMap cycle = multigrid->MakeCycle();
  const auto form = [&](unsigned left, unsigned right) {
    Buffer<double> image(matrix.size());
    cycle(Upload(RandomVector(matrix.size(), right)).Write(), image.Write());
    const std::vector<double> values = Download(image);
    return std::inner_product(values.begin(), values.end(), RandomVector(matrix.size(), left).begin(), 0.0);
  };
  EXPECT_NEAR(form(1, 2), form(2, 1), 1e-12 * form(1, 1));
}

GYRE_DEVICE_TEST(Linear, ARecordedCycleGivesTheSameBits) {
  const HostMatrix matrix = FivePointMatrix(64, true);
  const Halo layout(static_cast<Index>(matrix.size()));
  const auto multigrid = BuildAlgebraicMultigrid(UploadMatrix(matrix), layout);
  LaunchGraph graph;
  const LinearMap recorded = RecordCycle(*multigrid, layout.Size(), graph);
  const auto imageOf = [&](const LinearMap& cycle, unsigned seed) {
    Buffer<double> image(matrix.size());
    cycle(Upload(RandomVector(matrix.size(), seed)).Write(), image.Write());
    return Download(image);
  };
  for (const unsigned seed : {1, 2, 3}) {
    EXPECT_EQ(imageOf(recorded, seed), imageOf(multigrid->MakeCycle(), seed));
  }
}

/// Writes down the levels on which a cycle smooths or solves.
struct CycleLog {
  int visits;
  std::string levels{};
  std::array<int, 4> visitsLeft{};

  void PreSmooth(int level) { levels += std::to_string(level); }
  void RestrictResidual(int level) {
    levels += '\\';
    visitsLeft[level + 1] = visits;
  }
  void SolveCoarsest(int /*level*/) { levels += '*'; }
  bool NeedsAnotherVisit(int level) { return --visitsLeft[level] > 0; }
  void ProlongCorrection(int /*level*/) { levels += '/'; }
  void PostSmooth(int level) { levels += std::to_string(level); }
};

GYRE_DEVICE_TEST(Linear, CyclesHaveTheShapesOfVAndW) {
  const auto shapeOf = [](int visits, int finest, int coarsest) {
    CycleLog log{visits};
    RunCycle(log, finest, coarsest);
    return log.levels;
  };
  EXPECT_EQ(shapeOf(1, 0, 3), R"(0\1\2\*/2/1/0)");
  EXPECT_EQ(shapeOf(2, 1, 3), R"(1\2\**/22\**/2/1)");
  EXPECT_EQ(shapeOf(2, 2, 2), "*");
}

} // namespace
} // namespace gyre::GYRE_BACKEND
