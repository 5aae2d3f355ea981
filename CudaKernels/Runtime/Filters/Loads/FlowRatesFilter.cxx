#include "Core/Exec/Error.h"
#include "Properties/FlowRates.h"
#include "Runtime/Filters/Loads/BoundaryFlowFilter.h"
#include "Runtime/Filters/Loads/Cutters.h"
#include "Runtime/Input/Boundary/PatchChoice.h"
#include "Runtime/Input/Fluid/Fluid.h"
#include "Runtime/Input/OpenFoam/PatchFluxes.h"
#include "Runtime/Output/CarriedArrays.h"

namespace gyre {
namespace {

/// The real arrays. Where points and cells have the same name, it is the one that is where the velocity is.
std::vector<CarriedArray> ListAveraged(const MeshWork& work) {
  const std::vector<CarriedArray> all =
      AgreeOnArrays(work.blocks, work.mesh->Dimension(), PartialArrays::Keep);
  std::vector<CarriedArray> averaged;
  std::copy_if(all.begin(), all.end(), std::back_inserter(averaged), [&](const CarriedArray& array) {
    const auto isTwin = [&](const CarriedArray& other) {
      return other.name == array.name && other.location != array.location;
    };
    return array.IsReal() &&
           (array.location == work.field.location || std::none_of(all.begin(), all.end(), isTwin));
  });
  return averaged;
}

/// Puts the solver's own fluxes in place of those of the velocity.
void ApplyFlux(const foam::PatchFlux& flux, double uniformDensity, FlowThrough& flow) {
  if (flux.isVolume) {
    flow.volume = flux.sum;
    flow.mass = uniformDensity > 0 ? flux.sum * uniformDensity : flow.mass;
  } else if (flux.isMass) {
    flow.mass = flux.sum;
    flow.volume = uniformDensity > 0 ? flux.sum / uniformDensity : flow.volume;
  }
}

void FillFlowTable(const Names& names, const std::vector<FlowThrough>& rows,
                   const std::vector<CarriedArray>& averaged, Dataset& table) {
  const auto add = [&](const std::string& name, int components, const auto& firstOf) {
    std::vector<double> column;
    for (const FlowThrough& row : rows) {
      column.insert(column.end(), firstOf(row), firstOf(row) + components);
    }
    AddColumn(column, name, table, components);
  };
  AddColumn(names, "Patch", table);
  add("Area", 1, [](const FlowThrough& row) { return &row.area; });
  add("FlowRate", 1, [](const FlowThrough& row) { return &row.volume; });
  add("MassFlowRate", 1, [](const FlowThrough& row) { return &row.mass; });
  add("Normal", 3, [](const FlowThrough& row) { return row.normal.data(); });
  std::size_t first = 0;
  for (const CarriedArray& array : averaged) {
    add(array.name + " (area mean)", array.components,
        [&](const FlowThrough& row) { return &row.areaMeans[first]; });
    add(array.name + " (flux mean)", array.components,
        [&](const FlowThrough& row) { return &row.fluxMeans[first]; });
    first += FieldSelection{{}, array.location, array.components}.Width();
  }
}

/// A table of what flows through patches, and through surfaces that cut the mesh.
class FlowRatesFilter : public Described<BoundaryFlowFilter, FlowRatesProperties> {
  static constexpr int kSurfacePort = 1;

  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override {
    MeshFilter::PlanInputs(pipeline, plans);
    plans[kSurfacePort].wants_whole_extent = 1;
  }

  /// Returns the surfaces' names. A named patch that lies in the flow has cells on both sides, and is taken
  /// as one.
  static Names AddSurfaces(Pipeline& pipeline, const MeshWork& work, const Names& patchNames,
                           FlowRateRequest& request) {
    Names names;
    const auto add = [&](const std::vector<Block>& blocks, const std::string& name) {
      const std::vector<Cutter> cutters =
          GatherCutters(blocks, name, request.surfaceCount++, work.mesh->Dimension());
      request.cutters.insert(request.cutters.end(), cutters.begin(), cutters.end());
      names.push_back(name);
    };
    const std::vector<Index>& crossed = work.mesh->Report().crossedPatches;
    for (Index patch = 0; patch < static_cast<Index>(request.uses.size()); ++patch) {
      const Patch& described = work.boundaries.patches[patch];
      const bool isInFlow =
          described.kind == BoundaryKind::Interior
              ? described.isFromUser
              : described.isSecondary || std::count(crossed.begin(), crossed.end(), patch) > 0;
      if (isInFlow && request.uses[patch] == PatchUse::Take) {
        std::vector<Block> blocks;
        std::copy_if(work.blocks.begin(), work.blocks.end(), std::back_inserter(blocks),
                     [&](const Block& block) { return block.patch == patch; });
        add(blocks, patchNames[patch]);
        request.uses[patch] = PatchUse::Skip;
      }
    }
    for (int i = 0; i < pipeline.Connections(kSurfacePort); ++i) {
      add(ListBlocks(pipeline.Input(kSurfacePort, i)), Text("surface ", i + 1));
    }
    return names;
  }

  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareFlow(pipeline, properties.vectors);
    if (work.mesh == nullptr) {
      return;
    }
    const PatchChoice patches = ChoosePatches(work, properties.patches, BoundaryKind::Opening);
    const Names patchNames = NamePatches(work);
    BoundaryFindings findings;
    Fluid fluid(work, {properties.density}, findings);
    FlowRateRequest request{MarshalField(work.field, work.blocks),
                            fluid.VelocityScale(),
                            fluid.Density(),
                            {},
                            patches.uses,
                            patches.includesBareFaces,
                            {},
                            0};
    const std::vector<CarriedArray> averaged =
        properties.computeMeans ? ListAveraged(work) : std::vector<CarriedArray>();
    for (const CarriedArray& array : averaged) {
      request.arrays.push_back(fluid.Load(array.name, array.location));
    }
    const Names surfaceNames = AddSurfaces(pipeline, work, patchNames, request);
    const std::vector<foam::PatchFlux> fluxes = foam::ReadPatchFluxes(work, findings);
    const double uniformDensity = fluid.UniformDensity();
    Conclude(std::move(findings));
    const FlowRates rates = ComputeFlowRates(*work.mesh, request);

    Names names;
    std::vector<FlowThrough> rows;
    for (std::size_t patch = 0; patch < rates.ofPatches.size(); ++patch) {
      if (rates.ofPatches[patch].area != 0) {
        names.push_back(patchNames[patch]);
        ApplyFlux(fluxes[patch], uniformDensity, rows.emplace_back(rates.ofPatches[patch]));
      }
    }
    for (std::size_t i = 0; i < rates.ofOpenings.size(); ++i) {
      names.push_back(Text("opening ", i + 1));
      rows.push_back(rates.ofOpenings[i]);
    }
    for (std::size_t i = 0; i < surfaceNames.size(); ++i) {
      names.push_back(surfaceNames[i]);
      rows.push_back(rates.ofSurfaces[i]);
      if (rows.back().area == 0) {
        Warn(Text("'", names.back(), "' does not cut the mesh. Check its place and its units."));
      }
    }
    if (rows.empty()) {
      Warn("No opening was found, so there is no flow rate. Name patches in Patches, or give Surfaces that "
           "cut the mesh.");
    }
    FillFlowTable(names, rows, averaged, pipeline.Out().Make(GYRE_TABLE));
  }
};

} // namespace

std::unique_ptr<Filter> NewFlowRates() {
  return std::make_unique<FlowRatesFilter>();
}

} // namespace gyre
