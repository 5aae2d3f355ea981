#include "Properties/VortexCores.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Output/CarriedArrays.h"
#include "Runtime/Policy/VortexCoresPolicy.h"

namespace gyre {
namespace {

void FillCores(const VortexCoreResult& result, const std::string& velocityName, Dataset& output) {
  SetGeometry(result.positions, result.offsets, result.connectivity, result.areCentres ? 0 : 1, output);
  output.Put(Array::Of(result.velocity, velocityName, GYRE_POINT_DATA), GYRE_VECTORS);
  output.Put(Array::Of(result.swirlingStrength, "Swirling Strength", GYRE_POINT_DATA), GYRE_SCALARS);
  output.Put(Array::Of(result.vorticity, "Vorticity", GYRE_POINT_DATA));
  output.Put(Array::Of(result.qCriterion, "Q Criterion", GYRE_POINT_DATA));
  output.Put(Array::Of(result.lambda2, "Lambda2", GYRE_POINT_DATA));
  output.Put(Array::Of(result.ids, "CoreId", GYRE_CELL_DATA));
  output.Put(Array::Of(result.lengths, "CoreLength", GYRE_CELL_DATA));
}

/// One polyline for each vortex core, or one vertex in 2D. The first rank's output holds all cores whole.
class VortexCoresFilter : public Described<MeshFilter, VortexCoresProperties> {
  void Execute(Pipeline& pipeline) override {
    VortexCoreOptions options = OptionsFrom(properties);
    const MeshWork work = PrepareMesh(pipeline, properties.vectorField);
    if (work.mesh == nullptr || !CanHaveCores(*work.mesh)) {
      return;
    }
    CheckFrame(work, options.isRelative);
    options.resultType = ResultType(work.field.isSingle);
    const VortexCoreResult result =
        FindVortexCores(*work.mesh, MarshalField(work.field, work.blocks), options);
    WarnOfShortfall(result.shortfall, options.thresholds);

    Dataset& output = pipeline.Out().Make(GYRE_POLY_DATA);
    FillCores(result, work.field.name, output);
    CarryArrays(work.blocks, work.mesh->Dimension(), result.places, output);
  }
};

} // namespace

std::unique_ptr<Filter> NewVortexCores() {
  return std::make_unique<VortexCoresFilter>();
}

} // namespace gyre
