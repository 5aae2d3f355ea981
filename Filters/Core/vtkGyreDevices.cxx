#include "vtkGyreDevices.h"

#include "Core/ControllerCommunicator.h"
#include "Core/Exec/Gpu.h"
#include "Runtime/DeviceSurvey.h"

#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreDevices);

void vtkGyreDevices::Survey() {
  gyre::ControllerCommunicator ranks(vtkMultiProcessController::GetGlobalController());
  std::vector<std::string> warnings;
  const std::vector<gyre::DeviceSurvey> devices = gyre::SurveyDevices(ranks, warnings);
  for (const std::string& warning : warnings) {
    vtkWarningMacro(<< warning);
  }
  for (vtkAbstractArray* array : std::initializer_list<vtkAbstractArray*>{
           this->Names, this->Hosts, this->Ranks, this->TotalMemory, this->FreeMemory, this->HeldMemory}) {
    array->Initialize();
  }
  for (const gyre::DeviceSurvey& device : devices) {
    this->Names->InsertNextValue(device.Label());
    this->Hosts->InsertNextValue(device.host.data());
    this->Ranks->InsertNextValue(device.ranks);
    this->TotalMemory->InsertNextValue(device.total);
    this->FreeMemory->InsertNextValue(device.free);
    this->HeldMemory->InsertNextValue(device.held);
  }
}

void vtkGyreDevices::ReleaseMemory() {
  gyre::ReleaseDeviceMemory();
}

const char* vtkGyreDevices::GetWhyNoGpu() const {
  return gyre::gpu::Probe().whyNone.c_str();
}
