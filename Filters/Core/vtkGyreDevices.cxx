#include "vtkGyreDevices.h"

#include "Core/ControllerHost.h"

#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreDevices);

namespace {

struct SurveyHost : gyre::ControllerHost {
  explicit SurveyHost(vtkGyreDevices* target)
      : ControllerHost(vtkMultiProcessController::GetGlobalController()), lists(target) {}

  vtkGyreDevices* lists;
};

void AddDevice(void* self, const GyreDevice* device) {
  vtkGyreDevices* lists = static_cast<SurveyHost*>(static_cast<gyre::ControllerHost*>(self))->lists;
  lists->GetNames()->InsertNextValue(device->name);
  lists->GetHosts()->InsertNextValue(device->host);
  lists->GetRanks()->InsertNextValue(device->ranks);
  lists->GetTotalMemory()->InsertNextValue(device->total);
  lists->GetFreeMemory()->InsertNextValue(device->free);
  lists->GetHeldMemory()->InsertNextValue(device->held);
}

} // namespace

void vtkGyreDevices::Survey() {
  for (vtkAbstractArray* array : std::initializer_list<vtkAbstractArray*>{
           this->Names, this->Hosts, this->Ranks, this->TotalMemory, this->FreeMemory, this->HeldMemory}) {
    array->Initialize();
  }
  SurveyHost survey(this);
  if (gyre_survey_devices(&survey.host, AddDevice) == 0) {
    vtkErrorMacro(<< survey.error);
  }
  for (const std::string& warning : survey.warnings) {
    vtkWarningMacro(<< warning);
  }
}

void vtkGyreDevices::ReleaseMemory() {
  gyre_release_memory();
}

const char* vtkGyreDevices::GetWhyNoGpu() const {
  return gyre_why_no_gpu();
}
