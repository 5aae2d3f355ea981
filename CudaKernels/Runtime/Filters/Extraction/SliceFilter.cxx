#include "Runtime/Filters/Extraction/CarryingFilter.h"
#include "Runtime/Policy/CutPolicy.h"

namespace gyre {
namespace {

/// The cut of the mesh with planes, spheres or cylinders. Each rank keeps its piece.
class SliceFilter : public Described<CarryingFilter, SliceProperties> {
  void Execute(Pipeline& pipeline) override {
    const SliceShape shape = ShapeFrom(properties);
    const MeshWork work = PrepareForAllArrays(pipeline, properties.smoothCellData);
    if (work.mesh == nullptr) {
      return;
    }
    const CarryPlan plan = PlanCarrying(pipeline, work, {properties.smoothCellData});
    const CutOptions options{properties.triangulatetheslice && !properties.crinkleslice,
                             false,
                             properties.crinkleslice,
                             PointType(work),
                             plan.request,
                             ComputesInSingle(plan.AreAllSingle())};
    const CutSurface surface = SliceMesh(*work.mesh, shape, options);
    WarnIfEmpty(surface);
    MakeSurface(pipeline, work, plan, surface);
  }
};

} // namespace

std::unique_ptr<Filter> NewSlice() {
  return std::make_unique<SliceFilter>();
}

} // namespace gyre
