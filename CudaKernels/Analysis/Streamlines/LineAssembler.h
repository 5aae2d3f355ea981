#pragma once

#include "Analysis/Streamlines/LineChunks.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {

/// Collects the path segments that this rank traced, interpolates the arrays at their samples, and assembles
/// the columns of whole lines.
class LineAssembler {
public:
  LineAssembler(const DeviceFlow& flow, const TraceOptions& options);

  /// The bytes that a point takes in addition to its PathSample.
  std::size_t RowBytes() const { return rowBytes_; }

  /// Adds a segment. Once the segments take over `budget` bytes of device memory, they move to the host.
  void Keep(PathSegment segment, std::size_t budget);

  /// Collective.
  std::vector<HostArray> Finish(const std::vector<Index>& firstRows);

private:
  void Flush();
  /// Interpolates all columns at the samples. Without `firstRows`, the rows stay in the order of the
  /// segments.
  void Deliver(std::vector<HostArray>& columns, Span<const Index> firstRows);

  TimeLevels levels_;
  std::vector<HostArray> layout_;
  std::size_t rowBytes_ = 0;
  std::vector<PathSegment> segments_;
  std::size_t keptRows_ = 0;
  std::size_t allRows_ = 0;
  std::vector<LineChunk> chunks_;
};

} // namespace gyre::GYRE_BACKEND
