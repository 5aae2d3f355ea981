#include "pqGyreResidualChart.h"

#include "UserAction.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqDataRepresentation.h>
#include <pqOutputPort.h>
#include <pqPipelineSource.h>
#include <pqServerManagerModel.h>
#include <pqView.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

#include <QTimer>

namespace {

void PlotResiduals(pqView* view, pqRepresentation* added) {
  auto* shown = qobject_cast<pqDataRepresentation*>(added);
  pqOutputPort* port = shown != nullptr ? shown->getOutputPortFromInput() : nullptr;
  if (port == nullptr || port->getPortName() != "Residuals" ||
      QString(shown->getInput()->getProxy()->GetXMLName()) != "GyrePoisson" ||
      view->getRepresentations().size() > 1) {
    return;
  }
  vtkSMProxy* curves = shown->getProxy();
  vtkSMPropertyHelper(curves, "UseIndexForXAxis").Set(0);
  vtkSMPropertyHelper(curves, "XArrayName").Set("Iteration");
  vtkSMPropertyHelper(curves, "SeriesVisibility").SetStatus("Iteration", 0);
  curves->UpdateVTKObjects();
  vtkSMProxy* chart = view->getProxy();
  vtkSMPropertyHelper(chart, "LeftAxisLogScale").Set(1);
  vtkSMPropertyHelper(chart, "BottomAxisTitle").Set("Iteration");
  chart->UpdateVTKObjects();

  // The next filter should show beside the solution, not in the chart.
  const QList<pqView*> solutionViews = shown->getInput()->getOutputPort(0)->getViews();
  if (pqView* first = solutionViews.value(0)) {
    QTimer::singleShot(0, first, [first] { pqActiveObjects::instance().setActiveView(first); });
  }
}

} // namespace

void pqGyreResidualChart::startup() {
  connect(pqApplicationCore::instance()->getServerManagerModel(), &pqServerManagerModel::viewAdded, this,
          [this](pqView* view) {
            connect(view, &pqView::representationAdded, this, [view](pqRepresentation* added) {
              if (view->getViewType() == "XYChartView" && gyre::IsUserAction()) {
                PlotResiduals(view, added);
              }
            });
          });
}
