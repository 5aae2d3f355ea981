#include "Analysis/Helmholtz/Helmholtz.h"
#include "Properties/HelmholtzDecomposition.h"
#include "Runtime/Filters/Poisson/SolveFilter.h"

namespace gyre {
namespace {

/// Splits a vector into a part with no divergence and the gradient of a potential.
class HelmholtzDecompositionFilter : public Described<SolveFilter, HelmholtzDecompositionProperties> {
  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareSolve(pipeline, properties.vectors);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    const bool isSolenoidal =
        properties.throughFlow == HelmholtzDecompositionProperties::ThroughFlow::Solenoidal;
    const HelmholtzResult result =
        Decompose(*work.mesh, {MarshalField(work.field, work.blocks), isSolenoidal}, OptionsFor(work));
    properties.lastHierarchyReused = result.potential.report.reusedHierarchy;
    AddResult(work, result.solenoidal, "Solenoidal", output);
    SetMainResult(work, work.field.location, "Solenoidal", output);
    AddResult(work, result.irrotational, "Irrotational", output);
    AddResult(work, result.potential.solution, "Potential", output);
    WarnOfTrouble(result.potential.report, OptionsFor(work), "Potential");
    if (result.streamFunction) {
      AddResult(work, result.streamFunction->solution, "Stream Function", output);
      WarnOfTrouble(result.streamFunction->report, OptionsFor(work), "Stream Function");
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewHelmholtzDecomposition() {
  return std::make_unique<HelmholtzDecompositionFilter>();
}

} // namespace gyre
