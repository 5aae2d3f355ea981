#include "Runtime/Filters/Lines/LineFilter.h"

#include "Core/Exec/Error.h"

#include <algorithm>

namespace gyre {

void LineFilter::PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) {
  MeshFilter::PlanInputs(pipeline, plans);
  seedRefusal_.clear();
  try {
    RequireRoomForSeeds(pipeline.Host().inputs[kSeedPort].planned_points, "seeds", "Use fewer.");
  } catch (const Error& refusal) {
    seedRefusal_ = refusal.what();
    plans[kSeedPort].is_refused = 1;
  }
}

double LineFilter::EstimateCoreSeconds(Pipeline& pipeline) {
  constexpr double kSecondsPerStep = 5e-7;
  constexpr int kUsualSteps = 400;
  return MeshFilter::EstimateCoreSeconds(pipeline) + kSecondsPerStep *
                                                         pipeline.Input(kSeedPort).Count(Location::Points) *
                                                         std::clamp(properties_.maximumSteps, 0, kUsualSteps);
}

TraceOptions LineFilter::ChooseOptions() const {
  if (!seedRefusal_.empty()) {
    throw Error(seedRefusal_);
  }
  return OptionsFrom(properties_);
}

MeshWork LineFilter::PrepareFlowMesh(Pipeline& pipeline) {
  MeshWork work = PrepareMesh(pipeline, properties_.vectors);
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    Warn("There are no lines: the input's cells are lines themselves. Give it a 2D or 3D mesh.");
    work.mesh = nullptr;
  }
  CheckFrame(work, IsRelative());
  return work;
}

LineNames LineFilter::ChooseNames(const MeshWork& work, bool withVorticity) const {
  LineNames names{work.field.name, {}, {}};
  if (!properties_.interpolateArrays) {
    return names;
  }
  for (const CarriedArray& array : AgreeOnArrays(work.blocks, work.mesh->Dimension())) {
    if (!names.Has(array.name, withVorticity)) {
      names.carried.push_back(array);
      names.scalars = array.IsActiveScalars() && names.scalars.empty() ? array.name : names.scalars;
    }
  }
  return names;
}

std::unique_ptr<LoadedFlow> LineFilter::LoadFlowOf(const MeshWork& work, const LineNames& names,
                                                   FlowOptions options) const {
  std::vector<CarriedField> carried;
  carried.reserve(names.carried.size());
  for (const CarriedArray& array : names.carried) {
    carried.push_back(MarshalCarried(array, work.blocks));
  }
  options.useBoundaryValues = properties_.useBoundaryValues;
  options.isRelative = IsRelative();
  options.isSingle = ComputesInSingle(work.field.isSingle);
  return LoadFlow(*work.mesh, MarshalField(work.field, work.blocks), carried, options);
}

} // namespace gyre
