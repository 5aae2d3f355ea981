#pragma once

#include "Mesh/Locate/Single/SplitMesh.h"
#include "Toolkit/Advection/TimeBlend.h"
#include "Toolkit/Advection/Walls.h"

namespace gyre::GYRE_BACKEND {

/// An array that becomes a column of the lines.
struct FlowColumn {
  const double* values;
  int width;
  Location location;
  bool isLabel;
  /// Where this is empty, the column has the type that the trace asks for.
  std::optional<ScalarType> resultType;
};

/// What LoadFlow() returns on this device.
class DeviceFlow : public LoadedFlow {
public:
  DeviceFlow(DeviceMesh& mesh, const FieldInput& velocity, const std::vector<CarriedField>& carried,
             const FlowOptions& options);

  /// Throws std::bad_cast for a flow of the other device.
  static const DeviceFlow& From(const LoadedFlow& flow) { return dynamic_cast<const DeviceFlow&>(flow); }

  const MeshLocator& CellLocator() const { return meshLocator_; }
  /// The velocity at the mesh's points.
  Span<const Vec3> Velocity() const { return velocity_; }
  /// With FlowOptions::withGradient: the gradient of the velocity that moves particles, and the normals of a
  /// 2D flow, both at the mesh's points.
  Span<const Mat3> Gradients() const { return gradients_.Read(); }
  Span<const Vec3> SheetNormals() const { return sheetNormals_; }
  /// For steps in single precision; null and empty where the flow has none.
  const SplitMesh* SplitCoordinates() const { return splitMesh_; }
  Span<const Vec3f> SingleVelocity() const { return singleVelocity_.Read(); }
  Span<const Mat3f> SingleGradients() const { return singleGradients_.Read(); }
  WallsView SolidWalls() const { return walls_.Read(); }
  /// The largest finite component of the velocity on any rank.
  double MaxSpeed() const { return maxSpeed_; }
  /// MaxSpeed() without fill values and cells that have diverged.
  double MaxValidSpeed() const { return maxValidSpeed_; }
  /// The columns from TracedLines::kVelocity on.
  const std::vector<FlowColumn>& Columns() const { return columns_; }

private:
  MeshLocator meshLocator_;
  std::optional<DeviceField> field_;
  Buffer<Vec3> fromCells_;
  Buffer<Vec3> vorticity_;
  Buffer<Mat3> gradients_;
  Span<const Vec3> sheetNormals_;
  std::vector<DeviceInput<double>> carried_;
  Span<const Vec3> velocity_;
  const SplitMesh* splitMesh_ = nullptr;
  Buffer<Vec3f> singleVelocity_;
  Buffer<Mat3f> singleGradients_;
  Walls walls_;
  std::vector<FlowColumn> columns_;
  double maxSpeed_ = 0;
  double maxValidSpeed_ = 0;
};

/// The two time steps between which a trace interpolates. Without an interval, both are the same flow.
struct TimeLevels {
  const DeviceFlow& earlier;
  const DeviceFlow& later;
  TimeBlend blend;

  TimeLevels(const DeviceFlow& flow, const std::optional<Interval>& interval)
      : earlier(flow), later(interval ? DeviceFlow::From(*interval->later) : flow),
        blend(TimeBlend::Of(interval)) {}

  /// Null unless both flows take single precision.
  const SplitMesh* SplitCoordinates() const {
    return later.SplitCoordinates() != nullptr ? earlier.SplitCoordinates() : nullptr;
  }
};

/// Interpolates the velocity in space and time, and corrects it near walls.
struct VelocityEvaluator {
  Span<const Vec3> earlier;
  Span<const Vec3> later;
  TimeBlend blend;
  WallsView walls;
  /// Whether the mesh is meridional. The velocity across it is then swirl, and is not projected away.
  bool swirls;
  /// -1 where time runs backward, and otherwise 1.
  double sense;

  /// The velocity times `direction`, which is -1 for a line that runs against the flow.
  template <class Walker>
  GYRE_FN Vec3 MotionAt(const Walker& walker, const typename Walker::Cursor& cursor, const Vec3& point,
                        double time, double direction) const {
    direction *= sense;
    const bool isPlain = blend.IsSteady() && !walls.Touch(cursor.where.cell);
    const Vec3 motion = isPlain ? Interpolate(walker, cursor, point, earlier) * direction
                                : BlendAndDeflect(walker, cursor.where, point, time, direction);
    return swirls ? motion : walker.AlongMesh(cursor, motion);
  }

private:
  template <class Walker>
  GYRE_COLD_FN Vec3 BlendAndDeflect(const Walker& walker, CellLocation where, Vec3 point, double time,
                                    double direction) const {
    const typename Walker::Cursor cursor = walker.Open(where);
    const auto forEachWeight = [&](const auto& visit) { walker.ForEachWeight(cursor, point, visit); };
    const double share = blend.ShareAt(time);
    Vec3 motion{};
    forEachWeight([&](Index p, double weight) {
      motion += (blend.IsSteady() ? earlier[p] : TimeBlend::Between(earlier[p], later[p], share)) *
                (weight * direction);
    });
    return walls.Touch(where.cell) ? walls.Deflect(walker.mesh, where.cell, motion, forEachWeight) : motion;
  }
};

} // namespace gyre::GYRE_BACKEND
