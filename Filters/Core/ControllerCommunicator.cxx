#include "Core/ControllerCommunicator.h"

#include "Core/Exec/Error.h"

#include <vtkMultiProcessController.h>

namespace gyre {
namespace {

constexpr int kTag = 0x6779;

void RequireSuccess(int succeeded) {
  if (succeeded == 0) {
    throw Error("An MPI message between ranks failed.");
  }
}

} // namespace

int ControllerCommunicator::Rank() const {
  return Size() > 1 ? controller_->GetLocalProcessId() : 0;
}

int ControllerCommunicator::Size() const {
  return controller_ != nullptr ? std::max(controller_->GetNumberOfProcesses(), 1) : 1;
}

void ControllerCommunicator::GatherBytes(const void* mine, void* all, std::size_t bytes) {
  if (Size() == 1) {
    Communicator::GatherBytes(mine, all, bytes);
    return;
  }
  RequireSuccess(controller_->AllGather(static_cast<const char*>(mine), static_cast<char*>(all),
                                        static_cast<vtkIdType>(bytes)));
}

void ControllerCommunicator::Send(int rank, const void* data, std::size_t bytes) {
  RequireSuccess(
      controller_->Send(static_cast<const char*>(data), static_cast<vtkIdType>(bytes), rank, kTag));
}

void ControllerCommunicator::Receive(int rank, void* data, std::size_t bytes) {
  RequireSuccess(controller_->Receive(static_cast<char*>(data), static_cast<vtkIdType>(bytes), rank, kTag));
}

} // namespace gyre
