#pragma once

#include "Runtime/Interface/gyre.h"

#include <memory>
#include <string>
#include <vector>

class vtkMultiProcessController;

namespace gyre {

/// A GyreHost with the ranks of a VTK controller, or alone for a null one. It collects what is reported.
class ControllerHost {
public:
  explicit ControllerHost(vtkMultiProcessController* controller);
  ~ControllerHost();
  ControllerHost(const ControllerHost&) = delete;
  ControllerHost& operator=(const ControllerHost&) = delete;

  GyreHost host{};
  std::vector<std::string> warnings;
  std::string error;

private:
  class MpiMessages;

  vtkMultiProcessController* controller_;
  std::unique_ptr<MpiMessages> messages_;
};

} // namespace gyre
