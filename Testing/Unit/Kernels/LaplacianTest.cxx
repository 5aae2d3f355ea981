#include "DeviceTest.h"
#include "SlicedCube.h"
#include "Toolkit/Laplacian/Grid/GridMultigrid.h"
#include "Toolkit/Laplacian/Problem.h"

#include <map>
#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

constexpr TestCells kUnstructuredCells[] = {TestCells::Tetrahedra, TestCells::Hexahedra, TestCells::Mixed,
                                            TestCells::Polyhedra};
constexpr Location kBothLocations[] = {Location::Points, Location::Cells};

/// A box of cells from the origin.
MeshInput ImageOf(const Index3& cells, const Vec3& spacing) {
  MeshInput input;
  GridBlock& block = input.grids.emplace_back();
  block.dimension = 3;
  block.isBox = true;
  for (int axis = 0; axis < 3; ++axis) {
    block.cells[axis] = cells[axis];
    block.points[axis] = cells[axis] + 1;
    block.direction[axis][axis] = 1;
    block.axisStart[axis] = static_cast<Index>(input.axes.size());
    for (Index i = 0; i <= cells[axis]; ++i) {
      input.axes.push_back(i * spacing[axis]);
    }
  }
  input.pointCount = CountOf(cells + Index3{1, 1, 1});
  input.cellCount = CountOf(cells);
  return input;
}

std::shared_ptr<const DiscreteLaplacian> Discretise(const MeshInput& input, Location location,
                                                    const std::vector<std::uint8_t>& liveCells = {},
                                                    const MeshOptions& options = {}) {
  DeviceMesh mesh(input, options);
  return std::make_shared<const DiscreteLaplacian>(BuildLaplacian(mesh, location, Upload(liveCells), false));
}

std::vector<Vec3> NodePositions(const DiscreteLaplacian& laplacian) {
  if (!laplacian.box) {
    return Download(laplacian.positions);
  }
  std::vector<Vec3> positions;
  for (const double z : laplacian.box->AxisAlong(2).positions) {
    for (const double y : laplacian.box->AxisAlong(1).positions) {
      for (const double x : laplacian.box->AxisAlong(0).positions) {
        positions.push_back({x, y, z});
      }
    }
  }
  return positions;
}

/// slope . x + the sum of squares[i] x[i]^2
struct QuadraticField {
  Vec3 slope;
  Vec3 squares;

  Vec3 Stretched(const Vec3& x) const { return {squares[0] * x[0], squares[1] * x[1], squares[2] * x[2]}; }
  double At(const Vec3& x) const { return Dot(slope + Stretched(x), x); }
  Vec3 GradientAt(const Vec3& x) const { return slope + Stretched(x) * 2.0; }
  double Laplacian() const { return 2 * (squares[0] + squares[1] + squares[2]); }
};

/// Solves with the field's own source and boundary data, and returns the largest error. The Neumann solution
/// is compared with the field less its mean.
double ErrorOfSolve(const std::shared_ptr<const DiscreteLaplacian>& laplacian, const QuadraticField& field,
                    bool isDirichlet, PoissonSolver solver = PoissonSolver::Multigrid) {
  PoissonProblem problem(laplacian, MakeConditions(*laplacian, isDirichlet, Nowhere(), Nowhere()));
  const std::vector<Vec3> positions = NodePositions(*laplacian);
  const std::vector<double> volumes = Download(laplacian->volumes);
  const std::vector<NodeState> states = Download(problem.BoundaryConditions().states);
  std::vector<double> source;
  std::vector<double> fixedValues;
  double mean = 0;
  const double totalVolume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    source.push_back(field.Laplacian() * volumes[i]);
    fixedValues.push_back(states[i] == NodeState::Fixed ? field.At(positions[i]) : 0);
    mean += isDirichlet ? 0 : field.At(positions[i]) * volumes[i] / totalVolume;
  }
  std::vector<Vec<1>> onFaces;
  for (const BoundaryFace& face : Download(laplacian->boundary.items)) {
    const Vec3 x = positions[face.node] + face.offset;
    onFaces.push_back({isDirichlet ? field.At(x) : Dot(field.GradientAt(x), face.area) / Norm(face.area)});
  }
  SolveReport report;
  const std::vector<double> solution = Download(problem.Solve(
      {Upload(source), Upload(fixedValues).Read(), Upload(onFaces).Read()}, {solver, 1e-12, 5000}, report));
  EXPECT_LE(report.residuals.back(), 1e-12);
  EXPECT_LT(report.removedShare, 1e-12);
  double error = 0;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    error = std::max(
        error, states[i] == NodeState::Absent ? 0 : std::fabs(solution[i] + mean - field.At(positions[i])));
  }
  return error;
}

GYRE_DEVICE_TEST(Laplacian, IsSymmetricAndItsControlVolumesFillTheMesh) {
  for (const TestCells cells : kUnstructuredCells) {
    for (const Location location : kBothLocations) {
      const auto laplacian = Discretise(SlicedCube(cells, {0, 2, kSide}).input, location);
      const std::vector<Index> offsets = Download(laplacian->conductances.offsets);
      const std::vector<Index> columns = Download(laplacian->conductances.columns);
      const std::vector<double> values = Download(laplacian->conductances.values);
      std::map<std::pair<Index, Index>, double> asymmetry;
      for (Index row = 0; row < laplacian->layout.Owned(); ++row) {
        for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
          asymmetry[std::minmax(row, columns[entry])] +=
              row < columns[entry] ? values[entry] : -values[entry];
        }
      }
      EXPECT_EQ(2 * asymmetry.size(), values.size());
      for (const auto& [link, difference] : asymmetry) {
        ASSERT_NEAR(difference, 0, 1e-13);
      }
      const std::vector<double> volumes = Download(laplacian->volumes);
      EXPECT_NEAR(std::accumulate(volumes.begin(), volumes.end(), 0.0), 8, 1e-12);
    }
  }
}

GYRE_DEVICE_TEST(Laplacian, LinearFieldsAreExactOnWarpedCells) {
  for (const TestCells cells : kUnstructuredCells) {
    for (const Location location : kBothLocations) {
      const auto laplacian = Discretise(SlicedCube(cells, {0, 2, kSide}).input, location);
      for (const bool isDirichlet : {true, false}) {
        EXPECT_LT(ErrorOfSolve(laplacian, {{1, -2, 0.5}, {}}, isDirichlet), 1e-9)
            << static_cast<int>(cells) << static_cast<int>(location) << isDirichlet;
      }
    }
  }
}

// A Dirichlet face of a cell takes a one-sided difference, which is not exact for these.
GYRE_DEVICE_TEST(Laplacian, QuadraticFieldsAreExactOnAnImageByEverySolver) {
  const QuadraticField field{{1, -2, 0.5}, {3, 1, -2}};
  const MeshInput image = ImageOf({9, 6, 7}, {0.1, 0.2, 0.15});
  for (const PoissonSolver solver : {PoissonSolver::Multigrid, PoissonSolver::Sor, PoissonSolver::Jacobi}) {
    EXPECT_LT(ErrorOfSolve(Discretise(image, Location::Points), field, true, solver), 1e-9);
    EXPECT_LT(ErrorOfSolve(Discretise(image, Location::Points), field, false, solver), 1e-9);
    EXPECT_LT(ErrorOfSolve(Discretise(image, Location::Cells), field, false, solver), 1e-9);
  }
}

GYRE_DEVICE_TEST(Laplacian, EachFloatingRegionGivesUpItsOwnSource) {
  const Index3 size{7, 3, 3};
  std::vector<std::uint8_t> isLive;
  std::vector<double> source;
  for (Index c = 0; c < CountOf(size); ++c) {
    isLive.push_back(c % size[0] != 2 ? 1 : 0);
    source.push_back(c % size[0] < 2 ? 3 : -5);
  }
  const auto laplacian = Discretise(ImageOf(size, {1, 1, 1}), Location::Cells, isLive);
  SolveReport report;
  PoissonProblem(laplacian, MakeConditions(*laplacian, false, Nowhere(), Nowhere()))
      .Solve({Upload(source)}, {}, report);
  EXPECT_EQ(report.removedSources, (std::vector<double>{3, -5}));
}

GYRE_DEVICE_TEST(Laplacian, RowsSumToZeroWithoutDirichletConditions) {
  const Index3 size{5, 4, 3};
  std::vector<std::uint8_t> withHole(CountOf(size), 1);
  withHole[Flatten({2, 1, 1}, size)] = 0;
  for (const Location location : kBothLocations) {
    for (const std::vector<std::uint8_t>& liveCells : {std::vector<std::uint8_t>(), withHole}) {
      const auto laplacian = Discretise(ImageOf(size, {1, 2, 3}), location, liveCells);
      const Conditions conditions = MakeConditions(*laplacian, false, Nowhere(), Nowhere());
      const std::vector<double> ones(laplacian->layout.Owned(), 1);
      Buffer<double> sums = Upload(ones);
      BuildGridMultigrid(*laplacian, conditions.Read())->Apply(Upload(ones).Write(), sums.Write());
      EXPECT_EQ(Download(sums), std::vector<double>(ones.size()));
    }
  }
}

/// The factor by which the last of eight cycles reduces the residual, with no Krylov method around them.
double GridCycleRate(const MeshInput& image, Location location, bool isDirichlet) {
  const auto laplacian = Discretise(image, location);
  const Conditions conditions = MakeConditions(*laplacian, isDirichlet, Nowhere(), Nowhere());
  const auto multigrid = BuildGridMultigrid(*laplacian, conditions.Read());
  const LinearMap cycle = multigrid->MakeCycle();
  std::vector<double> error;
  for (const NodeState state : Download(conditions.states)) {
    error.push_back(state == NodeState::Free ? static_cast<double>(error.size() * error.size() % 1009) : 0);
  }
  Buffer<double> residual = Buffer<double>::Zeros(error.size());
  Buffer<double> correction = Buffer<double>::Zeros(error.size());
  std::array<double, 2> norms{};
  for (int count = 0; count <= 8; ++count) {
    multigrid->Apply(Upload(error).Write(), residual.Write());
    const std::vector<double> values = Download(residual);
    norms = {norms[1], std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0))};
    cycle(residual.Write(), correction.Write());
    std::transform(error.begin(), error.end(), Download(correction).begin(), error.begin(), std::minus<>());
  }
  return norms[1] / norms[0];
}

// A digit a cycle is textbook multigrid efficiency. The smallest grid runs wholly in one launch.
GYRE_DEVICE_TEST(Laplacian, AGridCycleGainsADigitAtAnySizeOrAspect) {
  for (const MeshInput& image : {ImageOf({8, 8, 8}, {1, 1, 1}), ImageOf({32, 32, 32}, {1, 1, 1}),
                                 ImageOf({23, 14, 19}, {1, 100, 1})}) {
    for (const Location location : kBothLocations) {
      for (const bool isDirichlet : {true, false}) {
        EXPECT_LT(GridCycleRate(image, location, isDirichlet), 0.1)
            << image.cellCount << ' ' << static_cast<int>(location) << isDirichlet;
      }
    }
  }
}

// Two unit cubes, of which the upper is two wedges. Without merging there is no mortar to close the crack.
GYRE_DEVICE_TEST(Laplacian, AFaceThatIsSplitOnOneSideIsNoBoundary) {
  // A cube of side 2, with four hexahedra below and eight wedges above.
  std::vector<double> points;
  for (Index p = 0; p < 27; ++p) {
    const Index3 place = Unflatten(p, {3, 3, 3});
    points.insert(points.end(), {1.0 * place[0], 1.0 * place[1], 1.0 * place[2]});
  }
  std::vector<std::uint8_t> shapes;
  std::vector<Index> offsets{0};
  std::vector<Index> corners;
  const auto addPrism = [&](Shape shape, const std::vector<Index>& base) {
    shapes.push_back(static_cast<std::uint8_t>(shape));
    for (const Index rise : {0, 9}) {
      std::transform(base.begin(), base.end(), std::back_inserter(corners),
                     [rise](Index p) { return p + rise; });
    }
    offsets.push_back(static_cast<Index>(corners.size()));
  };
  for (const Index p : {0, 1, 3, 4}) {
    addPrism(Shape::Hexahedron, {p, p + 1, p + 4, p + 3});
    addPrism(Shape::Wedge, {p + 9, p + 13, p + 10});
    addPrism(Shape::Wedge, {p + 9, p + 12, p + 13});
  }
  MeshInput input;
  input.points.AppendInPlace(27, points.data());
  input.shapes.AppendInPlace(shapes.size(), shapes.data());
  input.offsets.AppendInPlace(offsets.size(), offsets.data());
  input.connectivity.AppendInPlace(corners.size(), corners.data());
  input.pointCount = input.listedPointCount = 27;
  input.cellCount = input.storedCellCount = 12;
  for (const bool merges : {true, false}) {
    const auto laplacian = Discretise(input, Location::Cells, {}, {merges});
    double area = 0;
    for (const BoundaryFace& face : Download(laplacian->boundary.items)) {
      area += Norm(face.area);
    }
    EXPECT_NEAR(area, 24, 1e-12);
    EXPECT_EQ(laplacian->unpairedFaces, merges ? 0 : 12);
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
