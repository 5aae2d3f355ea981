#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

#include <cmath>
#include <optional>

/// A velocity field on the device, and the options for integrating paths through it.
namespace gyre {

struct FlowOptions {
  bool useBoundaryValues = true;
  bool withVorticity = false;
  bool withGradient = false;
  /// The flow outlives the input's arrays, so the CPU may not read them in place.
  bool ownsValues = false;
  /// Takes the motion of rotating frames off the velocity.
  bool isRelative = false;
  /// Steps inside the blocks take single precision.
  bool isSingle = false;
};

/// A velocity at one time, and the arrays that go with it, on the device. Its mesh must outlive it.
class LoadedFlow {
public:
  virtual ~LoadedFlow() = default;
};

/// The values of Integrator, StepUnit and TerminationReason are those of ParaView's own tracer.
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
  double minimum = 0.01;
  double maximum = 0.5;
  /// The error tolerance of one adaptive step, as a fraction of the mesh's diagonal.
  double maxError = 1e-6;
  Index maxSteps = 2000;
};

/// The interval of time through which particles move. The velocity is linear in time between two flows.
struct Interval {
  /// The flow at the later time step. It has the same mesh and arrays as the first.
  const LoadedFlow* later = nullptr;
  double earlierTime = 0;
  double laterTime = 0;
  double endTime = 0;
};

/// A flow, and the time through which it carries particles.
struct FlowInterval {
  const LoadedFlow* flow;
  Interval interval;
};

/// A frozen flow: the velocity of one time, held constant until `end`.
inline FlowInterval Frozen(const LoadedFlow& flow, double time, double end) {
  return {&flow, {&flow, time, time + std::max(1.0, std::fabs(time)), end}};
}

struct TraceOptions {
  StepOptions steps;
  /// Without an interval, lines are streamlines. A particle that reaches the interval's end has
  /// TerminationReason::Length.
  std::optional<Interval> interval;
  /// Particles run against the flow. All times are then the negatives of the input's, and so still ascend.
  bool isBackward = false;
  /// The greatest length of a streamline. A negative value stands for the mesh's longest side.
  double maxLength = -1;
  /// A streamline ends at this speed. 0 stands for a tiny fraction of the flow's greatest speed.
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

} // namespace gyre
