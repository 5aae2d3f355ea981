#pragma once

#include "Analysis/Ftle/PointStarts.h"
#include "Toolkit/Advection/Flow.h"

/// The finite-time Lyapunov exponent. docs/unsteady.md describes the method.
namespace gyre {

struct FlowMapOptions {
  /// As in TraceOptions.
  bool isBackward = false;
  bool crossesSeams = true;
  double gapTolerance = 1e-3;
  /// The longest step, in cell diagonals.
  double stepLength = 0.5;
  /// If not 0, the time of every step.
  double fixedStep = 0;
};

struct FlowMapSamples {
  HostColumn<double> points{3};
  /// For the mesh's own points: rows of FindPointStarts(), or of NaN for a point of no block of the mesh.
  HostColumn<double> starts{kPointStartWidth};
};

/// One row for each of this rank's samples.
struct FtleResult {
  HostArray exponents;
  HostArray ends;
  HostArray timesInMesh;
  /// Bytes: 1 for each sample that lay in the mesh.
  HostArray isValid;
  Index validCount = 0;
  /// The particles that were stopped for taking too many steps.
  Index exhaustedCount = 0;
};

/// The flow map and its gradient at a set of samples, on the device. Its functions are collective.
class FlowMap {
public:
  virtual ~FlowMap() = default;

  /// Goes on to the interval's end, through flows that have gradients. `isLast` completes the deformation
  /// there.
  virtual void Advance(const FlowInterval& flow, const FlowMapOptions& options, bool isLast) = 0;
  /// Call it before an interval that has another mesh than the last.
  virtual void ForgetCells() = 0;
  /// `span` is the time that it has been advanced by. A sample outside the mesh gets `missing`.
  virtual FtleResult Finish(double span, double missing, ScalarType resultType) = 0;

  /// The device memory that it takes.
  static constexpr double kBytesPerSample = 300;
};

template <Device>
std::unique_ptr<FlowMap> StartFlowMapOn(const FlowMapSamples& samples, double time);
template <>
std::unique_ptr<FlowMap> StartFlowMapOn<Device::Cpu>(const FlowMapSamples& samples, double time);
template <>
std::unique_ptr<FlowMap> StartFlowMapOn<Device::Cuda>(const FlowMapSamples& samples, double time);

/// Each rank passes its own samples, which may lie in any rank's cells.
inline std::unique_ptr<FlowMap> StartFlowMap(const FlowMapSamples& samples, double time) {
  return Dispatch([&](auto device) { return StartFlowMapOn<device>(samples, time); });
}

template <Device>
double FindCrossingTimeOn(const LoadedFlow& flow);
template <>
double FindCrossingTimeOn<Device::Cpu>(const LoadedFlow& flow);
template <>
double FindCrossingTimeOn<Device::Cuda>(const LoadedFlow& flow);

/// The mesh's longest side over the flow's top speed.
inline double FindCrossingTime(const LoadedFlow& flow) {
  return Dispatch([&](auto device) { return FindCrossingTimeOn<device>(flow); });
}

} // namespace gyre
