#include "vtkGyreHimeno.h"

#include "Output/ResultArrays.h"
#include "Simulations/Himeno/Himeno.h"

#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreHimeno);

namespace {

/// Execute() refuses a bad size, with all ranks in step.
int SideOf(int size) {
  return 32 << std::clamp<int>(size, vtkGyreHimeno::XS, vtkGyreHimeno::XL);
}

} // namespace

vtkGyreHimeno::vtkGyreHimeno() {
  this->SetNumberOfInputPorts(0);
}

int vtkGyreHimeno::FillOutputPortInformation(int /*port*/, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

int vtkGyreHimeno::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                     vtkInformationVector* /*outputs*/) {
  return 1;
}

int vtkGyreHimeno::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                      vtkInformationVector* outputs) {
  vtkInformation* information = outputs->GetInformationObject(0);
  const int side = SideOf(this->Size);
  const int extent[6] = {0, side - 1, 0, side - 1, 0, 2 * side - 1};
  information->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), extent, 6);
  information->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

double vtkGyreHimeno::EstimateCoreSeconds(vtkInformationVector** /*inputs*/) {
  constexpr double kSecondsPerUpdate = 4e-9;
  constexpr double kUpdatesForSetUp = 4;
  return 2 * std::pow(SideOf(this->Size), 3) * (this->Iterations + kUpdatesForSetUp) * kSecondsPerUpdate;
}

void vtkGyreHimeno::Execute(vtkInformationVector** /*inputs*/, vtkInformationVector* outputs) {
  RequireInRange("Size", this->Size, XS, XL);
  RequireInRange("Iterations", this->Iterations, 1, VTK_INT_MAX);
  const int side = SideOf(this->Size);
  const gyre::HimenoResult result = gyre::RunHimeno({side, this->Iterations, this->ResultType(true)});
  vtkImageData* image = vtkImageData::GetData(outputs);
  if (result.pressure) {
    const int layers = static_cast<int>(result.pressure.rows / side / side);
    image->SetExtent(0, side - 1, 0, side - 1, result.firstLayer, result.firstLayer + layers - 1);
    image->GetPointData()->SetScalars(gyre::ToVtkArray(result.pressure, "Pressure"));
  }
  vtkNew<vtkDoubleArray> gosa;
  gosa->SetName("Gosa");
  gosa->InsertNextValue(result.gosa);
  image->GetFieldData()->AddArray(gosa);
}

void vtkGyreHimeno::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Size: " << this->Size << "\n";
  os << indent << "Iterations: " << this->Iterations << "\n";
}
