#include "Core/Exec/Error.h"
#include "Runtime/Filters/Loads/BoundaryFlowFilter.h"
#include "Runtime/Filters/Loads/LoadsOutput.h"
#include "Runtime/Filters/Loads/ShearHistory.h"
#include "Runtime/Input/Boundary/PatchChoice.h"
#include "Runtime/Input/Fluid/Fluid.h"
#include "Runtime/Input/Words.h"

namespace gyre {
namespace {

/// The steps of an unsteady input that lie in the range, or all of them if its ends are equal.
std::vector<double> StepsWithin(const TimeSteps& steps, const std::array<double, 2>& range) {
  // The steps of a reader in single precision are not quite the numbers that a user types.
  const double slack = 1e-6 * (range[1] - range[0]);
  std::vector<double> times;
  // NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter): each time is looked up, not summed.
  for (double time = steps.First(); time <= steps.End(); time = steps.After(time)) {
    if (range[0] == range[1] || (time >= range[0] - slack && time <= range[1] + slack)) {
      times.push_back(time);
    }
  }
  if (times.empty()) {
    throw Error(Text("TimeWindow holds none of the input's time steps, which run from ", steps.First(),
                     " to ", steps.End(), "."));
  }
  return times;
}

/// The trapezoidal rule's share of one step.
double WeightOfStep(const std::vector<double>& times, std::size_t i) {
  return times.size() == 1 ? 1
                           : (times[std::min(i + 1, times.size() - 1)] - times[i - (i > 0 ? 1 : 0)]) /
                                 (2 * (times.back() - times.front()));
}

/// The stress on the walls, their forces and moments, and the lines along which the flow leaves or meets
/// them.
class WallLoadsFilter : public Described<BoundaryFlowFilter, WallLoadsProperties> {
  using WallFunction = WallLoadsProperties::WallFunction;

  struct Step {
    WallLoads loads;
    Names patchNames;
    int dimension;
    bool hasPressure;
  };

  struct History {
    Version version;
    std::vector<double> times;
    std::vector<LoadRow> rows;
    ShearHistory shear;
    /// The walls of the last step, in which the flow is most developed.
    std::vector<std::uint8_t> choice;
  };

  /// Nothing where the input has no cells.
  std::optional<Step> ComputeStep(Pipeline& pipeline, const std::vector<std::uint8_t>* choice,
                                  bool findsLines) {
    const MeshWork work = PrepareFlow(pipeline, properties.vectors);
    if (work.mesh == nullptr) {
      return std::nullopt;
    }
    const PatchChoice patches = ChoosePatches(work, properties.patches, BoundaryKind::Wall);
    BoundaryFindings findings;
    Fluid fluid(work, {properties.density, properties.viscosity}, findings);
    const WallFields fields{MarshalField(work.field, work.blocks),
                            fluid.VelocityScale(),
                            fluid.Pressure(properties.pressure, static_cast<Units>(properties.pressureUnits)),
                            fluid.Density(),
                            fluid.Viscosity(),
                            fluid.EddyViscosity(properties.eddyViscosity)};
    const bool lacksModel =
        properties.wallFunction == WallFunction::Auto && fields.eddyViscosity.empty() && fluid.IsTurbulent();
    if (lacksModel) {
      findings.warnings.emplace_back(
          "The case is turbulent, but has no field nut at this time. The wall shear stress is estimated "
          "with Spalding's law, and differs from the solver's.");
    }
    const WallLoadOptions options{patches.uses,
                                  choice,
                                  patches.includesBareFaces,
                                  work.isFieldFromCase,
                                  fluid.GradientLimiter(),
                                  lacksModel || properties.wallFunction == WallFunction::Spalding,
                                  properties.momentCenter,
                                  properties.referencePressure,
                                  properties.referenceSpeed,
                                  properties.referenceDensity > 0 ? properties.referenceDensity
                                                                  : fluid.ReferenceDensity(),
                                  findsLines,
                                  properties.minimumLineLength,
                                  ResultType(work.field.isSingle)};
    Conclude(std::move(findings));
    return Step{ComputeWallLoads(*work.mesh, fields, options), NamePatches(work), work.mesh->Dimension(),
                !fields.pressure.empty()};
  }

  History ReadHistory(Pipeline& pipeline, const TimeSteps& steps) {
    History history{VersionOf(pipeline), StepsWithin(steps, properties.timeWindow), {}, {}, {}};
    const std::size_t count = history.times.size();
    history.rows.resize(count);
    for (std::size_t done = 0; done < count; ++done) {
      const std::size_t i = (done + count - 1) % count;
      Run::Current().BeginRound(static_cast<double>(done) / static_cast<double>(count + 1),
                                static_cast<double>(done + 1) / static_cast<double>(count + 1));
      pipeline.MoveInput(0, history.times[i]);
      const std::optional<Step> step = ComputeStep(pipeline, done == 0 ? nullptr : &history.choice, false);
      if (!step) {
        throw Error(Text("The input has no cells at time ", history.times[i],
                         ". Leave that time out with TimeWindow."));
      }
      history.choice = step->loads.choice;
      history.rows[i] = TotalOf(step->loads);
      history.shear.Add(step->loads, WeightOfStep(history.times, i));
    }
    Run::Current().BeginRound(static_cast<double>(count) / static_cast<double>(count + 1), 1);
    return history;
  }

  void FillPatchTable(const Step& step, Dataset& table) const {
    Names names;
    std::vector<LoadRow> rows;
    for (std::size_t patch = 0; patch < step.loads.ofPatches.size(); ++patch) {
      if (step.loads.ofPatches[patch].area != 0) {
        names.push_back(patch < step.patchNames.size() ? step.patchNames[patch] : "outer faces");
        rows.push_back({step.loads.ofPatches[patch], step.loads.dynamicPressure});
      }
    }
    names.emplace_back("total");
    rows.push_back(TotalOf(step.loads));
    AddColumn(names, "Patch", table);
    FillLoadTable(rows, properties, table);
  }

  void Execute(Pipeline& pipeline) override {
    CheckDirections(properties);
    const TimeSteps steps = properties.overTime ? pipeline.StepsOf(0) : TimeSteps();
    if (!steps.IsUnsteady()) {
      history_.reset();
    } else if (Ranks().Any(!history_ || history_->version != VersionOf(pipeline) || pipeline.HasMoved(0))) {
      const double shown = pipeline.TimeToShow(steps.First());
      history_.reset();
      history_ = ReadHistory(pipeline, steps);
      pipeline.MoveInput(0, shown);
    }
    const std::optional<Step> step = ComputeStep(pipeline, history_ ? &history_->choice : nullptr, true);
    if (!step) {
      return;
    }
    if (TotalOf(step->loads).loads.area == 0) {
      Warn(Trimmed(properties.patches).empty()
               ? "No wall was found: no patch is one, and the velocity vanishes on none of the outer faces. "
                 "Load the boundary "
                 "blocks, and name the walls in Patches or in Gyre Boundaries."
               : "The patches in Patches cover no face of the mesh that a load could act on.");
      return;
    }
    Dataset& walls = pipeline.Out(0).Make(GYRE_POLY_DATA);
    Dataset& table = pipeline.Out(1).Make(GYRE_TABLE);
    FillWalls(step->loads, step->dimension - 1, step->patchNames, step->hasPressure, walls);
    FillSeparationLines(step->loads.lines, pipeline.Out(2).Make(GYRE_POLY_DATA));
    if (!properties.overTime) {
      FillPatchTable(*step, table);
      return;
    }
    History alone{{}, {pipeline.TimeToShow(0)}, {TotalOf(step->loads)}, {}, {}};
    if (!history_) {
      alone.shear.Add(step->loads, 1);
    }
    const History& history = history_ ? *history_ : alone;
    AddColumn(history.times, "Time", table);
    FillLoadTable(history.rows, properties, table);
    if (!history.shear.Fill(step->loads, walls)) {
      Warn("The walls' faces change between the time steps, so they have no means over time. The forces do.");
    }
  }

  /// It stays while only the time changes.
  std::optional<History> history_;
};

} // namespace

std::unique_ptr<Filter> NewWallLoads() {
  return std::make_unique<WallLoadsFilter>();
}

} // namespace gyre
