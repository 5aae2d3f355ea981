#include "Core/Exec/Error.h"
#include "Properties/ResampleWithDataset.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Filters/Extraction/ResampleFilter.h"
#include "Runtime/Input/Mesh/ArrayIdentity.h"
#include "Runtime/Output/Blanking.h"

namespace gyre {
namespace {

void AppendPoints(const Dataset& block, HostColumn<double>& points, MeshIdentity& identity) {
  const std::int64_t count = block.Count(Location::Points);
  identity.AddNumber(MeshIdentity::kGeometry, static_cast<double>(count));
  if (count == 0) {
    return;
  }
  for (const GyrePlace place : {GYRE_POINTS, GYRE_X_COORDINATES, GYRE_Y_COORDINATES, GYRE_Z_COORDINATES}) {
    IdentifyArray(identity, MeshIdentity::kGeometry, block.Find(place));
  }
  if (block.HasPoints()) {
    const Array* stored = block.Find(GYRE_POINTS);
    if (stored == nullptr || stored->rows < count) {
      throw Error("A grid of DestinationMesh has fewer points than its extent needs. Repair its source.");
    }
    AppendReals(points, *stored, count);
    return;
  }
  HostColumn<std::uint8_t> lattice;
  lattice.AppendInPlace(sizeof(GyreLattice), reinterpret_cast<const std::uint8_t*>(&block.lattice));
  identity.AddBytes(MeshIdentity::kGeometry, std::move(lattice));
  points.Append(count, [&block](std::size_t first, std::size_t rows, double* out) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(PointAt(block, static_cast<std::int64_t>(first + row)).items, 3, out + 3 * row);
    }
  });
}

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
    for (const auto& block : destination.nodes) {
      AppendPoints(*block, points.listed, identity);
    }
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
