#include "Analysis/Streamlines/Streamlines.h"
#include "Core/Math/Mat.h"
#include "DeviceTest.h"
#include "SlicedCube.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Where the linear flow carries a point, by the series of the matrix exponential.
Vec3 Carried(const LineStart& start, double time) {
  const Mat3 jacobian{{{1, -1, 0}, {1, 0, 1}, {0, 1, 0}}};
  Vec3 term{start.position[0], start.position[1], start.position[2]};
  Vec3 sum = term;
  for (int n = 1; n < 60; ++n) {
    term = jacobian * term * (time / n);
    sum += term;
  }
  return sum;
}

GYRE_DEVICE_TEST(Streamlines, FollowALinearFlowThroughSeamsToTheBoundary) {
  // More than a warp's worth, and not a whole number of warps.
  std::vector<LineStart> starts(37);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const auto k = static_cast<double>(i);
    starts[i] = {{0.5 * std::cos(k), 0.5 * std::sin(k), 0.03 * k - 0.5}, 0, i % 2 == 0 ? 1.0 : -1.0};
  }
  TraceOptions options;
  options.steps = {Integrator::RungeKutta4, StepUnit::Length, 0.004};
  options.maxLength = 100;
  for (const TestCells cells : {TestCells::Tetrahedra, TestCells::Mixed, TestCells::Polyhedra}) {
    const SlicedCube cube(cells, {0, 2, 3, kSide});
    const std::unique_ptr<Mesh> mesh = BuildMesh(cube.input, {});
    const TracedLines lines = TraceFlow(*LoadFlow(*mesh, cube.velocity, {}, {}), starts, options);
    for (std::size_t line = 0; line < starts.size(); ++line) {
      ASSERT_EQ(lines.reasons[line], Reason::OutOfDomain);
      const Index last = lines.firstRows[line + 1] - 1;
      const Vec3 end = lines.columns[TracedLines::kPositions].Values<Vec3>()[last];
      const double time = lines.columns[TracedLines::kTimes].Values<double>()[last];
      EXPECT_NEAR(MaxAbs(end), 1, 1e-12);
      EXPECT_LT(Norm(end - Carried(starts[line], time)), 1e-7);
    }
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
