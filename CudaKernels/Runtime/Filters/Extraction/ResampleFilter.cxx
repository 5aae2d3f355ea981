#include "Runtime/Filters/Extraction/ResampleFilter.h"

#include "Core/Exec/Error.h"
#include "Runtime/MeshCache.h"

namespace gyre {
namespace {

constexpr const char* kMaskArray = "vtkValidPointMask";

} // namespace

double ResampleFilter::EstimateForPoints(Pipeline& pipeline, double points) {
  constexpr double kSecondsPerPoint = 4e-7;
  return MeshFilter::EstimateCoreSeconds(pipeline) + kSecondsPerPoint * points;
}

MeshWork ResampleFilter::PrepareSource(Pipeline& pipeline) {
  MeshWork work = PrepareForAllArrays(pipeline, SmoothsCells());
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    throw Error("The mesh has only lines, in which no point can be found. Give it 2D or 3D cells.");
  }
  return work;
}

ResampleFilter::Resampled ResampleFilter::Sample(Pipeline& pipeline, const MeshWork& work,
                                                 SamplePoints points, MeshIdentity identity,
                                                 bool areScalarsLabels) {
  for (const double number :
       {static_cast<double>(work.holder->build), 1.0 * Ranks().Rank(), points.tolerance}) {
    identity.AddNumber(MeshIdentity::kGeometry, number);
  }
  const CarryPlan plan =
      PlanCarrying(pipeline, work, {SmoothsCells(), GYRE_POINT_DATA, kMaskArray, areScalarsLabels});
  points.isSingle = ComputesInSingle(plan.AreAllSingle());
  identity.AddNumber(MeshIdentity::kGeometry, points.isSingle ? 1 : 0);
  points.identity = Ranks().Sum(identity.Hash(MeshIdentity::kGeometry));
  const SampledValues values = Resample(*work.mesh, points, plan.request);
  Resampled result{CollectArrays(work, plan, values.carried),
                   !Ranks().Any(static_cast<std::size_t>(values.validCount) < values.isValid.rows)};
  result.arrays.push_back(Array::Of(values.isValid, kMaskArray, GYRE_POINT_DATA));
  result.arrays.back().type = GYRE_CHAR;
  if (!Ranks().Any(values.validCount > 0) && !result.areAllValid) {
    Warn("No point lies in the mesh, so all values are zero. Check the places and the units of the points.");
  }
  return result;
}

} // namespace gyre
