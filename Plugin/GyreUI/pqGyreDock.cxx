#include "pqGyreDock.h"

#include "pqGyreDeviceList.h"
#include "pqGyreTimingBar.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqPipelineSource.h>
#include <pqPluginManager.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>

#include <QLabel>
#include <QVBoxLayout>

namespace {

constexpr int kDelayMilliseconds = 200;

} // namespace

pqGyreDock::pqGyreDock(QWidget* parent)
    : QDockWidget(tr("Gyre"), parent), Heading(new QLabel), Bar(new pqGyreTimingBar),
      Devices(new pqGyreDeviceList) {
  this->Heading->setObjectName("Heading");
  this->Heading->setWordWrap(true);
  this->Heading->setTextFormat(Qt::PlainText);
  this->Bar->setObjectName("Timings");
  this->Devices->setObjectName("Devices");
  auto* body = new QWidget;
  body->setObjectName("Body");
  auto* column = new QVBoxLayout(body);
  column->addWidget(this->Heading);
  column->addWidget(this->Bar);
  column->addWidget(this->Devices, 1);
  this->setWidget(body);
  // It would take a fifth of the view. ParaView restores it for a user who has opened it.
  this->hide();

  this->Delay.setSingleShot(true);
  this->Delay.setInterval(kDelayMilliseconds);
  connect(&this->Delay, &QTimer::timeout, this, &pqGyreDock::refresh);
  // Restarting the timer would starve the panel during an animation.
  const auto soon = [this] {
    if (!this->Delay.isActive()) {
      this->Delay.start();
    }
  };
  pqApplicationCore* core = pqApplicationCore::instance();
  connect(&pqActiveObjects::instance(), &pqActiveObjects::sourceChanged, this, soon);
  connect(&pqActiveObjects::instance(), &pqActiveObjects::serverChanged, this, soon);
  connect(core->getServerManagerModel(), &pqServerManagerModel::dataUpdated, this, soon);
  connect(core->getServerManagerModel(), &pqServerManagerModel::sourceRemoved, this, soon);
  connect(core->getPluginManager(), &pqPluginManager::pluginsUpdated, this, soon);
  connect(this, &QDockWidget::visibilityChanged, this, soon);
}

void pqGyreDock::refresh() {
  if (!this->isVisible()) {
    return;
  }
  // Progress reports let timers fire in the middle of an update, when the server cannot answer.
  pqServer* server = pqActiveObjects::instance().activeServer();
  if (server != nullptr && server->isProgressPending()) {
    this->Delay.start();
    return;
  }
  this->showLastUpdate();
  this->Devices->refresh();
}

void pqGyreDock::showLastUpdate() {
  this->Bar->hide();
  pqPipelineSource* source = pqActiveObjects::instance().activeSource();
  vtkSMProxy* filter = source != nullptr ? source->getProxy() : nullptr;
  if (filter == nullptr || filter->GetProperty("LastTimings") == nullptr) {
    this->Heading->setText(tr("Select a Gyre filter to see its times."));
    return;
  }
  for (const char* name : {"LastDevice", "LastTimings", "LastPeakMemory"}) {
    filter->UpdatePropertyInformation(filter->GetProperty(name));
  }
  const QString device = vtkSMPropertyHelper(filter, "LastDevice").GetAsString();
  if (device.isEmpty()) {
    this->Heading->setText(tr("%1 has no result.").arg(source->getSMName()));
    return;
  }
  this->Heading->setText(tr("%1 ran on %2, in at most %3 MiB.")
                             .arg(source->getSMName(), device)
                             .arg(vtkSMPropertyHelper(filter, "LastPeakMemory").GetAsDouble(), 0, 'f', 1));
  pqGyreTimingBar::Seconds seconds{};
  vtkSMPropertyHelper(filter, "LastTimings").Get(seconds.data(), seconds.size());
  this->Bar->setSeconds(seconds);
  this->Bar->show();
}
