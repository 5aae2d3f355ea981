#include "Toolkit/Laplacian/Fields/ThroughPoints.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class T, class Partial>
PointSums<T, Partial> SumAroundNodes(const char* label, const DeviceMesh& mesh,
                                     const DiscreteLaplacian& points, const Partial& partial) {
  return points.isCoupled ? SumAroundPoints<T>(label, mesh, partial)
                          : SumAroundPoints<T>(label, mesh.Groups(), partial);
}

template <int N, class T>
Buffer<T> MeanOfCorners(const DeviceMesh& deviceMesh, const DiscreteLaplacian& cells,
                        const DiscreteLaplacian& points, const Buffer<T>& atNodes) {
  static_assert(sizeof(T) == sizeof(Vec<N>));
  const MeshView mesh = deviceMesh.View();
  const auto valueAt =
      NodeValues<N>::Of(deviceMesh, points, {reinterpret_cast<const double*>(atNodes.Read().Data()), N});
  const Span<const std::uint8_t> present = cells.present.Read();
  return cells.layout.Tabulate<T>(
      "move nodes to cells", GYRE_LAMBDA(Index c) {
        const Cell cell = present[c] != 0 ? mesh.CellAt(c) : Cell{};
        Vec<N> sum{};
        for (int k = 0; k < cell.CornerCount(); ++k) {
          sum += valueAt(cell[k]) / cell.CornerCount();
        }
        T mean;
        memcpy(&mean, &sum, sizeof(mean));
        return mean;
      });
}

/// The contributions of the cells and boundary faces around a point to its equation.
struct NodeData {
  WeightedSum<1> source;
  WeightedSum<1> fixedValue;
  double inflow;

  GYRE_FN NodeData& operator+=(const NodeData& other) {
    source += other.source;
    fixedValue += other.fixedValue;
    inflow += other.inflow;
    return *this;
  }

  friend GYRE_FN NodeData Transformed(const Rigid& /*transform*/, const NodeData& data) { return data; }
};

struct DataAroundPoint {
  MeshView mesh;
  LaplacianView cells;
  ConditionsView conditions;
  Span<const double> source;
  Span<const double> fixedValues;
  BoundaryData<1> boundary;

  GYRE_FN NodeData operator()(Index p) const {
    NodeData sum{};
    mesh.ForEachCellAround(p, [&](Index c) {
      if (conditions.states[c] == NodeState::Fixed) {
        sum.fixedValue += {{fixedValues.Empty() ? 0 : fixedValues[c]}, 1};
      } else if (cells.Has(c)) {
        sum.source += {{source[c]}, cells.volumes[c]};
      }
      cells.ForEachBoundaryFace(c, [&](Index i, const BoundaryFace& face) {
        const Face polygon = FaceOf(mesh.CellAt(c), face.faceInCell);
        for (int k = 0; k < polygon.size; ++k) {
          if (polygon[k] == p && boundary.kinds[i] == ConditionKind::Dirichlet) {
            sum.fixedValue += {boundary[i], 1};
          } else if (polygon[k] == p) {
            sum.inflow += boundary[i][0] * Norm(face.area) / polygon.size;
          }
        }
      });
    });
    return sum;
  }
};

} // namespace

ThroughPoints::ThroughPoints(DeviceMesh& mesh, const DiscreteLaplacian& cells)
    : mesh_(mesh), cells_(cells),
      points_(LaplacianOf(mesh, Location::Points, Copy(cells.liveCells.Read()), cells.isCoupled)) {}

Buffer<Vec3> ThroughPoints::ToPoints(Span<const Vec3> inCells) const {
  const MeshView mesh = mesh_.View();
  const Span<const double> volumes = cells_.volumes.Read();
  const auto sumAround = GYRE_LAMBDA(Index p) {
    WeightedSum<3> sum{};
    mesh.ForEachCellAround(p, [&](Index c) { sum += {inCells[c] * volumes[c], volumes[c]}; });
    return sum;
  };
  const auto sums =
      SumAroundNodes<WeightedSum<3>>("move cells to nodes on seams", mesh_, *points_, sumAround);
  const auto sumAt = sums.Read();
  return points_->layout.Tabulate<Vec3>(
      "move cells to nodes", GYRE_LAMBDA(Index p) { return sumAt(p).Mean(); });
}

Buffer<double> ThroughPoints::ToCells(const Buffer<double>& atNodes) const {
  return MeanOfCorners<1>(mesh_, cells_, *points_, atNodes);
}

Buffer<Vec3> ThroughPoints::ToCells(const Buffer<Vec3>& atNodes) const {
  return MeanOfCorners<3>(mesh_, cells_, *points_, atNodes);
}

Buffer<double> ThroughPoints::Solve(const ConditionsView& conditions, bool isDirichlet,
                                    const ProblemData& data, const SolveOptions& options,
                                    SolveReport& report) const {
  const DiscreteLaplacian& points = *points_;
  const DataAroundPoint around{mesh_.View(),     cells_.Read(),
                               conditions,       data.source.Read(),
                               data.fixedValues, {conditions.boundaryKinds, data.boundaryValues}};
  auto sums = SumAroundNodes<NodeData>("gather data at nodes", mesh_, points, around);
  sums.Store(around.mesh.pointCount);
  const Span<const NodeData> atNodes = sums.Read().table;
  PoissonProblem& problem = ProblemOf(
      mesh_, points, isDirichlet,
      MakeConditions(
          points, false, GYRE_LAMBDA(Index p) { return atNodes[p].fixedValue.weight > 0; }, Nowhere()));
  const Span<const double> volumes = points.volumes.Read();
  const Span<const double> imageWeights = points.imageWeights.Read();
  const Buffer<double> fixedValues = points.layout.Tabulate<double>(
      "fix nodes", GYRE_LAMBDA(Index p) { return volumes[p] != 0 ? atNodes[p].fixedValue.Mean()[0] : 0; });
  Buffer<double> source = points.layout.Tabulate<double>(
      "integrate source at nodes", GYRE_LAMBDA(Index p) {
        return atNodes[p].source.Mean()[0] * volumes[p] -
               atNodes[p].inflow * (imageWeights.Empty() ? 1 : imageWeights[p]);
      });
  report = {};
  Buffer<double> solution =
      ToCells(problem.Solve({std::move(source), fixedValues.Read(), {}}, options, report));
  const Span<double> values = solution.Write();
  const Span<const double> cellValues = data.fixedValues;
  ForEach(
      "keep fixed cells", values.Count(), GYRE_LAMBDA(Index c) {
        if (conditions.states[c] == NodeState::Fixed) {
          values[c] = cellValues.Empty() ? 0 : cellValues[c];
        }
      });
  return solution;
}

} // namespace gyre::GYRE_BACKEND
