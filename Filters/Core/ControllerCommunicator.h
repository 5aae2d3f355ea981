#pragma once

#include "Core/Exec/Ranks/Communicator.h"

class vtkMultiProcessController;

namespace gyre {

/// The ranks of a VTK controller; serial for a null one.
class ControllerCommunicator : public Communicator {
public:
  explicit ControllerCommunicator(vtkMultiProcessController* controller) : controller_(controller) {}

  int Rank() const override;
  int Size() const override;

protected:
  void GatherBytes(const void* mine, void* all, std::size_t bytes) override;
  void Send(int rank, const void* data, std::size_t bytes) override;
  void Receive(int rank, void* data, std::size_t bytes) override;

private:
  vtkMultiProcessController* controller_;
};

} // namespace gyre
