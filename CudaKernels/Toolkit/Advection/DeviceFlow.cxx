#include "Toolkit/Advection/DeviceFlow.h"

#include "Mesh/Topology/Sheet.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Derivatives/VelocityGradient.h"
#include "Toolkit/Holes/Holes.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Vec3> CurlOf(Span<const Mat3> gradients) {
  return Tabulate<Vec3>(
      "take the curl", gradients.Count(), GYRE_LAMBDA(Index p) { return Vorticity(gradients[p]); });
}

template <class Single, class Double>
Buffer<Single> Narrowed(Span<const Double> values) {
  return Tabulate<Single>(
      "narrow the flow", values.Count(), GYRE_LAMBDA(Index p) { return Converted<float>(values[p]); });
}

void SubtractFrames(const DeviceMesh& deviceMesh, Span<Vec3> velocities, Span<Vec3> vorticities,
                    Span<Mat3> gradients) {
  const MeshView mesh = deviceMesh.View();
  const Buffer<Index> numbers = FramesOfPoints(deviceMesh);
  const RotatingFramesView frames{deviceMesh.Frames().motions.Read(), numbers.Read()};
  ForEach(
      "subtract frames", mesh.pointCount, GYRE_LAMBDA(Index p) {
        velocities[p] -= frames.Of(p).VelocityAt(mesh.Position(p));
        if (!vorticities.Empty()) {
          vorticities[p] -= frames.Of(p).rate * 2.0;
        }
        if (!gradients.Empty()) {
          gradients[p] -= frames.Of(p).Gradient();
        }
      });
}

/// On a surface only the velocity along it moves a particle.
Buffer<Mat3> DifferentiateAlongSurface(DeviceMesh& mesh, FieldView<3> velocity, Span<const Vec3> normals) {
  const Buffer<Vec3> along = Tabulate<Vec3>(
      "project the velocity", normals.Count(),
      GYRE_LAMBDA(Index p) { return velocity[p] - normals[p] * Dot(velocity[p], normals[p]); });
  Buffer<Mat3> gradients(normals.Size());
  DifferentiatePointData<3>(mesh, AsField(along), {GradientMethod::GreenGauss, Location::Points},
                            {AsRows(gradients)});
  return gradients;
}

/// The flow at a no-slip wall is pure shear. Any error beside that would stretch the fluid there
/// exponentially.
void KeepShearAtWalls(ListsView<Mat3> projectors, Span<Mat3> gradients) {
  ForEach(
      "keep the shear at walls", projectors.Empty() ? 0 : gradients.Count(), GYRE_LAMBDA(Index p) {
        for (const Mat3& normal : projectors[p]) {
          gradients[p] = (Identity() - normal) * gradients[p] * normal;
        }
      });
}

double MaxSpeedBelow(Span<const double> speeds, double limit) {
  const auto speedAt = GYRE_LAMBDA(Index p) {
    return speeds[p] < limit ? speeds[p] : 0;
  };
  return Ranks().Max(Reduce("find the top speed", speeds.Count(), 0.0, speedAt, Maximum()));
}

bool AreMostBelow(Span<const double> speeds, double limit) {
  const auto voteOf = GYRE_LAMBDA(Index p) {
    return speeds[p] == 0 ? 0.0 : speeds[p] < limit ? 1.0 : -1.0;
  };
  return Ranks().Sum(Reduce("count slow points", speeds.Count(), 0.0, voteOf, Plus())) > 0;
}

/// The greatest speed, and the greatest valid one. A speed that is a million times that of most moving points
/// is a fill value, or a cell that has diverged.
std::pair<double, double> MaxSpeedsOf(const MeshView& mesh, FieldView<3> velocity) {
  constexpr double kMaxExcess = 1e6;
  const Buffer<double> speedBuffer = Tabulate<double>(
      "measure speeds", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const bool counts = IsFinite(velocity[p]) && mesh.FirstCellAround(p) != kNone;
        return counts ? MaxAbs(velocity[p]) : 0;
      });
  const Span<const double> speeds = speedBuffer.Read();
  const double top = MaxSpeedBelow(speeds, kInfinity);
  double valid = top;
  while (AreMostBelow(speeds, valid / kMaxExcess)) {
    valid = MaxSpeedBelow(speeds, valid / kMaxExcess);
  }
  return {top, valid};
}

} // namespace

DeviceFlow::DeviceFlow(DeviceMesh& mesh, const FieldInput& velocity, const std::vector<CarriedField>& carried,
                       const FlowOptions& options)
    : meshLocator_(mesh), field_(std::in_place, velocity, mesh) {
  const Holes holes(mesh, *field_);
  const bool isInCells = velocity.location == Location::Cells;
  const bool isOnSurface = mesh.Dimension() == 2 && !mesh.Boundaries().revolution.Exists();
  const bool keepsGradient = options.withGradient && !isOnSurface;
  if (isInCells || options.withVorticity || keepsGradient) {
    NodalVectors nodal = isInCells ? MoveCellVectorsToPoints(mesh, *field_, options.useBoundaryValues)
                                   : NodalVectors{{}, GradientsAtPoints(mesh, *field_)};
    holes.MendGradients(*field_, Location::Points, AsRows(nodal.gradients));
    vorticity_ = CurlOf(options.withVorticity ? nodal.gradients.Read() : Span<const Mat3>());
    fromCells_ = std::move(nodal.values);
    gradients_ = keepsGradient ? std::move(nodal.gradients) : Buffer<Mat3>();
  }
  const bool isRelative = options.isRelative && mesh.Frames().Exist();
  const bool hasWalls = options.useBoundaryValues && Walls::MayExistIn(mesh);
  const Buffer<Vec3> wallValues = hasWalls ? ReadWallVelocities(mesh, *field_, isRelative) : Buffer<Vec3>();
  if (isRelative) {
    SubtractFrames(mesh, isInCells ? fromCells_.Write() : field_->WriteVectors(), vorticity_.Write(),
                   gradients_.Write());
  }
  if (hasWalls) {
    walls_ = Walls(mesh, wallValues.Read(), isInCells ? fromCells_.Write() : field_->WriteVectors());
  }
  if (isInCells) {
    field_.reset();
  } else if (options.ownsValues) {
    field_->WriteVectors();
  }
  const FieldView<3> atPoints = isInCells ? AsField(fromCells_) : field_->Components<3>();
  velocity_ = {reinterpret_cast<const Vec3*>(atPoints.values),
               static_cast<std::size_t>(mesh.UnlinkedView().pointCount)};
  if (options.withGradient && !mesh.Boundaries().revolution.Exists()) {
    sheetNormals_ = SheetOf(mesh).normals.Read();
  }
  if (options.withGradient && isOnSurface) {
    gradients_ = DifferentiateAlongSurface(mesh, atPoints, sheetNormals_);
  }
  KeepShearAtWalls(walls_.Read().projectors, gradients_.Write());
  std::tie(maxSpeed_, maxValidSpeed_) = MaxSpeedsOf(mesh.View(), atPoints);
  splitMesh_ = options.isSingle && !mesh.Boundaries().revolution.Exists() ? SplitMesh::Of(mesh) : nullptr;
  if (splitMesh_ != nullptr) {
    singleVelocity_ = Narrowed<Vec3f>(velocity_);
    singleGradients_ = Narrowed<Mat3f>(gradients_.Read());
  }
  columns_.push_back({atPoints.values, 3, Location::Points, false, {}});
  columns_.push_back(
      {AsField(vorticity_).values, options.withVorticity ? 3 : 0, Location::Points, false, {}});
  for (const CarriedField& array : carried) {
    DeviceInput<double>& values = carried_.emplace_back(LoadField(array.input.values, array.input.inputRows));
    Permute(values, mesh.InputRows(array.input.location), array.input.values.Width());
    if (array.input.location == Location::Points && !array.isLabel && mesh.HighOrder().HasBezierCells()) {
      mesh.HighOrder().EvaluateAtNodes(values.Write(), array.input.values.Width());
    }
    columns_.push_back({options.ownsValues ? values.Write().Data() : values.Read().Data(),
                        array.input.values.Width(), array.input.location, array.isLabel, array.resultType});
  }
}

} // namespace gyre::GYRE_BACKEND

template <>
std::unique_ptr<gyre::LoadedFlow>
gyre::LoadFlowOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& velocity,
                                                  const std::vector<CarriedField>& carried,
                                                  const FlowOptions& options) {
  return std::make_unique<GYRE_BACKEND::DeviceFlow>(GYRE_BACKEND::DeviceMesh::From(mesh), velocity, carried,
                                                    options);
}
