#include "pqGyreFirstView.h"

#include "Looks.h"
#include "UserAction.h"

#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqDataRepresentation.h>
#include <pqPipelineSource.h>
#include <pqPropertiesPanel.h>
#include <pqRenderView.h>
#include <pqServerManagerModel.h>
#include <vtkPVXMLElement.h>
#include <vtkSMProxy.h>

#include <utility>

namespace {

/// Empty for any other filter.
std::string LookOf(pqPipelineSource* source) {
  vtkPVXMLElement* hints = source->getProxy()->GetHints();
  vtkPVXMLElement* look = hints != nullptr ? hints->FindNestedElementByName("GyreLook") : nullptr;
  return look != nullptr ? look->GetAttributeOrEmpty("kind") : "";
}

} // namespace

void pqGyreFirstView::startup() {
  pqServerManagerModel* model = pqApplicationCore::instance()->getServerManagerModel();
  const auto watch = [this](pqView* view) {
    if (qobject_cast<pqRenderView*>(view) != nullptr) {
      connect(view, &pqView::representationAdded, this, &pqGyreFirstView::noteShown);
    }
  };
  connect(model, &pqServerManagerModel::viewAdded, this, watch);
  for (pqView* view : model->findItems<pqView*>()) {
    watch(view);
  }
}

void pqGyreFirstView::noteShown(pqRepresentation* added) {
  auto* shown = qobject_cast<pqDataRepresentation*>(added);
  pqPipelineSource* source = shown != nullptr ? shown->getInput() : nullptr;
  if (source == nullptr || source->modifiedState() != pqProxy::UNINITIALIZED || LookOf(source).empty() ||
      !gyre::IsUserAction()) {
    return;
  }
  this->Shown.append(shown);
  // ParaView goes on to hide the input and to scale the colours. This signal comes after that, and still
  // within the step that Undo takes back.
  for (pqPropertiesPanel* panel : pqCoreUtilities::mainWidget()->findChildren<pqPropertiesPanel*>()) {
    connect(panel, qOverload<>(&pqPropertiesPanel::applied), this, &pqGyreFirstView::styleShown,
            Qt::UniqueConnection);
  }
}

void pqGyreFirstView::styleShown() {
  for (const QPointer<pqDataRepresentation>& shown : std::exchange(this->Shown, {})) {
    if (shown != nullptr && shown->getView() != nullptr) {
      gyre::ApplyLook(LookOf(shown->getInput()), shown);
      shown->renderViewEventually();
    }
  }
}
