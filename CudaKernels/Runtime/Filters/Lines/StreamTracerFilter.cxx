#include "Properties/StreamTracer.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Filters/Lines/LineFilter.h"
#include "Runtime/Filters/Lines/Seeds.h"
#include "Runtime/Input/Boundary/WallFlow.h"

#include <algorithm>

namespace gyre {
namespace {

/// Whether single precision can hold the lines' points without losing what the mesh tells apart.
bool HasSingleCoordinates(const std::vector<Block>& blocks) {
  const auto needsDouble = [](const Block& block) {
    if (block.data->HasPoints()) {
      return block.data->Find(GYRE_POINTS)->type != GYRE_FLOAT32;
    }
    constexpr double kMaxSizesFromOrigin = 16;
    const on_cpu::Box box = BoundsOf(*block.data);
    return std::max(MaxAbs(box.low), MaxAbs(box.high)) > kMaxSizesFromOrigin * Norm(box.high - box.low);
  };
  return !Ranks().Any(std::any_of(blocks.begin(), blocks.end(), needsDouble));
}

/// Streamlines from the seeds: one polyline a seed and direction, the forward ones first.
class StreamTracerFilter : public Described<LineFilter, StreamTracerProperties> {
  static constexpr int kWallSlot = 1;

  void Execute(Pipeline& pipeline) override {
    TraceOptions options = ChooseOptions();
    pipeline.Out().keeps = GYRE_KEEPS_FIELD_DATA;
    MeshWork work = PrepareFlowMesh(pipeline);
    if (work.mesh == nullptr) {
      return;
    }
    std::vector<Seed> seeds = ReadSeeds(pipeline.Input(kSeedPort));
    if (properties.surfaceStreamlines && work.mesh->Dimension() == 3) {
      if (auto walls = ExtractWallFlow(work, IsRelative())) {
        // The walls' mesh takes a wedge's sides for a periodic pair, and lines run through the whole body.
        options.wraps = options.wraps && !work.mesh->Report().isWedge;
        work = AddMesh(std::move(*walls), kWallSlot, false);
        MoveOntoWalls(work.blocks, seeds);
      }
    } else {
      DropMesh(kWallSlot);
    }
    options.resultType = ResultType(work.field.isSingle);
    options.positionType = ResultType(HasSingleCoordinates(work.blocks) && work.field.isSingle);

    const LineNames names = ChooseNames(work, properties.computeVorticity);
    FlowOptions loading;
    loading.withVorticity = properties.computeVorticity;
    const SeededLines traced =
        TraceStreamlines(*LoadFlowOf(work, names, loading), seeds, properties, options);
    FillLines(traced, names, false, pipeline.Out().Make(GYRE_POLY_DATA));
  }
};

} // namespace

std::unique_ptr<Filter> NewStreamTracer() {
  return std::make_unique<StreamTracerFilter>();
}

} // namespace gyre
