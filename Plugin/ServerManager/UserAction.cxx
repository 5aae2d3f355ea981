#include "UserAction.h"

#include <vtkSMProxyManager.h>
#include <vtkSMUndoStackBuilder.h>

namespace gyre {
namespace {

/// The builder has no getter for this.
struct UndoBuilderAccess : vtkSMUndoStackBuilder {
  static bool IsRecording(vtkSMUndoStackBuilder* builder) {
    return builder->*(&UndoBuilderAccess::EnableMonitoring) > 0;
  }
};

} // namespace

bool IsUserAction() {
  // The GUI records what the user does for undo, and nothing that a script does.
  vtkSMUndoStackBuilder* builder = vtkSMProxyManager::GetProxyManager()->GetUndoStackBuilder();
  return builder != nullptr && UndoBuilderAccess::IsRecording(builder);
}

} // namespace gyre
