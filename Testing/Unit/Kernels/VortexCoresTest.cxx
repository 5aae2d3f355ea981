#include "Analysis/VortexCores/VortexCores.h"
#include "Analysis/VortexCores/ParallelVectors.h"
#include "Core/Exec/Primitives/Algorithms.h"
#include "DeviceTest.h"
#include "SlicedCube.h"

namespace gyre::GYRE_BACKEND {
namespace {

std::vector<double> RootsOf(const Cubic& cubic) {
  const auto find = GYRE_LAMBDA(Index, Emit<double> & emit) {
    cubic.ForEachRootInUnitRange([&](double x) { emit(x); });
  };
  return Download(Expand<double>("roots", 1, find).items);
}

template <int N>
std::vector<Vec<N>> RootsOnFace(const Tuple<VectorPair, N>& corners) {
  const auto find = GYRE_LAMBDA(Index, Emit<Vec<N>> & emit) {
    SearchFace(
        N, [&](int k) { return corners[k]; },
        [&](const FacePoint& at, const Winding&) {
          Vec<N> weights;
          for (int k = 0; k < N; ++k) {
            weights[k] = at.WeightOf(k, N);
          }
          emit(weights);
        });
  };
  return Download(Expand<Vec<N>>("roots", 1, find).items);
}

GYRE_DEVICE_TEST(Cubic, FindsCloseRootsAndThoseOfLowerDegrees) {
  const std::vector<double> three =
      RootsOf({{0.9 * 0.5 * 0.5001, 0.5 * 0.5001 - 0.9 * 1.0001, 0.9 - 1.0001, 1}});
  ASSERT_EQ(three.size(), 3U);
  EXPECT_NEAR(three[0], -0.9, 1e-15);
  EXPECT_NEAR(three[1], 0.5, 1e-11);
  EXPECT_NEAR(three[2], 0.5001, 1e-11);
  EXPECT_EQ(RootsOf({{-0.25, 0, 1, 0}}), (std::vector<double>{-0.5, 0.5}));
  EXPECT_EQ(RootsOf({{1, 4, 0, 0}}), std::vector<double>{-0.25});
  EXPECT_TRUE(RootsOf({{4, 1, 0, 0}}).empty());
  EXPECT_TRUE(RootsOf({}).empty());
}

GYRE_DEVICE_TEST(ParallelVectors, ATriangleCanHoldThreeRoots) {
  // With unit first vectors, the roots are the eigenvectors of the second ones: here the rows of `places`.
  const Mat3 places{{{0.6, 0.3, 0.1}, {0.2, 0.7, 0.1}, {0.1, 0.2, 0.7}}};
  const Mat3 second = Inverse(places) * Mat3{{places[0] * -3.0, places[1] * 0.1, places[2] * 40.0}};
  const std::vector<Vec3> roots = RootsOnFace<3>(
      {{{{Identity()[0], second[0]}}, {{Identity()[1], second[1]}}, {{Identity()[2], second[2]}}}});
  ASSERT_EQ(roots.size(), 3U);
  for (int i = 0; i < 3; ++i) {
    const auto isThere = [&](const Vec3& root) { return MaxAbs(root - places[i]) < 1e-12; };
    EXPECT_TRUE(std::any_of(roots.begin(), roots.end(), isThere));
  }
}

GYRE_DEVICE_TEST(ParallelVectors, AQuadGivesBothRootsOfItsBilinearField) {
  const auto at = [](double s, double t) { return VectorPair{{{s + t - 1.1, s * t - 0.18, 1}, {0, 0, 2}}}; };
  const std::vector<Vec<4>> roots = RootsOnFace<4>({{at(0, 0), at(1, 0), at(1, 1), at(0, 1)}});
  ASSERT_EQ(roots.size(), 2U);
  EXPECT_NEAR(roots[0][1] + roots[0][2], 0.9, 1e-14);
  EXPECT_NEAR(roots[0][2] + roots[0][3], 0.2, 1e-14);
  EXPECT_NEAR(roots[1][1] + roots[1][2], 0.2, 1e-14);
  EXPECT_NEAR(roots[1][2] + roots[1][3], 0.9, 1e-14);
}

GYRE_DEVICE_TEST(VortexCores, LevysLineRunsThroughEverySlab) {
  for (const TestCells cells : {TestCells::Tetrahedra, TestCells::Mixed, TestCells::Polyhedra}) {
    const SlicedCube cube(cells, {0, 1, 4, kSide});
    VortexCoreOptions options;
    options.vectors[1] = CoreVector::Vorticity;
    options.thresholds = {0.5, 80, 3, 0};
    const VortexCoreResult result = FindVortexCores(*BuildMesh(cube.input, {}), cube.velocity, options);
    ASSERT_EQ(result.lengths.rows, 1U);
    EXPECT_NEAR(*static_cast<const double*>(result.lengths.memory.get()), 2 * std::sqrt(3.0), 1e-9);
    const auto* positions = static_cast<const Vec3*>(result.positions.memory.get());
    for (std::size_t i = 0; i < result.positions.rows; ++i) {
      EXPECT_LT(Norm(Cross(positions[i], {1, 1, -1})), 1e-9);
    }
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
