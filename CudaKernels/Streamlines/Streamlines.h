#pragma once

#include "Exec/HostMemory.h"
#include "Mesh/MeshInput.h"

#include <cmath>
#include <optional>

/// Lines through a velocity field. docs/streamlines.md describes the method.
namespace gyre {

struct FlowOptions {
  bool useBoundaryValues = true;
  bool withVorticity = false;
  /// The flow outlives the input's arrays, so the CPU may not read them in place.
  bool ownsValues = false;
  /// Takes the motion of rotating frames off the velocity.
  bool isRelative = false;
};

/// A velocity at one time, and the arrays that go with it, on the device. Its mesh must outlive it.
class LoadedFlow {
public:
  virtual ~LoadedFlow() = default;
};

/// These three have the numbers of ParaView's own tracer.
enum class Integrator : std::uint8_t { RungeKutta2, RungeKutta4, RungeKutta45 };
enum class StepUnit : std::uint8_t { Length = 1, CellLength };
enum class Reason : std::uint8_t {
  None,
  OutOfDomain,
  NotStarted,
  NotANumber,
  Length,
  Steps,
  Stagnation,
  Wrapped
};

struct StepOptions {
  Integrator integrator = Integrator::RungeKutta45;
  StepUnit unit = StepUnit::CellLength;
  double initial = 0.2;
  double least = 0.01;
  double most = 0.5;
  /// Of one adaptive step, over the mesh's diagonal.
  double mostError = 1e-6;
  Index mostSteps = 2000;
};

/// The stretch of time through which particles move. The velocity is linear in time between two flows.
struct Interval {
  /// On the same mesh as the first flow, and with the same arrays.
  const LoadedFlow* later = nullptr;
  double earlierTime = 0;
  double laterTime = 0;
  double endTime = 0;
};

/// A flow, and the time through which it carries particles.
struct Spell {
  const LoadedFlow* flow;
  Interval interval;
};

/// Holds the flow of one time still until `end`.
inline Spell Frozen(const LoadedFlow& flow, double time, double end) {
  return {&flow, {&flow, time, time + std::max(1.0, std::fabs(time)), end}};
}

struct TraceOptions {
  StepOptions steps;
  /// Without one, lines are streamlines. A particle that reaches its end has Reason::Length.
  std::optional<Interval> interval;
  /// Of a streamline. Negative is the mesh's longest side.
  double mostLength = -1;
  /// 0 is a share of the flow's greatest speed.
  double terminalSpeed = 0;
  /// Whether lines pass between faces that touch, and the widest gap as a share of the local edge.
  bool crossesSeams = true;
  double gapTolerance = 1e-3;
  /// Whether a line that leaves by a periodic face comes back in by its partner, or goes on outside the mesh.
  bool wraps = true;
  /// Gives each line its last point alone. Otherwise a line of one point gets none.
  bool onlyEnds = false;
  ScalarType positionType = ScalarType::Float64;
  ScalarType resultType = ScalarType::Float64;
};

struct LineStart {
  double position[3];
  double time;
  /// 1 or -1.
  double direction;
  /// As in TracedLines::kCopies.
  double copy = 0;
};

/// The lines from one rank's starts, each whole, in the same order.
struct TracedLines {
  /// kCopies changes where a line wraps.
  enum Column : std::uint8_t { kPositions, kTimes, kCopies, kVelocity, kVorticity, kFirstCarried };

  /// One row a point. A column that was not asked for has no width.
  std::vector<HostArray> columns;
  /// One more than there are starts.
  std::vector<Index> firstRows;
  std::vector<Reason> reasons;

  Index PointCount(std::size_t line) const { return firstRows[line + 1] - firstRows[line]; }
};

template <Device>
std::unique_ptr<LoadedFlow> LoadFlowOn(Mesh& mesh, const FieldInput& velocity,
                                       const std::vector<CarriedField>& carried, const FlowOptions& options);
template <>
std::unique_ptr<LoadedFlow> LoadFlowOn<Device::Cpu>(Mesh& mesh, const FieldInput& velocity,
                                                    const std::vector<CarriedField>& carried,
                                                    const FlowOptions& options);
template <>
std::unique_ptr<LoadedFlow> LoadFlowOn<Device::Cuda>(Mesh& mesh, const FieldInput& velocity,
                                                     const std::vector<CarriedField>& carried,
                                                     const FlowOptions& options);

/// For a mesh of two or three dimensions. Collective.
inline std::unique_ptr<LoadedFlow> LoadFlow(Mesh& mesh, const FieldInput& velocity,
                                            const std::vector<CarriedField>& carried,
                                            const FlowOptions& options) {
  return Dispatch([&](auto device) { return LoadFlowOn<device>(mesh, velocity, carried, options); });
}

template <Device>
TracedLines TraceFlowOn(const LoadedFlow& flow, const std::vector<LineStart>& starts,
                        const TraceOptions& options);
template <>
TracedLines TraceFlowOn<Device::Cpu>(const LoadedFlow& flow, const std::vector<LineStart>& starts,
                                     const TraceOptions& options);
template <>
TracedLines TraceFlowOn<Device::Cuda>(const LoadedFlow& flow, const std::vector<LineStart>& starts,
                                      const TraceOptions& options);

/// Each rank passes its own starts, which may lie in any rank's cells. Collective.
inline TracedLines TraceFlow(const LoadedFlow& flow, const std::vector<LineStart>& starts,
                             const TraceOptions& options) {
  return Dispatch([&](auto device) { return TraceFlowOn<device>(flow, starts, options); });
}

} // namespace gyre
