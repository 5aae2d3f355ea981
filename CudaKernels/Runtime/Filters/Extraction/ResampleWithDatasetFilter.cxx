#include "Core/Exec/Error.h"
#include "Properties/ResampleWithDataset.h"
#include "Runtime/Filters/Extraction/ResampleFilter.h"
#include "Runtime/Input/Mesh/SamplePoints.h"
#include "Runtime/Output/Blanking.h"

namespace gyre {
namespace {

Array RowsOf(Array array, std::int64_t first, std::int64_t rows) {
  array.values = static_cast<const char*>(array.values) + first * array.RowBytes();
  array.rows = rows;
  return array;
}

/// Samples one mesh at the points of another, which keeps its blocks and its ranks.
class ResampleWithDatasetFilter : public Described<ResampleFilter, ResampleWithDatasetProperties> {
  int MeshPort() const override { return 1; }

  /// A pipeline would take the times of the first input alone.
  OutputPlan PlanOutputs(const Pipeline& pipeline) const override {
    if (pipeline.Connections(MeshPort()) == 0) {
      return {};
    }
    const GyreInput& source = pipeline.Host().inputs[MeshPort()];
    return {{source.times, source.times + source.time_count}};
  }

  double EstimateCoreSeconds(Pipeline& pipeline) override {
    return EstimateForPoints(pipeline, pipeline.Input().Count(Location::Points));
  }

  void RemoveOwnArrays(const Dataset& block, Dataset& output) const {
    for (const Location location : {Location::Points, Location::Cells}) {
      const bool passes =
          location == Location::Points ? properties.passPointArrays : properties.passCellArrays;
      for (const Array* array : passes ? std::vector<const Array*>() : block.Named(location)) {
        output.arrays.push_back({array->name, array->place, GYRE_VOID});
      }
    }
  }

  void Execute(Pipeline& pipeline) override {
    const Data& destination = pipeline.Input();
    CheckedIndex(destination.Count(Location::Points), "points of DestinationMesh");
    const MeshWork work = PrepareSource(pipeline);
    if (work.mesh == nullptr) {
      return;
    }
    SamplePoints points;
    points.tolerance = properties.computeTolerance ? 0 : properties.tolerance;
    MeshIdentity identity;
    points.listed = ListPoints(destination, "DestinationMesh", identity);
    const Resampled sampled = Sample(pipeline, work, points, identity, properties.categoricalData);

    Output& output = pipeline.PassInput();
    std::int64_t first = 0;
    for (std::size_t node = 0; node < destination.nodes.size(); ++node) {
      const Dataset& block = *destination.nodes[node];
      const std::int64_t count = block.Count(Location::Points);
      if (count == 0) {
        continue;
      }
      RemoveOwnArrays(block, output.blocks[node]);
      for (const Array& array : sampled.arrays) {
        output.blocks[node].Put(RowsOf(array, first, count));
      }
      if (properties.markBlankPointsAndCells) {
        HideInvalidPoints(block, sampled.IsValid() + first, output.blocks[node]);
      }
      first += count;
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewResampleWithDataset() {
  return std::make_unique<ResampleWithDatasetFilter>();
}

} // namespace gyre
