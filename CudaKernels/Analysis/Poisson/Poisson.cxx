#include "Analysis/Poisson/Poisson.h"

#include "Toolkit/Laplacian/Fields/Inputs.h"
#include "Toolkit/Laplacian/Fields/NodeResults.h"
#include "Toolkit/Laplacian/Fields/ThroughPoints.h"
#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Reads an array on the boundary faces. Point data is read at the point. Cell data comes from the patch that
/// covers the face, or else from the face's corners, or else from its cell.
template <int N>
struct BoundaryArray {
  MeshView mesh;
  Span<const BoundaryFace> boundary;
  Span<const PatchValue<N>> patches;
  PartialField onPoints;
  PartialField onCells;

  GYRE_FN Vec<N> operator[](Index i) const {
    const BoundaryFace& face = boundary[i];
    if (face.faceInCell == kNone) {
      return onPoints.At<N>(face.node);
    }
    if (patches[i].exists != 0) {
      return patches[i].value;
    }
    const Cell cell = mesh.CellAt(face.node);
    const Face polygon = FaceOf(cell, face.faceInCell);
    if (!onPoints.Has(polygon[0])) {
      return onCells.At<N>(face.node);
    }
    // The corners' shares of the area make a linear field exact at the centroid.
    Vec<N> sum{};
    double total = 0;
    const auto take = [&](Index p, const Vec3&, const Vec3& share) {
      sum += onPoints.At<N>(p) * Dot(share, face.area);
      total += Dot(share, face.area);
    };
    ShareOutFace(mesh, face.faceInCell, polygon, mesh.Position(polygon[0]),
                 mesh.dimension < 3 ? CellAxis(mesh, cell) : Vec3{}, take);
    return total != 0 ? sum / total : Vec<N>{};
  }

  /// Reads the array as a mask. A mask on points sets a face only if it sets all its corners.
  GYRE_FN bool IsSet(Index i) const {
    if (boundary[i].faceInCell == kNone || patches[i].exists != 0) {
      return std::fabs(patches[i].value[0]) > 0;
    }
    const Face polygon = FaceOf(mesh.CellAt(boundary[i].node), boundary[i].faceInCell);
    bool isSet = true;
    for (int k = 0; k < polygon.size; ++k) {
      isSet = isSet && onPoints.IsSet(polygon[k]);
    }
    return isSet;
  }
};

/// A scalar at the nodes. A cell without a value of its own takes the mean of its corners.
struct NodeArray {
  MeshView mesh;
  PartialField own;
  /// The point array of the same name, where the nodes are cells.
  PartialField onCorners;

  NodeArray(const DeviceMesh& deviceMesh, Location location, const DeviceOptional& array)
      : mesh(deviceMesh.View()), own(array.At(location)),
        onCorners(location == Location::Cells ? array.At(Location::Points) : PartialField()) {}

  GYRE_FN double operator[](Index node) const {
    return onCorners.values != nullptr && !own.Has(node)
               ? MeanOverCorners(node, [&](Index p) { return onCorners.At<1>(p)[0]; })
               : own.At<1>(node)[0];
  }

  /// Reads the array as a mask. The corners count only where no block has it on cells, and all must be set.
  GYRE_FN bool IsSet(Index node) const {
    return onCorners.values != nullptr && own.values == nullptr
               ? MeanOverCorners(node, [&](Index p) { return onCorners.IsSet(p) ? 0.0 : 1.0; }) == 0
               : own.IsSet(node);
  }

private:
  template <class ValueAt>
  GYRE_FN double MeanOverCorners(Index c, const ValueAt& valueAt) const {
    const Cell cell = mesh.CellAt(c);
    double sum = 0;
    for (int k = 0; k < cell.CornerCount(); ++k) {
      sum += valueAt(cell[k]);
    }
    return sum / cell.CornerCount();
  }
};

template <int N>
class BoundaryReader {
public:
  BoundaryReader(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const DeviceOptional& array)
      : patches_(ReadPatchValues<N>(mesh, laplacian, array.At(Location::Cells))),
        view_{mesh.View(), laplacian.boundary.items.Read(), patches_.Read(), array.At(Location::Points),
              array.At(Location::Cells)} {}

  BoundaryArray<N> Read() const { return view_; }

private:
  Buffer<PatchValue<N>> patches_;
  BoundaryArray<N> view_;
};

Conditions ReadConditions(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian, bool isDirichlet,
                          const DeviceOptional& fixedMask) {
  const NodeArray onNodes(mesh, laplacian.location, fixedMask);
  const BoundaryReader<1> reader(mesh, laplacian, fixedMask);
  const BoundaryArray<1> onBoundary = reader.Read();
  return MakeConditions(
      laplacian, isDirichlet, GYRE_LAMBDA(Index node) { return onNodes.IsSet(node); },
      GYRE_LAMBDA(Index face) { return onBoundary.IsSet(face); });
}

Buffer<Vec<1>> ReadBoundaryValues(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian,
                                  Span<const ConditionKind> kinds, const DeviceOptional& values,
                                  const DeviceOptional& gradient) {
  const BoundaryReader<1> valueReader(mesh, laplacian, values);
  const BoundaryReader<3> gradientReader(mesh, laplacian, gradient);
  const BoundaryArray<1> valueAt = valueReader.Read();
  const BoundaryArray<3> gradientAt = gradientReader.Read();

  return Tabulate<Vec<1>>(
      "read boundary values", kinds.Count(), GYRE_LAMBDA(Index i) {
        return kinds[i] == ConditionKind::Dirichlet
                   ? valueAt[i]
                   : Vec<1>{Dot(gradientAt[i], Normalized(valueAt.boundary[i].area))};
      });
}

Buffer<double> ReadFixedValues(const DiscreteLaplacian& laplacian, Span<const NodeState> states,
                               const NodeArray& values) {
  return laplacian.layout.Tabulate<double>(
      "read fixed values", GYRE_LAMBDA(Index i) { return states[i] == NodeState::Fixed ? values[i] : 0; });
}

Buffer<double> IntegrateSource(const DiscreteLaplacian& laplacian, FieldView<1> source) {
  const Span<const double> volumes = laplacian.volumes.Read();
  return laplacian.layout.Tabulate<double>(
      "integrate source", GYRE_LAMBDA(Index i) { return source[i][0] * volumes[i]; });
}

PoissonResult SolveOnMesh(DeviceMesh& mesh, const PoissonInput& input, const SolveOptions& options) {
  Run::Current().BeginRound(0.3, 0.5);
  const DeviceField source(input.source, mesh);
  const DeviceOptional fixedMask(input.fixedMask, mesh);
  const Location location = source.Where();
  const auto laplacian = LaplacianAroundHoles(
      mesh, {location, PartialOf(source), {}, fixedMask.At(location), source.ValidElsewhere()});
  Conditions conditions = ReadConditions(mesh, *laplacian, input.isDirichlet, fixedMask);
  ConditionsView conditionsView = conditions.Read();

  const DeviceOptional values(input.boundaryValues, mesh);
  const DeviceOptional gradient(input.boundaryGradient, mesh);
  const Buffer<double> fixedValues =
      values.Exists() ? ReadFixedValues(*laplacian, conditionsView.states, {mesh, location, values})
                      : Buffer<double>();
  const Buffer<Vec<1>> boundaryValues =
      values.Exists() || gradient.Exists()
          ? ReadBoundaryValues(mesh, *laplacian, conditionsView.boundaryKinds, values, gradient)
          : Buffer<Vec<1>>();
  Run::Current().BeginRound(0.5, 1);
  PoissonResult result;
  const auto data = [&] {
    return ProblemData{IntegrateSource(*laplacian, source.Components<1>()), fixedValues.Read(),
                       boundaryValues.Read()};
  };
  Buffer<double> solution;
  if (!laplacian->isTooNonOrthogonal) {
    PoissonProblem& problem = ProblemOf(mesh, *laplacian, input.isDirichlet, std::move(conditions));
    conditionsView = problem.BoundaryConditions();
    solution = problem.Solve(data(), options, result.report);
  }
  if (laplacian->isTooNonOrthogonal || ShouldRetryThroughPoints(*laplacian, result.report, options)) {
    solution = ThroughPoints(mesh, *laplacian)
                   .Solve(conditionsView, input.isDirichlet, data(), options, result.report);
  }
  RequireSolved(result.report, options);
  result.solution = DeliverScalars(mesh, *laplacian, solution, options.resultType);
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::PoissonResult gyre::SolvePoissonOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                          const PoissonInput& input,
                                                                          const SolveOptions& options) {
  return GYRE_BACKEND::SolveOnMesh(GYRE_BACKEND::DeviceMesh::From(mesh), input, options);
}
