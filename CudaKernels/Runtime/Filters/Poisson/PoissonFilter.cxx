#include "Analysis/Poisson/Poisson.h"
#include "Properties/Poisson.h"
#include "Runtime/Filters/Poisson/SolveFilter.h"

#include <numeric>

namespace gyre {
namespace {

void FillResidualTable(const std::vector<double>& residuals, Dataset& table) {
  std::vector<std::int32_t> iterations(residuals.size());
  std::iota(iterations.begin(), iterations.end(), 0);
  table.Put(Array::Of(iterations, "Iteration", GYRE_ROW_DATA));
  table.Put(Array::Of(residuals, "Residual", GYRE_ROW_DATA));
}

/// Solves laplacian(p) = f on any mesh. Output 1 is a table of the residuals.
class PoissonFilter : public Described<SolveFilter, PoissonProperties> {
  bool NeedsContinuousField() const override { return false; }

  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareSolve(pipeline, properties.sourceArray);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    const PoissonInput problem{
        MarshalField(work.field, work.blocks),
        properties.boundaryCondition == PoissonProperties::BoundaryCondition::Dirichlet,
        ReadOptional(work, properties.boundaryValues), ReadOptional(work, properties.fixedMask),
        ReadOptional(work, properties.boundaryGradient)};
    SolveOptions options = OptionsFor(work);
    options.solver = static_cast<PoissonSolver>(properties.solver);
    const auto [solution, report] = SolvePoisson(*work.mesh, problem, options);
    properties.lastHierarchyReused = report.reusedHierarchy;
    WarnOfTrouble(report, options, "Solution");
    WarnOfImbalance(report);

    AddResult(work, solution, "Solution", output);
    SetMainResult(work, work.field.location, "Solution", output);
    output.blocks[0].Put(report.removedSources.empty()
                             ? Array{"RemovedSource", GYRE_FIELD_DATA}
                             : Array::Of(report.removedSources, "RemovedSource", GYRE_FIELD_DATA));
    // Only the first rank fills the table, because ParaView's views append those of all ranks.
    FillResidualTable(Ranks().Rank() == 0 ? report.residuals : std::vector<double>(),
                      pipeline.Out(1).Make(GYRE_TABLE));
  }
};

} // namespace

std::unique_ptr<Filter> NewPoisson() {
  return std::make_unique<PoissonFilter>();
}

} // namespace gyre
