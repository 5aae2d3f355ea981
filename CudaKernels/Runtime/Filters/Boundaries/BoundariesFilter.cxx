#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Error.h"
#include "Properties/Boundaries.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Input/Boundary/BoundarySettings.h"
#include "Runtime/Input/Words.h"

#include <iomanip>
#include <map>

namespace gyre {
namespace {

/// A line "Kind=name" for each patch that is given a kind.
std::vector<std::string> ListKinds(const BoundariesProperties& given) {
  const std::string periodic = "PeriodicPairs";
  const std::vector<std::string> sides = Trimmed(given.periodicPairs);
  if (sides.size() % 2 != 0) {
    throw Error(
        Text("PeriodicPairs takes two names a pair, and '", sides.back(), "' has no partner. Add it."));
  }
  std::vector<std::string> lines;
  std::map<std::string, std::string> kindOfName;
  const auto add = [&](const std::string& kind, const std::vector<std::string>& names) {
    for (const std::string& name : Trimmed(names)) {
      const auto [entry, isNew] = kindOfName.insert({name, kind});
      if (!isNew && (entry->second != kind || kind == periodic)) {
        throw Error(Text("'", name, "' is in ", entry->second, " and again in ", kind, ". Name it once."));
      }
      lines.push_back(Text(kind, '=', name));
    }
  };
  add("Walls", given.walls);
  add("Openings", given.openings);
  add("Symmetry", given.symmetry);
  add("Interior", given.interior);
  add(periodic, sides);
  return lines;
}

/// The properties as the lines that BoundarySettings reads. Throws Error if they conflict.
std::vector<std::string> ListSettings(const BoundariesProperties& given) {
  std::vector<std::string> lines = ListKinds(given);
  for (int axis = 0; axis < 3; ++axis) {
    if (given.periodicAxes[axis] != 0) {
      lines.push_back(Text("PeriodicAxes=", "XYZ"[axis]));
    }
  }
  if (given.axisymmetry != BoundariesProperties::Axisymmetry::Auto) {
    lines.push_back(
        Text("Axisymmetry=", std::array{"Auto", "Off", "X", "Y", "Z"}[static_cast<int>(given.axisymmetry)]));
  }
  const auto& [x, y, z] = given.rotationOrigin;
  const auto& [u, v, w] = given.rotationRate;
  const std::vector<std::string> rotating = Trimmed(given.rotatingBlocks);
  if (u != 0 || v != 0 || w != 0) {
    lines.push_back(Text(std::setprecision(17), "Rotation=", x, ' ', y, ' ', z, ' ', u, ' ', v, ' ', w));
    for (const std::string& name : rotating) {
      lines.push_back(Text("RotatingBlocks=", name));
    }
  } else if (!rotating.empty()) {
    Warn("RotatingBlocks has no effect while RotationRate is zero. Set it to their angular velocity.");
  }
  return lines;
}

void ShowFaces(const MeshWork& work, Dataset& output) {
  const BoundarySurface surface = ExtractBoundaries(*work.mesh);
  SetGeometry(surface.positions, surface.offsets, surface.connectivity, work.mesh->Dimension() - 1, output);
  output.Put(Array::Of(surface.kinds, "BoundaryKind", GYRE_CELL_DATA), GYRE_SCALARS);
  output.Put(Array::Of(surface.patches, "PatchId", GYRE_CELL_DATA));
  std::vector<std::string> names;
  for (const Patch& patch : work.boundaries.patches) {
    names.push_back(patch.name);
  }
  output.Put(Array::Of(names, "PatchNames", GYRE_FIELD_DATA));
}

/// Shows what Gyre takes each boundary for, and overrides it. Output 0 is the input with the settings in its
/// field data, where the filters downstream find them. Output 1 has the boundary faces.
class BoundariesFilter : public Described<MeshFilter, BoundariesProperties> {
  void Execute(Pipeline& pipeline) override {
    BoundaryRequest request;
    request.wantsAllPatches = true;
    request.settingLines = ListSettings(properties);
    const Data& input = pipeline.Input();
    std::vector<std::string> lines = FindSettingLines(ListBlocks(input));
    lines.insert(lines.end(), request.settingLines.begin(), request.settingLines.end());

    Output& output = pipeline.PassInput();
    output.time = input.time;
    // Writers and filters differ in which level's field data they keep.
    for (std::size_t node = 0; node < input.nodes.size() && !lines.empty(); ++node) {
      if (node == 0 || input.nodes[node]->kind != GYRE_GROUP) {
        output.blocks[node].Put(Array::Of(lines, BoundarySettings::kArrayName, GYRE_FIELD_DATA));
      }
    }
    if (const MeshWork work = PrepareBoundedCells(pipeline, request); work.mesh != nullptr) {
      ShowFaces(work, pipeline.Out(1).Make(GYRE_POLY_DATA));
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewBoundaries() {
  return std::make_unique<BoundariesFilter>();
}

} // namespace gyre
