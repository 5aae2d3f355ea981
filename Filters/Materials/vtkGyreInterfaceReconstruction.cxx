#include "vtkGyreInterfaceReconstruction.h"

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

/// Adds each output cell's material and origin, with the mesh's cell ids turned into a block and an id in it.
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

int vtkGyreInterfaceReconstruction::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkUnstructuredGrid" : "vtkPolyData");
  return 1;
}

void vtkGyreInterfaceReconstruction::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  const auto& given = this->Properties;
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareBoundedCells(input, false);
  if (work.mesh == nullptr) {
    return;
  }
  const gyre::FractionArrays arrays =
      gyre::FindFractionArrays(work.blocks, work.mesh->Dimension(), given.fractionArrays);
  const gyre::Reconstruction result =
      gyre::ReconstructInterfaces(*work.mesh, arrays, given, this->ResultType(false));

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
