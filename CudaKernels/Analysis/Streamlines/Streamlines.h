#pragma once

#include "Toolkit/Advection/Flow.h"

/// Lines through a velocity field. docs/streamlines.md describes the method.
namespace gyre {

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
