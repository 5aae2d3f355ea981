#include "Core/ControllerHost.h"

#include <vtkMultiProcessController.h>

namespace gyre {

ControllerHost::ControllerHost(vtkMultiProcessController* controller) : controller_(controller) {
  static constexpr int kTag = 0x6779;
  host.self = this;
  host.rank = controller != nullptr ? controller->GetLocalProcessId() : 0;
  host.rank_count = controller != nullptr ? controller->GetNumberOfProcesses() : 1;
  host.group = controller;
  host.all_gather = [](void* self, const void* mine, void* all, int64_t bytes) {
    return static_cast<ControllerHost*>(self)->controller_->AllGather(static_cast<const char*>(mine),
                                                                      static_cast<char*>(all), bytes);
  };
  host.send = [](void* self, int32_t rank, const void* bytes, int64_t count) {
    return static_cast<ControllerHost*>(self)->controller_->Send(static_cast<const char*>(bytes), count, rank,
                                                                 kTag);
  };
  host.receive = [](void* self, int32_t rank, void* bytes, int64_t count) {
    return static_cast<ControllerHost*>(self)->controller_->Receive(static_cast<char*>(bytes), count, rank,
                                                                    kTag);
  };
  host.report = [](void* self, int32_t isError, const char* text) {
    auto& own = *static_cast<ControllerHost*>(self);
    (isError != 0 ? own.error : own.warnings.emplace_back()) = text;
  };
}

} // namespace gyre
