#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/Flow.h"
#include "Toolkit/Advection/Walls.h"

namespace gyre::GYRE_BACKEND {

/// An array that becomes a column of the lines.
struct FlowColumn {
  const double* values;
  int width;
  Location location;
  bool isLabel;
  /// Without one, the type that the trace asks for.
  std::optional<ScalarType> resultType;
};

/// What LoadFlow() returns on this device.
class DeviceFlow : public LoadedFlow {
public:
  DeviceFlow(DeviceMesh& mesh, const FieldInput& velocity, const std::vector<CarriedField>& carried,
             const FlowOptions& options);

  /// Throws std::bad_cast for a flow of the other device.
  static const DeviceFlow& From(const LoadedFlow& flow) { return dynamic_cast<const DeviceFlow&>(flow); }

  const MeshLocator& Ground() const { return meshLocator_; }
  /// At the points.
  FieldView<3> Velocity() const { return velocity_; }
  WallsView SolidWalls() const { return walls_.Read(); }
  /// The largest finite component on any rank.
  double TopSpeed() const { return topSpeed_; }
  /// The same without fill values.
  double ProperSpeed() const { return properSpeed_; }
  /// Those from TracedLines::kVelocity on.
  const std::vector<FlowColumn>& Columns() const { return columns_; }

private:
  MeshLocator meshLocator_;
  std::optional<DeviceField> field_;
  Buffer<Vec3> fromCells_;
  Buffer<Vec3> vorticity_;
  std::vector<DeviceInput<double>> carried_;
  FieldView<3> velocity_{};
  Walls walls_;
  std::vector<FlowColumn> columns_;
  double topSpeed_ = 0;
  double properSpeed_ = 0;
};

/// Where a time lies between two flows.
struct TimeBlend {
  double earlierTime = 0;
  /// Zero in a steady flow.
  double perTime = 0;

  static TimeBlend Of(const std::optional<Interval>& interval) {
    return interval ? TimeBlend{interval->earlierTime, 1 / (interval->laterTime - interval->earlierTime)}
                    : TimeBlend{};
  }
  GYRE_FN bool IsSteady() const { return perTime == 0; }
  GYRE_FN double ShareAt(double time) const { return (time - earlierTime) * perTime; }
};

/// The velocity that lines follow.
struct VelocityEvaluator {
  FieldView<3> earlier;
  FieldView<3> later;
  TimeBlend blend;
  WallsView walls;
  /// In a meridional mesh, the velocity across it is swirl.
  bool swirls;

  /// `direction` is -1 for a line that runs against the flow, and is part of the result.
  template <class Walker>
  GYRE_FN Vec3 MotionAt(const Walker& walker, const typename Walker::Cursor& cursor, const Vec3& point,
                        double time, double direction) const {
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
      motion += (blend.IsSteady() ? earlier[p] : earlier[p] + (later[p] - earlier[p]) * share) *
                (weight * direction);
    });
    return walls.Touch(where.cell) ? walls.Deflect(walker.mesh, where.cell, motion, forEachWeight) : motion;
  }
};

} // namespace gyre::GYRE_BACKEND
