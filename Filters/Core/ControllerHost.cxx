#include "Core/ControllerHost.h"

#include <vtkMultiProcessController.h>

#if VTK_MODULE_ENABLE_VTK_ParallelMPI
#include <vtkMPICommunicator.h>

#include <algorithm>
#include <deque>
#endif

namespace gyre {
namespace {

constexpr int kTag = 0x6779;

} // namespace

/// The messages that are under way.
class ControllerHost::MpiMessages {
#if VTK_MODULE_ENABLE_VTK_ParallelMPI
public:
  explicit MpiMessages(vtkMPICommunicator& mpi) : mpi_(mpi) {}

  int32_t Post(const GyreMessage* messages, int32_t count) {
    // MPI counts in 32 bits.
    constexpr int64_t kMaxBytes = 1 << 30;
    int succeeded = 1;
    for (const GyreMessage* message = messages; message != messages + count; ++message) {
      for (int64_t at = 0; at < message->incoming_bytes; at += kMaxBytes) {
        const auto bytes = static_cast<int>(std::min(kMaxBytes, message->incoming_bytes - at));
        succeeded &= mpi_.NoBlockReceive(static_cast<char*>(message->incoming) + at, bytes, message->rank,
                                         kTag, requests_.emplace_back());
      }
      for (int64_t at = 0; at < message->outgoing_bytes; at += kMaxBytes) {
        const auto bytes = static_cast<int>(std::min(kMaxBytes, message->outgoing_bytes - at));
        succeeded &= mpi_.NoBlockSend(static_cast<const char*>(message->outgoing) + at, bytes, message->rank,
                                      kTag, requests_.emplace_back());
      }
    }
    if (succeeded == 0) {
      requests_.clear();
    }
    return succeeded;
  }

  int32_t Wait() {
    for (; !requests_.empty(); requests_.pop_front()) {
      requests_.front().Wait();
    }
    return 1;
  }

private:
  vtkMPICommunicator& mpi_;
  std::deque<vtkMPICommunicator::Request> requests_;
#endif
};

ControllerHost::~ControllerHost() = default;

ControllerHost::ControllerHost(vtkMultiProcessController* controller) : controller_(controller) {
  host.self = this;
  host.rank = controller != nullptr ? controller->GetLocalProcessId() : 0;
  host.rank_count = controller != nullptr ? controller->GetNumberOfProcesses() : 1;
  host.group = controller;
  host.send = [](void* self, int32_t rank, const void* bytes, int64_t count) {
    return static_cast<ControllerHost*>(self)->controller_->Send(static_cast<const char*>(bytes), count, rank,
                                                                 kTag);
  };
  host.receive = [](void* self, int32_t rank, void* bytes, int64_t count) {
    return static_cast<ControllerHost*>(self)->controller_->Receive(static_cast<char*>(bytes), count, rank,
                                                                    kTag);
  };
#if VTK_MODULE_ENABLE_VTK_ParallelMPI
  if (auto* mpi =
          vtkMPICommunicator::SafeDownCast(controller != nullptr ? controller->GetCommunicator() : nullptr)) {
    messages_ = std::make_unique<MpiMessages>(*mpi);
    host.post = [](void* self, const GyreMessage* messages, int32_t count) {
      return static_cast<ControllerHost*>(self)->messages_->Post(messages, count);
    };
    host.wait = [](void* self) { return static_cast<ControllerHost*>(self)->messages_->Wait(); };
  }
#endif
  host.report = [](void* self, int32_t isError, const char* text) {
    auto& own = *static_cast<ControllerHost*>(self);
    (isError != 0 ? own.error : own.warnings.emplace_back()) = text;
  };
}

} // namespace gyre
