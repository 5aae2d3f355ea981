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

constexpr std::array kListProperties{"Walls",    "Openings",      "Symmetry",
                                     "Interior", "PeriodicPairs", "RotatingBlocks"};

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

void vtkGyreBoundaries::AddName(int list, const char* name) {
  // Blanks around a name come from typing it.
  std::string text = name != nullptr ? name : "";
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  if (!text.empty()) {
    this->Names[list].push_back(text);
    this->Modified();
  }
}

void vtkGyreBoundaries::ClearNames(int list) {
  if (!this->Names[list].empty()) {
    this->Names[list].clear();
    this->Modified();
  }
}

int vtkGyreBoundaries::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkPolyData");
  return 1;
}

std::vector<std::string> vtkGyreBoundaries::ListSettings() {
  RequireInRange("Axisymmetry", this->Axisymmetry, AUTO, Z);
  if (this->Names[PERIODIC_PAIRS].size() % 2 != 0) {
    throw gyre::Error(Text("PeriodicPairs takes two names a pair, and '", this->Names[PERIODIC_PAIRS].back(),
                           "' has no partner. Add it."));
  }
  std::vector<std::string> lines;
  std::map<std::string, int> listOfName;
  for (int list = WALLS; list <= PERIODIC_PAIRS; ++list) {
    for (const std::string& name : this->Names[list]) {
      const auto [entry, isNew] = listOfName.insert({name, list});
      if (!isNew && (entry->second != list || list == PERIODIC_PAIRS)) {
        throw gyre::Error(Text("'", name, "' is in ", kListProperties[entry->second], " and again in ",
                               kListProperties[list], ". Name it once."));
      }
      lines.push_back(Text(kListProperties[list], '=', name));
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    RequireFinite("RotationOrigin", this->RotationOrigin[axis]);
    RequireFinite("RotationRate", this->RotationRate[axis]);
    if (this->PeriodicAxes[axis] != 0) {
      lines.push_back(Text("PeriodicAxes=", "XYZ"[axis]));
    }
  }
  if (this->Axisymmetry != AUTO) {
    lines.push_back(Text("Axisymmetry=", std::array{"Off", "X", "Y", "Z"}[this->Axisymmetry - OFF]));
  }
  const auto& [x, y, z] = this->RotationOrigin;
  const auto& [u, v, w] = this->RotationRate;
  if (u != 0 || v != 0 || w != 0) {
    lines.push_back(Text(std::setprecision(17), "Rotation=", x, ' ', y, ' ', z, ' ', u, ' ', v, ' ', w));
    for (const std::string& name : this->Names[ROTATING_BLOCKS]) {
      lines.push_back(Text(kListProperties[ROTATING_BLOCKS], '=', name));
    }
  } else if (!this->Names[ROTATING_BLOCKS].empty()) {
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

void vtkGyreBoundaries::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  for (int list = 0; list < LIST_COUNT; ++list) {
    for (const std::string& name : this->Names[list]) {
      os << indent << kListProperties[list] << ": " << name << "\n";
    }
  }
  os << indent << "Axisymmetry: " << this->Axisymmetry << "\n";
}
