#include "vtkGyreSurfaceCurvature.h"

#include "Analysis/SurfaceCurvature/SurfaceCurvature.h"
#include "Core/MeshWork.h"
#include "Output/SurfaceOutput.h"

#include <vtkObjectFactory.h>
#include <vtkPointData.h>

vtkStandardNewMacro(vtkGyreSurfaceCurvature);

void vtkGyreSurfaceCurvature::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareCells(input);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  const gyre::CurvatureArrays arrays = gyre::ComputeCurvature(
      *work.mesh, {static_cast<gyre::Stencil>(this->Properties.stencil), this->ResultType(false)});
  for (std::size_t b = 0; b < work.blocks.size(); ++b) {
    const gyre::Block& block = work.blocks[b];
    gyre::AddCurvatureArrays(arrays, block.firstPoint, block.Count(gyre::Location::Points),
                             targets[b]->GetPointData());
  }
}
