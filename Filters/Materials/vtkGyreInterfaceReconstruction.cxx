#include "vtkGyreInterfaceReconstruction.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/MeshWork.h"
#include "Materials/FractionArrays.h"
#include "Output/ResultArrays.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

vtkStandardNewMacro(vtkGyreInterfaceReconstruction);

namespace {

/// Turns the mesh's cell numbers into those of the blocks.
void AddLabels(const gyre::CellLabels& labels, const std::vector<gyre::Block>& blocks, bool namesBlocks,
               vtkDataSet* output) {
  const gyre::HostArray blockIds =
      gyre::Run::Current().AllocateResult(namesBlocks ? labels.origins.rows : 0, 1, gyre::ScalarType::Int32);
  gyre::RunChunks(blockIds.rows, 65536, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::int64_t& cell = labels.origins.Values<std::int64_t>()[i];
      const auto startsBefore = [cell](const gyre::Block& block) { return block.firstCell <= cell; };
      const gyre::Block& block = *(std::partition_point(blocks.begin(), blocks.end(), startsBefore) - 1);
      cell -= block.firstCell;
      blockIds.Values<gyre::Index>()[i] = static_cast<gyre::Index>(block.flatIndex);
    }
  });
  output->GetCellData()->SetScalars(gyre::ToVtkArray(labels.materials, "Material"));
  output->GetCellData()->AddArray(gyre::ToVtkArray(labels.origins, "OriginalCellId"));
  if (namesBlocks) {
    output->GetCellData()->AddArray(gyre::ToVtkArray(blockIds, "OriginalBlockId"));
  }
}

} // namespace

vtkGyreInterfaceReconstruction::vtkGyreInterfaceReconstruction() {
  this->SetNumberOfOutputPorts(2);
}

void vtkGyreInterfaceReconstruction::AddFractionArray(const char* name) {
  if (name != nullptr && *name != '\0') {
    this->FractionArrays.emplace_back(name);
    this->Modified();
  }
}

void vtkGyreInterfaceReconstruction::ClearFractionArrays() {
  if (!this->FractionArrays.empty()) {
    this->FractionArrays.clear();
    this->Modified();
  }
}

int vtkGyreInterfaceReconstruction::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkUnstructuredGrid" : "vtkPolyData");
  return 1;
}

void vtkGyreInterfaceReconstruction::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  RequireInRange("Method", this->Method, MOMENT_OF_FLUID, YOUNGS);
  RequireInRange("MinimumFraction", this->MinimumFraction, 0, 0.49);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareBoundedCells(input, false);
  if (work.mesh == nullptr) {
    return;
  }
  const gyre::FractionArrays arrays =
      gyre::FindFractionArrays(work.blocks, work.mesh->Dimension(), this->FractionArrays);
  gyre::ReconstructionOptions options;
  options.method = static_cast<gyre::ReconstructionMethod>(this->Method);
  if (this->Method == MOMENT_OF_FLUID && !arrays.lacksCentroids.empty()) {
    this->Warn(gyre::Text(
        "Moment Of Fluid needs centroids, and '", arrays.lacksCentroids,
        "' has none, so Youngs' method was used. Set Method to Youngs, or turn on ComputeCentroids."));
    options.method = gyre::ReconstructionMethod::Youngs;
  }
  options.smallestFraction = this->MinimumFraction;
  // Several fractions that sum to 1 leave a rest of their rounding, which is no material.
  const double rounding =
      static_cast<double>(arrays.fields.size() - 1) *
      (arrays.areSingle ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon());
  options.smallestRest = std::max(this->MinimumFraction, rounding);
  options.resultType = this->ResultType(false);
  const gyre::Reconstruction result = gyre::Reconstruct(*work.mesh, arrays.fields, options);

  if (result.hasMisplacedCentroids) {
    this->Warn(
        "The centroids do not fit their cells, so Youngs' method was used. Compute the fractions after "
        "moving the mesh, and in double precision.");
  }

  const bool namesBlocks = input->IsA("vtkCompositeDataSet") != 0;
  vtkUnstructuredGrid* pieces = vtkUnstructuredGrid::GetData(outputs, 0);
  gyre::FillGrid(result.pieces, pieces);
  AddLabels(result.ofPieces, work.blocks, namesBlocks, pieces);
  vtkPolyData* interfaces = vtkPolyData::GetData(outputs, 1);
  gyre::SetGeometry(result.interfaces.points, result.interfaces.offsets, result.interfaces.connectivity,
                    work.mesh->Dimension() - 1, interfaces);
  AddLabels(result.ofInterfaces, work.blocks, namesBlocks, interfaces);
  interfaces->GetCellData()->AddArray(gyre::ToVtkArray(result.normals, "Normals"));
}

void vtkGyreInterfaceReconstruction::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "MinimumFraction: " << this->MinimumFraction << "\n";
  for (const std::string& name : this->FractionArrays) {
    os << indent << "FractionArray: " << name << "\n";
  }
}
