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

/// The pipeline asks for the extent before the properties are checked, so the size may be invalid.
int SideOf(vtkGyreHimeno::Size size) {
  return 32 << static_cast<int>(std::clamp(size, vtkGyreHimeno::Size::Xs, vtkGyreHimeno::Size::Xl));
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
  const int side = SideOf(this->Properties.size);
  const int extent[6] = {0, side - 1, 0, side - 1, 0, 2 * side - 1};
  information->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), extent, 6);
  information->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

double vtkGyreHimeno::EstimateCoreSeconds(vtkInformationVector** /*inputs*/) {
  constexpr double kSecondsPerUpdate = 4e-9;
  constexpr double kUpdatesForSetUp = 4;
  return 2 * std::pow(SideOf(this->Properties.size), 3) * (this->Properties.iterations + kUpdatesForSetUp) *
         kSecondsPerUpdate;
}

void vtkGyreHimeno::Execute(vtkInformationVector** /*inputs*/, vtkInformationVector* outputs) {
  const int side = SideOf(this->Properties.size);
  const gyre::HimenoResult result =
      gyre::RunHimeno({side, this->Properties.iterations, this->ResultType(true)});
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
