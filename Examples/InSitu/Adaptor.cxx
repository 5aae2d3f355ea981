#include "Adaptor.h"

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPPythonScriptV2Pipeline.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPointData.h>

#include <stdexcept>

Adaptor::Adaptor(const char* script) {
  catalyst_->Initialize();
  vtkNew<vtkCPPythonScriptV2Pipeline> pipeline;
  if (!pipeline->Initialize(script)) {
    catalyst_->Finalize();
    throw std::runtime_error(std::string("cannot read the pipeline ") + script);
  }
  catalyst_->AddPipeline(pipeline);
}

Adaptor::~Adaptor() {
  catalyst_->Finalize();
}

void Adaptor::Analyse(const LiveGrid& grid, int step, double time) {
  vtkNew<vtkImageData> image;
  image->SetDimensions(grid.points.data());
  image->SetOrigin(grid.origin.data());
  image->SetSpacing(grid.spacing, grid.spacing, grid.spacing);
  vtkNew<vtkDoubleArray> velocity;
  velocity->SetName("Velocity");
  velocity->SetNumberOfComponents(3);
  const int solverOwnsIt = 1;
  velocity->SetArray(grid.velocity, 3 * image->GetNumberOfPoints(), solverOwnsIt);
  image->GetPointData()->AddArray(velocity);
  // Gyre joins the parts by their positions, so it needs no global extent and no ghost cells.
  vtkNew<vtkPartitionedDataSet> parts;
  parts->SetPartition(0, image);

  vtkNew<vtkCPDataDescription> description;
  description->AddInput("grid");
  description->SetTimeData(time, step);
  description->ForceOutputOn();
  description->GetInputDescriptionByName("grid")->SetGrid(parts);
  if (catalyst_->CoProcess(description) == 0) {
    throw std::runtime_error("the pipeline failed");
  }
}
