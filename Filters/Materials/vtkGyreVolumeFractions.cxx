#include "vtkGyreVolumeFractions.h"

#include "Core/MeshWork.h"
#include "Materials/ShapeInputs.h"
#include "Output/ResultArrays.h"
#include "Runtime/Policy/MaterialPolicy.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreVolumeFractions);

namespace {

void AddArrays(const gyre::FractionResult& result, const std::vector<gyre::Index>& materials,
               const gyre::Block& block, vtkCellData* arrays) {
  // Fractions that the input already has are removed, since they would not sum to 1 with the new ones.
  for (int i = arrays->GetNumberOfArrays() - 1; i >= 0; --i) {
    if (const char* name = arrays->GetArrayName(i); name != nullptr && gyre::IsMaterialArray(name)) {
      arrays->RemoveArray(i);
    }
  }
  const auto add = [&](const gyre::HostArray& array, const std::string& name) {
    if (array) {
      arrays->AddArray(gyre::ToVtkArray(array, name, block.firstCell, block.Count(gyre::Location::Cells)));
    }
  };
  for (std::size_t m = 0; m < materials.size(); ++m) {
    add(result.fractions[m], gyre::FractionName(materials[m]));
    add(result.centroids[m], gyre::CentroidName(materials[m]));
  }
  add(result.materialCounts, "MaterialCount");
  add(result.dominantMaterials, "DominantMaterial");
}

} // namespace

vtkGyreVolumeFractions::vtkGyreVolumeFractions() {
  this->SetNumberOfInputPorts(2);
}

int vtkGyreVolumeFractions::FillInputPortInformation(int port, vtkInformation* information) {
  if (port == 1) {
    information->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
    information->Set(vtkAlgorithm::INPUT_IS_REPEATABLE(), 1);
  }
  return this->Superclass::FillInputPortInformation(port, information);
}

double vtkGyreVolumeFractions::EstimateCoreSeconds(vtkInformationVector** inputs) {
  const auto& given = this->Properties;
  constexpr double kSecondsPerSample = 2e-8;
  constexpr double kSecondsPerMixedCell = 2e-5;
  const auto cells = vtkDataObject::GetData(inputs[0])->GetNumberOfElements(vtkDataObject::CELL);
  const double mixedCells = std::pow(static_cast<double>(cells), 2.0 / 3);
  return this->Superclass::EstimateCoreSeconds(inputs) +
         mixedCells * (given.method == Method::Sampling ? kSecondsPerSample * given.samplesPerCell
                                                        : kSecondsPerMixedCell);
}

void vtkGyreVolumeFractions::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  const auto& given = this->Properties;
  this->LastSampleCount = 0;
  const int surfaceCount = inputs[1]->GetNumberOfInformationObjects();
  const gyre::ShapeList shapes = gyre::ReadShapes(given.shapes, given.shapesFile, surfaceCount);

  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareCells(input);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  std::vector<gyre::PolygonSoup> surfaces(surfaceCount);
  for (int i = 0; i < surfaceCount; ++i) {
    surfaces[i] = gyre::GatherSurface(vtkDataObject::GetData(inputs[1], i), i);
  }
  const gyre::FractionResult result =
      gyre::PaintShapes(*work.mesh, shapes, surfaces, given, this->ResultType(false));
  this->LastSampleCount = result.testedSamples;
  for (std::size_t b = 0; b < work.blocks.size(); ++b) {
    AddArrays(result, shapes.materials, work.blocks[b], targets[b]->GetCellData());
  }
  const bool isOneBody = shapes.materials.size() == 2;
  this->SetMainResult(targets, gyre::Location::Cells,
                      isOneBody ? gyre::FractionName(shapes.materials[1]) : "DominantMaterial");
}
