#include "pqGyreForceChart.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqObjectBuilder.h>
#include <pqOutputPort.h>
#include <pqPipelineSource.h>
#include <pqPropertiesPanel.h>
#include <pqServerManagerModel.h>
#include <pqView.h>
#include <vtkNew.h>
#include <vtkSMParaViewPipelineControllerWithRendering.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>

#include <algorithm>
#include <utility>

namespace {

constexpr int kForcesPort = 1;

void OpenChart(pqPipelineSource* loads) {
  const QList<pqView*> views = loads->getOutputPort(kForcesPort)->getViews();
  if (std::any_of(views.begin(), views.end(),
                  [](pqView* view) { return view->getViewType() == "XYChartView"; })) {
    return;
  }
  pqView* walls = loads->getOutputPort(0)->getViews().value(0);
  pqView* chart =
      pqApplicationCore::instance()->getObjectBuilder()->createView("XYChartView", loads->getServer());
  // It takes half of the spreadsheet's place, and leaves the walls theirs.
  pqView* beside = views.value(0, walls);
  vtkSMViewLayoutProxy* layout =
      beside != nullptr ? vtkSMViewLayoutProxy::FindLayout(beside->getViewProxy()) : nullptr;
  vtkNew<vtkSMParaViewPipelineControllerWithRendering> controller;
  controller->AssignViewToLayout(chart->getViewProxy(), layout,
                                 layout != nullptr ? layout->GetViewLocation(beside->getViewProxy()) : 0);
  if (vtkSMProxy* curves = controller->Show(loads->getSourceProxy(), kForcesPort, chart->getViewProxy())) {
    vtkSMPropertyHelper(curves, "UseIndexForXAxis").Set(0);
    vtkSMPropertyHelper(curves, "XArrayName").Set("Time");
    vtkSMPropertyHelper series(curves, "SeriesVisibility");
    for (unsigned i = 0; i + 1 < series.GetNumberOfElements(); i += 2) {
      const QString name = series.GetAsString(i);
      series.Set(i + 1, name == "Cd" || name == "Cl" ? "1" : "0");
    }
    curves->UpdateVTKObjects();
  }
  vtkSMPropertyHelper(chart->getProxy(), "BottomAxisTitle").Set("Time");
  chart->getProxy()->UpdateVTKObjects();
  chart->render();
  if (walls != nullptr) {
    pqActiveObjects::instance().setActiveView(walls);
  }
}

} // namespace

void pqGyreForceChart::startup() {
  connect(pqApplicationCore::instance()->getServerManagerModel(), &pqServerManagerModel::sourceAdded, this,
          &pqGyreForceChart::noteSource);
}

void pqGyreForceChart::noteSource(pqPipelineSource* source) {
  if (QString(source->getProxy()->GetXMLName()) != "GyreWallLoads") {
    return;
  }
  this->WithoutChart.append(source);
  for (pqPropertiesPanel* panel : pqCoreUtilities::mainWidget()->findChildren<pqPropertiesPanel*>()) {
    connect(panel, qOverload<>(&pqPropertiesPanel::applied), this, &pqGyreForceChart::openCharts,
            Qt::UniqueConnection);
  }
}

void pqGyreForceChart::openCharts() {
  for (const QPointer<pqPipelineSource>& loads : std::exchange(this->WithoutChart, {})) {
    if (loads != nullptr && loads == pqActiveObjects::instance().activeSource() &&
        vtkSMPropertyHelper(loads->getProxy(), "OverTime").GetAsInt() != 0) {
      OpenChart(loads);
    } else if (loads != nullptr) {
      this->WithoutChart.append(loads);
    }
  }
}
