#include "Analysis/Pressure/Pressure.h"
#include "Properties/PressureFromVelocity.h"
#include "Runtime/Filters/Core/VelocityReader.h"
#include "Runtime/Filters/Poisson/SolveFilter.h"
#include "Runtime/Input/MeasuredFacts.h"
#include "Runtime/Time/TimeStencil.h"

#include <algorithm>

namespace gyre {
namespace {

/// Reads the time steps around the input's, and brings it back. Nothing for a steady input.
std::optional<LoadedStencil> LoadStencil(Pipeline& pipeline, VelocityReader& reader) {
  const TimeSteps steps = pipeline.StepsOf(0);
  if (!steps.IsUnsteady()) {
    return std::nullopt;
  }
  if (FindMeasuredFact(ListBlocks(pipeline.Input()), kCountsFramesArray) > 0) {
    Warn("The time between the frames is unknown, so the pressure leaves out the time derivative. Set the "
         "reader's FrameInterval, or turn IncludeTimeDerivative off.");
    return std::nullopt;
  }
  const double asked = pipeline.TimeToShow(steps.First());
  // An attempt that fell back to the CPU may have left the input at another time.
  if (Ranks().Any(pipeline.HasMoved(0))) {
    pipeline.MoveInput(0, asked);
  }
  // A reader may answer with a step near the time asked for. Ranks without data may not say which.
  const double given = Ranks().OfFirstRank(pipeline.Input().time.value_or(asked));
  std::optional<LoadedStencil> loaded(std::in_place, steps, std::clamp(given, steps.First(), steps.Last()),
                                      reader.ReadCurrent(), std::ref(reader));
  pipeline.MoveInput(0, asked);
  return loaded;
}

/// The pressure of an incompressible flow, from its velocity.
class PressureFromVelocityFilter : public Described<SolveFilter, PressureFromVelocityProperties> {
  void Execute(Pipeline& pipeline) override {
    // This comes first, because it changes the input and then puts it back.
    VelocityReader reader(pipeline, 0, properties.vectors, Mask());
    const std::optional<LoadedStencil> loaded =
        properties.includeTimeDerivative ? LoadStencil(pipeline, reader) : std::nullopt;

    const MeshWork work = PrepareSolve(pipeline, properties.vectors);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    std::optional<TimeStencil> stencil = loaded ? loaded->Stencil() : std::nullopt;
    if (stencil) {
      stencil->pointRows = reader.RowsOf(work.blocks, Location::Points);
      stencil->cellRows = reader.RowsOf(work.blocks, Location::Cells);
    }
    const auto [pressure, report] =
        RecoverPressure(*work.mesh,
                        {MarshalField(work.field, work.blocks), stencil ? &*stencil : nullptr,
                         properties.density, properties.viscosity},
                        OptionsFor(work));
    properties.lastHierarchyReused = report.reusedHierarchy;
    WarnOfTrouble(report, OptionsFor(work), "Pressure");
    AddResult(work, pressure, "Pressure", output);
    SetMainResult(work, work.field.location, "Pressure", output);
  }
};

} // namespace

std::unique_ptr<Filter> NewPressureFromVelocity() {
  return std::make_unique<PressureFromVelocityFilter>();
}

} // namespace gyre
