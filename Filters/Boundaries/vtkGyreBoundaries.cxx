#include "vtkGyreBoundaries.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Input/Boundary/BoundarySettings.h"
#include "Output/ResultArrays.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleKey.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>

#include <iomanip>
#include <map>

using gyre::Text;

vtkStandardNewMacro(vtkGyreBoundaries);

namespace {

/// Blanks around a name come from typing it.
std::vector<std::string> Trimmed(const std::vector<std::string>& names) {
  std::vector<std::string> trimmed;
  for (std::string name : names) {
    name.erase(name.find_last_not_of(" \t\r\n") + 1);
    name.erase(0, name.find_first_not_of(" \t\r\n"));
    gyre::AppendName(trimmed, name.c_str());
  }
  return trimmed;
}

/// A line "Kind=name" for each patch that is given a kind.
std::vector<std::string> ListKinds(const gyre::BoundariesProperties& given) {
  const std::string periodic = "PeriodicPairs";
  const std::vector<std::string> sides = Trimmed(given.periodicPairs);
  if (sides.size() % 2 != 0) {
    throw gyre::Error(
        Text("PeriodicPairs takes two names a pair, and '", sides.back(), "' has no partner. Add it."));
  }
  std::vector<std::string> lines;
  std::map<std::string, std::string> kindOfName;
  const auto add = [&](const std::string& kind, const std::vector<std::string>& names) {
    for (const std::string& name : Trimmed(names)) {
      const auto [entry, isNew] = kindOfName.insert({name, kind});
      if (!isNew && (entry->second != kind || kind == periodic)) {
        throw gyre::Error(
            Text("'", name, "' is in ", entry->second, " and again in ", kind, ". Name it once."));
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

void ShowFaces(const gyre::MeshWork& work, vtkPolyData* output) {
  const gyre::BoundarySurface surface = gyre::ExtractBoundaries(*work.mesh);
  gyre::SetGeometry(surface.positions, surface.offsets, surface.connectivity, work.mesh->Dimension() - 1,
                    output);
  output->GetCellData()->SetScalars(gyre::ToVtkArray(surface.kinds, "BoundaryKind"));
  output->GetCellData()->AddArray(gyre::ToVtkArray(surface.patches, "PatchId"));
  vtkNew<vtkStringArray> names;
  names->SetName("PatchNames");
  for (const gyre::Patch& patch : work.boundaries.patches) {
    names->InsertNextValue(patch.name);
  }
  output->GetFieldData()->AddArray(names);
}

} // namespace

vtkGyreBoundaries::vtkGyreBoundaries() {
  this->SetNumberOfOutputPorts(2);
}

int vtkGyreBoundaries::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkPolyData");
  return 1;
}

std::vector<std::string> vtkGyreBoundaries::ListSettings() {
  const auto& given = this->Properties;
  std::vector<std::string> lines = ListKinds(given);
  for (int axis = 0; axis < 3; ++axis) {
    if (given.periodicAxes[axis] != 0) {
      lines.push_back(Text("PeriodicAxes=", "XYZ"[axis]));
    }
  }
  if (given.axisymmetry != Axisymmetry::Auto) {
    lines.push_back(Text("Axisymmetry=", std::array{"Auto", "Off", "X", "Y", "Z"}[this->GetAxisymmetry()]));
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
    this->Warn("RotatingBlocks has no effect while RotationRate is zero. Set it to their angular velocity.");
  }
  return lines;
}

void vtkGyreBoundaries::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  const std::vector<std::string> own = this->ListSettings();
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs, 0);
  std::vector<std::string> lines = gyre::FindSettingLines(gyre::ListBlocks(input));
  lines.insert(lines.end(), own.begin(), own.end());
  gyre::PassInput(input, output, {});
  output->GetInformation()->CopyEntry(input->GetInformation(), vtkDataObject::DATA_TIME_STEP());
  if (!lines.empty()) {
    gyre::StoreSettingLines(lines, output);
  }
  if (const gyre::MeshWork work = this->PrepareBoundedCells(output, true); work.mesh != nullptr) {
    ShowFaces(work, vtkPolyData::GetData(outputs, 1));
  }
}
