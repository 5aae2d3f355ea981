#include "Runtime/Filters/Vortices/CoreFilter.h"

#include "Runtime/Input/MeasuredFacts.h"
#include "Runtime/Output/CarriedArrays.h"

namespace gyre {

std::optional<CoreFilter::FoundCores> CoreFilter::FindCores(Pipeline& pipeline, VortexCoreOptions options) {
  MeshWork work = PrepareMesh(pipeline, properties_.vectorField);
  if (work.mesh == nullptr || !CanHaveCores(*work.mesh)) {
    return std::nullopt;
  }
  CheckFrame(work, options.isRelative);
  options.gradientNoise = FindMeasuredFact(work.blocks, kGradientNoiseArray);
  options.resultType = ResultType(work.field.isSingle);
  VortexCoreResult result = FindVortexCores(*work.mesh, MarshalField(work.field, work.blocks), options);
  return FoundCores{std::move(work), std::move(result)};
}

void CoreFilter::FillCores(const FoundCores& cores, Dataset& output) {
  const auto& [work, result] = cores;
  SetGeometry(result.positions, result.offsets, result.connectivity, result.areCentres ? 0 : 1, output);
  output.Put(Array::Of(result.velocity, work.field.name, GYRE_POINT_DATA), GYRE_VECTORS);
  output.Put(Array::Of(result.swirlingStrength, "Swirling Strength", GYRE_POINT_DATA), GYRE_SCALARS);
  output.Put(Array::Of(result.vorticity, "Vorticity", GYRE_POINT_DATA));
  output.Put(Array::Of(result.qCriterion, "Q Criterion", GYRE_POINT_DATA));
  output.Put(Array::Of(result.lambda2, "Lambda2", GYRE_POINT_DATA));
  if (result.radius) {
    output.Put(Array::Of(result.radius, "CoreRadius", GYRE_POINT_DATA));
    output.Put(Array::Of(result.circulation, "Circulation", GYRE_POINT_DATA));
  }
  output.Put(Array::Of(result.ids, "CoreId", GYRE_CELL_DATA));
  output.Put(Array::Of(result.lengths, "CoreLength", GYRE_CELL_DATA));
  CarryArrays(work.blocks, work.mesh->Dimension(), result.places, output);
}

} // namespace gyre
