#include "pqGyreDeviceList.h"

#include <pqActiveObjects.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSmartPointer.h>

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

namespace {

/// Returns null where the server lacks Gyre. The proxy is not kept, since it must not outlive the connection.
vtkSmartPointer<vtkSMProxy> NewDevicesProxy() {
  vtkSMSessionProxyManager* manager = pqActiveObjects::instance().proxyManager();
  if (manager == nullptr || !manager->HasDefinition("misc", "GyreDevices")) {
    return nullptr;
  }
  auto proxy = vtk::TakeSmartPointer(manager->NewProxy("misc", "GyreDevices"));
  proxy->UpdateVTKObjects();
  return proxy;
}

QString AsMemory(double mebibytes) {
  constexpr double kGibibyte = 1024;
  return mebibytes < kGibibyte ? QString("%1 MiB").arg(mebibytes, 0, 'f', mebibytes < 10 ? 1 : 0)
                               : QString("%1 GiB").arg(mebibytes / kGibibyte, 0, 'f', 1);
}

} // namespace

pqGyreDeviceList::pqGyreDeviceList(QWidget* parent)
    : QWidget(parent), Table(new QTreeWidget), Remark(new QLabel),
      Release(new QPushButton(tr("Release Memory"))) {
  this->Table->setObjectName("Table");
  this->Table->setHeaderLabels({tr("Device"), tr("Gyre"), tr("Free"), tr("Total")});
  this->Table->setRootIsDecorated(false);
  this->Table->setIndentation(this->fontMetrics().averageCharWidth());
  this->Table->setSelectionMode(QAbstractItemView::NoSelection);
  this->Table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  this->Table->setMinimumWidth(52 * this->fontMetrics().averageCharWidth());
  this->Remark->setObjectName("Remark");
  this->Remark->setWordWrap(true);
  this->Release->setObjectName("Release");
  this->Release->setToolTip(
      tr("Free the cached meshes and idle GPU memory. Results stay, and the next update "
         "takes as long as a first one."));
  auto* again = new QPushButton(tr("Refresh"));
  again->setObjectName("Refresh");
  connect(again, &QPushButton::clicked, this, &pqGyreDeviceList::refresh);
  connect(this->Release, &QPushButton::clicked, this, &pqGyreDeviceList::releaseMemory);

  auto* buttons = new QHBoxLayout;
  buttons->addWidget(again);
  buttons->addWidget(this->Release);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(this->Table);
  column->addWidget(this->Remark);
  column->addLayout(buttons);
}

void pqGyreDeviceList::refresh() {
  this->Table->clear();
  const vtkSmartPointer<vtkSMProxy> devices = NewDevicesProxy();
  this->Release->setEnabled(devices != nullptr);
  if (devices == nullptr) {
    this->Remark->setText(tr("Load the plugin Gyre, on the server too."));
    return;
  }
  devices->InvokeCommand("Survey");
  devices->UpdatePropertyInformation();
  const auto list = [&](const char* name) { return vtkSMPropertyHelper(devices, name); };
  QTreeWidgetItem* machine = nullptr;
  for (unsigned row = 0; row < list("Names").GetNumberOfElements(); ++row) {
    const QString host = list("Hosts").GetAsString(row);
    if (machine == nullptr || machine->data(0, Qt::UserRole) != host) {
      const int ranks = list("Ranks").GetAsInt(row);
      machine =
          new QTreeWidgetItem(this->Table, {ranks > 1 ? tr("%1, %2 ranks").arg(host).arg(ranks) : host});
      machine->setData(0, Qt::UserRole, host);
      machine->setFirstColumnSpanned(true);
    }
    const double free = list("FreeMemory").GetAsDouble(row);
    machine->addChild(new QTreeWidgetItem(
        {list("Names").GetAsString(row), AsMemory(list("HeldMemory").GetAsDouble(row)),
         free < 0 ? tr("unused") : AsMemory(free), AsMemory(list("TotalMemory").GetAsDouble(row))}));
  }
  this->Table->expandAll();
  const QString why = list("WhyNoGpu").GetAsString();
  this->Remark->setText(why.isEmpty() ? why : tr("No GPU: %1.").arg(why));
}

void pqGyreDeviceList::releaseMemory() {
  if (const vtkSmartPointer<vtkSMProxy> devices = NewDevicesProxy()) {
    devices->InvokeCommand("ReleaseMemory");
  }
  this->refresh();
}
