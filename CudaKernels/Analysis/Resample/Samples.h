#pragma once

#include "Analysis/Resample/Resample.h"
#include "Core/Exec/Memory/KeptMemory.h"
#include "Mesh/Locate/Single/SplitMesh.h"

namespace gyre::GYRE_BACKEND {

struct SampleWeight {
  double weight;
  /// Wide, so that there is no padding.
  std::int64_t point;
};

/// Located points. Those that lie in this rank's cells are served here, whichever rank wants them. In a
/// serial run all wanted points are served, also those in no cell.
struct Samples : KeptItem {
  std::uint64_t identity = 0;
  Index wantedCount = 0;
  /// Of the served points.
  Buffer<Vec3> positions;
  Buffer<CellLocation> where;
  /// Whether they were located without the locator, which then need not be built.
  bool isRasterized = false;
  bool isSingle = false;
  /// The weights of the first batches of those, as far as there is room.
  std::vector<Lists<SampleWeight>> weights;
  Index batchSize = 0;
  /// On several ranks: the wanted points that lie in a cell, and the plan that reads their served values.
  Buffer<Index> found;
  GatherPlan fromServers;

  /// Calls use(first, weights) for each batch of served points. Collective.
  void ForEachBatch(DeviceMesh& mesh, const std::function<void(Index, ListsView<SampleWeight>)>& use) const;
};

/// Finds kept samples, or else locates the points. Collective.
std::shared_ptr<const Samples> SamplesAt(DeviceMesh& mesh, const SamplePoints& points);

} // namespace gyre::GYRE_BACKEND
