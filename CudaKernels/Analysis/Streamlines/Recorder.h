#pragma once

#include "Analysis/Streamlines/Parts.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {

/// Keeps the footprints that this rank's legs made, and turns them into the columns of whole lines.
class Recorder {
public:
  Recorder(const DeviceFlow& flow, const TraceOptions& options);

  /// What a point takes beside its footprint.
  std::size_t RowBytes() const { return rowBytes_; }

  /// Past `budget` bytes of device memory, what was kept goes to the host.
  void Keep(PathSegment segment, std::size_t budget);

  /// Collective.
  std::vector<HostArray> Finish(const std::vector<Index>& firstRows);

private:
  void Flush();
  /// Samples all columns at the footprints. Without `firstRows`, these stay in the order of the legs.
  void Deliver(std::vector<HostArray>& columns, Span<const Index> firstRows);

  const DeviceFlow& flow_;
  const DeviceFlow& later_;
  TimeBlend blend_;

  std::vector<HostArray> layout_;
  std::size_t rowBytes_ = 0;
  std::vector<PathSegment> legs_;
  std::size_t keptRows_ = 0;
  std::size_t allRows_ = 0;
  std::vector<Part> parts_;
};

} // namespace gyre::GYRE_BACKEND
