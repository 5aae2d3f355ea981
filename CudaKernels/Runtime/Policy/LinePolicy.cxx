#include "Runtime/Policy/LinePolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {
namespace {

static_assert(static_cast<Integrator>(LineFilterProperties::IntegratorType::RungeKutta45) ==
              Integrator::RungeKutta45);
static_assert(static_cast<StepUnit>(LineFilterProperties::IntegrationStepUnit::CellLength) ==
              StepUnit::CellLength);

/// As in ParaView's tracer, a limit of 0 is the first step. An error of 0 fixes the steps.
void ResolveZeros(StepOptions& steps) {
  if (steps.maxError == 0) {
    steps.minimum = steps.maximum = steps.initial;
    steps.maxError = 1;
  }
  steps.maximum = steps.maximum > 0 ? steps.maximum : std::max(steps.initial, steps.minimum);
  steps.minimum = steps.minimum > 0 ? steps.minimum : std::min(steps.initial, steps.maximum);
}

} // namespace

TraceOptions OptionsFrom(const LineFilterProperties& given) {
  if (given.integratorType == LineFilterProperties::IntegratorType::RungeKutta45 &&
      given.maximumStepLength > 0) {
    RequireInRange("MinimumStepLength", given.minimumStepLength, 0, given.maximumStepLength);
  }
  TraceOptions options;
  options.steps = {static_cast<Integrator>(given.integratorType),
                   static_cast<StepUnit>(given.integrationStepUnit),
                   given.initialStepLength,
                   given.minimumStepLength,
                   given.maximumStepLength,
                   given.maximumError,
                   given.maximumSteps};
  ResolveZeros(options.steps);
  options.crossesSeams = given.mergePoints;
  options.gapTolerance = given.gapTolerance;
  options.wraps = given.periodicLines == LineFilterProperties::PeriodicLines::Wrap;
  return options;
}

SeededLines TraceStreamlines(const LoadedFlow& flow, const std::vector<Seed>& seeds,
                             const StreamTracerProperties& given, TraceOptions options) {
  using IntegrationDirection = StreamTracerProperties::IntegrationDirection;
  options.maxLength = given.maximumStreamlineLength;
  options.terminalSpeed = given.terminalSpeed;
  const SeedShare share = ShareSeeds(seeds, given.integrationDirection == IntegrationDirection::Both ? 2 : 1);
  SeededLines traced;
  std::vector<LineStart> starts(share.seeds.size());
  traced.seeds.resize(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const bool isSecond = share.first + i >= share.total;
    traced.seeds[i] = static_cast<Index>(share.first + i - (isSecond ? share.total : 0));
    const auto& [x, y, z] = share.seeds[i];
    starts[i] = {
        {x, y, z}, 0, isSecond || given.integrationDirection == IntegrationDirection::Backward ? -1.0 : 1.0};
  }

  traced.lines = TraceFlow(flow, starts, options);
  std::int64_t outside = 0;
  for (std::size_t i = 0; i < starts.size() && share.first + i < share.total; ++i) {
    outside += traced.lines.reasons[i] == Reason::NotStarted ? 1 : 0;
  }
  ExplainMissingLines(static_cast<std::int64_t>(share.total), outside, traced.lines.firstRows.back() > 0);
  return traced;
}

void ExplainMissingLines(std::int64_t seeds, std::int64_t outsideHere, bool hasLinesHere) {
  const std::int64_t outside = Ranks().Sum(outsideHere);
  const bool hasLines = Ranks().Any(hasLinesHere);
  if (seeds == 0) {
    Warn("There are no lines: the seed source has no points.");
  } else if (outside > 0) {
    Warn(Text(outside, " of ", seeds, outside == 1 ? " seeds lies" : " seeds lie", " outside the mesh.",
              outside == seeds ? " There are no lines; move the seeds into it." : ""));
  }
  if (!hasLines && outside < seeds) {
    Warn("There are no lines: at every seed the velocity is zero, is not a number, or leaves the mesh at "
         "once. Move the seeds, or check Vectors and the limits on speed and length.");
  }
}

} // namespace gyre
